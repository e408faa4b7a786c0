"""What every form of a game offers: positions, and the choices that lead from one to the next.

A position says who is to move only where the rules tell the players apart, so everything is said
of "the mover". A finished game is the keyword of what has become of the player whose turn it
would be: "wins", "draws" or "loses".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from verifier.language.instance import State
from verifier.language.puzzle import Puzzle
from verifier.language.tree import PLAYER
from verifier.language.values import Move, Value
from verifier.model.frozen import Frozen

Position: TypeAlias = Value
Choice: TypeAlias = Value  # stands for one move, or for several that have the same effect
Alternative = tuple[Choice, Position]

OUTCOME = {"wins": 1, "draws": 0, "loses": -1}
ENDINGS = {"win": "loses", "lose": "wins", "draw": "draws"}  # each rule, seen by the next mover


class Arena(Frozen):
    """The defaults suit a compiled form, whose positions and choices are integers."""

    def __init__(
        self,
        stuck: str,
        *,
        exact: bool = True,
        finite: bool = False,
        normal: bool = False,
        has_gains: bool = False,
        kills: Sequence[int] = (),
    ) -> None:
        self.stuck, self.has_gains = stuck, has_gains
        self.exact = exact  # else the same player wins, but not in the same number of moves
        self.finite = finite  # whether it is known, without a search, that every play ends
        self.normal = normal  # likewise, that both have the same moves and only being stuck loses
        self.kills = tuple(kills)  # in a game of live moves, the set that each makes illegal

    def options(self, position: Position) -> Sequence[Alternative]:
        """Every legal choice in an unfinished game, with the position that it leads to."""
        return list(self.each_option(position))

    def each_option(self, position: Position) -> Iterator[Alternative]:
        """The same one at a time, for a search that may not need them all."""
        raise NotImplementedError

    def play(self, position: Position, choice: Choice) -> Position | None:
        """Where the choice leads, or None if it is illegal."""
        raise NotImplementedError

    def follow(self, position: Position, move: Move, player: int) -> Position:
        """Where a legal move of the puzzle leads."""
        raise NotImplementedError

    def move(self, choice: Choice, player: int) -> Move:
        """A move of the puzzle that the choice stands for."""
        raise NotImplementedError

    def gain(self, position: Position, choice: Choice) -> Value:
        raise NotImplementedError

    def is_normal(self, position: Position) -> bool:
        return self.normal and type(position) is int and position >= 0

    def parts(self, position: Position) -> Sequence[Position]:
        """Positions whose sum is this one. Only for normal play."""
        return (position,)

    def stands_for(self, position: Position, state: State, player: int) -> bool:
        """False only if the form records states, and this position is another."""
        return True


def tells_players_apart(puzzle: Puzzle) -> bool:
    nodes = [node for key, node in puzzle.rules.items() if key in ENDINGS]
    for rule in puzzle.moves.values():
        nodes += [*rule.picks.values(), *rule.keys.values(), *rule.updates.values()]
    return any(PLAYER in node.reads for node in nodes)

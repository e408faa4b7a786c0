"""What every form of a game offers: positions, and the choices that lead from one to the next.

A position says who is to move only where the rules tell the players apart, so everything is said
of "the mover". A finished game is the keyword of what has become of the player whose turn it
would be: "wins", "draws" or "loses".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from verifier.language.puzzle import Puzzle
from verifier.language.tree import PLAYER
from verifier.language.values import Move, Value

Position: TypeAlias = Any
Choice: TypeAlias = Any  # stands for one move, or for several that have the same effect
Option = tuple[Choice, Position]

OUTCOME = {"wins": 1, "draws": 0, "loses": -1}
ENDINGS = {"win": "loses", "lose": "wins", "draw": "draws"}  # each rule, seen by the next mover


class Arena:
    """The defaults suit a compiled form, whose positions and choices are integers."""

    stuck: str
    exact = True  # else the same player wins, but not in the same number of moves
    finite = False  # whether it is known, without a search, that every play ends
    normal = False  # likewise, that both have the same moves and only being stuck loses

    def options(self, position: Position) -> Sequence[Option]:
        """Every legal choice in an unfinished game, with the position that it leads to."""
        return list(self.each_option(position))

    def each_option(self, position: Position) -> Iterator[Option]:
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
        return self.normal

    def parts(self, position: Position) -> Sequence[Position]:
        """Positions whose sum is this one. Only for normal play."""
        return (position,)

    def write(self, item: Position | Choice, /) -> Any:
        return f"{item:x}"

    def read(self, data: Any, /) -> Position | Choice:
        if (number := int(data, 16)) < 0:
            raise ValueError("a position or a choice cannot be negative")
        return number


def tells_players_apart(puzzle: Puzzle) -> bool:
    nodes = [node for key, node in puzzle.rules.items() if key in ENDINGS]
    for rule in puzzle.moves.values():
        nodes += [*rule.picks.values(), *rule.keys.values(), *rule.updates.values()]
    return any(PLAYER in node.reads for node in nodes)

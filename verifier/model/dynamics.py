"""What a move does in a process or a game, by the reference evaluator.

A *situation* is a state and a turn. The turn is the player to move, or says how play has ended.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value
from verifier.model.frozen import Frozen

Turn: TypeAlias = int | str
Situation: TypeAlias = tuple[State, Turn]
SOLO = 0  # the player of a process
WON_BY = {0: "drawn", 1: "won by 1", 2: "won by 2"}


def endings_after(mover: int) -> tuple[tuple[str, int], ...]:
    """The keys of [rules] that end a game, in the order of their tests, each with its winner."""
    return ("win", mover), ("lose", 3 - mover), ("draw", 0)


def winner_if_stuck(stuck: str, player: int) -> int:
    return {"loses": 3 - player, "wins": player, "draws": 0}[stuck]


class Upshot(NamedTuple):
    """One way in which a move can go. Its gain is player 1's."""

    weight: Number
    situation: Situation
    observed: Value
    cost: Number
    gain: Number


class Dynamics(Frozen):
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.is_game = instance.puzzle.kind == "game"
        # Where the same situation is met with many memories, or in many beliefs.
        self.remembered_moves: Callable[[Situation], tuple[Move, ...]] = cache(self.moves)
        self.remembered_results: Callable[[Situation, Move], tuple[Upshot, ...]]
        self.remembered_results = cache(self.results)
        self.shown: Callable[[Situation, int], Value] = cache(self._shown)

    @cached_property
    def starts(self) -> tuple[tuple[int, Situation], ...]:
        first = 1 if self.is_game else SOLO
        return tuple((w, (state, first)) for state, w in self.instance.start_weights().items())

    def moves(self, situation: Situation) -> tuple[Move, ...]:
        """None where play has ended."""
        state, turn = situation
        if isinstance(turn, str) or self.instance.holds("stop", state):
            return ()
        return tuple(self.instance.moves(state, turn))

    def results(self, situation: Situation, move: Move) -> tuple[Upshot, ...]:
        state, mover = situation[0], int(situation[1])
        sign = -1 if mover == 2 else 1
        results = []
        for outcome in self.instance.outcomes(state, move, mover):
            _, after, observed, weight, cost, gain, again = outcome
            situation = self.after(after, mover, again)
            results.append(Upshot(weight, situation, observed, cost, sign * gain))
        return tuple(results)

    def after(self, state: State, mover: int, again: bool) -> Situation:
        if not self.is_game:
            return state, SOLO
        for key, winner in endings_after(mover):
            if self.instance.holds(key, state, mover):
                return state, WON_BY[winner]
        return state, mover if again else 3 - mover

    def has_failed(self, state: State) -> bool:
        """Of a state in which play is over: whether it is a dead end, and the rules fail those."""
        return self.instance.puzzle.stuck == "fails" and not self.instance.holds("stop", state)

    def winner(self, turn: Turn) -> int:
        """Of a game in which there is no move to make; 0 for a draw."""
        if isinstance(turn, str):
            return next(player for player, ending in WON_BY.items() if ending == turn)
        return winner_if_stuck(self.instance.puzzle.stuck, turn)

    def _shown(self, situation: Situation, viewer: int) -> Value:
        """What the viewer learns on coming here: `see`, and whether it is their turn."""
        state, turn = situation
        return self.instance.rule("see", state, viewer, default=0), turn == viewer

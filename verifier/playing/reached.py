"""A position of a strategy puzzle: all that the player knows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verifier.language.instance import State
from verifier.language.values import Move, Number, Value
from verifier.model.following import BLANK
from verifier.model.graph import End
from verifier.model.ruled_strategy import Known


class Reached(NamedTuple):
    known: Known = frozenset()
    steps: tuple[tuple[Move | None, Value], ...] = ()  # each move with its sight, the start first
    cost: Number = 0
    fate: str = ""  # "stops" or "fails", once play has
    is_drawn: bool = False  # whether `known` is one state, of many that the player thinks possible

    @property
    def states(self) -> frozenset[State]:
        return frozenset[State]().union(*self.known)

    def memory(self, follower: Value) -> Value:
        memory = BLANK
        for move, sight in self.steps:
            memory = follower.remember(memory, move, *(sight or (0, 0)))
        return memory


def replies(before: Reached, move: Move | None, edges: Sequence[Value]) -> list[Reached]:
    """What the adversary may make of a move, with the most states first."""
    options = [
        before._replace(steps=(*before.steps, (move, ())), fate=sight)
        if isinstance(onward, End)
        else before._replace(steps=(*before.steps, (move, sight)), known=onward[0])
        for (_, sight), _, onward in edges
    ]
    return sorted(options, key=lambda option: -len(option.states))

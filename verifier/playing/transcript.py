"""All that has happened in a game or a process."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verifier.language.values import Move, Number, Value
from verifier.model.dynamics import Dynamics, Situation
from verifier.model.following import Follower, Memory


class Event(NamedTuple):
    mover: int
    move: Move
    observed: Value
    cost: Number
    gain: Number  # the mover's
    situation: Situation


class Transcript(NamedTuple):
    start: Situation
    steps: tuple[Event, ...] = ()

    @property
    def situation(self) -> Situation:
        return self.steps[-1].situation if self.steps else self.start

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(step.move for step in self.steps)

    def as_seen(
        self, dynamics: Dynamics, player: int
    ) -> Iterator[tuple[Move | None, Value, Value]]:
        """Each move, unless it was hidden from the player, with what was observed and shown."""
        is_hidden = dynamics.instance.puzzle.hides_state
        for step in self.steps:
            move = None if is_hidden and step.mover != player else step.move
            yield move, step.observed, dynamics.shown(step.situation, player)

    def memory(self, dynamics: Dynamics, follower: Follower) -> Memory:
        memory = follower.first_memory(dynamics.shown(self.start, follower.player))
        for event in self.as_seen(dynamics, follower.player):
            memory = follower.remember(memory, *event)
        return memory

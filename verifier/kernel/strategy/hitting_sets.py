"""Moves that stop play in some states and leave the rest as they are, such as shots at a ship.

They commute. A state where play cannot end must be stopped by some move, and that move may as well
come first. And states of which no move stops two need a move each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from verifier.bits import members, union
from verifier.kernel.strategy.steps import SetStep


def only_stop(steps: Sequence[SetStep]) -> bool:
    """Whether no step can lose, show anything, or change a state."""
    for step in steps:
        shifts = [shift for branch in step.branches for shift, _ in branch]
        if step.losing or shifts not in ([], [0]):
            return False
    return True


class HittingSets:
    """`unfinished` holds the states in which play cannot end."""

    def __init__(self, steps: Sequence[SetStep], unfinished: int) -> None:
        self._stopped_by = [unfinished & ~_survivors(step) for step in steps]
        self._stopping: dict[int, list[int]] = {state: [] for state in members(unfinished)}
        for number, stopped in enumerate(self._stopped_by):
            for state in members(stopped):
                self._stopping[state].append(number)
        self._companions = cache(self._stopped_with)
        by_count: dict[int, int] = defaultdict(int)
        for state, numbers in self._stopping.items():
            by_count[len(numbers)] |= 1 << state
        self._rarest_first = [by_count[count] for count in sorted(by_count)]

    def of(self, state: int) -> Sequence[int]:
        """The numbers of the steps that stop an unfinished state."""
        return self._stopping[state]

    def _stopped_with(self, state: int) -> int:
        """The state, and all that some step stops along with it."""
        return 1 << state | union(self._stopped_by[number] for number in self._stopping[state])

    def apart(self, mask: int) -> Iterator[int]:
        """Some states of the set that must be stopped, each by a move of its own."""
        for tier in self._rarest_first:
            while mask & tier:
                state = (mask & tier).bit_length() - 1
                yield state
                mask &= ~self._companions(state)


def _survivors(step: SetStep) -> int:
    return union(sources for branch in step.branches for _, sources in branch)

"""Moves that stop play in some states and leave the rest as they are, such as shots at a ship.

They commute. A state where play cannot end must be stopped by some move, and that move may as well
come first. And states of which no move stops two need a move each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from verifier.bits import members, union
from verifier.kernel.strategy.steps import Step


def is_sieve(steps: Sequence[Step]) -> bool:
    shifts = ([shift for branch in step.branches for shift, _ in branch] for step in steps)
    return not any(step.losing for step in steps) and all(s in ([], [0]) for s in shifts)


class Sieve:
    def __init__(self, steps: Sequence[Step], unfinished: int) -> None:
        stops = [unfinished & ~union(kept for ((_, kept),) in step.branches) for step in steps]
        self.stoppers: dict[int, list[int]] = {state: [] for state in members(unfinished)}
        for number, stopped in enumerate(stops):
            for state in members(stopped):
                self.stoppers[state].append(number)
        self._rivals = cache(lambda state: union(stops[n] for n in self.stoppers[state]))
        tiers: dict[int, int] = defaultdict(int)
        for state, numbers in self.stoppers.items():
            tiers[len(numbers)] |= 1 << state
        self._rarest_first = [tiers[count] for count in sorted(tiers)]

    def apart(self, mask: int) -> Iterator[int]:
        """Some states of the set that must be stopped, each by a move of its own."""
        for tier in self._rarest_first:
            while mask & tier:
                yield (state := (mask & tier).bit_length() - 1)
                mask &= ~(self._rivals(state) | 1 << state)

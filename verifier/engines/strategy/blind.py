"""Cheapest-first search over sets of states, for a player who learns nothing.

Forwards, a set is dropped if a subset of it was reached as cheaply. Backwards, from the sets on
which play may end, one is dropped if a superset was. That is the same search on complements.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from verifier.engines import tuning
from verifier.engines.strategy.subsets import SubsetIndex
from verifier.kernel.proofs.strategy import EasySets, Grouping, HardSets, Lower, PricedSet
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import SetStep, image, preimage
from verifier.language.values import INF, Number, exact

Report = Callable[[Number, Callable[[], Lower]], None]  # a lower bound, and its writer


class _CheapestFirst:
    def __init__(self, space: SetSpace, successor: Callable[[int, SetStep], int | None]) -> None:
        self.space, self.successor = space, successor
        self.kept = SubsetIndex(space.size)
        self.distance: dict[int, Number] = {}
        self.came_from: dict[int, tuple[int, SetStep]] = {}
        self.cover: dict[int, int] = {}  # for each finished set, a kept one inside it
        self.reached: Number = 0  # every nearer set is finished
        self.found: int | None = None

    def run(self, sources: Iterable[int], is_target: Callable[[int], bool]) -> Iterator[int]:
        distance, steps = self.distance, self.space.steps
        distance |= dict.fromkeys(sources, 0)
        queue: list[tuple[Number, int, int]] = sorted((0, m.bit_count(), m) for m in distance)
        shifts = sum(tuning.STEP_TRIED + sum(map(len, step.branches)) for step in steps)
        expansion = shifts // tuning.BLIND_SHIFTS_PER_UNIT
        work = 0
        while queue:
            self.reached, _, mask = heapq.heappop(queue)
            if mask in self.cover:
                continue
            if is_target(mask):
                self.found = mask
                return
            inner = self.kept.inside(mask)
            self.cover[mask] = len(self.kept.sets) if inner is None else inner
            work += tuning.SET_DEQUEUED + self.kept.cost
            if inner is None:
                self.kept.add(mask)
                work += expansion + self.kept.cost
                for step in steps:
                    later, total = self.successor(mask, step), self.reached + step.cost
                    if later is not None and total < distance.get(later, INF):
                        distance[later], self.came_from[later] = total, (mask, step)
                        heapq.heappush(queue, (total, later.bit_count(), later))
            if work > tuning.SEARCH_LAP:
                yield work
                work = 0
        self.reached = INF

    def path(self) -> list[SetStep]:
        """From the set that was found back to a source."""
        mask, steps = self.found, []
        while mask in self.came_from:
            mask, step = self.came_from[mask]
            steps.append(step)
        return steps

    def nodes(self, limit: Number) -> Iterator[tuple[int, Number, tuple[int, ...]]]:
        """Each kept set nearer than the limit, its distance, and what covers its successors."""
        for mask in self.kept.sets:
            here = self.distance[mask]
            if here < limit:
                near = (self.successor(mask, s) for s in self.space.steps if here + s.cost < limit)
                yield mask, here, tuple(sorted({self.cover[m] for m in near if m is not None}))


def forwards(
    space: SetSpace, grouping: Grouping, start: int, at_least: Report, follow: Callable[..., None]
) -> Iterator[int]:
    def successor(mask: int, step: SetStep) -> int | None:
        return None if mask & step.losing else image(mask, step.branches[0]) if step.branches else 0

    def evidence(limit: Number) -> Lower:
        hard = (PricedSet(mask, exact(limit - d), hints) for mask, d, hints in search.nodes(limit))
        return HardSets(grouping, tuple(hard))

    search = _CheapestFirst(space, successor)
    yield from _reporting(search, search.run([start], space.may_end), at_least, evidence)
    if search.found is not None:
        follow(search.path()[::-1])


def backwards(
    space: SetSpace, grouping: Grouping, start: int, at_least: Report, follow: Callable[..., None]
) -> Iterator[int]:
    def evidence(limit: Number) -> Lower:
        easy = (PricedSet(full ^ mask, exact(d), hints) for mask, d, hints in search.nodes(limit))
        return EasySets(grouping, tuple(easy), exact(limit))

    full = space.full
    search = _CheapestFirst(
        space, lambda outside, step: full ^ preimage(full ^ outside, step, full)
    )
    turns = search.run(
        [full ^ end for end in space.ends or [0]], lambda outside: not outside & start
    )
    yield from _reporting(search, turns, at_least, evidence)
    if search.found is not None:
        follow(search.path())


def _reporting(
    search: _CheapestFirst,
    turns: Iterator[int],
    at_least: Report,
    evidence: Callable[[Number], Lower],
) -> Iterator[int]:
    for work in turns:
        at_least(search.reached, partial(evidence, search.reached))
        yield work
    at_least(search.reached, partial(evidence, search.reached))

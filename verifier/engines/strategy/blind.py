"""Cheapest-first search over sets of states, for a player who learns nothing.

Forwards, a set is dropped if a subset of it was reached as cheaply. Backwards, from the sets on
which play may end, one is dropped if a superset was. That is the same search on complements.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Protocol

from verifier.engines import tuning
from verifier.engines.strategy.spaces import Chosen
from verifier.engines.strategy.subsets import SubsetIndex
from verifier.kernel.proofs.strategy import EasySets, HardSets, Lower, PricedSet
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import preimage
from verifier.language.values import INF, Number, exact

Report = Callable[[Number, Callable[[], Lower]], None]  # a lower bound, and its writer
Follow = Callable[[Chosen, list[int]], None]  # takes the steps of a plan
Successors = Callable[[int], Iterable[tuple[int, Number, int]]]  # steps, their costs, and sets


class Family(Protocol):
    sets: list[int]

    def add(self, mask: int) -> object: ...

    def inside(self, mask: int) -> int | None:
        """The number of a set that is no harder than this one."""

    @property
    def cost(self) -> int: ...


class CheapestFirst:
    def __init__(self, successors: Successors, kept: Family, price: Callable[[int], int]) -> None:
        self._successors, self.kept, self._price = successors, kept, price
        self.distance: dict[int, Number] = {}
        self._came_from: dict[int, tuple[int, int]] = {}
        self.cover: dict[int, int] = {}  # for each finished set, a kept one inside it
        self._next: list[list[tuple[int, Number, int]]] = []  # of each kept set
        self.reached: Number = 0  # every nearer set is finished
        self.found: int | None = None

    def run(
        self,
        sources: Iterable[int],
        is_target: Callable[[int], bool],
        at_least: Report,
        evidence: Callable[[Number], Lower],
    ) -> Iterator[int]:
        for work in self._laps(sources, is_target):
            at_least(self.reached, partial(evidence, self.reached))
            yield work
        at_least(self.reached, partial(evidence, self.reached))

    def _laps(self, sources: Iterable[int], is_target: Callable[[int], bool]) -> Iterator[int]:
        distance, kept = self.distance, self.kept
        distance |= dict.fromkeys(sources, 0)
        queue: list[tuple[Number, int, int]] = sorted((0, m.bit_count(), m) for m in distance)
        work = 0
        while queue:
            self.reached, _, mask = heapq.heappop(queue)
            if mask in self.cover:
                continue
            if is_target(mask):
                self.found = mask
                return
            inner = kept.inside(mask)
            self.cover[mask] = len(kept.sets) if inner is None else inner
            work += tuning.SET_DEQUEUED + kept.cost
            if inner is None:
                kept.add(mask)
                work += self._price(mask) + kept.cost
                self._next.append(list(self._successors(mask)))
                for step, cost, later in self._next[-1]:
                    if (total := self.reached + cost) < distance.get(later, INF):
                        distance[later], self._came_from[later] = total, (mask, step)
                        heapq.heappush(queue, (total, later.bit_count(), later))
            if work > tuning.SEARCH_LAP:
                yield work
                work = 0
        self.reached = INF

    def path(self) -> list[tuple[int, int]]:
        """From the set that was found back to a source: each set, and the step that led to it."""
        mask, path = self.found, []
        while mask in self._came_from:
            earlier, step = self._came_from[mask]
            path.append((mask, step))
            mask = earlier
        return path

    def nodes(self, limit: Number) -> Iterator[tuple[int, Number, list[int]]]:
        """Each kept set nearer than the limit, its distance, and its successors that are too."""
        for mask, successors in zip(self.kept.sets, self._next):
            if (here := self.distance[mask]) < limit:
                near = (later for _, cost, later in successors if here + cost < limit)
                yield mask, here, list(near)

    def hints(self, successors: Iterable[int]) -> tuple[int, ...]:
        """What covers them, the most used first."""
        return tuple(dict(Counter(map(self.cover.__getitem__, successors)).most_common()))


def forwards(chosen: Chosen, start: int, at_least: Report, follow: Follow) -> Iterator[int]:
    def evidence(limit: Number) -> Lower:
        hard = (PricedSet(m, exact(limit - d), search.hints(x)) for m, d, x in search.nodes(limit))
        return HardSets(chosen.grouping, tuple(hard), on_arrays=chosen.on_arrays)

    space = chosen.space
    search = CheapestFirst(space.successors, SubsetIndex(space.size), chosen.price)
    yield from search.run([start], space.may_end, at_least, evidence)
    if search.found is not None:
        follow(chosen, [step for _, step in reversed(search.path())])


def backwards(chosen: Chosen, start: int, at_least: Report, follow: Follow) -> Iterator[int]:
    if not isinstance(space := chosen.space, SetSpace):
        return
    full, steps = space.full, space.steps

    def successors(outside: int) -> Iterator[tuple[int, Number, int]]:
        for number, step in enumerate(steps):
            yield number, step.cost, full ^ preimage(full ^ outside, step, full)

    def evidence(limit: Number) -> Lower:
        easy = (PricedSet(full ^ m, exact(d), search.hints(x)) for m, d, x in search.nodes(limit))
        return EasySets(chosen.grouping, tuple(easy), exact(limit))

    search = CheapestFirst(successors, SubsetIndex(space.size), chosen.price)
    sources = [full ^ end for end in space.ends or [0]]
    yield from search.run(sources, lambda outside: not outside & start, at_least, evidence)
    if search.found is not None:
        follow(chosen, [step for _, step in search.path()])

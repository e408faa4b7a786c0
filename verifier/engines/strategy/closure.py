"""Blind search in which the positions of an array may be exchanged, whatever the rules say.

The player is given whatever that takes (see `ClosedSpace`), and so a set may be dropped if it holds
any image of a kept one. That gives a lower bound. A plan is then sought that keeps to images of the
sets on the way. A network that sorts needs this, and so does one that finds a median.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from verifier.bits import bit_set, members
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.groups import Elements
from verifier.engines.strategy.blind import CheapestFirst, Follow, Report
from verifier.engines.strategy.explorer import explorer_of
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.spaces import Chosen, space_for
from verifier.kernel.proofs.strategy import PAIRS, HardSets, Lower, PricedSet, SetImage
from verifier.kernel.strategy.arrays.classes import as_states
from verifier.kernel.strategy.arrays.table import Codebook
from verifier.kernel.strategy.sets import ClosedSpace, SetSpace
from verifier.kernel.strategy.steps import renamed
from verifier.language.domains import Arrays, Subsets
from verifier.language.instance import State
from verifier.language.values import Domain, Number, Value, exact, items
from verifier.model.knowledge import PLAYING, Play

Reading = tuple[State, tuple[State, ...]]  # the other variables, and what each position holds


def search(
    objective: Objective, view: str, require: str, at_least: Report, follow: Follow
) -> Iterator[int]:
    size, domains = objective.instance.derived(explorer_of).size, objective.instance.domains
    lengths = {len(_positions(domain)) for domain in domains}
    most = tuning.CLOSURE_BITS // size**2
    fitting = [n for n in lengths if tuning.FEW_POSITIONS <= n <= 12 and math.factorial(n) <= most]
    if not fitting or view == PAIRS:
        return
    # The real goal may make states alike that the exchanges do not.
    chosen = space_for(
        objective, view, Effort(require=require), most_edges=tuning.SYMMETRY_EDGES, merging=False
    )
    space, (start,) = chosen.space, chosen.space.masks(objective.start.values())
    assert isinstance(space, SetSpace)
    readings = [_read(state, domains, max(fitting)) for state in _live(objective.play, chosen)]
    if not (index := _guessed(readings, space, start)):
        return
    generators, products = index.elements.generators, tuple(index.elements.products)
    closed = objective.instance.derived(ClosedSpace, chosen.grouping, objective.priced, generators)

    def evidence(limit: Number) -> Lower:
        nodes, images = list(found.nodes(limit)), dict[SetImage, int]()

        def hint(mask: int) -> int:
            if mask not in index.element_for:
                return found.cover[mask]
            image = SetImage(found.cover[mask], (index.element_for[mask],))
            return len(nodes) + images.setdefault(image, len(images))

        hard = [PricedSet(m, exact(limit - d), tuple({*map(hint, x)})) for m, d, x in nodes]
        parts = tuple(hard), tuple(images), generators, products
        return HardSets(chosen.grouping, *parts, closed=True)

    found = CheapestFirst(closed.successors, index, chosen.price)
    yield from found.run([start], closed.may_end, at_least, evidence)
    mask, steps = start, []
    for wanted, _ in reversed(found.path()):
        real = (x for x in space.successors(mask) if index.has_an_image_around(wanted, x[2]))
        if not (best := min(real, key=lambda successor: successor[1], default=None)):
            return
        steps.append(best[0])
        mask = best[2]
    if space.may_end(mask):
        follow(chosen, steps)


def _live(play: Play, chosen: Chosen) -> list[State]:
    listed = chosen.listing.evaluated().states
    return [state for state in listed if play.status(play.number(state)) is PLAYING]


def _guessed(readings: Sequence[Reading], space: SetSpace, start: int) -> _Orbits | None:
    place, length = {reading: i for i, reading in enumerate(readings)}, len(readings[0][1])
    generators = [  # the first two positions are exchanged, or all are turned by one
        [place.get((rest, (*row[1:end], row[0], *row[end:])), -1) for rest, row in readings]
        for end in (2, length)
    ]
    if not all(_is_fair(space, start, renaming) for renaming in generators):
        return None
    return _Orbits(Elements(generators).with_all_products(math.factorial(length)), readings)


def _positions(domain: Domain) -> Sequence[Value]:
    if isinstance(domain, Subsets):
        return domain.pool
    return range(domain.length) if isinstance(domain, Arrays) else ()


def _read(state: State, domains: Sequence[Domain], length: int) -> Reading:
    rest, rows = [], []
    for value, domain in zip(state, domains):
        if len(positions := _positions(domain)) != length:
            rest.append(value)
        elif isinstance(domain, Subsets):
            rows.append([member in value for member in positions])
        else:
            rows.append(list(items(value)))
    return tuple(rest), tuple(zip(*rows))


def _is_fair(space: SetSpace, start: int, renaming: Sequence[int]) -> bool:
    """Whether it keeps the start, and most steps."""
    if sorted(renaming) != list(range(space.size)):
        return False
    kept = set(space.steps).intersection(renamed(step, renaming) for step in space.steps)
    keeps_start = bit_set(renaming[state] for state in members(start)) == start
    return keeps_start and len(kept) * tuning.CLOSURE_GROWTH >= len(space.steps)


class _Orbits:
    """A `Family` that also finds a set with an image inside another.

    Most sets are ruled out by their *profile*: for each orbit of states and each thing that a
    position may hold, the numbers of states that have it there, in ascending order."""

    def __init__(self, elements: Elements, readings: Sequence[Reading]) -> None:
        self.elements, self.sets = elements, list[int]()
        self.element_for: dict[int, int] = {}  # for a set that holds an image, the symmetry
        self.cost = tuning.ORBIT_QUERY
        targets = elements.stacked().T.astype(np.uint64)  # by state, and then by element
        self._words = (len(targets) + 63) // 64
        is_in_word = targets[:, None] // 64 == np.arange(self._words)[:, None]
        self._bits = is_in_word * (np.uint64(1) << targets[:, None] % 64)
        self._images = cache(lambda mask: np.bitwise_or.reduce(self._bits[as_states(mask)]))
        cells, length = Codebook(), len(readings[0][1])
        kinds = [(rest, frozenset(Counter(row).items())) for rest, row in readings]
        held = [cells.of((kind, x) for x in row) for kind, (_, row) in zip(kinds, readings)]
        self._cells = np.stack(held).astype(np.intp) * length + np.arange(length)
        self._shape = len(cells.numbers), length
        self._profiles = np.zeros((math.prod(self._shape), 1), np.int16)

    def _profile(self, mask: int) -> Array:
        counts = np.bincount(self._cells[as_states(mask)].ravel(), minlength=len(self._profiles))
        return np.sort(counts.astype(np.int16).reshape(self._shape)).ravel()

    def add(self, mask: int) -> None:
        if len(self.sets) == self._profiles.shape[1]:
            self._profiles = np.concatenate([self._profiles, self._profiles], axis=1)
        self._profiles[:, len(self.sets)] = self._profile(mask)
        self.sets.append(mask)

    def inside(self, mask: int) -> int | None:
        fits = (self._profiles[:, : len(self.sets)] <= self._profile(mask)[:, None]).all(axis=0)
        outside = ~self._as_words(mask)
        for number in reversed(np.flatnonzero(fits).tolist()):
            if self.sets[number] & mask == self.sets[number]:
                return number
            strays = np.bitwise_or.reduce(self._images(self.sets[number]) & outside)
            if not strays[element := int(strays.argmin())]:
                self.element_for[mask] = element
                return int(number)
        return None

    def has_an_image_around(self, outer: int, mask: int) -> bool:
        strays = np.bitwise_or.reduce(~self._images(outer) & self._as_words(mask))
        return mask & outer == mask or not strays.all()

    def _as_words(self, mask: int) -> Array:
        return np.frombuffer(mask.to_bytes(8 * self._words, "little"), "<u8")[:, None]

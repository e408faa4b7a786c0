"""Play that is long and narrow would pay NumPy's overhead at each step. So every key in a *box*
around it is tabulated at once, reachable or not, and the table is walked in plain Python."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import Arcs, distinct_of, runs
from verifier.compile.vectors import Array


class Box:
    """The keys whose digits lie in some ranges. Each has a place; any other has `size`."""

    def __init__(self, radices: Sequence[int], ranges: Sequence[range]) -> None:
        self._radices, self._ranges = radices, ranges
        self.size = math.prod(map(len, ranges))
        self._is_whole = self.size == math.prod(radices)

    @classmethod
    def around(cls, radices: Sequence[int], keys: Array) -> Box:
        ranges = []
        for radix in radices:
            keys, digits = np.divmod(keys, radix)
            low, high = int(digits.min()), int(digits.max()) + 1
            margin = thresholds.BOX_WIDENING * (high - low)
            ranges.append(range(max(low - margin, 0), min(high + margin, radix)))
        return cls(radices, ranges)

    def keys(self, places: Array) -> Array:
        if self._is_whole:
            return places
        keys, stride = np.zeros(len(places), np.int64), 1
        for radix, span in zip(self._radices, self._ranges):
            places, digits = np.divmod(places, len(span))
            keys += (digits + span.start) * stride
            stride *= radix
        return keys

    def places(self, keys: Array) -> Array:
        if self._is_whole:
            return keys.astype(np.int32)
        places, inside, stride = np.zeros(len(keys), np.int64), np.ones(len(keys), bool), 1
        for radix, span in zip(self._radices, self._ranges):
            keys, digits = np.divmod(keys, radix)
            inside &= (span.start <= digits) & (digits < span.stop)
            places += (digits - span.start).clip(0, len(span)) * stride
            stride *= len(span)
        return np.where(inside, places, self.size).astype(np.int32)


class Scatter:
    """Like a box, but of any keys, each given once."""

    def __init__(self, keys: Sequence[int]) -> None:
        self._keys, self.size = np.sort(np.array(keys, np.int64)), len(keys)

    def keys(self, places: Array) -> Array:
        return self._keys[places]

    def places(self, keys: Array) -> Array:
        places = self._keys.searchsorted(keys)
        inside = self._keys.take(places, mode="clip") == keys
        return np.where(inside, places, self.size).astype(np.int32)


class BoxWalk(NamedTuple):
    places: Array  # in the order in which they were met
    layers: list[int]  # their offsets
    is_complete: bool  # otherwise the last layer was not expanded


def walk(table: Arcs, starts: Array, is_last: Array, depth: float) -> BoxWalk:
    """Breadth first, up to the layer at this depth, or the first that holds a last place."""
    firsts, target = table.arc_offsets(), table.target
    queue, seen = np.empty(len(is_last), np.int64), np.zeros(len(is_last), bool)
    queue[: len(starts)], seen[starts] = starts, True
    first_of, target_of, ends_it = firsts.data, target.data, is_last.data
    queued, is_seen = queue.data, seen.data
    layers, count, is_over = [0], len(starts), bool(is_last[starts].any())
    while (begin := layers[-1]) < count:
        layers.append(count)
        if is_over or len(layers) - 2 >= depth:
            return BoxWalk(queue[:count], layers, False)
        if count - begin > thresholds.SMALL_LAYER:
            children = target[runs(firsts, queue[begin:count])[0]]
            new = distinct_of(children[~seen[children]])
            queue[count : count + len(new)], seen[new] = new, True
            count, is_over = count + len(new), bool(is_last[new].any())
            continue
        for node in queued[begin:count]:
            for child in target_of[first_of[node] : first_of[node + 1]]:
                if not is_seen[child]:
                    is_seen[child], queued[count] = True, child
                    count, is_over = count + 1, is_over or bool(ends_it[child])
    return BoxWalk(queue[:count], layers, True)

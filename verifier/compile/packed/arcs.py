"""Graphs in arrays. A node has *edges*, one for each move; an edge has *arcs*, one for each draw.

Nodes, edges and arcs are each numbered from 0, and those of one owner are consecutive.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from verifier.compile import thresholds
from verifier.compile.vectors import Array, Vector, coded, holding
from verifier.language.values import Number, Rational, exact

Places: TypeAlias = Array | slice
SAFE = 2**62  # int64 is used only where every number, and every partial sum, stays below this
T = TypeVar("T")


def magnitude(numbers: Array) -> int:
    return max(-int(numbers.min(initial=0)), int(numbers.max(initial=0)))


def widened(numbers: Array, reach: int) -> Array:
    """In a type that can hold numbers of this size. Python's own have no limit."""
    return numbers.astype(np.int64 if reach < SAFE else object, copy=False)


def shrunk(numbers: Array) -> Array:
    """In the least type that holds them."""
    reach = magnitude(numbers)
    return numbers.astype(holding(reach) if reach < SAFE else object, copy=False)


def times(numbers: Array, factor: int) -> Array:
    return numbers if factor == 1 else widened(numbers, (magnitude(numbers) + 1) * factor) * factor


def product(a: Array, b: Array) -> Array:
    """Of numbers that are not negative."""
    kind = np.int64 if (int(a.max()) + 1) * (int(b.max()) + 1) < SAFE else object
    return np.asarray(a.astype(kind) * b.astype(kind))


def fractions_in(x: Vector) -> tuple[list[Fraction], Array]:
    """What is no amount comes only of a draw that fails or is not kept, and counts as 0."""
    assert x.values is not None
    # Among many, it is quicker to leave out those that no item has.
    values, codes = coded(x) if len(x.values) > 16 else (x.values, x.array)
    return [Fraction(value if isinstance(value, Rational) else 0) for value in values], codes


def sealed(record: T) -> T:
    """Makes every array in some nested tuples read-only."""
    if isinstance(record, np.ndarray):
        record.flags.writeable = False
    elif isinstance(record, tuple):
        for part in record:
            sealed(part)
    return record


class Amounts(NamedTuple):
    """Exact numbers, over one denominator."""

    numerators: Array
    denominator: int = 1

    @classmethod
    def of(cls, numbers: Sequence[Number]) -> Amounts:
        fractions = [Fraction(number) for number in numbers]
        denominator = math.lcm(*{x.denominator for x in fractions})
        whole = [x.numerator * (denominator // x.denominator) for x in fractions]
        return cls(shrunk(np.array(whole, object)), denominator)

    @classmethod
    def of_vector(cls, x: Vector) -> Amounts:
        if x.values is None:
            return cls(x.array)
        numbers, codes = fractions_in(x)
        return cls.of(numbers).at(codes)

    @classmethod
    def joined(cls, parts: Sequence[Amounts]) -> Amounts:
        denominator = math.lcm(*{part.denominator for part in parts})
        return cls(np.concatenate([part.over(denominator) for part in parts]), denominator)

    def over(self, denominator: int) -> Array:
        """The numerators for a multiple of the denominator."""
        return times(self.numerators, denominator // self.denominator)

    def at(self, places: Places) -> Amounts:
        return Amounts(self.numerators[places], self.denominator)

    def number(self, place: int) -> Number:
        return exact(Fraction(int(self.numerators[place]), self.denominator))


def offsets(counts: Array) -> Array:
    """Where each of these runs begins, and where the last ends."""
    firsts = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=firsts[1:], dtype=np.int32)
    return firsts


def distinct_of(numbers: Array) -> Array:
    """Ascending. On integers this is several times faster than np.unique."""
    ordered = np.sort(numbers)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return np.asarray(ordered[is_first])


def slices(count: int, step: int) -> Iterator[slice]:
    return (slice(begin, min(begin + step, count)) for begin in range(0, count, step))


def runs(firsts: Array, owners: Places) -> tuple[Places, Array]:
    """All that some owners own, and the offsets of their runs within that."""
    if isinstance(owners, slice):
        ends = firsts[owners.start : owners.stop + 1]
        return slice(int(ends[0]), int(ends[-1])), ends - ends[0]
    begins = firsts[owners]
    counts = firsts[owners + 1] - begins
    local = offsets(counts)
    return np.repeat(begins - local[:-1], counts) + np.arange(local[-1]), local


class ArcRun(NamedTuple):
    """The edges and the arcs of some nodes, with offsets that count within the part."""

    edges: Places
    first_edge: Array
    arcs: Places
    first_arc: Array | None

    def by_edge(self, combine: np.ufunc, of_arcs: Array) -> Array:
        if self.first_arc is None or len(of_arcs) == len(self.first_arc) - 1:
            return of_arcs
        return np.asarray(combine.reduceat(of_arcs, self.first_arc[:-1]))

    def to_arcs(self, of_edges: Array) -> Array:
        return of_edges if self.first_arc is None else of_edges.repeat(np.diff(self.first_arc))


class Arcs(NamedTuple):
    """A column that is None has its usual content: one arc to an edge, the weight 1, the cost 1
    and the gain 0."""

    first_edge: Array
    move: Array  # of each edge, by its number
    first_arc: Array | None
    target: Array
    weight: Array | None  # whole, above zero, and relative to the other arcs of the edge
    cost: Amounts | None
    gain: Amounts | None  # player 1's

    @property
    def node_count(self) -> int:
        return len(self.first_edge) - 1

    def part(self, nodes: Places) -> ArcRun:
        edges, first_edge = runs(self.first_edge, nodes)
        if self.first_arc is None:
            return ArcRun(edges, first_edge, edges, None)
        return ArcRun(edges, first_edge, *runs(self.first_arc, edges))

    def whole(self) -> ArcRun:
        return self.part(slice(0, self.node_count))

    def stretches(self, count: int) -> Iterator[slice]:
        """So many nodes, cut into stretches whose arcs suit the cache."""
        return slices(
            count, 1 + thresholds.STRETCH_ARCS * self.node_count // (1 + len(self.target))
        )

    def degrees(self) -> Array:
        return np.diff(self.first_edge)

    def of(self, nodes: Places) -> Arcs:
        """Only these nodes, in this order. The targets stay as they are."""
        edges, first_edge, arcs, first_arc = self.part(nodes)
        weight = None if self.weight is None else self.weight[arcs]
        cost, gain = (amounts and amounts.at(arcs) for amounts in (self.cost, self.gain))
        return Arcs(first_edge, self.move[edges], first_arc, self.target[arcs], weight, cost, gain)

    def arc_offsets(self) -> Array:
        """Where each node's arcs begin."""
        return self.first_edge if self.first_arc is None else self.first_arc[self.first_edge]

    def arcs_of(self, edge: int) -> slice:
        if self.first_arc is None:
            return slice(edge, edge + 1)
        return slice(self.first_arc.item(edge), self.first_arc.item(edge + 1))

    def targets_of(self, edge: int) -> list[int]:
        return list(self.target[self.arcs_of(edge)].tolist())

    def weights_of(self, edge: int) -> list[int]:
        span = self.arcs_of(edge)
        return [1] * (span.stop - span.start) if self.weight is None else self.weight[span].tolist()

    def edges_of(self, node: int) -> range:
        return range(self.first_edge.item(node), self.first_edge.item(node + 1))


def concatenated(parts: Sequence[Arcs]) -> Arcs:
    """The nodes of each in turn. They all have the same columns."""
    first_edges, moves, first_arcs, targets, weights, costs, gains = zip(*parts)

    def chained(firsts: Sequence[Array]) -> Array:
        return offsets(np.concatenate([some[1:] - some[:-1] for some in firsts]))

    return Arcs(
        chained(first_edges),
        np.concatenate(moves),
        None if first_arcs[0] is None else chained(first_arcs),
        np.concatenate(targets),
        None if weights[0] is None else np.concatenate(weights),
        costs[0] and Amounts.joined(costs),
        gains[0] and Amounts.joined(gains),
    )

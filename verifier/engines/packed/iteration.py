"""Bounds for a graph with loops and chance, by value iteration in fixed point.

Rounding down, the values settle where no node promises more than it is offered: a lower bound.
From there they are raised, rounding up, until none is offered more than it promises: an upper one.
"""

from __future__ import annotations

from itertools import accumulate
from operator import mul

import numpy as np

from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.arcs import SAFE, distinct_of, magnitude, offsets
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.hints.attractors import Backwards
from verifier.engines.hints.offers import DOWN, UP, Division, Level, Offers
from verifier.engines.packed.ranking import progress_ranks, traps
from verifier.language.values import INF
from verifier.model.answers import StillOpen

_GAINS_ROOM = 1 << 10  # there is room for values of at least this many times the largest gain
UNBOUNDED = "a loop gains without bound, which is not shown on packed states"


def by_value_iteration(
    graph: PackedGraph, backwards: Backwards, bits: int, ending: Array | None, effort: Effort
) -> BoundTables:
    """`ending` are the ranks by which every play ends, where it must."""
    largest = magnitude(graph.end) + 1
    if graph.gain is not None and graph.total is not None:
        largest += _GAINS_ROOM * magnitude(abs(graph.gain) // graph.total + 1)
    room = (SAFE // 4 // graph.reach(largest, graph.unit)).bit_length() - 1
    if room < 0:
        raise StillOpen("the numbers are too long for machine words")
    factor = 1 << min(bits, room)
    largest <<= room - min(bits, room)
    offers = Offers(graph, graph.unit * factor, largest * factor)
    count = len(graph.end)
    trap_ranks, safe = np.full(count, -1, np.int32), np.ones(len(backwards.owner), bool)
    if graph.forever == -INF:
        trap_ranks, safe = traps(graph, backwards)
    lost = trap_ranks >= 0
    iteration = _Iteration(offers, (backwards.degrees > 0) & ~lost, safe, largest * factor, effort)
    # Elimination makes short work of a small graph or a thin one. Others need their first bounds.
    if bits <= tuning.COARSE_BITS and count > max(
        tuning.LARGE_GRAPH, tuning.WIDE_GRAPH * len(graph.listing.layers)
    ):
        iteration.most = tuning.PATIENT_PASSES
    lower = offers.ends()
    if graph.forever != 0 and graph.reference.ceiling == INF:
        # Gains of both signs may keep the last place from settling.
        iteration.settle(lower, DOWN, None)
    iteration.settle(lower, DOWN, np.maximum if graph.forever == 0 else np.minimum)
    upper = lower.copy()
    iteration.settle(upper, UP, np.maximum)
    ranks = ending
    if ranks is None:
        idle = lower <= 0 if graph.forever == 0 else lost
        ranks = progress_ranks(offers, backwards, lower, idle, safe)
    if ranks.min() < 0:
        raise StillOpen("the best play that was found goes round for ever")
    upper_ranks = np.maximum(trap_ranks, 0) if ending is None else ending
    return BoundTables(
        BoundTable(lower, offers.scale, lost, ranks),
        BoundTable(upper, offers.scale, lost, upper_ranks),
    )


def _levels(graph: PackedGraph) -> Array:
    """A number for each node that many arcs raise: its depth, or else a digit of its key, such as
    the total of a turn at Pig. Taken from the top down, such arcs carry news within one pass."""
    arcs, keys, layout = graph.arcs, graph.listing.keys, graph.space.rules.layout
    sample = np.arange(0, len(arcs.target), 1 + len(arcs.target) // tuning.SAMPLED_ARCS)
    ends = np.stack([arcs.arc_offsets().searchsorted(sample, "right") - 1, arcs.target[sample]])
    best = graph.listing.depths()
    most = tuning.DEPTH_CREDIT * int((np.diff(best[ends], axis=0) > 0).sum())
    for stride, radix in zip(accumulate(layout.radices, mul, initial=1), layout.radices):
        steps = np.diff(keys[ends] // stride % radix, axis=0)
        for sign in (1, -1):
            if (raised := int((sign * steps > 0).sum())) > most:
                best, most = sign * (keys // stride % radix), raised
    return best


class _Iteration:
    """Goes through the nodes from the top level down, using new values at once. A band is
    passed over until one that it reads has changed."""

    def __init__(
        self, offers: Offers, open_nodes: Array, safe: Array, largest: int, effort: Effort
    ) -> None:
        self._largest, self._effort, self.most = largest, effort, tuning.ITERATION_PASSES
        arcs, nodes = offers.arcs, open_nodes.nonzero()[0]
        levels = _levels(offers.graph)[nodes]
        order = levels.argsort(kind="stable")
        nodes, firsts = nodes[order], np.flatnonzero(np.diff(levels[order], prepend=INF))
        arcs_before = offsets(np.diff(arcs.arc_offsets())[nodes])[firsts]
        cuts = firsts[np.diff(arcs_before // tuning.LEAST_BAND, prepend=-1) > 0]
        groups = [
            layer[some]
            for layer in np.split(nodes, cuts[1:])
            for some in arcs.stretches(len(layer))
        ][::-1]
        band_of = np.full(arcs.node_count, len(groups), np.int32)
        for number, group in enumerate(groups):
            band_of[group] = number
        self._bands: list[_Band] = []
        self._readers = np.zeros((len(groups) + 1, len(groups)), bool)
        for number, group in enumerate(groups):
            level = offers.level(group)
            self._bands.append(_Band(level, safe[level.part.edges]))
            self._readers[band_of[level.targets], number] = True

    def settle(self, values: Array, divide: Division, merge: np.ufunc | None) -> None:
        """Until nothing changes. Without a merge that goes one way, until almost nothing does."""
        is_due = np.ones(len(self._bands), bool)
        for _ in range(self.most):
            for number, band in enumerate(self._bands):
                if not is_due[number]:
                    continue
                self._effort.spend(band.price)
                old, new = values.take(band.nodes), band.best(values, divide)
                values[band.nodes] = new = merge(old, new) if merge else new
                is_due[number] = False
                if (new != old).any() if merge else abs(new - old).max() > 1:
                    is_due |= self._readers[number]
            if magnitude(values) > self._largest:
                break
            if not is_due.any():
                return
        raise StillOpen("the bounds do not settle")


class _Band:
    """A level's safe edges in rectangles, which NumPy reduces far faster than ragged rows: edges
    by their number of arcs, and nodes by their number of edges and by who chooses."""

    def __init__(self, level: Level, safe: Array) -> None:
        first_arc, totals = level.part.first_arc, level.totals
        assert first_arc is not None and totals is not None
        widths, place = np.diff(first_arc), np.zeros(len(safe), np.intp)
        self._edges, count = [], 0
        for width in distinct_of(widths[safe]).tolist():
            edges = (safe & (widths == width)).nonzero()[0]
            place[edges], count = np.arange(count, count + len(edges)), count + len(edges)
            arcs = first_arc[edges] + np.arange(width)[:, None]
            weights = None if level.weights is None else level.weights[arcs]
            gains = None if level.gains is None else level.gains[edges]
            total = width if weights is None else totals[edges]
            self._edges.append((level.targets[arcs], weights, gains, total))
        place, degrees = place[safe], np.add.reduceat(safe, level.part.first_edge[:-1], dtype=int)
        sorts, firsts = np.where(level.is_max, degrees, -degrees), offsets(degrees)
        self._choices, nodes = [], []
        for sort in distinct_of(sorts).tolist():
            some = (sorts == sort).nonzero()[0]
            edges = place[firsts[some] + np.arange(abs(sort))[:, None]]
            self._choices.append((np.maximum if sort > 0 else np.minimum, edges))
            nodes.append(level.nodes[some])
        self.nodes = np.concatenate(nodes)
        self.price = tuning.LEVEL + len(level.targets) // tuning.ITERATED_ARCS_PER_UNIT

    def best(self, values: Array, divide: Division) -> Array:
        parts = []
        for targets, weights, gains, totals in self._edges:
            later = values.take(targets)
            sums = (later if weights is None else later * weights).sum(axis=0)
            parts.append(divide(sums if gains is None else sums + gains, totals))
        offered = np.concatenate(parts)
        return np.concatenate([best.reduce(offered.take(edges)) for best, edges in self._choices])

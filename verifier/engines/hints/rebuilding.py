"""Tables that are quicker to make than to read. The kernel checks them like any others."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from itertools import pairwise

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.arcs import SAFE, Arcs, distinct_of, magnitude, offsets, sealed
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.engines.hints.attractors import Backwards, Layers
from verifier.engines.hints.offers import DOWN, EXACTLY, UP, Division, Offers
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance


def by_distance(graph: PackedGraph) -> BoundTables:
    """For moves that cost 1. No node is nearer to the last layer than its depth allows, and a
    shortest play to a success is that near."""
    ends = graph.arcs.degrees() == 0
    successes = ends & ~graph.lost & ~graph.frontier
    everywhere, ranks = np.ones(len(ends), bool), np.zeros(len(ends), np.int32)
    nothing = BoundTable(ranks, graph.unit, everywhere, ranks)
    if not (successes.any() or graph.frontier.any()):
        return BoundTables(nothing, nothing)
    depths = graph.listing.depths()
    nearest = int((successes if successes.any() else graph.frontier).argmax())
    bounds = np.minimum(depths - depths[nearest], 0)
    upper = BoundTable(bounds, graph.unit, ~everywhere, ranks)
    if not successes.any():
        return BoundTables(nothing, upper)
    astray = everywhere.copy()
    astray[graph.listing.way_to(nearest)] = False
    return BoundTables(BoundTable(bounds, graph.unit, astray, -bounds), upper)


def without_waiting(graph: PackedGraph) -> PackedGraph:
    """Chance may leave play where it is, and the same move is then made until it does not. So such
    arcs are divided out. A table suits the one graph just if it suits the other."""
    arcs = graph.arcs
    if graph.total is None or arcs.first_arc is None:
        return graph
    whole = arcs.whole()
    leaves = arcs.target != np.arange(arcs.node_count, dtype=np.int32).repeat(
        np.diff(arcs.arc_offsets())
    )
    if leaves.all():
        return graph
    kept = leaves | whole.to_arcs(~whole.by_edge(np.logical_or, leaves))
    first_arc = offsets(whole.by_edge(np.add, kept.astype(np.int32)))
    weight = None if arcs.weight is None else arcs.weight[kept]
    total = np.diff(first_arc)
    if weight is not None:
        total = np.add.reduceat(weight, first_arc[:-1], dtype=np.result_type(weight, graph.total))
    arcs = Arcs(arcs.first_edge, arcs.move, first_arc, arcs.target[kept], weight, None, None)
    return graph._replace(listing=graph.listing._replace(arcs=arcs), total=total)


def heights(backwards: Backwards) -> Layers | None:
    """Every node above all of its children, unless play can go round."""
    layers = backwards.attractor(backwards.degrees == 0, every_edge=True, every_arc=True)
    return layers if len(layers.nodes) == len(backwards.degrees) else None


def largest_value(graph: PackedGraph, moves: int) -> int:
    """No play of so many moves is worth more, or less, in the graph's units."""
    if graph.gain is None:
        return magnitude(graph.end)
    gains = graph.gain if graph.total is None else abs(graph.gain) // graph.total + 1
    return magnitude(graph.end) + moves * magnitude(gains)


def denominators(graph: PackedGraph, layers: Layers) -> Iterator[int]:
    """Numbers whose product is a common denominator of all the values."""
    if graph.total is not None:
        ranks = layers.ranks(len(graph.end)).repeat(graph.arcs.degrees()).astype(np.int64)
        totals = distinct_of(graph.total)
        pairs = distinct_of(ranks * len(totals) + totals.searchsorted(graph.total)).tolist()
        listed = totals.tolist()
        by_rank: dict[int, int] = {}
        for pair in pairs:
            rank, code = divmod(pair, len(listed))
            by_rank[rank] = math.lcm(by_rank.get(rank, 1), listed[code])
        yield from by_rank.values()


def by_induction(graph: PackedGraph, layers: Layers | None, bits: int | None) -> BoundTables:
    """From the ends backwards: exactly, or rounded outwards to so many binary places."""
    if layers is None:
        raise Unsupported("play can go round in a loop")
    largest, ranks = largest_value(graph, len(layers.firsts)), layers.ranks(len(graph.end))

    def table(factor: int, divide: Division) -> BoundTable:
        offers = Offers(graph, graph.unit * factor, None if divide is EXACTLY else largest * factor)
        return offers.table(_induced(offers, layers, divide), ranks)

    if bits is not None:
        return BoundTables(table(1 << bits, DOWN), table(1 << bits, UP))
    common = 1
    for denominator in denominators(graph, layers):
        common *= denominator
        if graph.reach(largest * common, graph.unit * common) >= SAFE // 2:
            exact = table(1, EXACTLY)
            break
    else:
        exact = table(common, DOWN)
    return BoundTables(exact, exact)


def _induced(offers: Offers, layers: Layers, divide: Division) -> Array:
    values = offers.ends()
    if divide is EXACTLY:
        from gmpy2 import mpq

        values *= mpq(1)
    for begin, end in pairwise(layers.firsts[1:]):
        nodes = layers.nodes[begin:end]
        if len(nodes) * 8 <= thresholds.SMALL_LAYER:
            for node in nodes.tolist():
                values[node] = offers.best_of_one(node, values, divide)
            continue
        for some in offers.arcs.stretches(len(nodes)):
            level = offers.level(nodes[some])
            values[level.nodes] = offers.best(level, offers.of_edges(level, values, divide))
    return values


class Rebuilt:
    """The latest question's tables, read-only, so that the kernel need not make them again. It
    believes nothing in them."""

    def __init__(self, instance: Instance) -> None:
        self._question: Hashable = None
        self._tables: dict[Hashable, BoundTables] = {}

    def recall(self, question: Hashable, name: Hashable) -> BoundTables | None:
        return self._tables.get(name) if question == self._question else None

    def keep(self, question: Hashable, name: Hashable, tables: BoundTables) -> BoundTables:
        if question != self._question:
            self._question, self._tables = question, {}
        self._tables[name] = sealed(tables)
        return tables

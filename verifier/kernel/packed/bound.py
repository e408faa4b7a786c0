"""The three rules of `kernel.bound`, which has their argument, on arrays.

A table has a bound and a rank for every node, and names no choice. An edge is *good* if it keeps
the node's bound (rule 1) and its rank falls as rules 2 and 3 require. The side's own player needs
one good edge, and all of the other's must be good. No end is worth inf, and `forever` is -inf, the
graph's floor of 0, or None. So only a lower bound needs progress, and only an upper one meets rule
3. Where every play must end, the upper side shows that it does, which serves for both.

Machine words are used only where `PackedGraph.reach` shows that nothing can overflow.
"""

from __future__ import annotations

from numbers import Rational

import numpy as np

from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.arcs import SAFE, Places, magnitude, widened
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.kernel.evidence import require
from verifier.language.values import INF


def check(graph: PackedGraph, tables: BoundTables) -> None:
    require(graph.forever in (None, 0, -INF), "the graph is of a sort that is not covered")
    upper = _Sheet(graph, tables.upper)
    for nodes in graph.arcs.stretches(graph.arcs.node_count):
        stretch = _Stretch(upper, nodes)
        stretch.check_upper()
        if tables.lower is tables.upper:
            stretch.check_lower()
    if tables.lower is not tables.upper:
        lower = _Sheet(graph, tables.lower)
        claiming = (~tables.lower.lost).nonzero()[0]  # -inf is a lower bound on anything
        for some in graph.arcs.stretches(len(claiming)):
            _Stretch(lower, claiming[some]).check_lower()


class _Sheet:
    """A table that fits the graph, and the type in which its sums are safe."""

    def __init__(self, graph: PackedGraph, table: BoundTable) -> None:
        numerators, scale, lost, ranks = table
        shapes = {numerators.shape, lost.shape, ranks.shape, graph.end.shape}
        require(len(shapes) == 1, "a table has the wrong length")
        require(scale > 0 and scale % graph.unit == 0, "a table's scale does not suit the graph")
        sorts = set(map(type, numerators)) if numerators.dtype == object else [int]
        is_exact = numerators.dtype.kind in "iO" and all(issubclass(s, Rational) for s in sorts)
        require(is_exact and ranks.dtype.kind == "i", "a bound or a rank is not an exact number")
        self.graph, self.table, self.factor = graph, table, scale // graph.unit
        self.has_losses = bool(lost.any())
        self._reach = SAFE
        if numerators.dtype != object:
            self._reach = graph.reach(magnitude(numerators), scale)
        if graph.forever != -INF:
            require(not self.has_losses, "a bound is infinite, but no value is")

    def wide(self, numbers: Array) -> Array:
        return widened(numbers, self._reach)


class _Stretch:
    """Some nodes, with what each of their edges offers."""

    def __init__(self, sheet: _Sheet, nodes: Places) -> None:
        graph, table, wide = sheet.graph, sheet.table, sheet.wide
        self.sheet, self.graph, self.table, self.nodes = sheet, graph, table, nodes
        self.part = part = graph.arcs.part(nodes)
        self.degrees = np.diff(part.first_edge)
        self.children = graph.arcs.target[part.arcs].astype(np.intp)
        self.bounds = wide(table.numerators[nodes])
        later = wide(table.numerators.take(self.children))
        if graph.arcs.weight is not None:
            later = later * wide(graph.arcs.weight[part.arcs])
        # Both of these are multiplied by the edge's total weight.
        self.offered = part.by_edge(np.minimum if graph.by_adversary else np.add, later)
        self.promised = self.bounds.repeat(self.degrees)
        if graph.gain is not None:
            self.offered = self.offered + wide(graph.gain[part.edges]) * sheet.factor
        if graph.total is not None:
            self.promised = self.promised * wide(graph.total[part.edges])
        self.offers_loss = self.promises_loss = np.zeros(len(self.offered), bool)
        if sheet.has_losses:
            self.offers_loss = part.by_edge(np.logical_or, table.lost.take(self.children))
            self.promises_loss = table.lost[nodes].repeat(self.degrees)

    def check_lower(self) -> None:
        graph, nodes, lost = self.graph, self.nodes, self.table.lost[self.nodes]
        good = ~self.offers_loss & (self.offered >= self.promised)
        at_ends = ~(graph.lost[nodes] | graph.frontier[nodes]) & (self.bounds <= self._ends())
        if graph.forever == 0:
            good &= self._progresses() | (self.promised <= 0)
        elif graph.forever == -INF:
            good &= self._progresses()
        self._require(good, graph.is_max[nodes], at_ends, excused=lost)

    def check_upper(self) -> None:
        graph, nodes, lost = self.graph, self.nodes, self.table.lost[self.nodes]
        good = self.offers_loss | (self.offered <= self.promised)
        at_ends = graph.lost[nodes] | (~lost & (self.bounds >= self._ends()))
        if graph.forever is None:
            require(self._progresses().all(), "play may not end")
        elif graph.forever == 0:
            require((self.bounds >= 0).all(), "a bound is below the worth of endless play")
        elif self.promises_loss.any():
            good = np.where(self.promises_loss, self._traps(), good)
        self._require(good, ~graph.is_max[nodes], at_ends, excused=False)

    def _ends(self) -> Array:
        return self.sheet.wide(self.graph.end[self.nodes]) * self.sheet.factor

    def _ranks(self) -> tuple[Array, Array]:
        """For each arc, the rank where it begins and where it leads."""
        ranks = self.table.ranks
        return self.part.to_arcs(ranks[self.nodes].repeat(self.degrees)), ranks.take(self.children)

    def _progresses(self) -> Array:
        here, there = self._ranks()
        combine = np.logical_and if self.graph.by_adversary else np.logical_or
        return self.part.by_edge(combine, there < here)

    def _traps(self) -> Array:
        """Rule 3. The adversary can stay among infinite bounds by any one arc."""
        (here, there), lost = self._ranks(), self.table.lost.take(self.children)
        combine = np.logical_or if self.graph.by_adversary else np.logical_and
        stays = self.part.by_edge(combine, lost & (there <= here))
        return np.asarray(stays | self.part.by_edge(np.logical_or, lost & (there < here)))

    def _require(self, good: Array, ours: Array, at_ends: Array, excused: Array | bool) -> None:
        so_far = np.zeros(len(good) + 1, np.int32)
        np.cumsum(good, out=so_far[1:], dtype=np.int32)
        count = np.diff(so_far.take(self.part.first_edge))
        by_edges = np.where(ours, count > 0, count == self.degrees)
        kept = np.where(self.degrees == 0, at_ends, by_edges) | excused
        require(kept.all(), "a bound is more than the moves can keep, or play may not end so")

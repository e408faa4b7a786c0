"""What a node's edges offer, given values for its children. No verdict rests on it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from verifier.compile.packed.arcs import SAFE, ArcRun, times
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.language.errors import Unsupported

LOST = -SAFE  # stands for -inf, where there is no chance
Division = Callable[[Any, Any], Any]
DOWN, EXACTLY = operator.floordiv, operator.truediv


def UP(a: Any, b: Any) -> Any:
    return -(-a // b)


class Level(NamedTuple):
    """Some nodes that have edges, with all that is needed to value them again and again."""

    nodes: Array
    part: ArcRun
    targets: Array
    weights: Array | None
    gains: Array | None
    totals: Array | None
    is_max: Array | bool


class Offers:
    """Values are numerators over `scale`. If none is to exceed `largest` they may be machine
    words; without it they are Python's objects."""

    def __init__(self, graph: PackedGraph, scale: int, largest: int | None) -> None:
        self.graph, self.arcs, self.scale = graph, graph.arcs, scale
        self.is_narrow = largest is not None and graph.reach(largest, scale) < SAFE // 2
        self._kind = np.int64 if self.is_narrow else object
        self._gain = None if graph.gain is None else times(graph.gain, scale // graph.unit)
        self._has_no_chance = graph.total is None
        if self._has_no_chance and not self.is_narrow:
            raise Unsupported("the amounts are too large, or too fine, to tabulate")

    def ends(self) -> Array:
        """Values that are right at the ends, and 0 elsewhere."""
        values = times(self.graph.end, self.scale // self.graph.unit).astype(self._kind)
        values[self.graph.lost] = LOST if self._has_no_chance else 0
        return values

    def table(self, values: Array, ranks: Array) -> BoundTable:
        lost = values == LOST if self._has_no_chance else np.zeros(len(values), bool)
        return BoundTable(
            np.where(lost, 0, values) if lost.any() else values, self.scale, lost, ranks
        )

    def level(self, nodes: Array) -> Level:
        part = self.arcs.part(nodes)

        def some(column: Array | None, places: Array | slice) -> Array | None:
            return None if column is None else column[places].astype(self._kind)

        is_max = self.graph.is_max[nodes]
        return Level(
            nodes,
            part,
            self.arcs.target[part.arcs].astype(np.intp),
            some(self.arcs.weight, part.arcs),
            some(self._gain, part.edges),
            some(self.graph.total, part.edges),
            bool(is_max[0]) if is_max.min() == is_max.max() else is_max,
        )

    def of_edges(self, level: Level, values: Array, divide: Division) -> Array:
        later = values.take(level.targets)
        if level.weights is not None:
            later *= level.weights
        offers = level.part.by_edge(np.minimum if self._has_no_chance else np.add, later)
        if level.gains is not None:
            offers = offers + level.gains
            if self._has_no_chance:
                offers[offers < LOST // 2] = LOST
        return offers if level.totals is None else np.asarray(divide(offers, level.totals))

    def best(self, level: Level, offers: Array) -> Array:
        firsts = level.part.first_edge[:-1]
        if len(offers) == len(firsts):
            return offers
        if isinstance(level.is_max, bool):
            return np.asarray((np.maximum if level.is_max else np.minimum).reduceat(offers, firsts))
        most, least = np.maximum.reduceat(offers, firsts), np.minimum.reduceat(offers, firsts)
        return np.where(level.is_max, most, least)

    def of_one(self, node: int, values: Array, divide: Division) -> list[Any]:
        """`of_edges` for a single node, without NumPy's overhead."""
        arcs, total, offers = self.arcs, self.graph.total, []
        for edge in arcs.edges_of(node):
            span = arcs.arcs_of(edge)
            later = list(map(values.item, arcs.target[span].tolist()))
            gain = 0 if self._gain is None else self._gain.item(edge)
            if total is None:
                offers.append(LOST if min(later) == LOST else min(later) + gain)
                continue
            if arcs.weight is not None:
                later = list(map(operator.mul, later, arcs.weight[span].tolist()))
            offers.append(divide(sum(later, gain), total.item(edge)))
        return offers

    def best_of_one(self, node: int, values: Array, divide: Division) -> Any:
        offers = self.of_one(node, values, divide)
        return max(offers) if self.graph.is_max.item(node) else min(offers)

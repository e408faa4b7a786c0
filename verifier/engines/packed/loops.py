"""Tables for a packed graph in which play can go round."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from verifier.compile.packed import listing
from verifier.compile.packed.answers import Tables
from verifier.compile.packed.attractors import Backwards
from verifier.compile.packed.graph import PackedGraph, Table
from verifier.compile.packed.offers import DOWN, LOST, Offers
from verifier.compile.packed.rebuilding import largest_value
from verifier.compile.vectors import Array
from verifier.engines import costs
from verifier.engines.engine import Effort
from verifier.engines.packed.ranking import progress_ranks
from verifier.engines.packed.sweeps import by_sweeps
from verifier.engines.play.policy import Policies
from verifier.engines.play.unfolding import Step
from verifier.language.values import INF
from verifier.model.graph import End, Graph, Node


def solve(graph: PackedGraph, backwards: Backwards, bits: int | None, effort: Effort) -> Tables:
    """With chance, exactly only if no precision is given. Raises StillOpen if bounds elude it."""
    ranks = None
    if graph.forever is None:
        layers = backwards.attractor(backwards.degrees == 0, every_edge=True, every_arc=False)
        ranks = layers.ranks(len(graph.end))
        if ranks.min() < 0:
            node = int((ranks < 0).nonzero()[0][-1])
            raise graph.reference.endless(graph.space.stage(graph.listing, node))
    if graph.total is None:
        table = _without_chance(graph, backwards, effort)
    elif bits is None:
        table = _by_policies(graph, effort)
    else:
        return by_sweeps(graph, backwards, bits, ranks, effort)
    return Tables(table, table)


def _without_chance(graph: PackedGraph, backwards: Backwards, effort: Effort) -> Table:
    """Every node begins at the worth of endless play, and rises as its children do."""
    offers = Offers(graph, graph.unit, largest_value(graph, len(graph.end)))
    values = offers.ends()
    values[backwards.degrees > 0] = floor = LOST if graph.forever == -INF else 0
    risen: Any = (values > floor).nonzero()[0]
    while len(risen):
        if len(risen) * 8 <= listing.NARROW:
            risen = _raised_singly(offers, backwards, values, risen)
            effort.spend(costs.VALUED_DRAW * (1 + len(risen)))
            continue
        parents, parts = backwards.parents(np.asarray(risen)), [np.zeros(0, np.int32)]
        for some in graph.arcs.stretches(len(parents)):
            level = offers.level(parents[some])
            best = offers.best(level, offers.of_edges(level, values, DOWN))
            parts.append(level.nodes[best > values[level.nodes]])
            values[level.nodes] = best
            effort.spend(costs.LEVEL + len(level.targets) // costs.LISTED_ARCS_PER_UNIT)
        risen = np.concatenate(parts)
    ranks = progress_ranks(offers, backwards, values, values <= floor)
    return offers.table(values, ranks)


def _raised_singly(offers: Offers, backwards: Backwards, values: Array, risen: Any) -> list[int]:
    first, raised = backwards.first, []
    edges = (e for n in risen for e in backwards.edges[first.item(n) : first.item(n + 1)].tolist())
    for node in dict.fromkeys(map(backwards.owner.item, edges)):
        best = offers.best_of_one(node, values, DOWN)
        if best > values.item(node):
            values[node] = best
            raised.append(node)
    return raised


class _Numbered(Graph):
    """A packed graph as policy iteration reads one. Its nodes are their numbers."""

    def __init__(self, graph: PackedGraph, effort: Effort) -> None:
        self.graph: Graph = self
        self.forever = graph.forever
        self._is_max: list[bool] = graph.is_max.tolist()
        arcs, total = graph.arcs, graph.total
        assert total is not None
        self.frontier: list[int] = []
        self.nodes: list[Node | End] = []
        self.options: list[Sequence[Step]] = []
        for node in range(arcs.node_count):
            steps = []
            for edge in arcs.edges_of(node):
                span = arcs.arcs_of(edge)
                afters = arcs.target[span].tolist()
                weights = [1] * len(afters) if arcs.weight is None else arcs.weight[span].tolist()
                gain = (
                    0 if graph.gain is None else Fraction(graph.gain.item(edge), total.item(edge))
                )
                steps.append(Step(edge, gain, weights, afters))
            self.nodes.append(node if steps else End(graph.end.item(node)))
            self.options.append(steps)
            effort.spend(costs.VALUED_DRAW * len(steps))

    def is_max(self, node: Node) -> bool:
        return self._is_max[node]


def _by_policies(graph: PackedGraph, effort: Effort) -> Table:
    policies = Policies(_Numbered(graph, effort), effort)
    lost = np.array([value == -INF for value in policies.values])
    values = np.array([0 if value == -INF else value for value in policies.values], object)
    ranks = np.zeros(len(lost), np.int32)
    ranks[list(policies.ranks)] = np.array(list(policies.ranks.values())) + 1
    return Table(values, graph.unit, lost, ranks)

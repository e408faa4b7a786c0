"""Exact values of any graph with loops and chance: policy iteration, part by part."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.packed.iteration import UNBOUNDED
from verifier.engines.play.policy import Policies
from verifier.engines.play.unfolding import Step
from verifier.language.errors import Unsupported
from verifier.language.values import INF
from verifier.model.graph import End, Graph, Vertex


class _Numbered(Graph):
    """A packed graph as policy iteration reads one. Its nodes and labels are numbers."""

    def __init__(self, graph: PackedGraph, effort: Effort) -> None:
        self.graph: Graph = self
        self.forever, self.ceiling, arcs = graph.forever, graph.reference.ceiling, graph.arcs
        self._is_max: list[bool] = graph.is_max.tolist()
        self.frontier: list[int] = []
        self.nodes: list[Vertex | End] = []
        self.options: list[Sequence[Step]] = []
        for node in range(arcs.node_count):
            steps = []
            for edge in arcs.edges_of(node):
                weights = arcs.weights_of(edge)
                gain = 0 if graph.gain is None else Fraction(graph.gain.item(edge), sum(weights))
                steps.append(Step(edge, gain, weights, arcs.targets_of(edge)))
            worth = -INF if graph.lost[node] else graph.end.item(node)
            self.nodes.append(node if steps else End(worth))
            self.options.append(steps)
            effort.spend(tuning.VALUED_DRAW * len(steps))

    def is_max(self, node: Vertex) -> bool:
        return self._is_max[node]


def by_policies(graph: PackedGraph, hints: dict[int, int], effort: Effort) -> BoundTable:
    policies = Policies(_Numbered(graph, effort), effort, hints=hints)
    if policies.gaining:
        raise Unsupported(UNBOUNDED)
    lost = np.array([value == -INF for value in policies.values])
    values = np.array([0 if value == -INF else value for value in policies.values], object)
    ranks = np.zeros(len(lost), np.int32)
    ranks[list(policies.ranks)] = np.array(list(policies.ranks.values())) + 1
    return BoundTable(values, graph.unit, lost, ranks)

"""A graph of play, listed: its nodes get numbers, in the order of their distance from the root."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from verifier.engines import costs
from verifier.engines.engine import Effort
from verifier.language.values import Number, Value
from verifier.model.graph import NO_CHOICE, Chance, Edge, End, Graph, Node


class Step(NamedTuple):
    """An edge, with the weight and the number of each node that it may lead to."""

    label: Value
    gain: Number
    weights: Sequence[int | Fraction]
    afters: Sequence[int]


class Unfolding:
    """An end is numbered like a node, and has no steps."""

    def __init__(self, graph: Graph, effort: Effort) -> None:
        self.graph = graph
        self.nodes: list[Node | End] = []
        self.numbers: dict[Node | End, int] = {}
        self.options: list[Sequence[Step]] = []
        self.root = self._step((NO_CHOICE, 0, graph.root))
        for node in self.nodes:
            steps = () if type(node) is End else tuple(map(self._step, graph.edges(node)))
            self.options.append(steps)
            effort.spend(costs.UNFOLDED_DRAW * sum([len(step.afters) for step in steps]))

    def _step(self, edge: Edge) -> Step:
        label, gain, child = edge
        if isinstance(child, Chance):
            return Step(label, gain, child.weights, tuple(map(self._number, child.children)))
        return Step(label, gain, (1,), (self._number(child),))

    def _number(self, node: Node | End) -> int:
        number = self.numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

"""A graph of play, listed: its nodes get numbers, in the order of their distance from the root."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.language.errors import PlacedError
from verifier.language.values import INF, Number, Value
from verifier.model.graph import NO_CHOICE, Chance, Edge, End, Graph, Vertex
from verifier.model.trail import Trail, with_the_play


class Step(NamedTuple):
    """An edge, with the weight and the number of each node that it may lead to."""

    label: Value
    gain: Number
    weights: Sequence[Number]
    afters: Sequence[int]


class Unfolded(Protocol):
    graph: Graph
    nodes: list[Vertex | End]
    options: list[Sequence[Step]]
    frontier: list[int]


class Unfolding:
    """An end is numbered like a node, and has no steps. Nor has one past `limit` or `depth`."""

    def __init__(
        self, graph: Graph, effort: Effort, limit: float = INF, depth: float = INF
    ) -> None:
        self.graph = graph
        self.nodes: list[Vertex | End] = []
        self.numbers: dict[Vertex | End, int] = {}
        self.options: list[Sequence[Step]] = []
        self.frontier: list[int] = []  # the nodes that were not expanded
        self.root = self._step((NO_CHOICE, 0, graph.root))
        next_layer = len(self.nodes)
        for number, node in enumerate(self.nodes):
            if number == next_layer:
                next_layer, depth = len(self.nodes), depth - 1
            steps: Sequence[Step] = ()
            if type(node) is not End and (number >= limit or depth <= 0):
                self.frontier.append(number)
            elif type(node) is not End:
                steps = self._useful(number, tuple(map(self._step, self._edges(number))))
            self.options.append(steps)
            effort.spend(tuning.UNFOLDED_DRAW * sum([len(step.afters) for step in steps]))

    def _useful(self, number: int, steps: Sequence[Step]) -> Sequence[Step]:
        """Max has no use for standing still unpaid, as with a guess that can teach nothing. Leaving
        such steps out often leaves no loop to solve."""
        if self.graph.forever is None or not self.graph.is_max(self.nodes[number]):
            return steps
        return [step for step in steps if step.afters != (number,) or step.gain > 0] or steps

    def _edges(self, number: int) -> Sequence[Edge]:
        try:
            return self.graph.edges(self.nodes[number])
        except PlacedError as error:
            raise with_the_play(error, self._labels_to(number)) from None

    def _labels_to(self, number: int) -> list[Value]:
        trail = Trail()
        for start in self.root.afters:
            trail.meets(start, None, NO_CHOICE)
        for parent, steps in enumerate(self.options):
            for step in steps:
                for after in step.afters:
                    trail.meets(after, parent, step.label)
        return [label for label, _ in trail.to(number)]

    def _step(self, edge: Edge) -> Step:
        label, gain, child = edge
        if isinstance(child, Chance):
            return Step(label, gain, child.weights, tuple(map(self._number, child.children)))
        return Step(label, gain, (1,), (self._number(child),))

    def _number(self, node: Vertex | End) -> int:
        number = self.numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

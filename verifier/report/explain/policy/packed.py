"""Packed tables, as a policy. A position is the number of a node."""

from __future__ import annotations

from verifier.compile.packed import answers
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.kernel.packed.columns import tables_from
from verifier.kernel.proofs.packed import PackedValuations
from verifier.language.questions import Question
from verifier.language.values import INF, Number
from verifier.model.graph import mean
from verifier.report.explain.policy import Choice, Policy

LONGEST_WALK = 5_000  # nodes that are gone through to find what to show


class OnArrays(Policy[int]):
    """For the last graph that the question meets."""

    def __init__(self, question: Question, evidence: PackedValuations) -> None:
        solved: list[tuple[PackedGraph, BoundTables]] = []

        def recalled(graph: PackedGraph) -> BoundTables:
            place = len(solved)
            tables = tables_from(question, graph, place, evidence.graphs[place])
            solved.append((graph, tables))
            return tables

        answers.answer(question, recalled)
        self.graph, self.tables = solved[-1]
        self.starts = self.graph.listing.starts[:LONGEST_WALK].tolist()

    def choice(self, position: int) -> Choice[int] | None:
        graph, (lower, upper) = self.graph, self.tables
        table, sign = (lower, 1) if graph.is_max[position] else (upper, -1)

        def merit(edge: int) -> tuple[Number, int]:
            """Of two edges that are worth the same, that of lower rank is sure to make progress."""
            return sign * self._worth(table, edge), -self._rank(table, edge)

        edge = max(graph.arcs.edges_of(position), key=merit, default=None)
        if edge is None:
            return None
        move = graph.space.rules.move(graph.arcs.move.item(edge))
        return Choice(move, graph.arcs.targets_of(graph.drawing(edge)))

    def has_a_choice(self, node: int) -> bool:
        return len(self.graph.arcs.edges_of(node)) > 1

    def _worth(self, table: BoundTable, edge: int) -> Number:
        graph = self.graph
        later = list(map(table.at, graph.arcs.targets_of(edge)))
        gain = graph.gain_of(edge)
        if graph.total is None or -INF in later:
            return min(later) + gain
        return mean(graph.arcs.weights_of(edge), later) + gain

    def _rank(self, table: BoundTable, edge: int) -> int:
        ranks = table.ranks[self.graph.arcs.targets_of(edge)]
        return int(ranks.max() if self.graph.by_adversary else ranks.min())

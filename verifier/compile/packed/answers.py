"""Each question that packed states answer, in terms of the values of packed graphs."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.graph import BoundTable, PackedGraph, of_stages, of_strategy
from verifier.compile.packed.listing import Meter
from verifier.compile.packed.space import declining
from verifier.compile.vectors import Array
from verifier.language.errors import Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import Number, Value
from verifier.model import answers
from verifier.model.aims import AIMLESS, Staged
from verifier.model.graph import Graph
from verifier.model.known_state import KnownState
from verifier.model.world import Stage
from verifier.model.worlds import true_world


class BoundTables(NamedTuple):
    """Where the values are exact, the two are one."""

    lower: BoundTable
    upper: BoundTable


class PackedValues:
    def __init__(self, graph: PackedGraph, tables: BoundTables) -> None:
        self.graph, self.tables = graph, tables
        self.low, self.high = (table.at_the_root(graph) for table in tables)

    def exactly(self, node: Stage) -> Number:
        number = self.graph.node_of(node[:2])
        low, high = (table.at(number) for table in self.tables)
        if low != high:
            raise answers.StillOpen("a value that another rests on is not exact")
        return low


def unmetered(calls: int, items: int, states: int) -> None:
    pass


def answer(
    question: Question, tables_of: Callable[[PackedGraph], BoundTables], meter: Meter = unmetered
) -> Value:
    """The answer, or for a number perhaps only a Between."""

    def evaluate(reference: Graph) -> PackedValues:
        if not isinstance(reference, Staged):
            raise Unsupported("packed states do not cover a rule in a strategy puzzle")
        graph = of_stages(reference, meter)
        return PackedValues(graph, tables_of(graph))

    if question.kind != "strategy" or question.rules:
        return answers.answer(question, evaluate)
    if not question.has(Trait.GRAPHS):
        raise Unsupported("this question is not about the value of a graph")
    graph = of_strategy(question, KnownState(question, stops_at_goal=True), meter)
    return answers.of_loss(question, PackedValues(graph, tables_of(graph)))


def all_play(question: Question, meter: Meter = unmetered) -> PackedGraph:
    """For `always` and `reachable`."""
    if question.kind != "strategy":
        return of_stages(Staged(question, true_world(question), AIMLESS), meter)
    if question.rules:
        raise Unsupported("packed states do not cover a rule in a strategy puzzle")
    return of_strategy(question, KnownState(question, stops_at_goal=False), meter)


def meeting(question: Question, graph: PackedGraph) -> Array:
    """Whether each node meets the question's condition. `always` looks no further than a breach.
    A chance node is no breach, and is not counted."""
    listing, condition = graph.listing, question.arguments.get("condition")
    if condition is None:
        return graph.is_state
    with declining():
        truths, fails = graph.space.rules.classes(condition, listing.keys, as_condition=True)
    truths, fails = (
        np.where(graph.is_state, truths, question.name == "always"),
        fails & graph.is_state,
    )
    first = int((fails | (truths == 0) if question.name == "always" else fails).argmax())
    if fails[first]:
        condition.holds(graph.space.stage(listing, first)[0])
        raise Unsupported("the compiled condition fails, where the evaluator does not")
    return np.asarray(truths != 0)

"""Checks answers about play on packed states, against the compiled rules.

columns       the tables that the evidence stands for
bound         the rules that they must obey
guard, odds   a sample of the nodes, and of the chances, against the evaluator
"""

from __future__ import annotations

from verifier.compile.packed import answers
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.arcs import distinct_of
from verifier.compile.packed.graph import PackedGraph
from verifier.kernel.evidence import require
from verifier.kernel.packed import bound, guard
from verifier.kernel.packed.columns import tables_from
from verifier.kernel.proofs.packed import Evidence, PackedExploration
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import Value


def check(question: Question, evidence: Evidence) -> Value:
    is_about_reach = question.has(Trait.REACH)
    if isinstance(evidence, PackedExploration):
        require(is_about_reach, "this is no question about what play can reach")
        return _explored(question)
    unused = list(enumerate(evidence.graphs))

    def checked(graph: PackedGraph) -> BoundTables:
        require(unused, "the evidence lacks a table")
        tables = tables_from(question, graph, *unused.pop(0))
        guard.compare(graph, tables.lower)
        bound.check(graph, tables)
        return tables

    return answers.answer(question, checked)


def _explored(question: Question) -> Value:
    graph = answers.all_play(question)
    meets = answers.meeting(question, graph)
    guard.compare(graph, None)
    if "condition" in question.arguments:
        guard.compare_condition(graph, question.arguments["condition"], meets, question.name)
    if question.name == "always" and not meets.all():
        return False
    require(not graph.frontier.any(), "some of the play is not listed")
    if question.name == "always":
        return True
    layout = graph.space.rules.layout
    if len(layout.turns) == 1:
        return int(meets.sum())
    return len(distinct_of(graph.listing.keys[meets] % layout.state_count))

"""Checks any question that the model of play answers, with a valuation for each of its graphs."""

from __future__ import annotations

from verifier.kernel.bound import Checked
from verifier.kernel.evidence import require
from verifier.kernel.proofs.bounds import Valuations
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.answers import answer
from verifier.model.graph import Graph


def check(question: Question, evidence: Valuations) -> Value:
    unused = list(reversed(evidence.graphs))

    def evaluate(graph: Graph) -> Checked:
        require(unused, "the evidence lacks a table")
        return Checked(graph, unused.pop())

    return answer(question, evaluate)

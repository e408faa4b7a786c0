"""The engine for any graph of play: list its nodes, and find the best policies exactly."""

from __future__ import annotations

from verifier.engines.engine import Effort, Solution
from verifier.engines.play.policy import Policies
from verifier.engines.play.unfolding import Unfolding
from verifier.kernel.proofs.bounds import Valuation, Valuations
from verifier.language.questions import Question
from verifier.language.values import Number, exact
from verifier.model.answers import answer
from verifier.model.graph import Graph, Node


def solve(question: Question, effort: Effort) -> Solution:
    solved: list[_Solved] = []

    def evaluate(graph: Graph) -> _Solved:
        solved.append(_Solved(graph, effort))
        return solved[-1]

    answer(question, evaluate)
    return Solution(Valuations(tuple(each.valuation for each in solved)), solved[-1].model)


class _Solved:
    def __init__(self, graph: Graph, effort: Effort) -> None:
        unfolding = Unfolding(graph, effort)
        policies = Policies(unfolding, effort)
        self._numbers, self._values = unfolding.numbers, policies.values
        self.low = self.high = policies.worth(unfolding.root)
        self.valuation = Valuation(policies.promises())
        self.model: dict[str, int | str] = {
            "solver": "exact policy iteration",
            "states": len(unfolding.numbers),
            "moves": sum(map(len, unfolding.options)),
            "largest loop": policies.largest_loop,
        }

    def exactly(self, node: Node) -> Number:
        return exact(self._values[self._numbers[node]])

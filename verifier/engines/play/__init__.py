"""Engines for the questions that the one model of play answers.

unfolding   lists a graph
policy      values its nodes, by way of `equations` and `lifting`
solved      the values, as evidence
sequences   games with hidden state, by a linear program
"""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise

from verifier.engines import tuning
from verifier.engines.engine import Effort, Engine, Solution
from verifier.engines.play.solved import Solved
from verifier.kernel.proofs.bounds import Valuations
from verifier.kernel.proofs.play import Exploration, Unbounded
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import INF, Between
from verifier.model.answers import StillOpen, answer, sure_to_end
from verifier.model.graph import Graph
from verifier.model.trail import Trail
from verifier.model.varieties import needs_mixes


def engines(question: Question) -> list[Engine]:
    if question.has(Trait.REACH):
        return [Engine("search", _explore)]
    return [Engine("search", _by_mixes if needs_mixes(question) else solve)]


def _explore(question: Question, effort: Effort) -> Solution:
    return Solution(Exploration(), {"method": "a walk through every state that play can reach"})


def _by_mixes(question: Question, effort: Effort) -> Solution:
    from verifier.engines.play import sequences

    return sequences.solve(question, effort)


def solve(question: Question, effort: Effort) -> Solution:
    """Ever larger parts give bounds where a graph may never run out, or a rule may fail early."""
    limit, depth = tuning.FIRST_PART, tuning.FIRST_DEPTH
    while True:
        attempt = _Attempt(question, effort, limit, depth)
        with suppress(StillOpen):
            value = answer(question, attempt.evaluate)
            if not isinstance(value, Between) or effort.is_content_with(value):
                return attempt.solution()
            effort.progress(attempt.solution().evidence)
        effort.reached = f"up to {limit:,} states and {depth:,} moves"
        limit, depth = limit * tuning.PART_GROWTH, depth * tuning.DEPTH_GROWTH


class _Attempt:
    def __init__(self, question: Question, effort: Effort, limit: int, depth: int) -> None:
        self.question, self.effort, self.limit, self.depth = question, effort, limit, depth
        self._solved: list[Solved] = []

    def evaluate(self, graph: Graph) -> Solved:
        limit, depth = INF, INF
        if graph.ceiling < INF and "given" not in self.question.arguments:
            limit = self.limit if graph.may_be_infinite or self.question.rules else INF
            depth = self.depth if graph.may_be_infinite else INF
        self._solved.append(Solved(graph, self.effort, limit, depth))
        return self._solved[-1]

    def solution(self) -> Solution:
        if self._solved and self._solved[-1].low == INF:
            return Solution(self._unbounded(self._solved[-1]), self._solved[-1].model)
        evidence = Valuations(tuple(each.valuation for each in self._solved))
        return Solution(evidence, self._solved[-1].model if self._solved else {})

    def _unbounded(self, gains: Solved) -> Unbounded:
        policies, trail = gains.policies, Trail()
        queue = [node for node in gains.unfolding.root.afters if trail.meets(node, None, None)]
        for node in queue:
            if node in policies.gaining:
                break
            if policies.values[node] == INF:
                step = policies.choices[node]
                queue += [after for after in step.afters if trail.meets(after, node, step.label)]
        way = pairwise(trail.to(node))
        approach = tuple((policies.nodes[here], label) for (_, here), (label, _) in way)
        ending = Solved(sure_to_end(self.question), self.effort).valuation.lower
        return Unbounded(ending, approach, tuple(policies.gaining.values()))

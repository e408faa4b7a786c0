"""Processes: exact policy iteration, one strongly connected part at a time."""

from __future__ import annotations

from verifier.engines.engine import Effort, Engine, Solution
from verifier.engines.process.policy import Policy
from verifier.kernel.process import CHANCE, conditioned, unfold
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    return [Engine("search", _solve)]


def _solve(question: Question, effort: Effort) -> Solution:
    process, asked = question.instance.derived(unfold), question.arguments
    evidence = {}
    if "given" in asked:
        condition = Policy(question, process, CHANCE, asked["given"], effort)
        evidence["given"] = condition.rows()
        process = conditioned(question, process, condition.values)
    policy = Policy(question, process, question.name, asked.get("event"), effort)
    evidence["values"] = policy.rows()
    return Solution(
        evidence,
        {
            "solver": "exact policy iteration",
            "states": len(process.states),
            "moves": sum(map(len, process.options)),
            "largest loop": policy.largest_loop,
        },
    )

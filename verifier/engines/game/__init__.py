"""Engines for games. Each takes the smallest form of the game that can answer the question."""

from __future__ import annotations

from verifier.engines.engine import SECOND, Engine
from verifier.engines.game import routes
from verifier.language.questions import Question

_GLANCE = SECOND // 40


def engines(question: Question) -> list[Engine]:
    by_evaluator = Engine("search", routes.search_literally, _GLANCE)
    compiled = Engine("search", routes.search_compiled)
    if question.name == "margin":
        return [by_evaluator._replace(trial=SECOND // 2), compiled]
    if question.name == "nimber":
        return [by_evaluator, compiled]
    if "within" in question.arguments:
        return [Engine("sat", routes.encode, SECOND // 2), by_evaluator, compiled]
    return [Engine("sat", routes.encode, 0), by_evaluator, compiled]

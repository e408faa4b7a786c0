"""Engines for games. Each takes the smallest form of the game that can answer the question."""

from __future__ import annotations

from verifier.engines.engine import SECOND, Engine
from verifier.engines.game import routes
from verifier.engines.game.costs import before_compiling
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    # Margins found in a compiled form are checked there, so the evaluator gets longer for them.
    trial = before_compiling(question.instance) + SECOND // 2 * (question.name == "margin")
    searches = [
        Engine("search", routes.search_literal, trial, share=0),
        Engine("search", routes.search_compiled),
    ]
    if question.name in ("margin", "nimber"):
        return searches
    bounded = "within" in question.arguments
    return [Engine("sat", routes.encode, SECOND // 2 * bounded, share=0), *searches]

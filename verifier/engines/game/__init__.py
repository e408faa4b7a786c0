"""Engines for games. Each takes the smallest form of the game that can answer the question."""

from __future__ import annotations

from verifier.engines import tuning
from verifier.engines.engine import Engine
from verifier.engines.game import routes
from verifier.engines.game.costs import before_compiling
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    trial = before_compiling(question.instance)
    if question.name == "margin":
        trial += tuning.LITERAL_MARGIN_TRIAL
    searches = [
        Engine("search", routes.search_literal, trial, share=0),
        Engine("search", routes.search_compiled),
    ]
    if question.name in ("margin", "nimber"):
        return searches
    sat_trial = tuning.GAME_SAT_TRIAL if "within" in question.arguments else 0
    return [Engine("sat", routes.encode, sat_trial, share=0), *searches]

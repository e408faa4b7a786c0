"""Engines for games. Each takes the smallest form of the game that can answer the question.

routes, costs       which form to solve and how, and at what price
search, searched    depth-first search, with its `scores` and the walk of its strategy
backwards, tables   every position, scored from the ends
sums                nimbers, for a game that falls into parts
encoding            SAT, over merged positions
symmetry            of a board, and among pieces
strategies          from scores to an answer and its evidence
"""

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

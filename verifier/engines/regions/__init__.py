"""Engines for every n, for real numbers and for walks with no bound.

search              the engines: which arguments to offer, and what to do when a proof is stuck
refuting, simplex   why a region is empty
guessing            an argument, by `fitting` a formula to `samples`
cases, trouble      a case that fails, and words for a region that could not be settled
"""

from __future__ import annotations

from verifier.engines import tuning
from verifier.engines.engine import Effort, Engine, Solution
from verifier.language.questions import ForEvery, Question


def engines(question: Question) -> list[Engine]:
    """Where there are few states, to go through them explains more than a formula does."""
    instance = question.instance
    is_alone = isinstance(question, ForEvery) or question.name == "valid" or instance.is_boundless
    if is_alone or instance.state_count > tuning.STATES_WORTH_A_FORMULA:
        return [Engine("search", _solve, method="regions")]
    return []


def _solve(question: Question, effort: Effort) -> Solution:
    from verifier.engines.regions import search

    return (search.for_every if isinstance(question, ForEvery) else search.one_question)(
        question, effort
    )

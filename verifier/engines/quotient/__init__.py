"""An engine for processes with interchangeable objects, which lists one of all alike states."""

from __future__ import annotations

from verifier.engines import tuning
from verifier.engines.engine import Effort, Engine, Solution, require_level
from verifier.kernel.proofs import COMPILED
from verifier.language.intervals import undecided_past_a_limit
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    if question.instance.state_count <= tuning.UNMERGED_STATES:
        return []
    return [Engine("search", _solve, tuning.QUOTIENT_TRIAL, method="interchangeable objects")]


@undecided_past_a_limit()
def _solve(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    from verifier.engines.quotient.solving import solve

    return solve(question, effort)

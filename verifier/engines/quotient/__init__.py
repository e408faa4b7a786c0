"""An engine for processes with interchangeable objects, which lists one of all alike states."""

from __future__ import annotations

import math

from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.kernel.proofs import RULES
from verifier.language.errors import Unsupported
from verifier.language.questions import Question

FEW_STATES = 2_000  # in the domains; so few are listed as they are


def engines(question: Question) -> list[Engine]:
    if math.prod(domain.size for domain in question.instance.domains) <= FEW_STATES:
        return []
    return [Engine("search", _solve, 3 * SECOND, method="interchangeable objects")]


def _solve(question: Question, effort: Effort) -> Solution:
    if effort.require == RULES:
        raise Unsupported('it has evidence only at the level "compiled", not "rules"')
    from verifier.engines.quotient.solving import solve

    return solve(question, effort)

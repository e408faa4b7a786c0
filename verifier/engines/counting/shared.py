"""The compiled question that engines and explanations share. The kernel always compiles its own."""

from __future__ import annotations

import operator
from functools import lru_cache

from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.events import Events
from verifier.engines import tuning
from verifier.language.errors import Unsupported
from verifier.language.questions import Question


def dealt_of(question: Question) -> DealtQuestion:
    if isinstance(found := _latest(question), str):
        raise Unsupported(found)
    return found


@lru_cache(maxsize=1)
def _latest(question: Question) -> DealtQuestion | str:
    try:
        dealt = DealtQuestion(question)
    except Unsupported as reason:
        return str(reason)
    dealt.rules.trace.parts.clear()  # no check uses it, so the guard need not look
    return dealt


_counts_of = operator.attrgetter(*tuning.EVENT_PRICES)


def work_of(events: Events) -> int:
    """All that has gone into the residuals and the sweeps of one question."""
    return int(sum(map(operator.mul, tuning.EVENT_PRICES.values(), _counts_of(events))))

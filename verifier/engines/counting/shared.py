"""The compiled question that engines and explanations share. The kernel always compiles its own."""

from __future__ import annotations

from functools import lru_cache

from verifier.compile.counting.dealt import DealtQuestion
from verifier.language.errors import Unsupported
from verifier.language.questions import Question


def dealt_of(question: Question) -> DealtQuestion:
    if isinstance(found := _latest(question), str):
        raise Unsupported(found)
    return found


@lru_cache(maxsize=1)
def _latest(question: Question) -> DealtQuestion | str:
    try:
        return DealtQuestion(question)
    except Unsupported as reason:
        return str(reason)

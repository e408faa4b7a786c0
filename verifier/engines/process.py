"""Engines for processes."""

from __future__ import annotations

from verifier.engines import play
from verifier.engines.engine import Engine
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    return [Engine("search", play.solve)]

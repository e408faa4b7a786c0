"""Engines for counting questions. No one method suits all, so they take turns, on growing trials."""

from __future__ import annotations

from verifier.engines.counting import enumeration, sweeping, tables
from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    def turn(seconds: int) -> list[Engine]:
        sweep = Engine("search", sweeping.solve, 2 * seconds * SECOND)
        cpsat = Engine("cpsat", _by_cpsat, seconds * SECOND)
        sat = Engine("sat", _by_sat, seconds * SECOND)
        finds_one = question.name in ("possible", "minimum", "maximum")
        return [cpsat, sweep, sat] if finds_one else [sweep, sat, cpsat]

    return [
        Engine("search", enumeration.solve, SECOND // 5),
        Engine("cpsat", tables.solve, SECOND // 10),
        *turn(1),
        Engine("cpsat", tables.solve, 3 * SECOND),
        Engine("search", enumeration.solve, 10 * SECOND),
        *turn(6),
        Engine("search", enumeration.solve),
    ]


# Imported late, since most questions are settled before these get a turn.


def _by_cpsat(question: Question, effort: Effort) -> Solution:
    from verifier.engines.counting import arrangements

    return arrangements.by_cpsat(question, effort)


def _by_sat(question: Question, effort: Effort) -> Solution:
    from verifier.engines.counting import arrangements

    return arrangements.by_sat(question, effort)

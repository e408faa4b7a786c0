"""Engines for counting questions. No one method suits all, so they take turns on growing trials."""

from __future__ import annotations

import itertools

from verifier.engines.counting import enumeration, sweeping, tables
from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.language.questions import Question
from verifier.language.values import INF


def engines(question: Question) -> list[Engine]:
    finds_one = question.name in ("possible", "minimum", "maximum")
    # Chances and means are seldom about so few states that a solver could list them.
    solvers, sweeps = (2, 2) if finds_one or question.name == "count" else (1, 8)
    turns = [Engine("cpsat", tables.solve, SECOND // 10)]
    for trial in (SECOND // 5, SECOND, 4 * SECOND):
        sweep = Engine("search", sweeping.solve, sweeps * trial)
        cpsat = Engine("cpsat", _by_cpsat, solvers * trial)
        sat = Engine("sat", _by_sat, solvers * trial)
        turns += [cpsat, sweep, sat] if finds_one else [sweep, sat, cpsat]
        turns.append(Engine("cpsat", tables.solve, 2 * trial))
    turns.append(cpsat if finds_one else sweep)
    # Enumeration trusts least and is sure to end: it goes first if it is cheap, and otherwise
    # as soon as the others have been given a fair part of its cost.
    cost = enumeration.cost(question)
    given = itertools.accumulate(turn.trial for turn in turns)
    place = 0 if cost <= SECOND // 5 else 1 + sum(4 * spent < cost for spent in given)
    turns.insert(place, Engine("search", enumeration.solve, INF))
    return turns


# Imported late, since most questions are settled before these get a turn.


def _by_cpsat(question: Question, effort: Effort) -> Solution:
    from verifier.engines.counting import arrangements

    return arrangements.by_cpsat(question, effort)


def _by_sat(question: Question, effort: Effort) -> Solution:
    from verifier.engines.counting import arrangements

    return arrangements.by_sat(question, effort)

"""Engines for counting questions. No one method suits all, so they take turns on growing trials."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from importlib import import_module

from verifier.engines.counting import enumeration, tables
from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.language.questions import Question
from verifier.language.values import INF


def engines(question: Question) -> list[Engine]:
    finds_one = question.name in ("possible", "minimum", "maximum")
    # Chances and means are seldom about so few states that a solver could list them.
    solvers, sweeps = (2, 2) if finds_one or question.name == "count" else (1, 8)
    turns = [Engine("cpsat", tables.solve, SECOND // 10)]
    for trial in (SECOND // 5, SECOND, 4 * SECOND):
        sweep = Engine("search", _sweep, sweeps * trial)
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


def _late(module: str, function: str) -> Callable[[Question, Effort], Solution]:
    """Imported at its first turn, since most questions are settled before all have had one."""

    def solve(question: Question, effort: Effort) -> Solution:
        found: Solution = getattr(import_module(f"{__name__}.{module}"), function)(question, effort)
        return found

    return solve


_sweep = _late("sweeping", "solve")
_by_cpsat, _by_sat = _late("arrangements", "by_cpsat"), _late("arrangements", "by_sat")

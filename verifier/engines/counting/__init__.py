"""Engines for counting questions. No one method suits all, so they share the work."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from verifier.engines.counting import enumeration
from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.kernel.proofs import RULES
from verifier.language.errors import Unsupported
from verifier.language.questions import Question


def engines(question: Question) -> list[Engine]:
    finds_one = question.name in ("possible", "minimum", "maximum")
    # Chances and means are seldom about so few states that a solver could list them.
    solvers, sweeps = (2, 2) if finds_one or question.name == "count" else (1, 8)
    cells = _compiled("cpsat", "cells", "tables.solve", 2, trial=SECOND // 10)
    sweep = _compiled("search", "sweep", "sweeping.solve", sweeps)
    cpsat = _compiled("cpsat", "solutions", "arrangements.by_cpsat", solvers)
    sat = _compiled("sat", "solutions", "arrangements.by_sat", solvers)
    # Enumeration trusts least and is sure to end. It pays in advance: so it goes first if it is
    # cheap, and otherwise once the others have been given about a quarter of its cost.
    share = 4 * (sweeps + 2 * solvers)
    listing = Engine("search", enumeration.solve, SECOND // 5, share, "enumeration")
    return [listing, cells, *([cpsat, sweep, sat] if finds_one else [sweep, sat, cpsat])]


def _compiled(name: str, method: str, solver: str, share: int, trial: int = 0) -> Engine:
    return Engine(name, partial(_solve, solver), trial or share * SECOND // 5, share, method)


def _solve(solver: str, question: Question, effort: Effort) -> Solution:
    """Imported at its first turn, since most questions are settled before all have had one."""
    module, function = solver.split(".")
    gives_a_witness = question.name == "possible" and module != "tables"
    if effort.require == RULES and not gives_a_witness:
        raise Unsupported('it has evidence only at the level "compiled", not "rules"')
    solve = getattr(import_module(f"{__name__}.{module}"), function)
    found: Solution = solve(question, effort)
    return found

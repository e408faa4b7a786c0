"""Checks that a problem has no solutions but those that are named. It trusts `compile.constraints`.

The formula is the problem's clauses, then those that break its symmetries, and then one that
excludes each named solution.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.constraints.encoder import Encoder
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Assignment
from verifier.kernel.constraints.breaking import Symmetries
from verifier.kernel.constraints.guard import hold_clauses, hold_constraints
from verifier.kernel.evidence import require
from verifier.kernel.lrat import check_refutation
from verifier.kernel.proofs.constraints import Symmetry


def check_none(encoder: Encoder, lrat: str) -> None:
    """That the encoder's constraints have no solution at all."""
    hold_clauses(encoder)
    check_refutation(encoder.cnf.clauses, lrat)


def check_no_other(
    problem: Problem,
    lrat: str,
    symmetries: Sequence[Symmetry] = (),
    named: Sequence[Assignment] = (),
    sample: Sequence[tuple[Assignment, bool]] = (),
) -> None:
    """`named` are solutions. `sample` has assignments, with whether the evaluator finds each one.

    The symmetries must take named solutions to named ones. Then any other solution has only others
    in its orbit, and the greatest of those is a model of the formula.
    """
    hold_constraints(problem, sample)
    encoder = problem.encoded()
    hold_clauses(encoder, [problem.translated(assignment) for assignment, _ in sample])
    solutions = [problem.translated(solution) for solution in named]
    restored = (problem.solution(solution.__getitem__) for solution in solutions)
    require(list(restored) == list(named), "the compiled constraints lack a solution")
    if symmetries:
        checked = Symmetries(problem, symmetries)
        rows = {tuple(solution.values()) for solution in solutions}
        closed = all(image in rows for row in rows for image in checked.images(row))
        require(closed, "a symmetry takes a listed state to one that is not listed")
        checked.add_breaking_clauses(encoder)
    for solution in solutions:
        encoder.cnf.add(*encoder.exclusion(solution))
    check_refutation(encoder.cnf.clauses, lrat)

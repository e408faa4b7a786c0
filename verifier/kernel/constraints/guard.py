"""The guard for a problem: its constraints must agree with the evaluator, and its clauses with its
constraints."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from verifier.compile.cnf import TRUE
from verifier.compile.constraints.encoder import Encoder
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Assignment, can_be, evaluate, variables_of
from verifier.kernel.evidence import require
from verifier.kernel.valuation import any_value_of_term

_FEWEST, _PARTS = 2, 10_000  # assignments; and those times the constraints, beyond the fewest
_UNSAMPLED = 8  # random assignments, where no sample is given


def hold_constraints(problem: Problem, sample: Sequence[tuple[Assignment, bool]]) -> None:
    for assignment, is_solution in sample[: _affordable(len(problem.constraints))]:
        narrow = problem.translated(assignment)
        inside = all(can_be(x, value) for x, value in narrow.items())
        inside = inside and problem.solution(narrow.__getitem__) == assignment
        holds = inside and all(evaluate(problem.constraints, narrow))
        require(holds == is_solution, "the compiled constraints and the evaluator differ")


def hold_clauses(encoder: Encoder, sample: Sequence[Assignment] = ()) -> None:
    """The definitions must allow every assignment, and then a constraint's clauses must hold just
    where it does. Values that the sample lacks, or that narrowing has ruled out, are random."""
    constraints = [constraint for constraint, _ in encoder.required]
    variables = dict.fromkeys([*encoder.views.variables, *variables_of(constraints)])
    rng, assignments = Random(0), []
    for given in (sample or [{}] * _UNSAMPLED)[: _affordable(len(constraints))]:
        known = {x: value for x, value in given.items() if can_be(x, value)}
        assignments.append({x: any_value_of_term(x, rng) for x in variables} | known)
    broken = _broken_clauses(encoder, assignments)
    denied = [0] * len(constraints)
    for i, (_, places) in enumerate(encoder.required):
        for place in places:
            denied[i] |= broken.pop(place, 0)
    require(not broken, "the compiled clauses rule out a state by their definitions")
    for bit, narrow_assignment in enumerate(assignments):
        found = [not mask >> bit & 1 for mask in denied]
        agree = found == evaluate(constraints, narrow_assignment)
        require(agree, "the compiled clauses differ from their constraints")


def _broken_clauses(encoder: Encoder, assignments: Sequence[Assignment]) -> dict[int, int]:
    """For each clause that some assignments break, the set of those as bits."""
    truth = _Truth(encoder.cnf.variables, len(assignments))
    gates = set(range(TRUE + 1, encoder.cnf.variables + 1))
    for x, variable in encoder.views.variables.items():
        gates.difference_update(variable.literals)
        for bit, assignment in enumerate(assignments):
            for literal in variable.spelling(assignment[x]):
                truth.make_true(literal, 1 << bit)
    # A gate is on just where one of its clauses, which begin with it, leaves no choice.
    stated = {place for _, places in encoder.required for place in places}
    for place, clause in enumerate(encoder.cnf.clauses):
        if clause[0] in gates and place not in stated:
            truth.make_true(clause[0], truth.breaking(clause))
    found = map(truth.breaking, encoder.cnf.clauses)
    return {place: where for place, where in enumerate(found) if where}


class _Truth:
    """The literals under several assignments at once, each of which is a bit. At first every
    variable but TRUE is false in all of them."""

    def __init__(self, variables: int, assignments: int) -> None:
        self._all = (1 << assignments) - 1
        # Where each literal is false. The place of -x counts from the end.
        self._false = [self._all] * (variables + 1) + [0] * variables
        self.make_true(TRUE, self._all)

    def make_true(self, literal: int, where: int) -> None:
        self._false[literal] &= ~where
        self._false[-literal] |= where

    def breaking(self, clause: Sequence[int]) -> int:
        where, false = self._all, self._false
        for literal in clause:
            where &= false[literal]
        return where


def _affordable(parts: int) -> int:
    return max(_FEWEST, _PARTS // (10 * parts + 1))

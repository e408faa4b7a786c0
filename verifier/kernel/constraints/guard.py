"""Holds a problem's constraints against the evaluator, and its clauses against its constraints.

A sample proves nothing about the rest. But a fault in an encoder is seldom confined to a few
assignments, and where it shows, the check gives no verdict.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random

from verifier.compile.constraints.encoder import Encoder
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Term, evaluate, integer_bounds
from verifier.kernel.evidence import require
from verifier.language.values import Value

_FEWEST, _PARTS = 2, 10_000  # assignments; and those times the constraints, beyond the fewest


def hold_constraints(problem: Problem, sample: Sequence[tuple[Mapping[Term, Value], bool]]) -> None:
    for assignment, is_solution in sample[: _affordable(len(problem.constraints))]:
        narrow = problem.translated(assignment)
        inside = all(_can_be(x, value) for x, value in narrow.items())
        inside = inside and problem.solution(narrow.__getitem__) == assignment
        holds = inside and all(evaluate(problem.constraints, narrow))
        require(holds == is_solution, "the compiled constraints differ from the rules")


def hold_clauses(
    problem: Problem, encoder: Encoder, sample: Sequence[Mapping[Term, Value]]
) -> None:
    """The definitions must allow every assignment, and then a constraint's clauses must hold just
    where it does. Values that narrowing has ruled out are replaced by random ones."""
    rng, assignments = Random(0), []
    for assignment in sample[: _affordable(len(encoder.required))]:
        narrow = problem.translated(assignment).items()
        assignments.append({x: v if _can_be(x, v) else _any_value(x, rng) for x, v in narrow})
    broken = _broken_clauses(encoder, assignments)
    constraints = [constraint for constraint, _ in encoder.required]
    denied = [0] * len(constraints)
    for i, (_, places) in enumerate(encoder.required):
        for place in places:
            denied[i] |= broken.pop(place, 0)
    require(not broken, "the compiled clauses rule out a state by their definitions")
    for bit, narrow_assignment in enumerate(assignments):
        found = [not mask >> bit & 1 for mask in denied]
        agree = found == evaluate(constraints, narrow_assignment)
        require(agree, "the compiled clauses differ from their constraints")


def _broken_clauses(
    encoder: Encoder, assignments: Sequence[Mapping[Term, Value]]
) -> dict[int, int]:
    """For each clause that some assignments break, the set of those as bits. A gate is on just
    where one of its clauses, which begin with it, leaves no choice."""
    cnf, everywhere = encoder.cnf, (1 << len(assignments)) - 1
    false = [0, 0, *[everywhere] * (cnf.variables - 1), *[0] * (cnf.variables - 1), everywhere]
    gates = set(range(2, cnf.variables + 1))
    for x, variable in encoder.views.variables.items():
        gates.difference_update(variable.literals)
        for bit, assignment in enumerate(assignments):
            for literal in variable.spelling(assignment[x]):
                false[literal] &= ~(1 << bit)
                false[-literal] |= 1 << bit
    stated = {place for _, places in encoder.required for place in places}
    for place, clause in enumerate(cnf.clauses):
        if (head := clause[0]) in gates and place not in stated:
            forced = everywhere
            for literal in clause:
                forced &= false[literal]
            false[head] &= ~forced
            false[-head] |= forced
    broken = {}
    for place, clause in enumerate(cnf.clauses):
        where = everywhere
        for literal in clause:
            where &= false[literal]
        if where:
            broken[place] = where
    return broken


def _affordable(parts: int) -> int:
    return max(_FEWEST, _PARTS // (10 * parts + 1))


def _can_be(variable: Term, value: Value) -> bool:
    if variable.values:
        return value in variable.values
    low, high = integer_bounds(variable)
    return bool(low <= value <= high)


def _any_value(variable: Term, rng: Random) -> Value:
    return (
        rng.choice(variable.values) if variable.values else rng.randint(*integer_bounds(variable))
    )

"""The adapter for linear programs: GLOP finds a best vertex in floats, and it is then made exact.

The vertex is only GLOP's word. It may be a little off, or not quite the best.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.language.errors import Unsupported
from verifier.language.values import Rational

SOLVER = "GLOP"
_GRAIN = 2**40  # of a float that must stand in for a fraction


class Constraint(NamedTuple):
    """The sum of coefficient * variable is at most the limit, or if `tight` is equal to it."""

    terms: Mapping[Hashable, Rational]
    limit: Rational
    tight: bool


def maximise(
    goal: Hashable, constraints: Sequence[Constraint], signed: set[Hashable], effort: Effort
) -> dict[Hashable, Rational]:
    """A value for each variable. Only those that are `signed` may be below zero."""
    try:
        import ortools.linear_solver.pywraplp as pywraplp
    except ModuleNotFoundError:  # OR-Tools 10 has moved it
        import ortools.linear_solver.python.pywraplp as pywraplp

    solver = pywraplp.Solver.CreateSolver(SOLVER)
    unbounded = solver.infinity()
    names = dict.fromkeys(name for constraint in constraints for name in constraint.terms)
    variables = {x: solver.NumVar(-unbounded if x in signed else 0, unbounded, "") for x in names}
    rows = []
    for terms, limit, tight in constraints:
        rows.append(solver.Constraint(float(limit) if tight else -unbounded, float(limit)))
        for name, coefficient in terms.items():
            rows[-1].SetCoefficient(variables[name], float(coefficient))
    solver.Objective().SetCoefficient(variables[goal], 1)
    solver.Objective().SetMaximization()
    if solver.Solve() != solver.OPTIMAL:
        raise Unsupported("the linear program was not solved")
    effort.spend(tuning.SIMPLEX_STEP * solver.iterations())
    basis = {x for x, variable in variables.items() if variable.basis_status() == solver.BASIC}
    binding = [c for c, row in zip(constraints, rows) if row.basis_status() != solver.BASIC]
    vertex = _vertex(binding, basis, effort)
    if vertex is None or any(value < 0 for x, value in vertex.items() if x not in signed):
        floats = {x: variable.solution_value() for x, variable in variables.items()}
        return {x: Fraction(round(value * _GRAIN), _GRAIN) for x, value in floats.items()}
    return dict.fromkeys(variables, 0) | vertex


def _vertex(
    binding: Sequence[Constraint], basis: set[Hashable], effort: Effort
) -> dict[Hashable, Rational] | None:
    """Where these constraints meet, with every other variable at zero; None if not at one point.

    Gaussian elimination, the shortest row first.
    """
    rows = [{x: c for x, c in terms.items() if c and x in basis} for terms, _, _ in binding]
    limits = [constraint.limit for constraint in binding]
    users: dict[Hashable, set[int]] = {x: set() for x in basis}
    for number, row in enumerate(rows):
        for x in row:
            users[x].add(number)
    waiting, pivots = set(range(len(rows))), []
    queue = sorted((len(row), number) for number, row in enumerate(rows))
    while waiting:
        length, number = heappop(queue)
        if number not in waiting or length != len(rows[number]):
            continue
        waiting.remove(number)
        if not (pivot := rows[number]):
            return None
        for y in pivot:
            users[y].discard(number)
        x = min(pivot, key=lambda y: len(users[y]))
        pivots.append((x, number))
        steps = len(pivot) * len(users[x])
        effort.spend(tuning.FRACTION_STEP * (1 + steps))
        for user in list(users[x]):
            row, factor = rows[user], Fraction(rows[user][x]) / pivot[x]
            limits[user] -= factor * limits[number]
            for y, coefficient in pivot.items():
                row[y] = row.get(y, 0) - factor * coefficient
                users[y].add(user)
                if not row[y]:
                    del row[y]
                    users[y].discard(user)
            heappush(queue, (len(row), user))
    values: dict[Hashable, Rational] = dict.fromkeys(basis, 0)
    for x, number in reversed(pivots):
        rest = sum(c * values[y] for y, c in rows[number].items() if y != x)
        values[x] = Fraction(limits[number] - rest) / rows[number][x]
    return values

"""Farkas's lemma, by an exact simplex method: inequalities have a contradiction, or a solution.

Each monomial is taken for a variable of its own. The problems are tiny and very many, so a solver
in floats, whose answers would have to be made exact, would cost more.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from gmpy2 import mpq

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.kernel.regions.polynomials import Monomial, Polynomial
from verifier.language.values import Number, Rational, exact

Inequality: TypeAlias = tuple[Polynomial, bool]  # above zero if True, and otherwise zero or more
Solution: TypeAlias = dict[Monomial, Rational]
_GREEDY_PIVOTS = 60  # after which Bland's rule sees to it that the method ends


def farkas(
    inequalities: Sequence[Inequality], effort: Effort
) -> list[tuple[Number, int]] | Solution:
    """It seeks weights, for the inequalities and for `1 > 0`, under which every monomial cancels
    and the strict ones weigh 1 in all. If there are none, the dual values are a solution."""
    columns: list[Inequality] = [*inequalities, ({(): 1}, True)]
    monomials = [*sorted({m for polynomial, _ in columns for m in polynomial if m}), ()]
    rows = [[mpq(polynomial.get(m, 0)) for polynomial, _ in columns] for m in monomials]
    rows.append([mpq(int(strict)) for _, strict in columns])
    width, height = len(columns), len(rows)
    costs = [*map(sum, zip(*rows)), *[mpq(0)] * height, mpq(1)]
    for i, row in enumerate(rows):
        row += [mpq(int(i == j)) for j in range(height)] + [mpq(int(i == height - 1))]
    basis, pivots = list(range(width, width + height)), 0
    while costs[-1]:
        effort.spend(1 + width * height // tuning.PIVOTED_ENTRIES_PER_UNIT)
        pivots += 1
        if not (gaining := [j for j in range(width) if costs[j] > 0]):
            duals = [costs[width + i] + 1 for i in range(height - 1)]
            return {m: _fraction(dual / duals[-1]) for m, dual in zip(monomials, duals)}
        j = max(gaining, key=costs.__getitem__) if pivots < _GREEDY_PIVOTS else gaining[0]
        limiting = (i for i in range(height) if rows[i][j] > 0)
        i = min(limiting, key=lambda i: (rows[i][-1] / rows[i][j], basis[i] < width, basis[i]))
        basis[i] = j
        pivot([*rows, costs], rows[i], j)
    used = [(j, row[-1]) for j, row in zip(basis, rows) if j < width - 1 and row[-1]]
    return [(_fraction(weight), j) for j, weight in used]


def pivot(rows: Sequence[list[Any]], chosen: list[Any], column: int) -> None:
    """Makes the column 1 in the chosen row, and 0 in the others."""
    entries = [(j, entry / chosen[column]) for j, entry in enumerate(chosen) if entry]
    for j, entry in entries:
        chosen[j] = entry
    for row in rows:
        if row is not chosen and (factor := row[column]):
            for j, entry in entries:
                row[j] -= factor * entry


def null_vector(matrix: Sequence[Sequence[Rational]], effort: Effort) -> list[Rational] | None:
    """One that the matrix takes to zero, whose last entry other than 0 is as early as can be."""
    rows = [list(map(mpq, row)) for row in matrix]
    width = len(rows[0])
    effort.spend(len(rows) * width * width // tuning.PIVOTED_ENTRIES_PER_UNIT)
    for j in range(width):
        found = next((i for i in range(j, len(rows)) if rows[i][j]), None)
        if found is None:
            return [*(-_fraction(row[j]) for row in rows[:j]), 1, *[0] * (width - j - 1)]
        rows[j], rows[found] = rows[found], rows[j]
        pivot(rows, rows[j], j)
    return None


def _fraction(number: Any) -> Any:
    return exact(Fraction(int(number.numerator), int(number.denominator)))

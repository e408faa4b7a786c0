"""The integral of a polynomial over a bounded polytope, as a sum over its facets (Lasserre, 1998).

If f is homogeneous of degree d in n variables, the divergence of `x * f(x)` is `(n + d) * f(x)`. So
its integral is the sum, over the facets `a.x + b = 0`, of `b / |a|` times its integral there, all
over n + d. A facet is a polytope in one variable fewer: to solve for x[j] scales its area by
`|a[j]| / |a|`. A row that is no facet gives an empty or flat polytope, and so adds nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from verifier.kernel.regions.polynomials import Fact, Monomial, Polynomial, collected, substituted
from verifier.language.values import Rational

Rows: TypeAlias = tuple[tuple[tuple[int, ...], Rational], ...]  # each (a, b) is `a.x + b >= 0`


def integral(polynomial: Polynomial, facts: Iterable[Fact], dimensions: int) -> Rational:
    """The atoms are numbered from 0, and the facts are linear and bound them all."""
    rows = _tidied(
        (tuple(int(dict(fact.body).get((x,), 0)) for x in range(dimensions)), fact.constant)
        for fact in facts
    )
    return 0 if rows is None else sum(c * _moment(rows, m) for m, c in polynomial.items())


def _tidied(rows: Iterable[tuple[tuple[int, ...], Rational]]) -> Rows | None:
    """One row for each direction, so that no facet counts twice. None if it is plainly flat."""
    least: dict[tuple[int, ...], Rational] = {}
    for a, b in rows:
        if unit := math.gcd(*a):
            a, b = (a, b) if unit == 1 else (tuple(c // unit for c in a), Fraction(b, unit))
            least[a] = min(b, least.get(a, b))
        elif b < 0:
            return None
    for a, b in least.items():
        if (opposite := least.get(tuple(-c for c in a))) is not None and b + opposite <= 0:
            return None
    return tuple(sorted(least.items()))


@lru_cache(maxsize=100_000)
def _moment(rows: Rows, monomial: Monomial) -> Rational:
    if not rows:  # a point
        return 1
    dimensions, total = len(rows[0][0]), Fraction(0)
    for a, b in rows:
        j = min((j for j in range(dimensions) if a[j]), key=monomial.count)
        others, size = [i for i in range(dimensions) if i != j], abs(a[j])
        sign = a[j] // size
        if not b:
            continue
        facet = _tidied(
            (tuple(size * c[i] - sign * c[j] * a[i] for i in others), size * d - sign * c[j] * b)
            for c, d in rows
        )
        if facet is not None:
            solved = [((new,), Fraction(-a[old], a[j])) for new, old in enumerate(others)]
            renamed: dict[int, Polynomial] = {old: {(new,): 1} for new, old in enumerate(others)}
            renamed[j] = collected([((), Fraction(-b, a[j])), *solved])
            terms = substituted({monomial: 1}, renamed).items()
            total += Fraction(b, size) * sum(c * _moment(facet, m) for m, c in terms)
    return total / (dimensions + len(monomial))

"""Sums and integrals between unknown ends, of what is a polynomial piece by piece.

The summand is worked out once for each piece, at a new atom that stands for all of the piece. A
piece begins where the last one ended, and is cut short wherever a comparison would change its
answer. So all earlier answers stay true of it, and no fact of the region mentions its atom.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from verifier.kernel.regions.numbers import Unknown, current, floor, ratio, variable
from verifier.kernel.regions.polynomials import Polynomial, atoms_of, by_powers
from verifier.kernel.regions.region import OutOfReach, Region
from verifier.language.arithmetic import add, divide, finite
from verifier.language.values import Value, exact

Row: TypeAlias = tuple[Value, ...]  # several numbers, which are summed side by side
_MOST_PIECES = 100


class _Piece:
    """The integers from `low` and below `high`, or the reals strictly between them."""

    def __init__(self, region: Region, low: Value, high: Value, is_whole: bool) -> None:
        self.region, self.low, self.high, self.is_whole = region, low, high, is_whole
        self.number = variable(region, "i" if is_whole else "t", is_whole)
        (self.atom,) = self.number.atoms

    def holds(self, polynomial: Polynomial, strict: bool) -> bool:
        rest, slope, *higher = (ratio(self.region, x) for x in by_powers(polynomial, self.atom))
        if higher:
            raise OutOfReach("this is curved; a condition inside a sum or a mean must be linear")
        if slope == 0:
            return bool(rest > 0 if strict else rest >= 0)
        rises, turn = slope > 0, divide(-rest, slope)
        if self.is_whole:  # the first integer with the answer that large ones have
            turn = floor(turn) + 1 if strict == rises else -floor(-turn)
        if turn <= self.low:
            return bool(rises)
        self.high = min(self.high, turn)
        return not rises

    def total(self, summand: Value) -> Value:
        if not isinstance(summand, Unknown):
            return finite(summand) * (self.high - self.low)
        if any(self.atom in atoms_of(dict(factor)) for factor in summand.bottom):
            raise OutOfReach("a sum over an unknown range must be of polynomials, piece by piece")
        powers = by_powers(summand.top, self.atom)
        ends = zip(self._up_to(self.high, len(powers)), self._up_to(self.low, len(powers)))
        factors = (ratio(self.region, power, summand.bottom) for power in powers)
        return sum(factor * (high - low) for factor, (high, low) in zip(factors, ends))

    def _up_to(self, end: Value, count: int) -> list[Value]:
        """For each d, the integral of t**d from 0 to the end, or the sum of i**d below it. The
        sums follow from adding up (i + 1)**(d + 1) - i**(d + 1), which telescopes."""
        found: list[Value] = []
        for d in range(count):
            lower = sum(math.comb(d + 1, j) * found[j] for j in range(d)) if self.is_whole else 0
            found.append((math.prod([end] * (d + 1)) - lower) * Fraction(1, d + 1))
        return found


def added(rows: list[Row]) -> Row:
    totals = rows[0]
    for row in rows[1:]:
        totals = tuple(map(add, totals, row))
    return totals


def swept(
    region: Region, low: Value, high: Value, is_whole: bool, summand: Callable[[Value], Row]
) -> Row:
    """The sum, or the integral, from `low` to `high`, which lies above it."""
    rows = []
    for _ in range(_MOST_PIECES):
        region.pieces.append(piece := _Piece(region, low, high, is_whole))
        try:
            row = [current(x) for x in summand(piece.number)]
        finally:
            region.pieces.pop()
        rows.append(tuple(exact(piece.total(x)) for x in row))
        if (low := piece.high) >= high:
            return added(rows)
        if not is_whole:
            summand(low)  # one point adds nothing, but an expression may not fail there
    raise OutOfReach("this sum has too many pieces")

"""Whole-number equations, solved exactly by iterative refinement (Wan, 2006).

One inverse in floats yields the solution a few binary places at a time, while the residue is kept
exactly. The fractions are then recovered from their places, and tried in the equations.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import count

import numpy as np

from verifier.compile.packed.arcs import magnitude
from verifier.compile.vectors import Array
from verifier.engines import costs
from verifier.engines.engine import Effort

_STEP = 30  # binary places that each round adds
_LARGEST = 1 << 24  # coefficient, or residue; a larger residue shows that floats are too blunt
_SLACK = 64  # the last binary places, which are not believed


def solve(matrix: Array, constants: Array, effort: Effort) -> tuple[Array, int] | None:
    """Numerators and one denominator, unless the equations are singular or too ill-conditioned."""
    rows, columns = matrix.nonzero()
    entries, firsts = matrix[rows, columns], np.searchsorted(rows, np.arange(len(matrix)))
    if max(magnitude(entries), magnitude(constants)) >= _LARGEST:
        return None
    try:
        inverse = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return None
    if not np.abs(inverse).sum(axis=1).max() < _LARGEST:
        return None

    def times(vector: Array) -> Array:
        return np.asarray(np.add.reduceat(entries * vector[columns], firsts))

    longest = 2 * np.log2(np.abs(matrix).sum(axis=1)).sum() + 4 * _SLACK  # by Hadamard's bound
    known, residue, due = np.zeros(len(matrix), object), constants.astype(np.int64), _SLACK
    for places in count(_STEP, _STEP):
        effort.spend(costs.LEVEL + matrix.size // costs.FLOATS_PER_UNIT)
        rough = inverse @ residue * 2.0**_STEP
        if magnitude(residue) >= _LARGEST or np.abs(rough).max() >= 2.0**62:
            return None
        digits = np.rint(rough).astype(np.int64)
        known, residue = (known << _STEP) + digits, (residue << _STEP) - times(digits)
        if places >= min(due, longest):
            found = _recovered(known, places)
            if found and (times(found[0]) == constants.astype(object) * found[1]).all():
                return found
            if places >= longest:
                break
            due = places * 3 // 2
    return None


def _recovered(known: Array, places: int) -> tuple[Array, int] | None:
    """The small fractions nearest to known / 2**places, if there seem to be any."""
    half, limit, denominator = 1 << places - 1, 1 << max(places - _SLACK, 0) // 2, 1
    for x in known.tolist():
        off = (x * denominator + half) % (2 * half) - half
        if abs(off) >> _SLACK // 2 > denominator:
            nearest = Fraction(off, 2 * half).limit_denominator(limit // denominator)
            if nearest.denominator == 1 or denominator * nearest.denominator * 2 > limit:
                return None
            denominator *= nearest.denominator
    return (known * denominator + half) >> places, denominator

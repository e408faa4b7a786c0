"""Whole-number equations, solved exactly by iterative refinement (Wan, 2006).

One factorisation in floats yields the solution a few binary places at a time, while the residue is
kept exactly. The fractions are then recovered from their places, and tried in the equations.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import magnitude, slices
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort

_STEP = 30  # binary places that each round adds
_LARGEST = 1 << 24  # coefficient, or residue; a larger residue shows that floats are too blunt
_SLACK = 64  # the last binary places, which are not believed


class SparseMatrix(NamedTuple):
    """Its entries row by row. Each row has some, and each place comes at most once."""

    rows: Array
    columns: Array
    entries: Array

    @property
    def size(self) -> int:
        return int(self.rows[-1]) + 1

    @property
    def width(self) -> int:
        """Of square blocks, such that each row's entries lie in its own block or one beside it."""
        return min(max(magnitude(self.rows - self.columns), tuning.LEAST_BLOCK), self.size)


class _BlockFactors:
    """Gaussian elimination in floats, block by block. A matrix of one block is just inverted."""

    def __init__(self, matrix: SparseMatrix, effort: Effort) -> None:
        width = matrix.width
        self._blocks = list(slices(matrix.size, width))
        self._inverses: list[Array] = []
        self._below: list[Array] = []  # each block's entries in the columns of the one before
        self._above: list[Array] = []  # and in those of the one after, times its inverse
        for block in self._blocks:
            effort.spend(width**3 // tuning.FACTORED_FLOATS_PER_UNIT)
            first, last = max(block.start - width, 0), min(block.stop + width, matrix.size)
            some = slice(*matrix.rows.searchsorted([block.start, block.stop]))
            strip = np.zeros((block.stop - block.start, last - first))
            strip[matrix.rows[some] - block.start, matrix.columns[some] - first] = matrix.entries[
                some
            ]
            below, pivot, above = np.hsplit(strip, [block.start - first, block.stop - first])
            inverse = np.linalg.inv(pivot - below @ self._above[-1] if self._above else pivot)
            self._inverses.append(inverse)
            self._below.append(below.copy())
            self._above.append(inverse @ above)
        self.floats = sum(x.size for x in (*self._inverses, *self._below, *self._above))

    def solve(self, constants: Array) -> Array:
        parts = [np.zeros(0)]
        for block, inverse, below in zip(self._blocks, self._inverses, self._below):
            parts.append(inverse @ (constants[block] - below @ parts[-1]))
        for i in reversed(range(1, len(self._blocks))):
            parts[i] -= self._above[i - 1] @ parts[i + 1]
        return np.concatenate(parts)


def solve(matrix: SparseMatrix, constants: Array, effort: Effort) -> tuple[Array, int] | None:
    """Numerators and one denominator, unless the equations are singular or too ill-conditioned."""
    rows, columns, entries = matrix
    firsts = np.searchsorted(rows, np.arange(matrix.size))
    if max(magnitude(entries), magnitude(constants)) >= _LARGEST:
        return None
    try:
        factors = _BlockFactors(matrix, effort)
    except np.linalg.LinAlgError:
        return None
    # A chain's inverse has no negative entry, so these are the sums of its rows.
    if not np.abs(factors.solve(np.ones(matrix.size))).max() < _LARGEST:
        return None

    def times(vector: Array) -> Array:
        return np.asarray(np.add.reduceat(entries * vector[columns], firsts))

    sizes = np.add.reduceat(np.abs(entries), firsts)
    longest = 2 * np.log2(sizes).sum() + 4 * _SLACK  # by Hadamard's bound
    known, residue, due = np.zeros(matrix.size, object), constants.astype(np.int64), _SLACK
    for places in count(_STEP, _STEP):
        effort.spend(tuning.LEVEL + factors.floats // tuning.FLOATS_PER_UNIT)
        rough = factors.solve(residue) * 2.0**_STEP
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

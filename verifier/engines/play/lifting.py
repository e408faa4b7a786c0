"""Dense equations, solved exactly by p-adic lifting (Dixon, 1982).

One inverse modulo a prime yields the solution digit by digit in that base, and the fractions are
recovered from their digits. Unlike elimination, this never meets a number longer than the answer.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import count
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from verifier.engines import tuning
from verifier.engines.engine import Effort

Sparse = list[dict[int, int]]


def solve(matrix: Sparse, constants: list[int], effort: Effort) -> list[Fraction]:
    """The x with matrix * x = constants, for a matrix whose leading minors are not zero."""
    size = len(matrix)
    prime = isqrt(2**62 // size)  # so that no sum of products overflows
    while not _is_prime(prime) or (inverse := _inverse(matrix, prime, effort)) is None:
        prime -= 1
    residue, known, modulus = constants, [0] * size, 1
    for place in count(1):
        effort.spend(sum(map(len, matrix)) // tuning.LIFTED_ENTRIES_PER_UNIT)
        digits = (inverse @ np.array([r % prime for r in residue]) % prime).tolist()
        known = [x + digit * modulus for x, digit in zip(known, digits)]
        residue = [(r - y) // prime for r, y in zip(residue, _times(matrix, digits))]
        modulus *= prime
        if place & (place - 1) == 0:
            numerators, denominator = _recovered(known, modulus)
            if _times(matrix, numerators) == [c * denominator for c in constants]:
                break
    return [Fraction(numerator, denominator) for numerator in numerators]


def _times(matrix: Sparse, vector: list[int]) -> list[int]:
    return [sum([c * vector[j] for j, c in row.items()]) for row in matrix]


def _is_prime(n: int) -> bool:
    return all(n % divisor for divisor in range(2, isqrt(n) + 1))


def _inverse(matrix: Sparse, prime: int, effort: Effort) -> NDArray[np.int64] | None:
    """Gauss-Jordan in place, reducing only the pivot's row and column. None if a pivot is 0."""
    table = np.zeros((len(matrix), len(matrix)), np.int64)
    for i, row in enumerate(matrix):
        table[i, list(row)] = [c % prime for c in row.values()]
    for k in range(len(table)):
        effort.spend(table.size // tuning.INVERTED_ENTRIES_PER_UNIT)
        column = table[:, k] % prime
        if column[k] == 0:
            return None
        table[:, k], table[k, k] = 0, 1
        pivot = table[k] % prime * pow(int(column[k]), -1, prime) % prime
        table -= np.outer(column, pivot)
        table[k] = pivot
    return table % prime


def _recovered(known: list[int], modulus: int) -> tuple[list[int], int]:
    """The small fractions with these residues, over one denominator; nonsense if there are none."""
    bound, denominator = isqrt(modulus // 2), 1
    for x in known:
        (a, s), (b, t) = (modulus, 0), (x * denominator % modulus, 1)
        while b > bound:  # Euclid's algorithm, stopped half way
            quotient = a // b
            (a, s), (b, t) = (b, t), (a - quotient * b, s - quotient * t)
        denominator *= abs(t)
        if denominator > bound:
            break
    half = modulus // 2
    return [(x * denominator + half) % modulus - half for x in known], denominator

"""Many values of the language in one NumPy array."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from verifier.language.values import Value

Array: TypeAlias = np.ndarray[Any, Any]
Coded: TypeAlias = tuple[Sequence[Value], Array]  # some values, and each item's index among them


class Vector(NamedTuple):
    """Integers stand for themselves, and `values` is None. Otherwise the array indexes `values`."""

    array: Array
    values: Sequence[Value] | None = None


def holding(magnitude: int) -> Any:
    """The narrowest signed integer type for numbers of this size."""
    return next(t for t in (np.int8, np.int16, np.int32, np.int64) if magnitude < np.iinfo(t).max)


def vector(values: Sequence[Value], codes: Array) -> Vector:
    """The vector of `values[code]`, where the values may repeat."""
    if len(values) > 4 * codes.size > 0:
        values, codes = in_use(values, codes)
    if all(isinstance(value, int) and abs(value) < 2**60 for value in values):
        table = np.array(values, holding(max(map(abs, values), default=0)))
        return Vector(table[codes])
    number: dict[Value, int] = {}
    table = np.array([number.setdefault(v, len(number)) for v in values], holding(len(values)))
    return Vector(table[codes], list(number))


def distinct(array: Array) -> tuple[Array, Array]:
    """The distinct integers, ascending, and the index among them of each item."""
    low, high = int(array.min()), int(array.max())
    if high - low > 16 * array.size:
        found, inverse = np.unique(array, return_inverse=True)
        return found, inverse.reshape(array.shape)
    shifted = array.astype(np.intp) - low
    present = np.zeros(high - low + 1, bool)
    present[shifted] = True
    return np.flatnonzero(present) + low, (np.cumsum(present) - 1)[shifted]


def coded(x: Vector) -> Coded:
    if x.values is not None:
        return x.values, x.array
    found, codes = distinct(x.array)
    return found.tolist(), codes


def in_use(values: Sequence[Value], codes: Array) -> Coded:
    """Without the values that no item has."""
    used, codes = distinct(codes)
    return [values[code] for code in used.tolist()], codes


def combinations_met(columns: Sequence[Coded]) -> Coded:
    """The tuples that the columns' items make, each once. The columns broadcast."""
    (values, codes), *others = columns
    cases: list[tuple[Value, ...]] = [(value,) for value in values]
    for values, more in others:
        count = len(values)
        pairs, codes = distinct(codes.astype(np.int64) * count + more)
        cases = [(*cases[pair // count], values[pair % count]) for pair in pairs.tolist()]
    return cases, codes


def weighted_sum(offset: int, parts: Sequence[tuple[int, Array]], reach: int) -> Array:
    """offset + the sum of coefficient * array, none of whose partial sums exceeds `reach`."""
    kind = holding(reach)
    total: Array = np.array(offset, kind)
    for coefficient, array in sorted(parts, key=lambda part: part[1].size):
        array = array.astype(kind, copy=False)
        total = total + (array if coefficient == 1 else array * kind(coefficient))
    return total

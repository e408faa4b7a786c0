"""Many values of the language in one NumPy array."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from verifier.language.values import Value

Array: TypeAlias = np.ndarray[Any, Any]
Coded: TypeAlias = tuple[Sequence[Value], Array]  # some values, and each item's index among them
WORD_LIMIT = 2**63 - 1  # a machine's integer holds any that is nearer than this to 0
_TYPES = [(np.iinfo(kind).max, kind) for kind in (np.int8, np.int16, np.int32, np.int64)]


class Vector(NamedTuple):
    """Integers stand for themselves, and `values` is None. Otherwise the array indexes `values`."""

    array: Array
    values: Sequence[Value] | None = None

    def listed(self) -> list[Value]:
        """The value of each item, if there is one axis."""
        items: list[Value] = self.array.tolist()
        return items if self.values is None else list(map(self.values.__getitem__, items))


def holding(magnitude: int) -> Any:
    """The narrowest signed integer type for numbers of this size."""
    for limit, kind in _TYPES:
        if magnitude < limit:
            return kind
    raise OverflowError("no machine integer is that wide")


def vector(values: Sequence[Value]) -> Vector:
    """With an item for each of the values, which may repeat."""
    if all(isinstance(value, int) and abs(value) < WORD_LIMIT for value in values):
        return Vector(np.array(values, holding(max(map(abs, values), default=0))))
    places: dict[Value, int] = {}
    codes = [places.setdefault(value, len(places)) for value in values]
    return Vector(np.array(codes, holding(len(places))), list(places))


def distinct(array: Array) -> tuple[Array, Array]:
    """The distinct integers, ascending, and the index among them of each item."""
    if not array.size:
        return array.ravel(), array
    low, high = int(array.min()), int(array.max())
    if low == high:
        return np.array([low]), np.zeros(array.shape, np.intp)
    if high - low > 16 * array.size:
        found, inverse = np.unique(array, return_inverse=True)
        return found, inverse.reshape(array.shape)
    shifted = array.astype(np.intp) - low
    present = np.zeros(high - low + 1, bool)
    present[shifted] = True
    return np.flatnonzero(present) + low, (np.cumsum(present) - 1)[shifted]


def coded(x: Vector) -> Coded:
    """With only the values that some item has."""
    found, codes = distinct(x.array)
    return Vector(found, x.values).listed(), codes


def combinations_met(vectors: Sequence[Vector]) -> tuple[list[list[Value]], Array]:
    """The combinations that the vectors' items make, each once, as a list of values for each
    vector; and each item's place among them. The vectors broadcast."""
    found, places = distinct(vectors[0].array)
    if len(vectors) == 1:
        return [Vector(found, vectors[0].values).listed()], places
    for x in vectors[1:]:
        own, codes = distinct(x.array)
        found, places = distinct(places.astype(np.int64, copy=False) * len(own) + codes)
    examples = np.empty(len(found), np.intp)  # for each combination, an item that has it
    examples[places.ravel()] = np.arange(places.size)
    arrays = (np.broadcast_to(x.array, places.shape).flat[examples] for x in vectors)
    return [Vector(array, x.values).listed() for x, array in zip(vectors, arrays)], places


def weighted_sum(offset: int, parts: Iterable[tuple[int, Array]], reach: int) -> Array:
    """offset + the sum of coefficient * array, none of whose partial sums exceeds `reach`.

    The smallest arrays go first, so that the total grows along new axes as late as it can."""
    kind = holding(reach)
    total: Array = np.array(offset, kind)
    for coefficient, array in sorted(parts, key=lambda part: part[1].size):
        array = array.astype(kind, copy=False)
        if coefficient == 1:
            total = total + array
        elif coefficient == -1:
            total = total - array
        else:
            total = total + array * coefficient
    return total

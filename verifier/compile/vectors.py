"""Terms evaluated by NumPy on many assignments at once. Arrays broadcast, so each term is worked
out only along the axes that it depends on."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from verifier.compile.terms import Scalar, Term, cone
from verifier.language.values import Value

Array: TypeAlias = np.ndarray[Any, Any]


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
        used, codes = distinct(codes)
        values = [values[code] for code in used.tolist()]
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


def coded(x: Vector) -> tuple[Sequence[Value], Array]:
    if x.values is not None:
        return x.values, x.array
    found, codes = distinct(x.array)
    return found.tolist(), codes


def evaluate(roots: Sequence[Scalar], inputs: Mapping[Term, Vector], axes: int) -> list[Vector]:
    terms = cone(roots)
    last_use = {argument: term for term in terms for argument in term.args}
    kept = {root for root in roots if isinstance(root, Term)}
    origin = np.zeros((1,) * axes, np.int8)
    known: dict[Term, Vector] = {}
    for term in terms:
        if term.op in ("var", "const"):
            known[term] = inputs[term] if term.op == "var" else vector([term.data], origin)
            continue
        arguments = [known[argument] for argument in term.args]
        direct = _directly(term, arguments) if all(a.values is None for a in arguments) else None
        known[term] = _by_cases(term, arguments) if direct is None else Vector(direct)
        for argument in set(term.args) - kept:
            if last_use[argument] is term:
                del known[argument]
    return [known[root] if isinstance(root, Term) else vector([root], origin) for root in roots]


def _directly(term: Term, arguments: list[Vector]) -> Array | None:
    """Integer arithmetic, in types too wide to overflow. Conditions are 0 and 1."""
    arrays = [argument.array for argument in arguments]
    small_first = sorted(arrays, key=np.size)
    match term.op:
        case "not":
            return arrays[0] ^ 1
        case "and":
            return reduce(np.bitwise_and, small_first)
        case "min" | "max":
            return reduce(np.minimum if term.op == "min" else np.maximum, small_first)
        case "ite":
            return np.where(arrays[0], arrays[1], arrays[2])
        case "between":
            low, high = term.data
            return np.asarray((arrays[0] >= low) & (arrays[0] <= high)).view(np.int8)
        case "map" if term.boolean and term.args[0].bounds:
            for result, test in ((True, operator.eq), (False, operator.ne)):
                if term.data.count(result) == 1:
                    only = int((term.args[0].values or ())[term.data.index(result)])
                    return np.asarray(test(arrays[0], only)).view(np.int8)
        case "sum":
            offset, coefficients = term.data
            sizes = (max(map(abs, argument.bounds or ())) for argument in term.args)
            reach = abs(offset) + sum(abs(c) * size for c, size in zip(coefficients, sizes))
            if reach < 2**60:
                return weighted(offset, list(zip(coefficients, arrays)), reach)
    return None


def weighted(offset: int, parts: Sequence[tuple[int, Array]], reach: int) -> Array:
    """offset + the sum of coefficient * array, none of whose partial sums exceeds `reach`."""
    kind = holding(reach)
    total: Array = np.array(offset, kind)
    for coefficient, array in sorted(parts, key=lambda part: part[1].size):
        array = array.astype(kind, copy=False)
        total = total + (array if coefficient == 1 else array * kind(coefficient))
    return total


def _by_cases(term: Term, arguments: list[Vector]) -> Vector:
    """Any term: find which combinations of arguments occur, and work out each of them once."""
    values, codes = coded(arguments[0])
    cases: list[tuple[Value, ...]] = [(value,) for value in values]
    for argument in arguments[1:]:
        values, more = coded(argument)
        pairs, codes = distinct(codes.astype(np.int64) * len(values) + more)
        cases = [(*cases[p // len(values)], values[p % len(values)]) for p in pairs.tolist()]
    return vector([term.on(case) for case in cases], codes)

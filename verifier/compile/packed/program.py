"""Terms, prepared once and then worked out on many arrays of assignments.

A term that is always an integer of 63 bits has a bare array, of a type that holds its bounds. Any
other has a Vector. `terms.evaluate` is the slow twin.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache, partial, reduce
from typing import Any, TypeAlias

import numpy as np

from verifier.compile.terms import ARITHMETIC, Scalar, Term, bounds_of, cone, integer_bounds
from verifier.compile.vectors import (
    Array,
    Vector,
    coded,
    combinations_met,
    holding,
    in_use,
    vector,
)
from verifier.language.values import Value

Worked: TypeAlias = dict[Term, Any]  # an Array or a Vector for each term
_Step: TypeAlias = Callable[..., Any]  # from those of a term's arguments to its own
_WORD = 2**63 - 1
_SPARSE = 8  # a table by value may be this many times longer than the values
_FEW_VALUES = 100  # whose places fit in a byte
_ORIGIN = np.zeros(1, np.int8)


def is_integer(x: Scalar) -> bool:
    return bounds_of(x) is not None and _magnitude(x) < _WORD


def _magnitude(x: Scalar) -> int:
    return max(map(abs, integer_bounds(x)))


class Program:
    """`inputs` are the variables below the roots, and the `known` terms at which it stops."""

    def __init__(self, roots: Sequence[Scalar], known: Container[Term] = ()) -> None:
        named = [root for root in roots if isinstance(root, Term)]
        below = cone([root for root in named if root not in known], known)
        self.terms = [term for term in below if term.op != "var"]
        needed = {*named, *(argument for term in self.terms for argument in term.args)}
        self.inputs = sorted(needed - set(self.terms), key=lambda term: term.index)
        self._steps = [(term, _step(term), term.args) for term in self.terms]

    def run(self, inputs: Mapping[Term, Any]) -> Worked:
        worked = dict(inputs)
        recall = worked.__getitem__
        for term, step, arguments in self._steps:
            worked[term] = step(*map(recall, arguments))
        return worked


def vector_of(worked: Worked, x: Scalar) -> Vector:
    """A plain value has one item, which broadcasts."""
    return _as_vector(worked[x]) if isinstance(x, Term) else _constant(x)


@lru_cache(maxsize=1024)
def _constant(value: Value) -> Vector:
    held = vector([value], _ORIGIN)
    held.array.flags.writeable = False
    return held


def holds(worked: Worked, condition: Scalar) -> Array:
    return worked[condition] != 0 if isinstance(condition, Term) else np.array([bool(condition)])


def taken(held: Any, places: Array) -> Any:
    """Some items of a term's Array or Vector. One item stands for all."""
    if isinstance(held, Vector):
        return Vector(taken(held.array, places), held.values)
    return held.take(places) if len(held) > 1 else held.repeat(len(places))


def reader_of(variable: Scalar) -> Callable[[Array], Any]:
    """From the places of a variable's values among all that it can take, to what it holds."""
    if not isinstance(variable, Term):  # it had only one value
        return lambda digits: digits
    if not is_integer(variable):
        values = variable.values or range(_low(variable), _high(variable) + 1)
        return lambda digits: Vector(digits, values)
    kind, low = holding(_magnitude(variable)), _low(variable)
    if not is_span(variable):
        return np.array(variable.values, kind).take
    return lambda digits: (digits.astype(np.int64) + low if low else digits).astype(kind)


def is_span(variable: Term) -> bool:
    """Whether its values are all the integers between its bounds, ascending."""
    if variable.values is None or variable.bounds is None:
        return variable.bounds is not None
    low, high = variable.bounds
    return high - low + 1 == len(variable.values) and variable.values == (*range(low, high + 1),)


def _low(x: Scalar) -> int:
    return integer_bounds(x)[0]


def _high(x: Scalar) -> int:
    return integer_bounds(x)[1]


def _as_vector(held: Any) -> Vector:
    return held if isinstance(held, Vector) else Vector(held)


# Steps


def _step(term: Term) -> _Step:
    if term.op == "const":
        held = _from_values(term, [term.data], _ORIGIN)
        return lambda: held
    if term.op == "map":
        return _look_up(term)
    if term.op == "ite" and not term.bounds and 0 < len(term.values or ()) <= _FEW_VALUES:
        return _choice(term.values or ())
    direct = _arithmetic(term) if all(map(is_integer, (term, *term.args))) else None
    return direct or partial(_by_cases, term)


def _from_values(term: Term, values: Sequence[Value], codes: Array) -> Any:
    if is_integer(term):
        return np.array(values, holding(_magnitude(term))).take(codes)
    return vector(values, codes)


def _arithmetic(term: Term) -> _Step | None:
    """On integers, in types too wide to overflow. Conditions are 0 and 1."""
    kind = holding(max(map(_magnitude, (term, *term.args))))
    match term.op:
        case "not":
            return lambda x: x ^ 1
        case "and":
            return lambda *xs: reduce(np.bitwise_and, xs)
        case "min" | "max":
            return lambda *xs: reduce(np.minimum if term.op == "min" else np.maximum, xs)
        case "ite":  # without a branch, this is several times faster than np.where
            return lambda test, then, otherwise: otherwise ^ (then ^ otherwise) * test
        case "between":
            return _between(term.args[0], *term.data)
        case "sum":
            return _sum(term)
    if term.data is operator.eq:
        return lambda a, b: (a == b).view(np.int8)
    if term.data in ARITHMETIC.values():
        return lambda a, b: term.data(a.astype(kind, copy=False), b)
    return None


def _choice(values: Sequence[Value]) -> _Step:
    """Between values that are not all integers, such as the letters on a board."""
    places = {value: place for place, value in enumerate(values)}

    def recoded(held: Any) -> Array:
        own, codes = coded(_as_vector(held))
        return np.array([places[value] for value in own], np.int8).take(codes)

    return lambda test, a, b: Vector(np.where(test, recoded(a), recoded(b)), values)


def _between(x: Term, low: int, high: int) -> _Step:
    if low == high:
        return lambda held: (held == low).view(np.int8)
    if low <= _low(x):
        return lambda held: (held <= high).view(np.int8)
    if high >= _high(x):
        return lambda held: (held >= low).view(np.int8)
    return lambda held: ((held >= low) & (held <= high)).view(np.int8)


def _sum(term: Term) -> _Step | None:
    offset, coefficients = term.data
    reach = abs(offset) + sum(abs(c) * _magnitude(x) for c, x in zip(coefficients, term.args))
    if reach >= _WORD:
        return None
    kind = holding(reach)
    start, factors = np.array([offset], kind), [np.array([c], kind) for c in coefficients]

    def total(*arrays: Array) -> Array:
        result = start
        for coefficient, factor, array in zip(coefficients, factors, arrays):
            result = result + (array if coefficient == 1 else array * factor)
        return result

    return total


def _look_up(term: Term) -> _Step:
    (base,) = term.args
    values = base.values or ()
    if not is_integer(base):
        table = _from_values(term, term.data, np.arange(len(values)))
        return lambda x: taken(table, x.array) if x.values is values else _by_cases(term, x)
    if term.boolean and (test := _test_of_a_run(base, term.table)):
        return test
    low, width = _low(base), _high(base) - _low(base) + 1
    if width > _SPARSE * (len(values) + _SPARSE):
        return partial(_by_cases, term)
    places = np.zeros(width, np.intp)
    places[np.array(values, np.int64) - low] = np.arange(len(values))
    table = _from_values(term, term.data, places)
    return lambda x: taken(table, x.astype(np.intp) - low if low else x)


def _test_of_a_run(base: Term, table: Mapping[Value, Value]) -> _Step | None:
    """A comparison is far faster than a table, where one stretch of the values stands out."""
    inside = [int(value) for value, result in table.items() if result]
    outside = [int(value) for value, result in table.items() if not result]
    low, high = min(inside), max(inside)
    if not any(low < value < high for value in outside):
        return _between(base, low, high)
    low, high = min(outside), max(outside)
    if not any(low < value < high for value in inside):
        test = _between(base, low, high)
        return lambda held: test(held) ^ 1
    return None


def _by_cases(term: Term, *arguments: Any) -> Any:
    """Any term, worked out once for each combination of its arguments."""
    first, *others = (coded(_as_vector(argument)) for argument in arguments)
    cases, codes = combinations_met([in_use(*first), *others])
    return _from_values(term, [term.on(case) for case in cases], codes)

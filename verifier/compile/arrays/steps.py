"""A *step* takes the columns of a term's arguments to its own, and changes none of them.

Arithmetic is done only on words, in a type that holds every intermediate result, so nothing
overflows. Whatever has no step in `_STEPS` is worked out by cases, with Python's own numbers.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import TypeAlias

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import Column, decoded, encoder_of, is_word, magnitude, taken
from verifier.compile.lifted.total import operation_of
from verifier.compile.terms import ARITHMETIC, Term, integer_bounds
from verifier.compile.vectors import WORD_LIMIT, Array, combinations_met, holding, weighted_sum

Step: TypeAlias = Callable[..., Column]
_SIZE = operator.attrgetter("size")


def numpy_step(term: Term) -> Step | None:
    """None if the term must be worked out by cases."""
    return _STEPS[term.op](term)


def step_by_cases(term: Term) -> Step:
    """Any term, worked out once for each combination of its arguments that is met."""
    encode = encoder_of(term)

    def step(*columns: Column) -> Column:
        arguments, places = combinations_met(list(map(decoded, term.args, columns)))
        if term.op == "apply" or term.op in ARITHMETIC:  # `on` would only pass them on
            results = map(term.data, *arguments)
        else:
            results = map(term.on, zip(*arguments))
        return taken(encode(list(results)), places)

    return step


def _all_words(term: Term) -> bool:
    return is_word(term) and all(map(is_word, term.args))


def _constant(term: Term) -> Step:
    column = encoder_of(term)([term.data])
    column.flags.writeable = False
    return lambda: column


def _negation(term: Term) -> Step:
    return lambda condition: condition ^ 1


def _fold(operation: np.ufunc, term: Term) -> Step | None:
    """The smallest arrays go first, so that the result grows along new axes as late as it can."""
    if not _all_words(term):
        return None
    if len(term.args) == 2:
        return operation
    return lambda *arrays: reduce(operation, sorted(arrays, key=_SIZE))


def _sum(term: Term) -> Step | None:
    offset, coefficients = term.data
    reach = abs(offset) + sum(abs(c) * magnitude(x) for c, x in zip(coefficients, term.args))
    if reach >= WORD_LIMIT:
        return None
    return lambda *arrays: weighted_sum(offset, zip(coefficients, arrays), reach)


def _arithmetic(term: Term) -> Step | None:
    if not _all_words(term):
        return None
    operation, own = term.data, holding(magnitude(term))
    common = holding(max(map(magnitude, (term, *term.args))))
    return lambda a, b: operation(a.astype(common, copy=False), b).astype(own, copy=False)


def _choice(term: Term) -> Step | None:
    if _all_words(term):
        return _chosen
    _, then, otherwise = term.args
    if is_word(term) or not (term.values and then.values and otherwise.values):
        return None
    encode = encoder_of(term)
    of_then = _look_up(then, encode(then.values))
    of_otherwise = _look_up(otherwise, encode(otherwise.values))
    return lambda test, a, b: _chosen(test, of_then(a), of_otherwise(b))


def _chosen(test: Array, then: Array, otherwise: Array) -> Array:
    """Multiplying by the test needs no branch, and is several times faster than `np.where`."""
    chosen: Array = otherwise ^ (then ^ otherwise) * test
    return chosen


def _equality(term: Term) -> Step | None:
    left, right = term.args
    if is_word(left) and is_word(right):
        return lambda a, b: (a == b).view(np.int8)
    if is_word(left) or not (left.values and right.values):
        return None
    places = dict(zip(left.values, itertools.count()))
    table = np.array([places.get(value, -1) for value in right.values], holding(len(places)))
    as_left = _look_up(right, table)
    return lambda a, b: (a == as_left(b)).view(np.int8)


def _between(term: Term) -> Step | None:
    return _within(term.args[0], *term.data) if _all_words(term) else None


def _within(word: Term, low: int, high: int) -> Step:
    least, most = integer_bounds(word)
    if low == high:
        return lambda x: (x == low).view(np.int8)
    if low <= least:
        return lambda x: (x <= high).view(np.int8)
    if high >= most:
        return lambda x: (x >= low).view(np.int8)
    return lambda x: ((x >= low) & (x <= high)).view(np.int8)


def _map(term: Term) -> Step | None:
    (base,) = term.args
    if term.boolean and is_word(base) and (test := _test_of_a_run(term)):
        return test
    if not (is_word(term) or term.values):
        return None
    return _look_up(base, encoder_of(term)(term.data))


def _test_of_a_run(term: Term) -> Step | None:
    """A comparison is far faster than a table, where one stretch of the values stands out."""
    inside = [int(value) for value, holds in term.table.items() if holds]
    outside = [int(value) for value, holds in term.table.items() if not holds]
    low, high = min(inside), max(inside)
    if not any(low < value < high for value in outside):
        return _within(term.args[0], low, high)
    low, high = min(outside), max(outside)
    if not any(low < value < high for value in inside):
        test = _within(term.args[0], low, high)
        return lambda x: test(x) ^ 1
    return None


def _look_up(base: Term, results: Array) -> Step:
    """`results` has an item for each of the base's `values`."""
    if not is_word(base):
        return results.take
    keys, (low, high) = np.array(base.values, np.int64), integer_bounds(base)
    if high - low >= thresholds.SPARSE_TABLE * (len(keys) + thresholds.SPARSE_TABLE):
        ascending = keys.argsort()
        keys, results = keys[ascending], results[ascending]
        return lambda x: results.take(keys.searchsorted(x))
    table = np.zeros(high - low + 1, results.dtype)
    table[keys - low] = results
    if low == 0:
        return table.take
    return lambda x: table.take(x.astype(np.intp) - low)


def _application(term: Term) -> Step | None:
    """Of the few functions that NumPy has."""
    if term.data is operator.eq:
        return _equality(term)
    if term.data in ARITHMETIC.values():
        return _arithmetic(term)
    if operation_of(term) == "is_prime" and _all_words(term):
        return _Primality(term) if magnitude(term.args[0]) <= thresholds.LONGEST_SIEVE else None
    return None


class _Primality:
    """Tests numbers by cases, until so many have come that a sieve pays."""

    def __init__(self, term: Term) -> None:
        self._largest, self._by_cases = magnitude(term.args[0]), step_by_cases(term)
        self._asked = 0
        self._is_prime: Array | None = None

    def __call__(self, numbers: Array) -> Column:
        if self._is_prime is None:
            self._asked += numbers.size
            if self._asked * thresholds.SIEVED_PER_TEST < self._largest:
                return self._by_cases(numbers)
            self._is_prime = _sieve(self._largest)
        return self._is_prime.take(np.maximum(numbers, 0))


def _sieve(largest: int) -> Array:
    is_prime = np.ones(largest + 1, np.int8)
    is_prime[:2] = 0
    for n in range(2, math.isqrt(largest) + 1):
        if is_prime[n]:
            is_prime[n * n :: n] = 0
    return is_prime


_STEPS: dict[str, Callable[[Term], Step | None]] = {
    "const": _constant,
    "not": _negation,
    "and": partial(_fold, np.bitwise_and),
    "sum": _sum,
    "min": partial(_fold, np.minimum),
    "max": partial(_fold, np.maximum),
    "ite": _choice,
    "map": _map,
    "between": _between,
    "eq": _equality,
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    "apply": _application,
}

"""A term's *column* holds its value under each of many assignments.

the term is            its column is
a word                 an array of its values, in a signed type that holds its bounds
listed, and no word    an array of places among its `values`
anything else          a Vector, which brings a list of its own

A *word* is always an integer that fits a machine's. Conditions are words, 0 and 1. A column may
have any shape, and columns broadcast.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from verifier.compile.terms import Scalar, Term, bounds_of, every_value, integer_bounds
from verifier.compile.vectors import WORD_LIMIT, Array, Vector, holding, vector
from verifier.language.values import Value

Column: TypeAlias = Any  # an Array or a Vector, as its term decides


def magnitude(x: Scalar) -> int:
    """How far from 0 an integer can be."""
    low, high = integer_bounds(x)
    return max(-low, high)


def is_word(x: Scalar) -> bool:
    return bounds_of(x) is not None and magnitude(x) < WORD_LIMIT


def is_span(variable: Term) -> bool:
    """Whether its values are all the integers between its bounds, ascending."""
    if variable.values is None or variable.bounds is None:
        return variable.bounds is not None
    low, high = variable.bounds
    return high - low + 1 == len(variable.values) and variable.values == (*range(low, high + 1),)


def encoder_of(term: Term) -> Callable[[Sequence[Value]], Column]:
    """From some values of the term to their column."""
    if is_word(term):
        kind = holding(magnitude(term))
        return lambda values: np.fromiter(values, kind, len(values))
    if term.values is None:
        return vector
    places, kind = dict(zip(term.values, itertools.count())), holding(len(term.values))
    return lambda values: np.fromiter(map(places.__getitem__, values), kind, len(values))


def reader_of(variable: Scalar) -> Callable[[Array], Column]:
    """From places among all that a variable can take, to its column."""
    if not isinstance(variable, Term):  # it had only one value
        return lambda places: places
    if not is_word(variable):
        if variable.values:
            return lambda places: places
        return lambda places: Vector(places, every_value(variable))
    kind, (low, _) = holding(magnitude(variable)), integer_bounds(variable)
    if not is_span(variable):
        return np.array(variable.values, kind).take
    if low == 0:
        return lambda places: places.astype(kind)
    return lambda places: (places.astype(np.int64) + low).astype(kind)


def decoded(term: Term, column: Column) -> Vector:
    """The same values, in a form that can be read without the term."""
    if isinstance(column, Vector):
        return column
    return Vector(column, None if is_word(term) else term.values)


def taken(column: Column, places: Array) -> Column:
    """Some items of a column that has one axis. One item stands for all."""
    if isinstance(column, Vector):
        return Vector(taken(column.array, places), column.values)
    if len(column) == 1:
        return column.repeat(places.size).reshape(places.shape)
    return column.take(places)

"""The terms of a `TermGraph` on many assignments at once, with one NumPy array for each term.

Integers have a type in which nothing can overflow. Any other value is a Python object.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from typing import Any

import numpy as np

from verifier.compile.lifted.total import operation_of
from verifier.compile.terms import ARITHMETIC, Term, cone, integer_bounds
from verifier.compile.vectors import Array, holding, weighted_sum
from verifier.language.values import Value

Operation = Callable[..., Array]
WORD_LIMIT = 2**60
_SIEVE_LIMIT = 2 * 10**8


def extent(term: Term) -> float:
    """How far from 0 it can be."""
    return max(-term.bounds[0], term.bounds[1]) if term.bounds else np.inf


def _type(*terms: Term) -> Any:
    most = max(map(extent, terms))
    return holding(int(most)) if most < WORD_LIMIT else object


def array_of(term: Term, values: Iterable[Value]) -> Array:
    return np.fromiter(values, _type(term))


class Evaluation:
    """Of one term, and all below it. NumPy cannot work out `python_terms` of its `terms`."""

    def __init__(self, root: Term) -> None:
        self._root = root
        self._steps = [(term, _type(term), in_numpy(term)) for term in cone([root])]
        self.terms = len(self._steps)
        self.python_terms = sum(bool(term.args) and not step for term, _, step in self._steps)

    def on(self, inputs: Mapping[Term, Array], size: int) -> Array:
        """`inputs` has the values of each variable that the root reads."""
        known: dict[Term, Array] = {}
        for term, own_type, step in self._steps:
            arrays = [known[argument] for argument in term.args]
            if term.op == "var":
                known[term] = inputs[term]
            elif term.op == "const":
                known[term] = np.broadcast_to(array_of(term, [term.data]), size)
            elif step:
                known[term] = step(*arrays).astype(own_type, copy=False)
            else:
                known[term] = array_of(term, map(term.on, zip(*(x.tolist() for x in arrays))))
        return known[self._root]


def in_numpy(term: Term) -> Operation | None:
    """From the arrays of its arguments to its own."""
    common = _type(term, *term.args)
    if common is object:
        return None
    match term.op:
        case "not":
            return lambda x: x == 0
        case "and" | "min" | "max":
            return lambda *xs: reduce(np.maximum if term.op == "max" else np.minimum, xs)
        case "ite":
            return np.where
        case "between":
            return lambda x: (x >= term.data[0]) & (x <= term.data[1])
        case "eq":
            return np.equal
        case "map":
            return _look_up(term)
        case "sum":
            offset, weights = term.data
            most = abs(offset) + sum(abs(c) * int(extent(x)) for c, x in zip(weights, term.args))
            if most < WORD_LIMIT:
                return lambda *xs: weighted_sum(offset, list(zip(weights, xs)), most)
        case op if op in ARITHMETIC:
            return lambda *xs: term.data(*(x.astype(common, copy=False) for x in xs))
        case "apply" if operation_of(term) == "is_prime":
            if (largest := int(extent(term.args[0]))) <= _SIEVE_LIMIT:
                sieve = cache(lambda: _sieve(largest))  # the scan may never come to it
                return lambda x: sieve()[np.maximum(x, 0)]
    return None


def _look_up(term: Term) -> Operation:
    keys, results = np.array(term.args[0].values, np.int64), array_of(term, term.data)
    low, high = integer_bounds(term.args[0])
    if high - low > 4 * len(keys):
        ascending = np.argsort(keys)
        keys, results = keys[ascending], results[ascending]
        return lambda x: results[np.searchsorted(keys, x)]
    table = np.zeros(high - low + 1, results.dtype)
    table[keys - low] = results
    return lambda x: table[x.astype(np.intp) - low]


def _sieve(largest: int) -> Array:
    is_prime = np.ones(largest + 1, bool)
    is_prime[:2] = False
    for n in range(2, math.isqrt(largest) + 1):
        if is_prime[n]:
            is_prime[n * n :: n] = False
    return is_prime

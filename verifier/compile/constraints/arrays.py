"""The terms of a `WideGraph` on many assignments at once, with one NumPy array for each term.

Integers have a type in which nothing can overflow. Any other value is a Python object.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from verifier.compile.terms import Term, cone, integer_bounds
from verifier.compile.vectors import Array, holding, weighted_sum
from verifier.compile.wide import ARITHMETIC
from verifier.language.values import Value

WORD_LIMIT = 2**60


def extent(*terms: Term) -> float:
    """How far from 0 any of them can be."""
    return max(max(map(abs, term.bounds)) if term.bounds else np.inf for term in terms)


def _type(term: Term) -> Any:
    return holding(int(extent(term))) if extent(term) < WORD_LIMIT else object


def array_of(term: Term, values: Iterable[Value]) -> Array:
    return np.fromiter(values, _type(term))


def evaluated(root: Term, inputs: Mapping[Term, Array], size: int) -> Array:
    """`inputs` has the values of each variable that the root reads."""
    known: dict[Term, Array] = {}
    for term in cone([root]):
        if term.op == "var":
            known[term] = inputs[term]
        elif term.op == "const":
            known[term] = np.broadcast_to(array_of(term, [term.data]), size)
        else:
            arrays = [known[argument] for argument in term.args]
            found = _of_integers(term, arrays) if extent(term, *term.args) < WORD_LIMIT else None
            if found is None:
                found = array_of(term, map(term.on, zip(*(array.tolist() for array in arrays))))
            known[term] = found.astype(_type(term), copy=False)
    return known[root]


def _of_integers(term: Term, arrays: Sequence[Array]) -> Any:
    match term.op:
        case "not":
            return arrays[0] == 0
        case "and" | "min" | "max":
            return reduce(np.maximum if term.op == "max" else np.minimum, arrays)
        case "ite":
            return np.where(*arrays)
        case "between":
            return (arrays[0] >= term.data[0]) & (arrays[0] <= term.data[1])
        case "eq":
            return arrays[0] == arrays[1]
        case "map":
            return _looked_up(term, arrays[0])
        case "sum":
            offset, weights = term.data
            most = abs(offset) + sum(abs(c) * int(extent(x)) for c, x in zip(weights, term.args))
            if most < WORD_LIMIT:
                return weighted_sum(offset, list(zip(weights, arrays)), most)
        case op if op in ARITHMETIC:
            kind = holding(int(extent(term, *term.args)))
            return term.data(*(array.astype(kind) for array in arrays))
    return None


def _looked_up(term: Term, array: Array) -> Any:
    keys, results = np.array(term.args[0].values, np.int64), array_of(term, term.data)
    low, high = integer_bounds(term.args[0])
    if high - low > 4 * len(keys):
        ascending = np.argsort(keys)
        return results[ascending][np.searchsorted(keys[ascending], array)]
    table = np.zeros(high - low + 1, results.dtype)
    table[keys - low] = results
    return table[array.astype(np.intp) - low]

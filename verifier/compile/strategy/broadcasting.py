"""Terms on every combination of some moves, draws and states, each of which has an axis.

Arrays broadcast, so each term is worked out only along the axes that it depends on.
`terms.evaluate` is the slow twin.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from verifier.compile.terms import Scalar, Term, cone
from verifier.compile.vectors import Array, Vector, coded, combinations_met, vector, weighted_sum


def on_axes(roots: Sequence[Scalar], inputs: Mapping[Term, Vector], axes: int) -> list[Vector]:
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
                return weighted_sum(offset, list(zip(coefficients, arrays)), reach)
    return None


def _by_cases(term: Term, arguments: list[Vector]) -> Vector:
    """Any term, worked out once for each combination of its arguments."""
    cases, codes = combinations_met(list(map(coded, arguments)))
    return vector([term.on(case) for case in cases], codes)

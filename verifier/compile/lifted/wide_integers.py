"""Rules for arithmetic on integers, which never list the values of a wide one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.graph import TermGraph
from verifier.compile.lifted.integer_functions import is_exponent
from verifier.compile.lifted.total import Rule, are_integers, has_a_table, positional
from verifier.compile.symbolic import (
    Symbolic,
)
from verifier.compile.terms import (
    ARITHMETIC,
    Scalar,
    Term,
    integer_bounds,
    is_product,
    unwrapped,
    values_of,
)
from verifier.language.values import INF

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def _arithmetic(on: Lifted, a: Symbolic, b: Symbolic, op: str) -> Symbolic:
    if not are_integers(a, b):
        return NotImplemented
    graph = on.graph
    if op == "*" and any(isinstance(x, Term) and x.boolean for x in (a, b)):
        return NotImplemented  # that is a choice
    if op not in ("//", "%"):
        return graph.arithmetic(op, a, b)
    on.require(graph.truth(b))
    if op == "%" and isinstance(b, int) and 0 < b < thresholds.MODULUS_LIMIT:
        factors = _factors(a)
        if len(factors) >= thresholds.LONG_PRODUCT:
            return _remainder_of_a_product(graph, factors, b)
    result = graph.arithmetic(op, a, b)
    if integer_bounds(b)[0] >= 0:
        return result
    turned = graph.arithmetic(op, graph.sum([(-1, a)]), graph.sum([(-1, b)]))
    turned = turned if op == "//" else graph.sum([(-1, turned)])
    return graph.choose(graph.between(b, -INF, -1), turned, result)


def _factors(product: Scalar) -> list[Scalar]:
    """Itself alone, if it is no product or has too many factors."""
    factors: list[Scalar] = []
    pending = [product]
    while pending:
        x = pending.pop()
        if isinstance(x, Term) and is_product(x):
            pending += reversed(x.args)
        else:
            factors.append(unwrapped(x))
        if len(factors) > thresholds.TABLE_LIMIT:
            return [product]
    return factors


def _remainder_of_a_product(graph: TermGraph, factors: Sequence[Scalar], modulus: int) -> Scalar:
    """Factor by factor, so that no large number is carried."""
    result: Scalar = 1
    for factor in factors:
        product = graph.arithmetic("*", result, graph.arithmetic("%", factor, modulus))
        result = graph.arithmetic("%", product, modulus)
    return result


def is_wide(x: Symbolic) -> bool:
    return isinstance(x, Term) and x.values is None and are_integers(x)


def _power(on: Lifted, base: Symbolic, exponent: Symbolic) -> Symbolic:
    if not (is_wide(base) and is_exponent(exponent)):
        return NotImplemented
    result: Symbolic = 1
    for digit in f"{exponent:b}":
        result = on.apply("*", result, result)
        result = on.apply("*", result, base) if digit == "1" else result
    return result


def _shift(on: Lifted, a: Symbolic, places: Symbolic, op: str) -> Symbolic:
    choices = values_of(places) if are_integers(places) else None
    if not (is_wide(a) and choices and all(map(is_exponent, choices))):
        return NotImplemented
    return on.apply(op, a, on.apply("<<", 1, places))


def _abs(on: Lifted, x: Symbolic) -> Symbolic:
    if not (is_wide(x) or (are_integers(x) and not has_a_table(on, [x]))):
        return NotImplemented
    return (
        x if integer_bounds(x)[0] >= 0 else on.graph.extreme("max", [x, on.graph.sum([(-1, x)]), 0])
    )


RULES: dict[str, Rule] = {
    **{op: positional(partial(_arithmetic, op=op), 2) for op in ARITHMETIC},
    "**": positional(_power, 2),
    "<<": partial(_shift, op="*"),
    ">>": partial(_shift, op="//"),
    "abs": _abs,
}

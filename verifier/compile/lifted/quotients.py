"""Rules that let a fraction too wide for a table stand wherever a number may."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING, TypeGuard

from verifier.compile import thresholds
from verifier.compile.lifted import integer_functions, ratios
from verifier.compile.lifted.integer_functions import is_exponent, magnitude
from verifier.compile.lifted.ratios import Ratio
from verifier.compile.lifted.roots import Root
from verifier.compile.lifted.total import Rule, are_integers, operation_of, positional
from verifier.compile.partial import Partial
from verifier.compile.symbolic import Symbolic, SymbolicList, SymbolicSet, is_dense
from verifier.compile.terms import Scalar, Term, count_of
from verifier.language.domains import span_of
from verifier.language.values import INF, exact, items

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def is_quotient(x: Symbolic) -> TypeGuard[Term]:
    """Whether it is a fraction whose values are not listed."""
    return isinstance(x, Term) and not x.values and operation_of(x) == "/" and are_integers(*x.args)


def _is_unlisted(x: Symbolic) -> bool:
    return is_quotient(x) or (isinstance(x, Term) and not x.values and are_integers(x))


def _are_ratios(on: Lifted, numbers: Iterable[Symbolic]) -> bool:
    return all(isinstance(x, Term | int | Fraction) and ratios.ratio_of(on, x) for x in numbers)


def _need_ratios(on: Lifted, *numbers: Symbolic) -> bool:
    """Whether they are too many for a table, and yet not all integers."""
    return (
        any(map(_is_unlisted, numbers)) and not are_integers(*numbers) and _are_ratios(on, numbers)
    )


def merged(on: Lifted, condition: Term, a: Symbolic, b: Symbolic) -> Symbolic:
    def rule(on: Lifted, a: Ratio, b: Ratio) -> Scalar:
        if isinstance(a[1], int) and isinstance(b[1], int):
            first, second, bottom = ratios.over_one_denominator(on, a, b)
            return ratios.fraction(on, on.graph.choose(condition, first, second), bottom)
        return ratios.fraction(on, *(on.graph.choose(condition, x, y) for x, y in zip(a, b)))

    return ratios.on_ratios(on, a, b, rule) if _need_ratios(on, a, b) else NotImplemented


def equal(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    rule = partial(ratios.compared, symbol="==")
    return ratios.on_ratios(on, a, b, rule) if _need_ratios(on, a, b) else NotImplemented


def _folded(on: Lifted, collection: Symbolic, *start: Symbolic, symbol: str) -> Symbolic:
    """`sum` or `prod`."""
    if type(collection) is not SymbolicList:
        return NotImplemented
    entries, neutral = collection.entries, int(symbol == "*")
    if not _need_ratios(on, *start, *(item for _, item in entries)):
        return NotImplemented
    parts = (on.merge(guard, item, neutral) for guard, item in entries)
    return reduce(partial(on.apply, symbol), parts, start[0] if start else neutral)


def _total(on: Lifted, collection: Symbolic, *start: Symbolic) -> Symbolic:
    """Many decimals, such as prices, are added as integers over one denominator."""
    if type(collection) not in (SymbolicList, SymbolicSet):
        return NotImplemented
    entries = [*((True, x) for x in start), *on.entries(collection)]
    numbers = [x for _, x in entries]
    if are_integers(*numbers) or not all(isinstance(x, Term | int | Fraction) for x in numbers):
        return NotImplemented
    bottoms = [bottom for x in numbers if (bottom := ratios.common_denominator(x))]
    cases = (count_of(x) + isinstance(guard, Term) for guard, x in entries)
    if (
        len(bottoms) < len(numbers)
        or math.lcm(*bottoms) > thresholds.SHORT_SUM
        or math.prod(cases) <= thresholds.TABLE_LIMIT
    ):
        return _folded(on, collection, *start, symbol="+")
    bottom, graph = math.lcm(*bottoms), on.graph
    tops = [
        graph.sum([(bottom, x)])
        if are_integers(x)
        else graph.apply(Partial(ratios.scaled, bottom), [x])
        for x in numbers
    ]
    if not are_integers(*tops):
        return NotImplemented
    top = graph.sum((1, graph.choose(guard, x, 0)) for (guard, _), x in zip(entries, tops))
    if isinstance(total := ratios.fraction(on, top, bottom), Term) and total.values:
        on.sums[total] = top, bottom
    return total


def _best(on: Lifted, *numbers: Symbolic, symbol: str) -> Symbolic:
    """`min` or `max` of a list, or of more than two."""
    if len(numbers) == 1 and type(numbers[0]) is SymbolicList and is_dense(numbers[0].entries):
        numbers = tuple(item for _, item in numbers[0].entries)
    elif len(numbers) < 3:
        return NotImplemented
    return (
        reduce(partial(on.apply, symbol), numbers) if _need_ratios(on, *numbers) else NotImplemented
    )


def _member(on: Lifted, x: Symbolic, collection: Symbolic) -> Symbolic:
    if not is_quotient(x):
        return NotImplemented
    if span_of(collection) is not None:
        is_whole = on.equal(whole := on.apply("//", x, 1), x)
        return on.graph.all([is_whole, on.holds("in", whole, collection)])
    if isinstance(collection, tuple | frozenset) and len(collection) <= thresholds.NARROW:
        return on.graph.any(on.equal(x, item) for item in items(collection))
    return NotImplemented


def _rounded(on: Lifted, x: Symbolic, places: Symbolic = 0) -> Symbolic:
    """A half goes up, unless the number is below zero."""
    if isinstance(x, Root) and are_integers(x.square) and type(places) is int and not places:
        # The root of an integer is never a half.
        return on.apply("//", on.apply("+", on.apply("isqrt", on.apply("*", x.square, 4)), 1), 2)
    if not (_is_unlisted(x) and type(places) is int and is_exponent(abs(places))):
        return NotImplemented
    unit = Fraction(10) ** -places

    def rule(on: Lifted, a: Ratio, b: Ratio) -> Scalar:
        top, bottom, _ = ratios.over_one_denominator(on, a, b)
        is_negative = on.graph.between(top, -INF, -1)
        raised = on.graph.sum([(2, top), (1, bottom), (-1, is_negative)])
        return ratios.product(on, (on.apply("//", raised, on.graph.sum([(2, bottom)])), 1), b)

    return x if are_integers(x) and places >= 0 else ratios.on_ratios(on, x, exact(unit), rule)


def _sqrt(on: Lifted, x: Symbolic) -> Symbolic:
    if not is_quotient(x):
        return NotImplemented
    on.require(on.holds(">=", x, 0))
    return Root(x)


def _int(on: Lifted, x: Symbolic) -> Symbolic:
    return x if _is_unlisted(x) and are_integers(x) else NotImplemented


def _perm(on: Lifted, n: Symbolic, k: Symbolic) -> Symbolic:
    return integer_functions.falling_power(on, n, k) if _is_unlisted(n) else NotImplemented


def _any_power(on: Lifted, base: Symbolic, exponent: Symbolic) -> Symbolic:
    """With an exponent that is negative, or is one of a few."""
    if not _is_unlisted(base):
        return NotImplemented
    if type(exponent) is int and exponent < 0 and is_exponent(-exponent):
        return on.apply("/", 1, on.apply("**", base, -exponent))
    choices = exponent.values if isinstance(exponent, Term) else None
    if not (choices and all(map(is_exponent, choices)) and are_integers(base)):
        return NotImplemented
    largest, states = magnitude(base) ** max(choices), count_of(base) * len(choices)
    if not are_integers(largest) or states <= (
        thresholds.POWER_CASES if largest < thresholds.LONG_NUMBER else thresholds.FEW_STATES
    ):
        return NotImplemented
    return on.select([(on.equal(exponent, k), on.apply("**", base, int(k))) for k in choices])


RULES: dict[str, Rule] = {
    "**": positional(_any_power, 2),
    "in": _member,
    "int": positional(_int, 1),
    "max": positional(partial(_best, symbol="max")),
    "min": positional(partial(_best, symbol="min")),
    "perm": positional(_perm, 2),
    "prod": positional(partial(_folded, symbol="*"), 1),
    "round": positional(_rounded, 1, 2),
    "sqrt": _sqrt,
    "sum": positional(_total, 1, 2),
}

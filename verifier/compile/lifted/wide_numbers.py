"""What encodings 3 and 4 add: fractions, and functions that have too many cases for a table.

Each is said with the operations on integers that already have circuits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING

from verifier.compile.lifted import integer_functions, ratios
from verifier.compile.lifted.integer_functions import is_exponent, magnitude
from verifier.compile.lifted.ratios import Ratio
from verifier.compile.lifted.roots import Root
from verifier.compile.lifted.total import are_integers, operation_of
from verifier.compile.partial import Partial
from verifier.compile.symbolic import Symbolic, SymbolicList, SymbolicSet, is_dense
from verifier.compile.terms import Scalar, Term, base_of
from verifier.compile.version1 import TABLE_LIMIT
from verifier.compile.version2 import CASE_LIMIT, FEW_STATES, LONG_NUMBER, NARROW, SHORT_SUM
from verifier.compile.wide import count_of
from verifier.language.domains import span_of
from verifier.language.values import INF, exact, items

if TYPE_CHECKING:
    from verifier.compile.lifted.wide import WideLifted

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def apply(on: WideLifted, name: str, arguments: tuple[Symbolic, ...]) -> Symbolic:
    if name not in _RULES or len(arguments) != _RULES[name][0]:
        return NotImplemented
    if name not in _ALSO_ON_INTEGERS and are_integers(*arguments):
        return NotImplemented
    if not all(isinstance(x, Term | int | Fraction) for x in arguments):
        return NotImplemented
    if not (terms := [x for x in arguments if isinstance(x, Term)]):
        return NotImplemented
    if not on.graph.columns(arguments) and on.graph.cases(arguments) is None:
        return _RULES[name][1](on, *arguments)
    # A table serves few cases, but would hide that a sum of quarters and tenths is a sum.
    of_a_sum = any(x in on.sums for x in terms)
    if name in ("+", "-") and (of_a_sum or len(set(map(base_of, terms))) == 2):
        return ratios.tabulated_sum(on, name, *arguments)
    if name in _COMPARISONS and of_a_sum and (parts := ratios.short_parts(on, *arguments)):
        return on.apply(name, *parts[:2])
    return NotImplemented


_FRACTION_RULES: dict[str, Callable[..., Symbolic]] = {
    **{symbol: partial(ratios.compared, symbol=symbol) for symbol in _COMPARISONS},
    **{symbol: partial(ratios.termwise, symbol=symbol) for symbol in ("+", "-", "%", "min", "max")},
    "*": ratios.product,
    "//": ratios.whole_quotient,
}
_ALSO_ON_INTEGERS = ("/", "comb", "gcd", "isqrt", "lcm")
# Each with its number of arguments
_RULES: dict[str, tuple[int, Callable[..., Symbolic]]] = {
    **{name: (2, partial(ratios.on_ratios, rule=rule)) for name, rule in _FRACTION_RULES.items()},
    "/": (2, partial(ratios.on_ratios, rule=ratios.quotient)),
    "-x": (1, partial(ratios.on_a_ratio, rule=partial(ratios.signed, name="-x"))),
    "abs": (1, partial(ratios.on_a_ratio, rule=partial(ratios.signed, name="abs"))),
    "int": (1, partial(ratios.on_a_ratio, rule=ratios.truncated)),
    "**": (2, partial(ratios.on_a_ratio, rule=ratios.power)),
    "comb": (2, integer_functions.comb),
    "lcm": (2, integer_functions.lcm),
    "gcd": (2, integer_functions.gcd),
    "isqrt": (1, integer_functions.isqrt),
}


# What encoding 4 adds: a wide fraction wherever a number may stand, and a few more functions


def is_quotient(x: Symbolic) -> bool:
    """Whether it is a fraction whose values are not listed."""
    return isinstance(x, Term) and not x.values and operation_of(x) == "/" and are_integers(*x.args)


def _is_unlisted(x: Symbolic) -> bool:
    return is_quotient(x) or (isinstance(x, Term) and not x.values and are_integers(x))


def _are_ratios(on: WideLifted, numbers: Iterable[Symbolic]) -> bool:
    return all(isinstance(x, Term | int | Fraction) and ratios.ratio_of(on, x) for x in numbers)


def _need_ratios(on: WideLifted, *numbers: Symbolic) -> bool:
    """Whether they are too many for a table, and yet not all integers."""
    return (
        any(map(_is_unlisted, numbers)) and not are_integers(*numbers) and _are_ratios(on, numbers)
    )


def merged(on: WideLifted, condition: Term, a: Symbolic, b: Symbolic) -> Symbolic:
    def rule(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
        if isinstance(a[1], int) and isinstance(b[1], int):
            first, second, bottom = ratios.over_one_denominator(on, a, b)
            return ratios.fraction(on, on.graph.choose(condition, first, second), bottom)
        return ratios.fraction(on, *(on.graph.choose(condition, x, y) for x, y in zip(a, b)))

    return ratios.on_ratios(on, a, b, rule) if _need_ratios(on, a, b) else NotImplemented


def equal(on: WideLifted, a: Symbolic, b: Symbolic) -> Symbolic:
    rule = partial(ratios.compared, symbol="==")
    return ratios.on_ratios(on, a, b, rule) if _need_ratios(on, a, b) else NotImplemented


def _folded(on: WideLifted, collection: Symbolic, *start: Symbolic, symbol: str) -> Symbolic:
    """`sum` or `prod`."""
    if type(collection) is not SymbolicList:
        return NotImplemented
    entries, neutral = collection.entries, int(symbol == "*")
    if not _need_ratios(on, *start, *(item for _, item in entries)):
        return NotImplemented
    parts = (on.merge(guard, item, neutral) for guard, item in entries)
    return reduce(partial(on.apply, symbol), parts, start[0] if start else neutral)


def _total(on: WideLifted, collection: Symbolic, *start: Symbolic) -> Symbolic:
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
        or math.lcm(*bottoms) > SHORT_SUM
        or math.prod(cases) <= TABLE_LIMIT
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


def _best(on: WideLifted, *numbers: Symbolic, symbol: str) -> Symbolic:
    """`min` or `max` of a list, or of more than two."""
    if len(numbers) == 1 and type(numbers[0]) is SymbolicList and is_dense(numbers[0].entries):
        numbers = tuple(item for _, item in numbers[0].entries)
    elif len(numbers) < 3:
        return NotImplemented
    return (
        reduce(partial(on.apply, symbol), numbers) if _need_ratios(on, *numbers) else NotImplemented
    )


def _member(on: WideLifted, x: Symbolic, collection: Symbolic) -> Symbolic:
    if not is_quotient(x):
        return NotImplemented
    if span_of(collection) is not None:
        is_whole = on.equal(whole := on.apply("//", x, 1), x)
        return on.graph.all([is_whole, on.apply("in", whole, collection)])
    if type(collection) in (tuple, frozenset) and len(collection) <= NARROW:
        return on.graph.any(on.equal(x, item) for item in items(collection))
    return NotImplemented


def _rounded(on: WideLifted, x: Symbolic, places: Symbolic = 0) -> Symbolic:
    """A half goes up, unless the number is below zero."""
    if isinstance(x, Root) and are_integers(x.square) and type(places) is int and not places:
        # The root of an integer is never a half.
        return on.apply("//", on.apply("+", on.apply("isqrt", on.apply("*", x.square, 4)), 1), 2)
    if not (_is_unlisted(x) and type(places) is int and is_exponent(abs(places))):
        return NotImplemented
    unit = Fraction(10) ** -places

    def rule(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
        top, bottom, _ = ratios.over_one_denominator(on, a, b)
        is_negative = on.graph.between(top, -INF, -1)
        raised = on.graph.sum([(2, top), (1, bottom), (-1, is_negative)])
        return ratios.product(on, (on.apply("//", raised, on.graph.sum([(2, bottom)])), 1), b)

    return x if are_integers(x) and places >= 0 else ratios.on_ratios(on, x, exact(unit), rule)


def _sqrt(on: WideLifted, x: Symbolic) -> Symbolic:
    if not is_quotient(x):
        return NotImplemented
    on.require(on.apply(">=", x, 0))
    return Root(x)


def _int(on: WideLifted, x: Symbolic) -> Symbolic:
    return x if _is_unlisted(x) and are_integers(x) else NotImplemented


def _perm(on: WideLifted, n: Symbolic, k: Symbolic) -> Symbolic:
    return integer_functions.falling_power(on, n, k) if _is_unlisted(n) else NotImplemented


def _any_power(on: WideLifted, base: Symbolic, exponent: Symbolic) -> Symbolic:
    """With an exponent that is negative, or is one of a few."""
    if not _is_unlisted(base):
        return NotImplemented
    if type(exponent) is int and exponent < 0 and is_exponent(-exponent):
        return on.apply("/", 1, on.apply("**", base, -exponent))
    choices = exponent.values if isinstance(exponent, Term) else None
    if not (choices and all(map(is_exponent, choices)) and are_integers(base)):
        return NotImplemented
    largest, states = magnitude(base) ** max(choices), count_of(base) * len(choices)
    if not are_integers(largest) or states <= (CASE_LIMIT if largest < LONG_NUMBER else FEW_STATES):
        return NotImplemented
    return on.select([(on.equal(exponent, k), on.apply("**", base, int(k))) for k in choices])


def apply_further(on: WideLifted, name: str, arguments: tuple[Symbolic, ...]) -> Symbolic:
    counts, rule = _FURTHER_RULES.get(name, ((), None))
    return rule(on, *arguments) if rule and len(arguments) in counts else NotImplemented


# Each with its numbers of arguments
_FURTHER_RULES: dict[str, tuple[Container[int], Callable[..., Symbolic]]] = {
    "sum": ((1, 2), _total),
    "prod": ((1,), partial(_folded, symbol="*")),
    **{name: (range(1, NARROW), partial(_best, symbol=name)) for name in ("min", "max")},
    "in": ((2,), _member),
    "round": ((1, 2), _rounded),
    "int": ((1,), _int),
    "sqrt": ((1,), _sqrt),
    "perm": ((2,), _perm),
    "**": ((2,), _any_power),
}

"""Arithmetic on fractions too wide for a table, each held as a numerator and a denominator."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.lifted.integer_functions import is_exponent, magnitude
from verifier.compile.lifted.total import (
    Rule,
    TotalOperation,
    are_integers,
    has_a_table,
    operation_of,
    positional,
)
from verifier.compile.partial import Partial
from verifier.compile.symbolic import Symbolic
from verifier.compile.terms import (
    Condition,
    Scalar,
    Term,
    base_of,
    integer_bounds,
    unwrapped,
    values_of,
)
from verifier.language.values import Value

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted

Ratio = tuple[Scalar, Scalar]  # two integers, of which the second is positive
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_RATIONAL = frozenset([int, bool, Fraction])
_NUMERATOR, _DENOMINATOR = attrgetter("numerator"), attrgetter("denominator")


def ratio_of(on: Lifted, x: Scalar) -> Ratio | None:
    if are_integers(x):
        return x, 1
    if not isinstance(x, Term):
        return x.numerator, x.denominator
    if x in on.sums:
        return on.sums[x]
    if operation_of(x) == "/" and are_integers(*x.args) and integer_bounds(x.args[1])[0] > 0:
        top, bottom = map(unwrapped, x.args)
        return top, bottom
    if bottom := common_denominator(x):
        return on.graph.apply(Partial(scaled, bottom), [x]), bottom
    if x.values and _RATIONAL.issuperset(map(type, x.values)):
        return on.graph.apply(_NUMERATOR, [x]), on.graph.apply(_DENOMINATOR, [x])
    return None


def common_denominator(x: Scalar) -> int | None:
    """Of all that x can be, if that is small."""
    if are_integers(x):
        return 1
    if not (values := values_of(x)):
        return None
    bottom = 1
    for value in values:
        if type(value) not in _RATIONAL:
            return None
        if (bottom := math.lcm(bottom, value.denominator)) > thresholds.COMMON_DENOMINATOR:
            return None
    return bottom


def scaled(factor: int, value: Fraction) -> int:
    return int(value * factor)


def on_ratios(on: Lifted, a: Scalar, b: Scalar, rule: Callable[..., Value]) -> Value:
    first, second = ratio_of(on, a), ratio_of(on, b)
    if first is None or second is None or not are_integers(*first, *second):
        return NotImplemented
    # The rules multiply at most two of these, and their results must be integers again.
    fits = are_integers(2 * magnitude(*first, *second) ** 2)
    return rule(on, first, second) if fits else NotImplemented


def _on_a_ratio(on: Lifted, x: Scalar, *more: Scalar, rule: Callable[..., Symbolic]) -> Symbolic:
    ratio = ratio_of(on, x)
    if ratio is None or not (are_integers(*ratio) and are_integers(4 * magnitude(*ratio))):
        return NotImplemented
    return rule(on, ratio, *more)


def fraction(on: Lifted, top: Scalar, bottom: Scalar) -> Scalar:
    """`bottom` is positive unless the expression fails. Its bounds are made to show it."""
    if integer_bounds(bottom)[0] <= 0:
        bottom = on.graph.extreme("max", [bottom, 1])
    if integer_bounds(bottom) == (1, 1):
        return top
    return on.graph.apply(TotalOperation("/", (), 0), [top, bottom])


def over_one_denominator(on: Lifted, a: Ratio, b: Ratio) -> tuple[Scalar, Scalar, Scalar]:
    """Both numerators, and the denominator."""
    for_a, for_b = b[1], a[1]
    if isinstance(for_a, int) and isinstance(for_b, int):
        shared = math.gcd(for_a, for_b)
        for_a, for_b = for_a // shared, for_b // shared
    return on.apply("*", a[0], for_a), on.apply("*", b[0], for_b), on.apply("*", a[1], for_a)


def compared(on: Lifted, a: Ratio, b: Ratio, symbol: str) -> Condition:
    first, second, _ = over_one_denominator(on, a, b)
    return on.holds(symbol, first, second)


def _termwise(on: Lifted, a: Ratio, b: Ratio, symbol: str) -> Scalar:
    first, second, bottom = over_one_denominator(on, a, b)
    return fraction(on, on.apply(symbol, first, second), bottom)


def _short_parts(on: Lifted, a: Scalar, b: Scalar) -> tuple[Scalar, Scalar, Scalar] | None:
    """Both numerators and the denominator, if every solver can take them."""
    if not (common_denominator(a) and common_denominator(b)):
        return None
    parts: tuple[Scalar, Scalar, Scalar] = on_ratios(on, a, b, over_one_denominator)
    return (
        parts if parts is not NotImplemented and magnitude(*parts) <= thresholds.SHORT_SUM else None
    )


def _tabulated_sum(on: Lifted, symbol: str, a: Scalar, b: Scalar) -> Symbolic:
    """It lists its values, so that any operation on it can be a table too. Its ratio is kept
    beside it, for comparisons and longer sums."""
    if not (parts := _short_parts(on, a, b)):
        return NotImplemented
    total = on.graph.apply(TotalOperation(symbol, (), 0), [a, b])
    if isinstance(total, Term):
        on.sums[total] = on.apply(symbol, *parts[:2]), parts[2]
    return total


def product(on: Lifted, a: Ratio, b: Ratio) -> Scalar:
    return fraction(on, on.apply("*", a[0], b[0]), on.apply("*", a[1], b[1]))


def _quotient(on: Lifted, a: Ratio, b: Ratio) -> Scalar:
    top, bottom, _ = over_one_denominator(on, a, b)
    on.require(on.graph.truth(bottom))
    top = on.graph.choose(on.holds("<", bottom, 0), on.graph.sum([(-1, top)]), top)
    return fraction(on, top, on.apply("abs", bottom))


def _signed(on: Lifted, x: Ratio, name: str) -> Scalar:
    """`-x` or `abs(x)`."""
    return fraction(on, on.apply(name, x[0]), x[1])


def _power(on: Lifted, x: Ratio, exponent: Scalar) -> Symbolic:
    if not (is_exponent(exponent) and are_integers(magnitude(*x) ** exponent)):
        return NotImplemented
    return fraction(on, on.apply("**", x[0], exponent), on.apply("**", x[1], exponent))


def _truncated(on: Lifted, x: Ratio) -> Scalar:
    size = on.apply("//", on.apply("abs", x[0]), x[1])
    return on.graph.choose(on.holds("<", x[0], 0), on.graph.sum([(-1, size)]), size)


def _whole_quotient(on: Lifted, a: Ratio, b: Ratio) -> Scalar:
    first, second, _ = over_one_denominator(on, a, b)
    return on.apply("//", first, second)


def _past_a_table(name: str, count: int, rule: Rule) -> Rule:
    """The rule, for so many numbers that are not all integers, and whose cases are many."""

    def lifted(on: Lifted, *numbers: Symbolic) -> Symbolic:
        if not all(isinstance(x, Term | int | Fraction) for x in numbers):
            return NotImplemented
        if name != "/" and are_integers(*numbers):
            return NotImplemented
        if not has_a_table(on, numbers):
            return rule(on, *numbers)
        # A table serves few cases, but would hide that a sum of quarters and tenths is a sum.
        terms = [x for x in numbers if isinstance(x, Term)]
        of_a_sum = any(x in on.sums for x in terms)
        if name in ("+", "-") and (of_a_sum or len(set(map(base_of, terms))) == 2):
            return _tabulated_sum(on, name, *numbers)
        if name in _COMPARISONS and of_a_sum and (parts := _short_parts(on, *numbers)):
            return on.apply(name, *parts[:2])
        return NotImplemented

    return positional(lifted, count)


_OF_TWO: dict[str, Rule] = {
    **{symbol: partial(compared, symbol=symbol) for symbol in _COMPARISONS},
    **{symbol: partial(_termwise, symbol=symbol) for symbol in ("+", "-", "%", "min", "max")},
    "*": product,
    "/": _quotient,
    "//": _whole_quotient,
}
_OF_ONE: dict[str, Rule] = {
    "-x": partial(_signed, name="-x"),
    "abs": partial(_signed, name="abs"),
    "int": _truncated,
}
RULES: dict[str, Rule] = {
    **{name: _past_a_table(name, 2, partial(on_ratios, rule=r)) for name, r in _OF_TWO.items()},
    **{name: _past_a_table(name, 1, partial(_on_a_ratio, rule=r)) for name, r in _OF_ONE.items()},
    "**": _past_a_table("**", 2, partial(_on_a_ratio, rule=_power)),
}

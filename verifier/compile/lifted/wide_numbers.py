"""What encoding 3 adds: fractions, and functions of integers that have too many cases for a table.

Each is said with the operations on integers that already have circuits.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from verifier.compile.lifted.total import TotalOperation, are_integers, operation_of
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
    variables_of,
)
from verifier.compile.version2 import (
    COMMON_DENOMINATOR,
    FEW_STATES,
    HIGHEST_POWER,
    LONG_NUMBER,
    SHORT_SUM,
)
from verifier.compile.wide import count_of
from verifier.language.values import INF

if TYPE_CHECKING:
    from verifier.compile.lifted.wide import WideLifted

Ratio = tuple[Scalar, Scalar]  # two integers, of which the second is positive
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_RATIONAL = frozenset([int, bool, Fraction])
_NUMERATOR, _DENOMINATOR = attrgetter("numerator"), attrgetter("denominator")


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
        return _tabulated_sum(on, name, *arguments)
    if name in _COMPARISONS and of_a_sum and (parts := _short_parts(on, *arguments)):
        return on.apply(name, *parts[:2])
    return NotImplemented


def _suit_a_loop(*numbers: Scalar) -> bool:
    """A circuit that loops over the digits of long numbers is slow to scan, and hard to refute.
    So they are left to one call of Python, if there are few enough states to try."""
    if not are_integers(*numbers):
        return False
    states = math.prod(map(count_of, variables_of(numbers)))
    return _largest(*numbers) < LONG_NUMBER or states > FEW_STATES


def _isqrt(on: WideLifted, n: Scalar) -> Symbolic:
    """Binary digit by digit. `rest` is n less the square of the root so far."""
    if not _suit_a_loop(n):
        return NotImplemented
    graph, root, rest = on.graph, 0, n
    on.require(graph.between(n, 0, INF))
    for k in reversed(range(math.isqrt(max(integer_bounds(n)[1], 0)).bit_length())):
        smaller = graph.sum([(1, rest), (-(2 ** (k + 1)), root), (-1, 4**k)])
        fits = graph.between(smaller, 0, INF)
        rest, root = graph.choose(fits, smaller, rest), graph.sum([(1, root), (2**k, fits)])
    return root


def _gcd(on: WideLifted, *numbers: Scalar) -> Symbolic:
    """Euclid's algorithm. By Lamé's theorem, a k-th step needs b to be at least F(k + 1)."""
    if not _suit_a_loop(*numbers):
        return NotImplemented
    graph = on.graph
    b, a = sorted((on.apply("abs", x) for x in numbers), key=lambda x: integer_bounds(x)[1])
    largest, needed, following = integer_bounds(b)[1], 1, 2
    while needed <= largest:
        if graph.cases([a, b]) is not None:
            return on.apply("gcd", a, b)
        a, b = graph.choose(b, b, a), graph.arithmetic("%", a, b)  # a divisor of 0 leaves 0
        needed, following = following, needed + following
    return a


def _lcm(on: WideLifted, a: Scalar, b: Scalar) -> Symbolic:
    if not (_suit_a_loop(a, b) and are_integers(_largest(a, b) ** 2)):
        return NotImplemented
    share = on.graph.arithmetic("//", a, on.apply("gcd", a, b))  # which is 0 only if a is
    return on.apply("abs", on.apply("*", share, b))


def _comb(on: WideLifted, n: Scalar, k: Scalar) -> Symbolic:
    if not (are_integers(n) and is_exponent(k) and are_integers((_largest(n) + k) ** k)):
        return NotImplemented
    on.require(on.graph.between(n, 0, INF))
    falling = 1
    for taken in range(k):
        falling = on.apply("*", falling, on.apply("-", n, taken))
    return on.apply("//", falling, math.factorial(k))


def _largest(*numbers: Scalar) -> int:
    return max(abs(end) for x in numbers for end in integer_bounds(x))


def is_exponent(x: Scalar) -> bool:
    return isinstance(x, int) and 0 <= x <= HIGHEST_POWER


# Fractions


def _ratio(on: WideLifted, x: Scalar) -> Ratio | None:
    if are_integers(x):
        return x, 1
    if not isinstance(x, Term):
        return x.numerator, x.denominator
    if x in on.sums:
        return on.sums[x]
    if operation_of(x) == "/" and are_integers(*x.args) and integer_bounds(x.args[1])[0] > 0:
        top, bottom = map(unwrapped, x.args)
        return top, bottom
    if bottom := _common_denominator(x):
        return on.graph.apply(Partial(_scaled, bottom), [x]), bottom
    if x.values and _RATIONAL.issuperset(map(type, x.values)):
        return on.graph.apply(_NUMERATOR, [x]), on.graph.apply(_DENOMINATOR, [x])
    return None


def _common_denominator(x: Scalar) -> int | None:
    """Of all that x can be, if that is small."""
    if are_integers(x):
        return 1
    if not (values := values_of(x)):
        return None
    bottom = 1
    for value in values:
        if type(value) not in _RATIONAL:
            return None
        if (bottom := math.lcm(bottom, value.denominator)) > COMMON_DENOMINATOR:
            return None
    return bottom


def _scaled(factor: int, value: Fraction) -> int:
    return int(value * factor)


def _on_ratios(on: WideLifted, a: Scalar, b: Scalar, rule: Callable[..., Symbolic]) -> Symbolic:
    first, second = _ratio(on, a), _ratio(on, b)
    if first is None or second is None or not are_integers(*first, *second):
        return NotImplemented
    # The rules multiply at most two of these, and their results must be integers again.
    fits = are_integers(2 * _largest(*first, *second) ** 2)
    return rule(on, first, second) if fits else NotImplemented


def _on_a_ratio(
    on: WideLifted, x: Scalar, *more: Scalar, rule: Callable[..., Symbolic]
) -> Symbolic:
    ratio = _ratio(on, x)
    if ratio is None or not (are_integers(*ratio) and are_integers(4 * _largest(*ratio))):
        return NotImplemented
    return rule(on, ratio, *more)


def _fraction(on: WideLifted, top: Scalar, bottom: Scalar) -> Scalar:
    """`bottom` is positive unless the expression fails. Its bounds are made to show it."""
    if integer_bounds(bottom)[0] <= 0:
        bottom = on.graph.extreme("max", [bottom, 1])
    if integer_bounds(bottom) == (1, 1):
        return top
    return on.graph.apply(TotalOperation("/", (), 0), [top, bottom])


def _over_one_denominator(on: WideLifted, a: Ratio, b: Ratio) -> tuple[Scalar, Scalar, Scalar]:
    """Both numerators, and the denominator."""
    for_a, for_b = b[1], a[1]
    if isinstance(for_a, int) and isinstance(for_b, int):
        shared = math.gcd(for_a, for_b)
        for_a, for_b = for_a // shared, for_b // shared
    return on.apply("*", a[0], for_a), on.apply("*", b[0], for_b), on.apply("*", a[1], for_a)


def _compared(on: WideLifted, a: Ratio, b: Ratio, symbol: str) -> Condition:
    first, second, _ = _over_one_denominator(on, a, b)
    return on.apply(symbol, first, second)


def _termwise(on: WideLifted, a: Ratio, b: Ratio, symbol: str) -> Scalar:
    first, second, bottom = _over_one_denominator(on, a, b)
    return _fraction(on, on.apply(symbol, first, second), bottom)


def _short_parts(on: WideLifted, a: Scalar, b: Scalar) -> tuple[Scalar, Scalar, Scalar] | None:
    """Both numerators and the denominator, if every solver can take them."""
    if not (_common_denominator(a) and _common_denominator(b)):
        return None
    parts = _on_ratios(on, a, b, _over_one_denominator)
    return parts if parts is not NotImplemented and _largest(*parts) <= SHORT_SUM else None


def _tabulated_sum(on: WideLifted, symbol: str, a: Scalar, b: Scalar) -> Symbolic:
    """It lists its values, so that any operation on it can be a table too. Its ratio is kept
    beside it, for comparisons and longer sums."""
    if not (parts := _short_parts(on, a, b)):
        return NotImplemented
    total = on.graph.apply(TotalOperation(symbol, (), 0), [a, b])
    if isinstance(total, Term):
        on.sums[total] = on.apply(symbol, *parts[:2]), parts[2]
    return total


def _product(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
    return _fraction(on, on.apply("*", a[0], b[0]), on.apply("*", a[1], b[1]))


def _quotient(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
    top, bottom, _ = _over_one_denominator(on, a, b)
    on.require(on.graph.truth(bottom))
    top = on.graph.choose(on.apply("<", bottom, 0), on.graph.sum([(-1, top)]), top)
    return _fraction(on, top, on.apply("abs", bottom))


def _signed(on: WideLifted, x: Ratio, name: str) -> Scalar:
    """`-x` or `abs(x)`."""
    return _fraction(on, on.apply(name, x[0]), x[1])


def _power(on: WideLifted, x: Ratio, exponent: Scalar) -> Symbolic:
    if not (is_exponent(exponent) and are_integers(_largest(*x) ** exponent)):
        return NotImplemented
    return _fraction(on, on.apply("**", x[0], exponent), on.apply("**", x[1], exponent))


def _truncated(on: WideLifted, x: Ratio) -> Scalar:
    size = on.apply("//", on.apply("abs", x[0]), x[1])
    return on.graph.choose(on.apply("<", x[0], 0), on.graph.sum([(-1, size)]), size)


def _whole_quotient(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
    first, second, _ = _over_one_denominator(on, a, b)
    return on.apply("//", first, second)


_FRACTION_RULES: dict[str, Callable[..., Symbolic]] = {
    **{symbol: partial(_compared, symbol=symbol) for symbol in _COMPARISONS},
    **{symbol: partial(_termwise, symbol=symbol) for symbol in ("+", "-", "%", "min", "max")},
    "*": _product,
    "//": _whole_quotient,
}
_ALSO_ON_INTEGERS = ("/", "comb", "gcd", "isqrt", "lcm")
# Each with its number of arguments
_RULES: dict[str, tuple[int, Callable[..., Symbolic]]] = {
    **{name: (2, partial(_on_ratios, rule=rule)) for name, rule in _FRACTION_RULES.items()},
    "/": (2, partial(_on_ratios, rule=_quotient)),
    "-x": (1, partial(_on_a_ratio, rule=partial(_signed, name="-x"))),
    "abs": (1, partial(_on_a_ratio, rule=partial(_signed, name="abs"))),
    "int": (1, partial(_on_a_ratio, rule=_truncated)),
    "**": (2, partial(_on_a_ratio, rule=_power)),
    "comb": (2, _comb),
    "lcm": (2, _lcm),
    "gcd": (2, _gcd),
    "isqrt": (1, _isqrt),
}

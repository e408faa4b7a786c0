"""What encoding 3 adds: fractions, `isqrt` and `gcd` that have too many cases for a table.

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
from verifier.compile.symbolic import Symbolic
from verifier.compile.terms import Condition, Scalar, Term, integer_bounds
from verifier.language.values import INF

if TYPE_CHECKING:
    from verifier.compile.lifted.wide import WideLifted

Ratio = tuple[Scalar, Scalar]  # two integers, of which the second is positive
_NUMERATOR, _DENOMINATOR = attrgetter("numerator"), attrgetter("denominator")


def apply(on: WideLifted, name: str, arguments: tuple[Symbolic, ...]) -> Symbolic:
    if name not in _RULES or len(arguments) != _RULES[name][0]:
        return NotImplemented
    if name not in _ALSO_ON_INTEGERS and are_integers(*arguments):
        return NotImplemented
    if not all(isinstance(x, Term | int | Fraction) for x in arguments):
        return NotImplemented
    if on.graph.columns(arguments) or on.graph.cases(arguments) is not None:
        return NotImplemented
    return _RULES[name][1](on, *arguments)


def _isqrt(on: WideLifted, n: Scalar) -> Symbolic:
    """Binary digit by digit. `rest` is n less the square of the root so far."""
    if not are_integers(n):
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
    if not are_integers(*numbers):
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


# Fractions


def _ratio(on: WideLifted, x: Scalar) -> Ratio | None:
    if are_integers(x):
        return x, 1
    if not isinstance(x, Term):
        return x.numerator, x.denominator
    if operation_of(x) == "/" and are_integers(*x.args) and integer_bounds(x.args[1])[0] > 0:
        top, bottom = (part.data if part.op == "const" else part for part in x.args)
        return top, bottom
    if x.values and {int, bool, Fraction}.issuperset(map(type, x.values)):
        return on.graph.apply(_NUMERATOR, [x]), on.graph.apply(_DENOMINATOR, [x])
    return None


def _on_ratios(on: WideLifted, a: Scalar, b: Scalar, rule: Callable[..., Symbolic]) -> Symbolic:
    first, second = _ratio(on, a), _ratio(on, b)
    if first is None or second is None or not are_integers(*first, *second):
        return NotImplemented
    # The rules multiply at most two of these, and their results must be integers again.
    largest = max(abs(end) for part in (*first, *second) for end in integer_bounds(part))
    return rule(on, first, second) if are_integers(2 * largest**2) else NotImplemented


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


def _product(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
    return _fraction(on, on.apply("*", a[0], b[0]), on.apply("*", a[1], b[1]))


def _quotient(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
    top, bottom, _ = _over_one_denominator(on, a, b)
    on.require(on.graph.truth(bottom))
    top = on.graph.choose(on.apply("<", bottom, 0), on.graph.sum([(-1, top)]), top)
    return _fraction(on, top, on.apply("abs", bottom))


def _signed(on: WideLifted, x: Scalar, name: str) -> Symbolic:
    """`-x` or `abs(x)`."""
    ratio = _ratio(on, x)
    if ratio is None or not are_integers(*ratio):
        return NotImplemented
    return _fraction(on, on.apply(name, ratio[0]), ratio[1])


def _whole_quotient(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
    first, second, _ = _over_one_denominator(on, a, b)
    return on.apply("//", first, second)


_FRACTION_RULES: dict[str, Callable[..., Symbolic]] = {
    **{symbol: partial(_compared, symbol=symbol) for symbol in ("==", "!=", "<", "<=", ">", ">=")},
    **{symbol: partial(_termwise, symbol=symbol) for symbol in ("+", "-", "%")},
    "*": _product,
    "//": _whole_quotient,
}
_ALSO_ON_INTEGERS = ("/", "gcd", "isqrt")
# Each with its number of arguments
_RULES: dict[str, tuple[int, Callable[..., Symbolic]]] = {
    **{name: (2, partial(_on_ratios, rule=rule)) for name, rule in _FRACTION_RULES.items()},
    "/": (2, partial(_on_ratios, rule=_quotient)),
    **{name: (1, partial(_signed, name=name)) for name in ("-x", "abs")},
    "gcd": (2, _gcd),
    "isqrt": (1, _isqrt),
}

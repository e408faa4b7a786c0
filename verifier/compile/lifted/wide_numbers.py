"""What encodings 3 and 4 add: fractions, and functions that have too many cases for a table.

Each is said with the operations on integers that already have circuits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable
from fractions import Fraction
from functools import partial, reduce
from operator import attrgetter
from typing import TYPE_CHECKING

from verifier.compile.lifted.roots import Root
from verifier.compile.lifted.total import TotalOperation, are_integers, operation_of
from verifier.compile.partial import Partial
from verifier.compile.symbolic import Symbolic, SymbolicList, SymbolicSet, is_dense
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
from verifier.compile.version1 import TABLE_LIMIT
from verifier.compile.version2 import (
    CASE_LIMIT,
    COMMON_DENOMINATOR,
    FEW_STATES,
    HIGHEST_POWER,
    LONG_NUMBER,
    NARROW,
    SHORT_SUM,
)
from verifier.compile.wide import count_of
from verifier.language.domains import span_of
from verifier.language.values import INF, exact, items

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
    falling = _falling(on, n, k)
    return falling if falling is NotImplemented else on.apply("//", falling, math.factorial(k))


def _falling(on: WideLifted, n: Scalar, k: Scalar) -> Symbolic:
    if not (are_integers(n) and is_exponent(k) and are_integers((_largest(n) + k) ** k)):
        return NotImplemented
    on.require(on.graph.between(n, 0, INF))
    falling = 1
    for taken in range(k):
        falling = on.apply("*", falling, on.apply("-", n, taken))
    return falling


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


# What encoding 4 adds: a wide fraction wherever a number may stand, and a few more functions


def is_quotient(x: Symbolic) -> bool:
    """Whether it is a fraction whose values are not listed."""
    return isinstance(x, Term) and not x.values and operation_of(x) == "/" and are_integers(*x.args)


def _is_unlisted(x: Symbolic) -> bool:
    return is_quotient(x) or (isinstance(x, Term) and not x.values and are_integers(x))


def _are_ratios(on: WideLifted, numbers: Iterable[Symbolic]) -> bool:
    return all(isinstance(x, Term | int | Fraction) and _ratio(on, x) for x in numbers)


def _need_ratios(on: WideLifted, *numbers: Symbolic) -> bool:
    """Whether they are too many for a table, and yet not all integers."""
    return (
        any(map(_is_unlisted, numbers)) and not are_integers(*numbers) and _are_ratios(on, numbers)
    )


def merged(on: WideLifted, condition: Term, a: Symbolic, b: Symbolic) -> Symbolic:
    def rule(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
        if isinstance(a[1], int) and isinstance(b[1], int):
            first, second, bottom = _over_one_denominator(on, a, b)
            return _fraction(on, on.graph.choose(condition, first, second), bottom)
        return _fraction(on, *(on.graph.choose(condition, x, y) for x, y in zip(a, b)))

    return _on_ratios(on, a, b, rule) if _need_ratios(on, a, b) else NotImplemented


def equal(on: WideLifted, a: Symbolic, b: Symbolic) -> Symbolic:
    rule = partial(_compared, symbol="==")
    return _on_ratios(on, a, b, rule) if _need_ratios(on, a, b) else NotImplemented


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
    bottoms = [bottom for x in numbers if (bottom := _common_denominator(x))]
    cases = (count_of(x) + isinstance(guard, Term) for guard, x in entries)
    if (
        len(bottoms) < len(numbers)
        or math.lcm(*bottoms) > SHORT_SUM
        or math.prod(cases) <= TABLE_LIMIT
    ):
        return _folded(on, collection, *start, symbol="+")
    bottom, graph = math.lcm(*bottoms), on.graph
    tops = [
        graph.sum([(bottom, x)]) if are_integers(x) else graph.apply(Partial(_scaled, bottom), [x])
        for x in numbers
    ]
    if not are_integers(*tops):
        return NotImplemented
    top = graph.sum((1, graph.choose(guard, x, 0)) for (guard, _), x in zip(entries, tops))
    if isinstance(total := _fraction(on, top, bottom), Term) and total.values:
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
    """A half goes up, and then back down if that leaves an odd number."""
    if isinstance(x, Root) and are_integers(x.square) and type(places) is int and not places:
        # The root of an integer is never a half.
        return on.apply("//", on.apply("+", on.apply("isqrt", on.apply("*", x.square, 4)), 1), 2)
    if not (_is_unlisted(x) and type(places) is int and is_exponent(abs(places))):
        return NotImplemented
    unit = Fraction(10) ** -places

    def rule(on: WideLifted, a: Ratio, b: Ratio) -> Scalar:
        top, bottom, _ = _over_one_denominator(on, a, b)
        raised, twice = on.graph.sum([(2, top), (1, bottom)]), on.graph.sum([(2, bottom)])
        nearest, is_half = on.apply("//", raised, twice), on.equal(on.apply("%", raised, twice), 0)
        back = on.graph.all([is_half, on.apply("%", nearest, 2)])
        return _product(on, (on.graph.sum([(1, nearest), (-1, back)]), 1), b)

    return x if are_integers(x) and places >= 0 else _on_ratios(on, x, exact(unit), rule)


def _sqrt(on: WideLifted, x: Symbolic) -> Symbolic:
    if not is_quotient(x):
        return NotImplemented
    on.require(on.apply(">=", x, 0))
    return Root(x)


def _int(on: WideLifted, x: Symbolic) -> Symbolic:
    return x if _is_unlisted(x) and are_integers(x) else NotImplemented


def _perm(on: WideLifted, n: Symbolic, k: Symbolic) -> Symbolic:
    return _falling(on, n, k) if _is_unlisted(n) else NotImplemented


def _any_power(on: WideLifted, base: Symbolic, exponent: Symbolic) -> Symbolic:
    """With an exponent that is negative, or is one of a few."""
    if not _is_unlisted(base):
        return NotImplemented
    if type(exponent) is int and exponent < 0 and is_exponent(-exponent):
        return on.apply("/", 1, on.apply("**", base, -exponent))
    choices = exponent.values if isinstance(exponent, Term) else None
    if not (choices and all(map(is_exponent, choices)) and are_integers(base)):
        return NotImplemented
    largest, states = _largest(base) ** max(choices), count_of(base) * len(choices)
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

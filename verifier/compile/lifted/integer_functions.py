"""Circuits for `isqrt`, `gcd`, `lcm`, `comb` and `perm` on integers too wide for a table."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeGuard

from verifier.compile import thresholds
from verifier.compile.lifted.total import Rule, are_integers, has_a_table, positional
from verifier.compile.symbolic import Symbolic
from verifier.compile.terms import Scalar, count_of, integer_bounds, variables_of
from verifier.language.values import INF

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def _suit_a_loop(*numbers: Scalar) -> bool:
    """A circuit that loops over the digits of long numbers is slow to scan, and hard to refute.
    So they are left to one call of Python, if there are few enough states to try."""
    if not are_integers(*numbers):
        return False
    states = math.prod(map(count_of, variables_of(numbers)))
    return magnitude(*numbers) < thresholds.LONG_NUMBER or states > thresholds.FEW_STATES


def _isqrt(on: Lifted, n: Scalar) -> Symbolic:
    """Binary digit by digit. `rest` is n less the square of the root so far."""
    if not _suit_a_loop(n):
        return NotImplemented
    graph, rest = on.graph, n
    root: Scalar = 0
    on.require(graph.between(n, 0, INF))
    for k in reversed(range(math.isqrt(max(integer_bounds(n)[1], 0)).bit_length())):
        smaller = graph.sum([(1, rest), (-(2 ** (k + 1)), root), (-1, 4**k)])
        fits = graph.between(smaller, 0, INF)
        rest, root = graph.choose(fits, smaller, rest), graph.sum([(1, root), (2**k, fits)])
    return root


def _gcd(on: Lifted, *numbers: Scalar) -> Symbolic:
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


def _lcm(on: Lifted, a: Scalar, b: Scalar) -> Symbolic:
    if not (_suit_a_loop(a, b) and are_integers(magnitude(a, b) ** 2)):
        return NotImplemented
    share = on.graph.arithmetic("//", a, on.apply("gcd", a, b))  # which is 0 only if a is
    return on.apply("abs", on.apply("*", share, b))


def _comb(on: Lifted, n: Scalar, k: Scalar) -> Symbolic:
    if not is_exponent(k) or (falling := falling_power(on, n, k)) is NotImplemented:
        return NotImplemented
    return on.apply("//", falling, math.factorial(k))


def falling_power(on: Lifted, n: Scalar, k: Scalar) -> Symbolic:
    if not (are_integers(n) and is_exponent(k) and are_integers((magnitude(n) + k) ** k)):
        return NotImplemented
    on.require(on.graph.between(n, 0, INF))
    falling: Symbolic = 1
    for taken in range(k):
        falling = on.apply("*", falling, on.apply("-", n, taken))
    return falling


def magnitude(*numbers: Scalar) -> int:
    return max(abs(end) for x in numbers for end in integer_bounds(x))


def is_exponent(x: Symbolic) -> TypeGuard[int]:
    return isinstance(x, int) and 0 <= x <= thresholds.HIGHEST_POWER


def _past_a_table(rule: Rule, count: int) -> Rule:
    def lifted(on: Lifted, *numbers: Symbolic) -> Symbolic:
        needed = are_integers(*numbers) and not has_a_table(on, numbers)
        return rule(on, *numbers) if needed else NotImplemented

    return positional(lifted, count)


RULES: dict[str, Rule] = {
    "comb": _past_a_table(_comb, 2),
    "gcd": _past_a_table(_gcd, 2),
    "isqrt": _past_a_table(_isqrt, 1),
    "lcm": _past_a_table(_lcm, 2),
}

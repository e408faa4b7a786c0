"""Rules for digits, primes, divisors and rounding."""

from __future__ import annotations

import itertools
import math
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.lifted.total import Rule, TotalOperation, are_integers, operation_of
from verifier.compile.symbolic import Symbolic, dense_list, make_list
from verifier.compile.terms import Condition, Scalar, Term, integer_bounds, unwrapped
from verifier.language import integers
from verifier.language.values import INF

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def digits(on: Lifted, n: Symbolic, base: Symbolic = 10) -> Symbolic:
    if not (are_integers(n, base) and isinstance(base, int) and base >= 2):
        return NotImplemented
    graph, rest, entries, least = on.graph, n, [], 0
    on.require(graph.between(n, 0, INF))
    if row := _written_out(on, n, base):
        begun = itertools.accumulate(row[:-1], lambda a, b: graph.any([a, b]))
        return make_list(zip([*map(graph.truth, begun), True], row))
    while least <= integer_bounds(n)[1]:
        present = not least or graph.between(n, least, INF)
        entries.append((present, on.apply("%", rest, base)))
        rest, least = on.apply("//", rest, base), base * max(least, 1)
    return make_list(reversed(entries))


def _written_out(on: Lifted, n: Scalar, base: int) -> list[Scalar]:
    """Its digits, perhaps with zeros in front, if it is a sum such as `100 * a + 10 * b + c`."""
    if not (isinstance(n, Term) and n.op == "sum" and n.data[0] >= 0):
        return []
    offset, weights = n.data
    places = len(integers.digits(max(integer_bounds(n)[1], 0), base))
    parts = dict(zip(weights, n.args))
    row = [
        on.graph.sum([(1, offset // base**k % base), (1, parts.pop(base**k, 0))])
        for k in reversed(range(places))
    ]
    fits = all(low >= 0 and high < base for low, high in map(integer_bounds, row))
    uses_every_part = not parts and len(set(weights)) == len(weights) and offset < base**places
    return row if fits and uses_every_part else []


def _trial_divisors(on: Lifted, n: Symbolic) -> range:
    """Empty if a table of n's values serves better, or trial division would be too long."""
    if not are_integers(n) or on.graph.cases([n]) is not None:
        return range(0)
    root = math.isqrt(max(integer_bounds(n)[1], 1))
    return range(1, root + 1) if root <= thresholds.TRIAL_DIVISORS else range(0)


def _divides(on: Lifted, divisor: int, n: Scalar, least: int) -> Condition:
    graph = on.graph
    return graph.all([graph.between(n, least, INF), graph.negate(on.apply("%", n, divisor))])


def _is_prime(on: Lifted, n: Symbolic) -> Symbolic:
    graph = on.graph
    if trials := _trial_divisors(on, n):
        composite = graph.any(_divides(on, p, n, p * p) for p in trials if integers.is_prime(p))
        return graph.all([graph.between(n, 2, INF), graph.negate(composite)])
    if are_integers(n):
        return graph.apply(TotalOperation("is_prime", (), False), [n], (0, 1))
    return NotImplemented


def _divisors(on: Lifted, n: Symbolic) -> Symbolic:
    if not (trials := _trial_divisors(on, n)):
        return NotImplemented
    on.require(on.graph.between(n, 1, INF))
    small = [(_divides(on, d, n, d * d), d) for d in trials]
    large = [(_divides(on, d, n, d * d + 1), on.apply("//", n, d)) for d in reversed(trials)]
    return make_list(small + large)


def _floor(on: Lifted, x: Symbolic, sign: int = 1) -> Symbolic:
    """With a sign of -1 it is the ceiling. A quotient of integers need not be made a fraction."""
    if are_integers(x):
        return x
    if not (isinstance(x, Term) and operation_of(x) == "/" and are_integers(*x.args)):
        return NotImplemented
    a, b = map(unwrapped, x.args)
    if integer_bounds(b)[0] <= 0:
        return NotImplemented
    return on.graph.sum([(sign, on.apply("//", on.graph.sum([(sign, a)]), b))])


RULES: dict[str, Rule] = {
    "ceil": lambda on, x: _floor(on, x, -1),
    "digits": digits,
    "divisors": _divisors,
    "divmod": lambda on, a, b: dense_list([on.apply("//", a, b), on.apply("%", a, b)]),
    "floor": _floor,
    "is_prime": _is_prime,
}

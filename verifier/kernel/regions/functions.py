"""The functions that take unknown numbers, and what is known of the atoms that they make."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from verifier.kernel.regions.numbers import (
    Unknown,
    applied,
    current,
    floor,
    inverse,
    is_summed_over,
    learn,
    ratio,
    whole,
)
from verifier.kernel.regions.polynomials import Polynomial, collected, plus, scaled
from verifier.kernel.regions.region import Atom, OutOfReach, Region
from verifier.language import arithmetic
from verifier.language.arithmetic import divide, finite
from verifier.language.errors import Failure
from verifier.language.integers import prime_factors
from verifier.language.values import Value

_MOST_FACTORS = 200  # of a product that is written out
_MOST_STEPS = 8  # between arguments that share an atom


def floor_divide(a: Value, b: Value) -> Value:
    return floor(divide(finite(a), finite(b)))


def modulo(a: Value, b: Value) -> Value:
    return current(arithmetic.add(a, -arithmetic.multiply(floor_divide(a, b), b)))


def rounded(number: Value, ndigits: Value = 0) -> Value:
    unit = power(10, -whole(ndigits))
    size = floor(divide(abs(finite(number)), unit) + Fraction(1, 2))
    return arithmetic.multiply(size if number >= 0 else -size, unit)


def natural(x: Value) -> Value:
    if whole(x) < 0:
        raise Failure("expected a number that is zero or more")
    return whole(x)


def power(base: Value, exponent: Value) -> Value:
    base, exponent = current(finite(base)), whole(exponent)
    if not isinstance(exponent, Unknown):
        if not isinstance(base, Unknown):
            return arithmetic.power(base, exponent)
        if abs(exponent) > _MOST_FACTORS:
            raise OutOfReach("this power of an unknown number is too high")
        return math.prod([base if exponent >= 0 else divide(1, base)] * abs(exponent))
    if base < 0:
        return (-1 if modulo(exponent, 2) else 1) * power(-base, exponent)
    if base == 0:
        return int(natural(exponent) == 0)
    if exponent == 0 or base == 1:
        return 1
    value = power(base, exponent.top.get((), 0))
    for root, times in _roots(base):
        for monomial, coefficient in sorted(exponent.top.items()):
            if monomial:
                atom = _power_atom(root, ratio(exponent.region, {monomial: 1}))
                value *= power(atom, times * coefficient)
    learn(value - 1 if (exponent > 0) == (base > 1) else 1 - value, strict=True)
    return value


def _roots(base: Value) -> list[tuple[Value, int]]:
    """A fraction is taken prime by prime, so that 4**n is the square of 2**n."""
    if isinstance(base, Unknown):
        return [(base, 1)]
    below = [(prime, -times) for prime, times in prime_factors(base.denominator).items()]
    return [*prime_factors(base.numerator).items(), *below]


def _power_atom(root: Value, exponent: Unknown) -> Value:
    name = "(({})**{})" if isinstance(root, Unknown) else "({}**{})"
    atom = applied(power, name, isinstance(root, int) and exponent >= 0, root, exponent)
    learn(atom, strict=True)
    if isinstance(root, int):
        learn(atom - 1 - (root - 1) * exponent)  # Bernoulli's inequality, for any whole exponent
    return atom


def _stepped(
    x: Unknown,
    function: Callable[[Value], Value],
    is_whole: bool,
    forward: Callable[[Value, Value], Value],
    back: Callable[[Value, Value], Value],
) -> Value:
    """For a function that is 1 or more from 1 on, where `f(x) = forward(f(x - 1), x)`. Arguments
    that differ a little share one atom. Below 0 it is taken to stay as it is at 0."""
    constant = int(x.top.get((), 0))
    shift = constant if abs(constant) <= _MOST_STEPS else 0
    if (base := x - shift) > 0:
        value = applied(function, function.__name__ + "({})", is_whole, base)
        learn(value - 1)
    else:
        value = function(0)
    for step in range(1, shift + 1):
        value = forward(value, base + step) if base + step > 0 else value
    for step in range(0, shift, -1):
        value = back(value, base + step)
    return value


def harmonic(x: Value) -> Value:
    if not isinstance(x := natural(x), Unknown):
        return arithmetic.harmonic(x)
    return _stepped(x, harmonic, False, lambda h, n: h + inverse(n), lambda h, n: h - inverse(n))


def factorial(x: Value) -> Value:
    if not isinstance(x := natural(x), Unknown):
        return arithmetic.factorial(x)
    return _stepped(x, factorial, True, operator.mul, divide)


def perm(n: Value, k: Value = None) -> Value:
    n, k = natural(n), natural(n if k is None else k)
    if not isinstance(k, Unknown) and k <= _MOST_FACTORS:
        return math.prod(n - i for i in range(k))  # one of which is 0, if n is below k
    return divide(factorial(n), factorial(n - k)) if k <= n else 0


def comb(n: Value, k: Value) -> Value:
    return divide(perm(n, k), factorial(k))


def xor(*numbers: Value) -> Value:
    """An atom that is met twice drops out. All else but the sign is left to `no_digits_fit`."""
    region = next(x.region for x in numbers if isinstance(x, Unknown))
    if any(map(is_summed_over, numbers)):
        raise OutOfReach("a sum over an unknown range must be of polynomials, piece by piece")
    met = Counter[int]()
    for x in [whole(x) for x in numbers]:
        if top := x.top if isinstance(x, Unknown) else collected([((), x)]):
            atom = _as_an_atom(region, top)
            met.update(region.xors.get(atom, [atom]))
    odd = tuple(sorted(atom for atom in met if met[atom] % 2))
    if len(odd) < 2:
        return ratio(region, {odd: 1} if odd else {})
    if (xor, odd) not in region.applied:
        name = f"xor({', '.join(region.atoms[atom].name for atom in odd)})"
        region.applied[xor, odd] = region.new_atom(Atom(name, True))
        region.xors[region.applied[xor, odd]] = odd
        if all(region.holds({(atom,): 1}, strict=False) for atom in odd):
            region.learn({(region.applied[xor, odd],): 1})
    return ratio(region, {(region.applied[xor, odd],): 1})


def _as_an_atom(region: Region, value: Polynomial) -> int:
    (monomial, coefficient), *others = value.items()
    if len(monomial) == 1 and coefficient == 1 and not others:
        return monomial[0]
    if (key := frozenset(value.items())) not in region.applied:
        # With a function it is never pinned, so these two facts stay.
        region.applied[key] = copy = region.new_atom(Atom(region.written(value), True, whole))
        for sign in (1, -1):
            region.learn(scaled(plus(value, {(copy,): -1}), sign))
    return region.applied[key]

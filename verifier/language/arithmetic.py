"""Exact arithmetic on integers, fractions and ±inf."""

from __future__ import annotations

import math
from fractions import Fraction

from verifier.language import limits
from verifier.language.errors import Failure
from verifier.language.values import INF, Number, Value, brief, describe, exact

_NUMBERS = (int, bool, Fraction, float)


def number(value: Value) -> Number:
    if type(value) not in _NUMBERS:
        raise Failure(f"expected a number, not {describe(value)}")
    return value  # type: ignore[no-any-return]


def finite(value: Value) -> int | Fraction:
    checked = number(value)
    if isinstance(checked, float):
        raise Failure(f"expected a finite number, not {brief(value)}")
    return checked


def integer(value: Value, role: str = "this") -> int:
    if not isinstance(value, int):
        raise Failure(f"{role} must be an integer, not {describe(value)}")
    return int(value)


def count_argument(value: Value, role: str) -> int:
    if integer(value, role) < 0:
        raise Failure(f"{role} must be zero or more, not {brief(value)}")
    return int(value)


def _bits(x: int | Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def require_bits(bits: float) -> None:
    if bits > limits.INTEGER_BITS:
        raise Failure(f"this number is too large; the limit is {limits.INTEGER_BITS:,} bits")


def _bounded(x: int | Fraction) -> Number:
    require_bits(_bits(x))
    return exact(x)


def _sign(x: Number) -> int:
    return (x > 0) - (x < 0)


def add(a: Value, b: Value) -> Number:
    if float not in (type(number(a)), type(number(b))):
        return _bounded(a + b)
    if a == -b:
        raise Failure("`inf - inf` has no value")
    return number(a if type(a) is float else b)


def multiply(a: Value, b: Value) -> Number:
    if float not in (type(number(a)), type(number(b))):
        return _bounded(a * b)
    if a == 0 or b == 0:
        raise Failure("`0 * inf` has no value")
    return INF * _sign(a) * _sign(b)


def _divisor(value: Value) -> int | Fraction:
    if finite(value) == 0:
        raise Failure("division by zero")
    return finite(value)


def divide(a: Value, b: Value) -> Number:
    if type(a) is int and type(b) is int and b:
        return exact(Fraction(a, b))
    if isinstance(b, float) and not isinstance(number(a), float):
        return 0
    return multiply(a, 1 / Fraction(_divisor(b)))


def floor_divide(a: Value, b: Value) -> Number:
    if type(a) is int and type(b) is int and b:
        return a // b
    return finite(a) // _divisor(b)


def modulo(a: Value, b: Value) -> Number:
    if type(a) is int and type(b) is int and b:
        return a % b
    return exact(finite(a) % _divisor(b))


def power(base: Value, exponent: Value) -> Number:
    if type(exponent) is Fraction:
        raise Failure("a fractional exponent has no exact value; square both sides, or use `isqrt`")
    times = integer(exponent, "an exponent")
    if isinstance(number(base), float):
        return 1 if times == 0 else 0 if times < 0 else INF * _sign(base) ** (times % 2)
    require_bits((_bits(base) - 1) * abs(times))
    return _bounded(base**times if times >= 0 else Fraction(_divisor(base)) ** times)


def shift_left(a: Value, b: Value) -> int:
    require_bits(integer(a).bit_length() + count_argument(b, "a shift"))
    return integer(a) << integer(b)


def shift_right(a: Value, b: Value) -> int:
    return integer(a) >> count_argument(b, "a shift")


def rounded(number: Value, ndigits: Value = 0) -> Number:
    if isinstance(number, float):
        return number
    require_bits(4 * abs(integer(ndigits, "the number of digits")))
    return exact(round(Fraction(finite(number)), int(ndigits)))


def factorial(n: Value, /) -> int:
    n = count_argument(n, "the argument of `factorial`")
    require_bits(n * max(n.bit_length() - 2, 0))
    return math.factorial(n)


def comb(n: Value, k: Value, /) -> int:
    n, k = (count_argument(x, "an argument of `comb`") for x in (n, k))
    fewer = min(k, n - k)
    if fewer > 0:
        require_bits(fewer * ((n // fewer).bit_length() + 2))
    return math.comb(n, k)

"""Exact arithmetic on integers, fractions and ±inf."""

from __future__ import annotations

import math
from fractions import Fraction

from verifier.language import limits
from verifier.language.errors import Failure, OverLimit
from verifier.language.intervals import Interval, enclosing
from verifier.language.values import INF, Number, OpenNumber, Value, brief, describe, exact

_NUMBERS = (int, bool, Fraction, float, Interval)
_ROOT_BITS = 512  # of a square root that is no fraction


def number(value: Value) -> Number:
    if type(value) not in _NUMBERS and not isinstance(value, OpenNumber):
        raise Failure(f"expected a number, not {describe(value)}")
    return value  # type: ignore[no-any-return]


def finite(value: Value) -> int | Fraction:
    if isinstance(value, Interval):
        value.undecided()
    checked = number(value)
    if isinstance(checked, float):
        raise Failure(f"expected a finite number, not {brief(value)}")
    return checked


def integer(value: Value, role: str = "this") -> int:
    if not isinstance(value, int):
        if isinstance(value, Interval):
            value.undecided()
        raise Failure(f"{role} must be an integer, not {describe(value)}")
    return int(value)


def count_argument(value: Value, role: str) -> int:
    if integer(value, role) < 0:
        raise Failure(f"{role} must be zero or more, not {brief(value)}")
    return int(value)


def _bits(x: Value) -> int:
    if isinstance(x, Interval):
        return max((_bits(end) for end in (x.low, x.high) if type(end) is not float), default=0)
    return int(max(x.numerator.bit_length(), x.denominator.bit_length()))


def require_bits(bits: float) -> None:
    if bits > limits.INTEGER_BITS:
        raise OverLimit(f"this number is too large; the limit is {limits.INTEGER_BITS:,} bits")


def _bounded(x: int | Fraction) -> Number:
    require_bits(0 if isinstance(x, OpenNumber) else _bits(x))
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
    if isinstance(b, Interval | OpenNumber):
        return multiply(a, b.reciprocal())
    if isinstance(b, float) and not isinstance(number(a), float):
        return multiply(a, 0)
    return multiply(a, 1 / Fraction(_divisor(b)))


def _bounded_number(value: Value) -> Value:
    return value if isinstance(value, Interval) else finite(value)


def floor_divide(a: Value, b: Value) -> Number:
    if type(a) is int and type(b) is int and b:
        return a // b
    if Interval in (type(a), type(b)):
        return floor(divide(_bounded_number(a), _bounded_number(b)))
    return finite(a) // _divisor(b)


def modulo(a: Value, b: Value) -> Number:
    if type(a) is int and type(b) is int and b:
        return a % b
    if Interval in (type(a), type(b)):
        return add(a, -multiply(floor_divide(a, b), b))
    return exact(finite(a) % _divisor(b))


def floor(x: Value, /) -> int:
    return math.floor(finite(x.mapped(math.floor) if isinstance(x, Interval) else x))


def ceil(x: Value, /) -> int:
    return math.ceil(finite(x.mapped(math.ceil) if isinstance(x, Interval) else x))


def power(base: Value, exponent: Value) -> Number:
    if type(exponent) is Fraction:
        raise Failure("a fractional exponent has no exact value; square both sides, or use `isqrt`")
    times = integer(exponent, "an exponent")
    if isinstance(number(base), float):
        return 1 if times == 0 else 0 if times < 0 else INF * _sign(base) ** (times % 2)
    require_bits((_bits(base) - 1) * abs(times))
    if isinstance(base, Interval):
        rising = base if times % 2 else abs(base)
        raised = rising.mapped(lambda end: end ** abs(times))
        return number(raised) if times >= 0 else divide(1, raised)
    return _bounded(base**times if times >= 0 else Fraction(_divisor(base)) ** times)


def shift_left(a: Value, b: Value) -> int:
    require_bits(integer(a).bit_length() + count_argument(b, "a shift"))
    return integer(a) << integer(b)


def shift_right(a: Value, b: Value) -> int:
    return integer(a) >> count_argument(b, "a shift")


def rounded(number: Value, ndigits: Value = 0) -> Number:
    """A half goes away from zero."""
    if isinstance(number, float):
        return number
    if isinstance(number, Interval):
        return exact(number.mapped(lambda end: rounded(end, ndigits)))
    require_bits(4 * abs(integer(ndigits, "the number of digits")))
    unit = Fraction(10) ** -int(ndigits)
    units = math.floor(abs(Fraction(finite(number))) / unit + Fraction(1, 2))
    return exact(_sign(number) * units * unit)


def numerator(x: Value, /) -> int:
    return finite(x).numerator


def denominator(x: Value, /) -> int:
    return finite(x).denominator


def square_root(x: Value, /) -> Number:
    """Exact for the square of a fraction, and otherwise known by bounds."""
    if number(x) < 0:
        raise Failure(f"{brief(x)} is below zero, so has no square root")
    if isinstance(x, Interval):
        return number(enclosing(_root_bounds(x.low)[0], _root_bounds(x.high)[1]))
    return number(enclosing(*_root_bounds(x)))


def _root_bounds(x: Number) -> tuple[Number, Number]:
    if isinstance(x, float):
        return x, x
    square, scale = x.numerator * x.denominator << 2 * _ROOT_BITS, x.denominator << _ROOT_BITS
    root = math.isqrt(square)
    return Fraction(root, scale), Fraction(root + (root * root < square), scale)


def factorial(n: Value, /) -> int:
    n = count_argument(n, "the argument of `factorial`")
    require_bits(n * max(n.bit_length() - 2, 0))
    return math.factorial(n)


def harmonic(n: Value, /) -> Number:
    """1 + 1/2 + ... + 1/n, whose denominator has about 1.44 n bits."""
    require_bits(3 * count_argument(n, "the argument of `harmonic`") // 2)
    return exact(_reciprocals(range(1, n + 1)))


def _reciprocals(numbers: range) -> Fraction:
    """By halves, so that few sums are of long fractions."""
    if len(numbers) < 2:
        return Fraction(1, numbers[0]) if numbers else Fraction(0)
    middle = len(numbers) // 2
    return _reciprocals(numbers[:middle]) + _reciprocals(numbers[middle:])


def perm(n: Value, k: Value = None, /) -> int:
    n, k = (count_argument(x, "an argument of `perm`") for x in (n, n if k is None else k))
    if k <= n:
        require_bits(k * max(n.bit_length() - 2, 0))
    return math.perm(n, k) if k <= n else 0


def comb(n: Value, k: Value, /) -> int:
    n, k = (count_argument(x, "an argument of `comb`") for x in (n, k))
    fewer = min(k, n - k)
    if fewer > 0:
        require_bits(fewer * ((n // fewer).bit_length() + 2))
    return math.comb(n, k)

"""Exact numbers, written for people."""

from __future__ import annotations

import math
from decimal import Context, Decimal
from fractions import Fraction

from verifier.language.values import Value, brief, show

_LONG = 44  # characters
_MOST_PLACES = 100
_SLOW = 10_000  # bits, past which turning an integer into all of its digits takes long


def decimal(number: int | Fraction, digits: int = 10) -> str:
    """The number to so many significant digits."""
    value = _quotient(number.numerator, number.denominator, Context(prec=digits))
    return f"{value:f}" if -7 < value.adjusted() < digits else f"{value:e}"


def _quotient(top: int, bottom: int, context: Context) -> Decimal:
    if max(top.bit_length(), bottom.bit_length()) <= _SLOW:
        return context.divide(Decimal(top), Decimal(bottom))
    # A few digits more than are wanted, and a last one that says whether anything is left over.
    shift = context.prec + 3 - round(math.log10(abs(top)) - math.log10(bottom))
    leading, rest = divmod(abs(top) * 10 ** max(shift, 0), bottom * 10 ** max(-shift, 0))
    sign = "-" if top < 0 else ""
    return context.create_decimal(f"{sign}{leading}{int(rest > 0)}e{-shift - 1}")


def _length(integer: int) -> int:
    """How many digits it has."""
    nearest = round(math.log10(abs(integer)))
    return nearest + int(abs(integer) >= 10**nearest)


def as_decimal(number: Fraction) -> str:
    """Such as "= 0.125" or "≈ 0.3333333333"."""
    rounded = decimal(number)
    return f"{'=' if Fraction(rounded) == number else '≈'} {rounded}"


def places(number: Fraction) -> int:
    """How many decimal places it has; 0 if they never end, or are too many to write out."""
    if number.denominator > 10**_MOST_PLACES:
        return 0
    return next((n for n in range(_MOST_PLACES + 1) if 10**n % number.denominator == 0), 0)


def in_decimals(number: Fraction) -> str:
    """Like `as_decimal`, but with every digit of a decimal that ends, as a rounded value does."""
    digits = places(number)
    if not digits or number.numerator.bit_length() > _SLOW:
        return as_decimal(number)
    whole, part = divmod(abs(number.numerator) * 10**digits // number.denominator, 10**digits)
    sign = "-" if number < 0 else ""
    return f"= {sign}{whole}.{part:0{digits}}"


def readable(value: Value, width: int = 400) -> str:
    """A fraction comes with its decimal, and a long one by its decimal alone."""
    if type(value) is not Fraction or not value:
        return brief(value, width)
    rounded, top, bottom = as_decimal(value), _length(value.numerator), _length(value.denominator)
    if (value < 0) + top + len("/") + bottom > _LONG:
        rounded = rounded.replace("≈", "about").removeprefix("= ")
        return f"{rounded} (a fraction of {counted(top, 'digit')} over {bottom:,})"
    return f"{show(value)} {rounded}"


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def short(value: Value) -> str:
    """For a cell of a table."""
    long = type(value) is Fraction and max(abs(value.numerator), value.denominator) >= 10**6
    return f"≈ {decimal(value, 7)}" if long else brief(value)

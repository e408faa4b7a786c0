"""Exact numbers, written for people."""

from __future__ import annotations

from decimal import Context, Decimal
from fractions import Fraction

from verifier.language.values import Value, brief, show

_LONG = 44  # characters


def decimal(number: int | Fraction, digits: int = 10) -> str:
    """The number to so many significant digits."""
    value = Context(prec=digits).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{value:f}" if -7 < value.adjusted() < digits else f"{value:e}"


def as_decimal(number: Fraction) -> str:
    """Such as "= 0.125" or "≈ 0.3333333333"."""
    rounded = decimal(number)
    return f"{'=' if Fraction(rounded) == number else '≈'} {rounded}"


def readable(value: Value, width: int = 400) -> str:
    """A fraction comes with its decimal, and a long one by its decimal alone."""
    if type(value) is not Fraction:
        return brief(value, width)
    written, rounded = show(value), as_decimal(value)
    if len(written) > _LONG:
        top, bottom = (len(part.lstrip("-")) for part in written.split("/"))
        rounded = rounded.replace("≈", "about").removeprefix("= ")
        return f"{rounded} (a fraction of {counted(top, 'digit')} over {bottom:,})"
    return f"{written} {rounded}"


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"

"""Numbers known by bounds. An operation on one gives what holds of every number between them, and
raises Undecided where that is nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NoReturn

from verifier.language.errors import OverLimit, Unsupported

_Exact = int | Fraction | float  # the only floats are ±inf


class Undecided(Unsupported):
    """The bounds leave this open. Tighter ones, or the exact value, may settle it."""


@contextmanager
def undecided_past_a_limit() -> Iterator[None]:
    """For work on every state of the domains. Play may never reach the one that meets a limit."""
    try:
        yield
    except OverLimit as limit:
        where = f"in `{limit.place.text}`, " if limit.place else ""
        raise Undecided(f"{where}{limit.message}") from None


class Interval:
    """One number, from `low` to `high`. The same object is the same number."""

    __slots__ = ("high", "low")

    def __init__(self, low: _Exact, high: _Exact) -> None:
        self.low, self.high = low, high

    def undecided(self, *_: object) -> NoReturn:
        raise Undecided("a number is known only by bounds, and they leave this open")

    def mapped(self, rising: Callable[[Any], _Exact]) -> Any:
        """Under a function that never falls."""
        low, high = _finite_ends(self)
        return enclosing(rising(low), rising(high))

    def __add__(self, other: Any) -> Any:
        (a, b), (c, d) = _finite_ends(self), _finite_ends(other)
        return enclosing(a + c, b + d)

    def __mul__(self, other: Any) -> Any:
        return enclosing(*(x * y for x in _finite_ends(self) for y in _finite_ends(other)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __abs__(self) -> Any:
        through_zero = [0] if self.low < 0 < self.high else []
        return enclosing(max(self.low, -self.low), max(self.high, -self.high), *through_zero)

    def reciprocal(self) -> Any:
        if self.low <= 0 <= self.high:
            self.undecided()
        return enclosing(*(1 / Fraction(end) for end in _finite_ends(self)))

    def __lt__(self, other: Any) -> bool:
        return _is_below(self, other)

    def __gt__(self, other: Any) -> bool:
        return _is_below(other, self)

    def __le__(self, other: Any) -> bool:
        return not _is_below(other, self)

    def __ge__(self, other: Any) -> bool:
        return not _is_below(self, other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, int | Fraction | float | Interval):
            return NotImplemented
        low, high = _ends(other)
        if self is not other and low <= self.high and self.low <= high:
            self.undecided()
        return self is other

    def __bool__(self) -> bool:
        return self != 0

    __hash__ = undecided


def enclosing(*numbers: _Exact) -> Any:
    """The narrowest interval that holds them all, or the number if there is but one."""
    low, high = min(numbers), max(numbers)
    if low < high:
        return Interval(low, high)
    return low.numerator if isinstance(low, Fraction) and low.denominator == 1 else low


def _ends(number: Any) -> tuple[_Exact, _Exact]:
    return (number.low, number.high) if isinstance(number, Interval) else (number, number)


def _finite_ends(number: Any) -> tuple[_Exact, _Exact]:
    if any(isinstance(end, float) for end in _ends(number)):
        raise Undecided("a number is known only by bounds, and may be infinite")
    return _ends(number)


def _is_below(left: Any, right: Any) -> bool:
    (left_low, left_high), (right_low, right_high) = _ends(left), _ends(right)
    if left is right or left_low >= right_high:
        return False
    if left_high < right_low:
        return True
    raise Undecided("two numbers are compared, and their bounds overlap")

"""What a routine may say, and the objects that hold routines and their data.

A routine takes and returns integers. It may use `if`, `while`, `for` over a `range`, `break` and
`continue`; arithmetic, bit operations and comparisons; `and`, `or` and `not` in tests; `min`,
`max`, `len`, `bit_count`, `lowest` and `reserve`; and other routines, but never itself. Through
`self` it reaches:

    Words      an array
    Register   an integer that may change. Its class declares it
    a part     another object of this kind
    a tuple    of routines, to call the one at an index
    the rest   constants

Machine integers wrap where Python's grow. The two ways agree if every value lies within 64 bits,
except that a sum, a product or a left shift may pass them on its way to a mask. Division is only of
a number that is not negative by a positive one, and a shift is by 0 to 63.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    Words: TypeAlias = array[int]  # in machine code, a view of its memory takes the array's place
else:
    Words = array
Register: TypeAlias = int
Routine: TypeAlias = Callable[..., int]
_Function = TypeVar("_Function", bound=Callable[..., Any])

NONE = -1  # in place of an index


class NotPortable(Exception):
    """A routine calls on Python, or is too long, so it can run only there."""


class Part:
    """`lines` says how much code was generated for it, which is the price of compiling."""

    lines = 0

    def has_register(self, name: str) -> bool:
        declared = (base.__annotations__.get(name) for base in type(self).__mro__[:-1])
        return "Register" in declared


def routine(function: _Function, source: str = "") -> _Function:
    """Marks a function as one that keeps to the subset. Generated ones bring their source."""
    vars(function)["routine_source"] = source
    return function


def words(values: Iterable[int] = ()) -> Words:
    return array("q", values)


def zeros(length: int) -> Words:
    return array("q", bytes(8 * length))


def reserve(growing: Words, length: int) -> None:
    """Makes an array at least so long. New items are 0."""
    if len(growing) < length:
        growing.frombytes(bytes(8 * (length + length // 4 - len(growing))))


def lowest(bits: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return (bits & -bits).bit_length() - 1


def split(number: int, count: int, bits: int) -> list[int]:
    """As so many words of so many bits, from the lowest."""
    mask = (1 << bits) - 1
    return [number >> shift & mask for shift in range(0, count * bits, bits)]


def joined(held: Words, start: int, count: int, bits: int) -> int:
    """The inverse of `split`, for words in an array."""
    number = held[start + count - 1]
    for place in range(start + count - 2, start - 1, -1):
        number = number << bits | held[place]
    return number

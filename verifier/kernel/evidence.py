"""What every checker shares: its result and its refusal.

Evidence comes from a source that is never trusted. A checker takes each number that matters through
`integer` or `index`. Evidence of the wrong shape may raise any look-up error: `judge` rejects it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from verifier.language.values import Between, Number, Value

T = TypeVar("T")


class Rejected(Exception):
    """The evidence does not show what it should."""


class Finding(NamedTuple):
    """A question's answer, or a Between for it, and what was trusted in checking it."""

    value: Value
    trust: str
    recomputed: bool = False  # by the compiled code that found it


def between(low: Number, high: Number) -> Value:
    """The number itself, once its bounds meet."""
    require(low <= high, "the bounds contradict each other")
    return low if low == high else Between(low, high)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


def integer(data: object) -> int:
    if type(data) is not int:
        raise Rejected("expected an integer")
    return data


def index(data: object, length: int) -> int:
    if type(data) is not int or not 0 <= data < length:
        raise Rejected("an index is out of range")
    return data


def pick(options: Sequence[T], data: object) -> T:
    return options[index(data, len(options))]

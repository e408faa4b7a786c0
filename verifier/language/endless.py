"""Domains with no end to their members: `range(0, inf)` and `reals(a, b)`.

They know their members, but have no size and cannot be walked. To try is a limit of ours, and no
fact about the puzzle, so nothing that lists a domain can take one for a finite one.
"""

from __future__ import annotations

from typing import NoReturn

from verifier.language.arithmetic import integer, number
from verifier.language.errors import Failure, OverLimit
from verifier.language.values import INF, Domain, Value, kind, require_exact, show


class Endless(Domain):
    is_endless, ingredients, has_repeats = True, (), False
    low: Value
    high: Value

    def _refuse(self, *_: object) -> NoReturn:
        raise OverLimit(
            f"`{self}` cannot be listed; it serves in a claim's `for`, as a state variable's "
            "domain, and after `in`"
        )

    size = property(_refuse)
    __iter__ = _refuse

    def __bool__(self) -> bool:
        return True


class Integers(Endless):
    """A `range` with an infinite end."""

    def __init__(self, low: Value, high: Value, step: Value) -> None:
        self.low = low if low == -INF else integer(low, "the start of a `range`")
        self.high = high if high == INF else integer(high, "the end of a `range`")
        self.step = integer(step, "the step of a `range`")
        if step < 1 or (low == -INF and step != 1):
            raise Failure("a `range` with no end goes upwards, and one with no start goes by 1")

    def __contains__(self, value: Value) -> bool:
        if not (isinstance(require_exact(value), int) and self.low <= value < self.high):
            return False
        return self.step == 1 or bool((value - self.low) % self.step == 0)

    def __str__(self) -> str:
        step = "" if self.step == 1 else f", {show(self.step)}"
        return f"range({show(self.low)}, {show(self.high)}{step})"


class Reals(Endless):
    """The open interval."""

    def __init__(self, low: Value, high: Value, /) -> None:
        self.low, self.high = (+require_exact(number(end)) for end in (low, high))
        if not low < high:
            raise Failure(f"`{self}` is empty; its first end must lie below its second")

    def __contains__(self, value: Value) -> bool:
        return kind(value) == "number" and bool(self.low < value < self.high)

    def __str__(self) -> str:
        return f"reals({show(self.low)}, {show(self.high)})"

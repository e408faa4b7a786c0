"""Residuals: terms in a normal form that is cheap to keep while variables are filled in.

op        data                  value
const     the value
leaf      (variable, Profile)   the profile's entry for the item that the variable holds
shift     an integer            the argument plus that integer
sum       coefficients          an integer linear combination
step      (breaks, values)      values[i], where the integer argument has reached i of the breaks
min, max                        the extreme of integers; "and" is the `min` of conditions
ite                             the second argument if the first holds, else the third
apply     (function, bounds)    that function of the arguments

Equal residuals are one object, which `builder` makes.
"""

from __future__ import annotations

import operator
from typing import Any

from verifier.compile.columns import Bounds, whole_bounds
from verifier.language.values import Value

by_index = operator.attrgetter("index")


class Profile:
    """A value for each item of a deal. A cell has no deal, and its items are 0, 1, 2, ...

    `bit` stands for the way in which the values split the deal's items.
    """

    __slots__ = ("bit", "bounds", "deal", "values")

    def __init__(self, deal: int | None, values: tuple[Value, ...], bit: int) -> None:
        self.deal, self.values, self.bit = deal, values, bit
        self.bounds = whole_bounds(values)


class Residual:
    """`variables` and `splits` are bit sets of those of its leaves; a constant has no variables.
    If it is `whole`, it is always an integer from `low` to `high`."""

    __slots__ = ("args", "data", "high", "index", "low", "op", "splits", "variables", "whole")

    def __init__(
        self, index: int, op: str, data: Any, args: tuple[Residual, ...], bounds: Bounds | None
    ) -> None:
        self.index, self.op, self.data, self.args = index, op, data, args
        self.whole = bounds is not None
        self.low, self.high = bounds or (0, 0)
        variables, splits = (1 << data[0], data[1].bit) if op == "leaf" else (0, 0)
        for argument in args:
            variables |= argument.variables
            splits |= argument.splits
        self.variables: int = variables
        self.splits: int = splits


def below(*roots: Residual) -> list[Residual]:
    """The roots and all their parts, arguments first."""
    seen, pending = set(roots), list(roots)
    while pending:
        fresh = set(pending.pop().args) - seen
        seen |= fresh
        pending += fresh
    return sorted(seen, key=by_index)

"""The term graph of encodings 2 to 4, in which a wide integer is known only by its bounds.

It adds these ops to those of `terms.py`. Their `data` is the Python operator.

    eq              whether two terms are equal; each stays whole, so `a - b` is seen as a gap
    *, xor, &, |    on any two integers
    //, %           of an integer that is never negative, by one that is always positive
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from typing import Any

from verifier.compile.columns import Bounds, progression
from verifier.compile.terms import (
    BOOLEAN,
    Condition,
    Scalar,
    Term,
    TermGraph,
    bounds_of,
    integer_bounds,
    values_of,
)
from verifier.compile.version1 import TABLE_LIMIT
from verifier.compile.version2 import NARROW, SMALL_PRODUCT
from verifier.language.values import INF, Value

BITWISE = {"xor": operator.xor, "&": operator.and_, "|": operator.or_}
ARITHMETIC = {"*": operator.mul, "//": operator.floordiv, "%": operator.mod} | BITWISE
KnownValues = tuple[Value, ...] | None  # of a term; None where they are too many to list


class WideGraph(TermGraph):
    def __init__(self, encoding: int = 2) -> None:
        super().__init__()
        self.sum_limit, self.encoding = NARROW, encoding

    def _make(
        self,
        op: str,
        data: Any,
        args: Iterable[Scalar],
        values: KnownValues = BOOLEAN,
        bounds: Bounds | None = None,
    ) -> Scalar:
        args = list(args)
        if bounds and op in ("min", "max"):
            bounds = bounds_under(op, list(map(integer_bounds, args)))
        values = self._to_list(values, bounds) if bounds else values
        return super()._make(op, data, args, values, bounds)

    def _to_list(self, values: KnownValues, bounds: Bounds) -> KnownValues:
        """The values that an integer term is to list, given those that are known."""
        if values is None and bounds[1] - bounds[0] < NARROW:
            return progression(range(bounds[0], bounds[1] + 1))
        return values

    def integer(self, name: str, low: int, high: int) -> Scalar:
        """A new variable over low..high."""
        if high - low < NARROW:
            return self.variable(name, range(low, high + 1))
        return self._wide_variable(name, (low, high))

    def _wide_variable(self, name: str, bounds: Bounds) -> Term:
        index = len(self._terms)
        self._terms[index] = Term(index, "var", name, (), None, bounds)
        return self._terms[index]

    def cases(self, arguments: Sequence[Scalar]) -> Iterable[tuple[Value, ...]] | None:
        return cases_of(arguments, TABLE_LIMIT)

    def _line(self, x: Term) -> tuple[int, int] | None:
        if x.op != "map" or not x.args[0].bounds:
            return super()._line(x)
        inputs = x.args[0].values or ()
        slope = (x.data[1] - x.data[0]) // (inputs[1] - inputs[0])
        offset = x.data[0] - slope * inputs[0]
        straight = all(result == offset + slope * value for value, result in zip(inputs, x.data))
        return (offset, slope) if straight else None

    def equal(self, a: Scalar, b: Scalar) -> Condition:
        if not (isinstance(a, Term) and isinstance(b, Term)) or self.columns([a, b]) or a is b:
            return super().equal(a, b)
        listed = a.values and b.values
        if a.bounds and b.bounds:
            if a.bounds[1] < b.bounds[0] or b.bounds[1] < a.bounds[0]:
                return False
            if any(x.op == "sum" and (len(x.args) > 2 or not listed) for x in (a, b)):
                return super().equal(a, b)
        elif not listed:
            return super().equal(a, b)
        return self._make("eq", operator.eq, sorted((a, b), key=_place))

    def arithmetic(self, op: str, a: Scalar, b: Scalar) -> Scalar:
        """One of ARITHMETIC, on integers. A divisor below 1 counts as 1."""
        if op in ("//", "%"):
            b = b if integer_bounds(b)[0] > 0 else self.extreme("max", [b, 1])
        else:
            a, b = sorted((a, b), key=_place)
        ranges = [integer_bounds(a), integer_bounds(b)]
        if not isinstance(b, Term) and isinstance(a, Term):
            simpler = self._by_constant(op, a, b)
            if simpler is not None:
                return simpler
        listed = op not in BITWISE and values_of(a) and values_of(b)
        few = listed and count_of(a) * count_of(b) <= SMALL_PRODUCT
        if few or self.columns([a, b]) or not (isinstance(a, Term) or isinstance(b, Term)):
            return self.apply(ARITHMETIC[op], [a, b], bounds_under(op, ranges))
        if op in ("//", "%") and ranges[0][0] < 0:
            return self._signed_division(op, a, b)
        return self._make(op, ARITHMETIC[op], [a, b], None, bounds_under(op, ranges))

    def _by_constant(self, op: str, a: Term, b: int) -> Scalar | None:
        if op == "*":
            return self.sum([(int(b), a)])
        if (op, b) in (("xor", 0), ("|", 0), ("//", 1)):
            return a
        if op != "%" or a.op != "sum" or not all(x.values for x in a.args):
            return None
        # The remainder of a sum is that of its parts' remainders.
        parts = [self.arithmetic("%", self.sum([part]), b) for part in zip(a.data[1], a.args)]
        if b == 2:
            return reduce(partial(self.arithmetic, "xor"), parts, a.data[0] % 2)
        smaller = self.sum((1, part) for part in (a.data[0] % b, *parts))
        return self.arithmetic("%", smaller, b) if 2 * count_of(smaller) < count_of(a) else None

    def _signed_division(self, op: str, a: Scalar, b: Scalar) -> Scalar:
        """For a negative a, with m = -1 - a: a // b = -1 - m // b, and a % b = b - 1 - m % b."""
        size = self.extreme("max", [a, self.sum([(-1, 1), (-1, a)]), 0])
        result = self.arithmetic(op, size, b)
        mirrored = self.sum([(-1, 1), (-1, result), (op == "%", b)])
        return self.choose(self.between(a, -INF, -1), mirrored, result)


def _place(x: Scalar) -> float:
    """Orders the operands of a commutative op, so that both orders give one term."""
    return x.index if isinstance(x, Term) else INF


def count_of(x: Scalar) -> float:
    """How many values x may have."""
    if values := values_of(x):
        return len(values)
    return x.bounds[1] - x.bounds[0] + 1 if x.bounds else INF


def every_value(x: Scalar) -> Sequence[Value]:
    """Only for an x whose `count_of` is small."""
    return values_of(x) or range(integer_bounds(x)[0], integer_bounds(x)[1] + 1)


def cases_of(arguments: Sequence[Scalar], limit: int) -> Iterable[tuple[Value, ...]] | None:
    """Every combination of the arguments' values, if there are no more than the limit."""
    if not all(values_of(x) or bounds_of(x) for x in arguments):
        return None
    if math.prod(map(count_of, arguments)) > limit:
        return None
    return itertools.product(*map(every_value, arguments))


def bounds_under(op: str, ranges: Sequence[Bounds]) -> Bounds:
    """Encloses `min`, `max` or one of ARITHMETIC, whose divisor must be positive."""
    lows, highs = zip(*ranges)
    if op in ("min", "max"):
        best = min if op == "min" else max
        return best(lows), best(highs)
    if op in ("*", "//"):
        corners = list(itertools.starmap(ARITHMETIC[op], itertools.product(*ranges)))
        return min(corners), max(corners)
    if op == "%":
        return 0, min(highs[0], highs[1] - 1) if lows[0] >= 0 else highs[1] - 1
    size = 1 << max(end.bit_length() for end in (*lows, *highs))
    if min(lows) < 0:
        return -size, size - 1
    return 0, min(highs) if op == "&" else size - 1

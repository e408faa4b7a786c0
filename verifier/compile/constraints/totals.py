"""Sums in unary: a totalizer that builds only the literals that are asked of it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property

from verifier.compile.cnf import FALSE, TRUE
from verifier.compile.constraints.gates import Gates
from verifier.compile.terms import Term, integer_bounds

Parts = tuple[tuple[int, Term], ...]  # each a coefficient and a term that lists its values


class Total:
    """The sum of some parts, as the sum of two halves. `rung(x, n)` is the literal of x >= n."""

    def __init__(self, gates: Gates, rung: Callable[[Term, int], int], parts: Parts) -> None:
        self._gates, self._rung, self._parts = gates, rung, parts
        self._reached: dict[int, int] = {}
        self._halves: list[Total] = []
        if len(parts) == 1:
            ((weight, x),) = parts
            self.low, self.high = sorted(weight * end for end in integer_bounds(x))
            self._step, self._count = abs(weight), len(x.values or ())
            return
        middle = len(parts) // 2
        a, b = (Total(gates, rung, half) for half in (parts[:middle], parts[middle:]))
        self._halves = sorted((a, b), key=lambda half: half._count)
        self.low, self.high = a.low + b.low, a.high + b.high
        self._step = math.gcd(a._step, b._step)
        self._count = min(a._count * b._count, (self.high - self.low) // self._step + 1)

    def cost(self, number: int) -> int:
        """About how many pairs of values `at_least` goes through: few, close to either end."""
        depth = min(number - self.low, self.high - number) // self._step + 2
        return sum(half._pairs(depth) for half in self._halves)

    def _pairs(self, depth: int) -> int:
        if not self._halves:
            return 0
        own = math.prod(min(half._count, depth) for half in self._halves)
        return own + sum(half._pairs(depth) for half in self._halves)

    @cached_property
    def _values(self) -> Sequence[int]:
        """All that it can be, and perhaps more, ascending."""
        if not self._halves:
            ((weight, x),) = self._parts
            return sorted(weight * value for value in x.values or ())
        a, b = self._halves
        if self._count < a._count * b._count:
            return range(self.low, self.high + 1, self._step)
        return sorted({x + y for x in a._values for y in b._values})

    def at_least(self, number: int) -> int:
        if not self.low < number <= self.high:
            return TRUE if number <= self.low else FALSE
        if number not in self._reached:
            self._reached[number] = self._build(number)
        return self._reached[number]

    def _snapped(self, number: int) -> int:
        """`at_least`, with one literal for all the numbers between two of its values."""
        if self.low < number <= self.high:
            number = self._values[bisect_left(self._values, number)]
        return self.at_least(number)

    def _build(self, number: int) -> int:
        if not self._halves:
            ((weight, x),) = self._parts
            if weight > 0:
                return self._rung(x, -(-number // weight))
            return -self._rung(x, number // weight + 1)
        # Each value v of a gives: a >= v and b >= n - v suffice; a <= v and b < n - v do not.
        a, b = self._halves
        on, off = [], []
        first = max(bisect_left(a._values, number - b.high) - 1, 0)
        for value in a._values[first:]:
            rest = b._snapped(number - value)
            if rest != FALSE:
                on.append((a.at_least(value), rest))
            if rest == TRUE:
                break
            off.append((-a._snapped(value + 1), -rest))
        return self._gates.define(on, off)

"""Conditions as tables: for each case of some earlier terms, the values left to a later variable.

A table is read as soon as those terms are due. So no value is tried that it rules out, and a
variable that has none left ends a branch at once.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import and_
from typing import NamedTuple

from verifier.bits import members
from verifier.compile import thresholds
from verifier.compile.backtracking.early import Depths
from verifier.compile.constraints.local import TermTables
from verifier.compile.terms import Term, base_of, count_of

_DIGITS = bytes.maketrans(b"\0\1", b"01")


class Mask(NamedTuple):
    """It has a row for each combination of the inputs' values, the last changing fastest."""

    inputs: tuple[Term, ...]
    variable: Term


class Masks:
    """A row is a set of places among the variable's `values`. `rest` are the conditions that have
    no table."""

    def __init__(self, depths: Depths, conditions: Iterable[Term]) -> None:
        self._depths, self._cases = depths, 0.0
        self.rows: dict[Mask, Sequence[int]] = {}
        self.rest: list[Term] = []
        alike: dict[Mask, list[Term]] = {}
        for condition in conditions:
            if (mask := self._smallest_for(condition)) in alike or self._affords(mask):
                alike.setdefault(mask, []).append(condition)
            else:
                self.rest.append(condition)
        tables = TermTables([])
        for mask, parts in alike.items():
            column = tables.where_all_hold(parts, [*mask.inputs, mask.variable])
            self._add(mask, _rows(column, int(count_of(mask.variable))))

    def keep_apart(self, takes: dict[Term, list[int]]) -> None:
        """Adds that no two variables take the same resource."""
        takers = [(x, tuple(takes[x])) for x in self._depths.variables if x in takes]
        for (first, its_own), (second, others) in itertools.combinations(takers, 2):
            if self._affords(mask := Mask((first,), second)):
                self._add(mask, _apart(its_own, others))

    def _affords(self, mask: Mask) -> bool:
        """Whether there is room for its table, which is then taken."""
        if (size := _size(mask)) > min(thresholds.MASK_CASES, thresholds.ALL_MASKS - self._cases):
            return False
        self._cases += size
        return True

    def _add(self, mask: Mask, rows: Sequence[int]) -> None:
        if min(rows) < (1 << int(count_of(mask.variable))) - 1:
            self.rows[mask] = list(map(and_, rows, self.rows.get(mask, rows)))

    def _smallest_for(self, condition: Term) -> Mask:
        depths = self._depths
        *earlier, last = (depths.variables[depth] for depth in members(depths.reads(condition)))
        mask = Mask(tuple(earlier), last)
        if len(earlier) > 1:
            mask = min(mask, Mask(self._frontier(condition), last), key=_size)
        return mask

    def _frontier(self, condition: Term) -> tuple[Term, ...]:
        """The greatest parts that are due before it is."""
        due, pending, seen = self._depths.due, [condition], {condition}
        found: set[Term] = set()
        while pending:
            for x in pending.pop().args:
                if 0 <= due(x) < due(condition):
                    found.add(base_of(x) if count_of(base_of(x)) <= count_of(x) else x)
                elif x not in seen:
                    seen.add(x)
                    pending.append(x)
        return tuple(sorted(found, key=lambda term: term.index))


def _size(mask: Mask) -> float:
    terms = *mask.inputs, mask.variable
    if count_of(mask.variable) > thresholds.MASKED_VALUES or not all(x.values for x in terms):
        return math.inf
    return math.prod(map(count_of, terms))


@lru_cache(maxsize=64)
def _rows(column: tuple[bool, ...], width: int) -> list[int]:
    digits = bytes(column).translate(_DIGITS)
    return [int(digits[start : start + width][::-1], 2) for start in range(0, len(digits), width)]


@lru_cache(maxsize=64)
def _apart(first: tuple[int, ...], second: tuple[int, ...]) -> list[int]:
    return _rows(tuple([not a & b for a in first for b in second]), len(second))

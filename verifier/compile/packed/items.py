"""Choices that are made item by item, such as the coins of an array or the members of a set.

The items go through the stages of `constraints.stages`, for many *owners* at once: states, or pairs
of a state and a move. A row is dropped as soon as it cannot meet a constraint, and rows of one
owner that carry the same become one. So a hundred coins that are read by their sum take 101 rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import Column, decoded, reader_of
from verifier.compile.arrays.program import Worked
from verifier.compile.arrays.steps import Step, numpy_step, step_by_cases
from verifier.compile.constraints.merging import row_keys, running_reach, running_value
from verifier.compile.constraints.stages import Quantity, ScanStage, Schedule, is_running, term_of
from verifier.compile.packed.arcs import Amounts, product, widened
from verifier.compile.terms import Scalar, Term, cone, count_of
from verifier.compile.vectors import Array, Vector
from verifier.language.errors import Unsupported

_ROW_LIMIT = 1 << 22  # of one owner


class Rows(NamedTuple):
    """Those of one owner are consecutive, and their `ways` are in the right proportion."""

    owner: Array
    ways: Array
    columns: dict[Quantity, Column]

    def at(self, places: Array | slice) -> Rows:
        some = itemgetter(places)
        columns = {x: _changed(column, some) for x, column in self.columns.items()}
        return Rows(self.owner[places], self.ways[places], columns)


class ItemScan:
    """Gives the `kept` terms, wherever the `constraints` that read an item hold. An item may have a
    term for the weight of its value. Its `inputs` read no item, and it needs their columns."""

    def __init__(
        self,
        items: Sequence[Term],
        kept: Sequence[Scalar],
        weights: Mapping[Term, Term],
        constraints: Sequence[Term] = (),
    ) -> None:
        below = cone([*kept, *weights.values(), *constraints])
        used = set(items).intersection(below)
        terms = reading(used, below)
        for term in filter(is_running, terms):
            running_reach(term)  # which declines a number that is too long
        order = [item for item in items if item in used]
        schedules = (
            Schedule([ScanStage(item, item, [], []) for item in some], terms, constraints, kept)
            for some in (
                order,
                order[::-1],
            )  # a search for the first of them is built from the last
        )
        best = min(schedules, key=lambda x: sum(len(stage.carried) for stage in x.stages))
        self._stages, self.inputs = best.stages, best.inputs
        self._weights, self._merges = weights, not constraints
        self._operation = cache(_operation)
        self.way_count = math.prod(int(count_of(item)) for item in used)

    def run(self, owner: Array, inputs: Worked) -> Iterator[tuple[Array, Array, Worked]]:
        """Owners, ways and the kept terms, for some of the owners at a time."""
        each = partial(np.broadcast_to, shape=len(owner))
        columns: dict[Quantity, Column] = {x: _changed(inputs[x], each) for x in self.inputs}
        pending = [(0, Rows(owner, np.ones(len(owner), np.int64), columns))]
        while pending:
            depth, rows = pending.pop()
            if not len(rows.owner):
                continue
            if depth == len(self._stages):
                yield rows.owner, rows.ways, {term_of(x): rows.columns[x] for x in rows.columns}
                continue
            stage, first, last = self._stages[depth], int(rows.owner[0]), int(rows.owner[-1])
            size = len(rows.owner) * count_of(stage.variable)
            if size > thresholds.ITEM_ROWS and first < last:
                cut = int(rows.owner.searchsorted((first + last) // 2, "right"))
                pending += [(depth, rows.at(slice(cut, None))), (depth, rows.at(slice(cut)))]
            elif size > _ROW_LIMIT:
                raise Unsupported("a move has too many choices that the rules tell apart")
            else:
                rows = self._extended(rows, stage)
                pending.append((depth + 1, _merged(rows) if self._merges else rows))

    def _extended(self, rows: Rows, stage: ScanStage) -> Rows:
        """Rows go down, and the item's values across."""
        item, down = stage.variable, itemgetter((slice(None), None))
        passes = np.ones((len(rows.owner), int(count_of(item))), bool)
        known = {x: _changed(column, down) for x, column in rows.columns.items()}
        for step in stage.steps:
            columns = [
                known[x] if x in known else self._operation(term_of(x))() for x in step.inputs
            ]
            if step.term is item:
                column = reader_of(item)(np.arange(passes.shape[1])[None, :])
            elif is_running(step.term):
                column = running_value(step, columns)
            else:
                column = self._operation(step.term)(*columns)
            known[step.quantity] = column
            if step.window:
                passes &= (column >= step.window[0]) & (column <= step.window[1])
        ways = down(rows.ways)
        if (weight := self._weights.get(item)) is not None:
            ways = product(
                ways, np.maximum(Amounts.of_vector(decoded(weight, known[weight])).numerators, 0)
            )
        kept = slice(None) if self._merges else passes.ravel()

        def flat(array: Array) -> Array:
            return np.broadcast_to(array, passes.shape).ravel()[kept]

        columns_kept = {x: _changed(known[x], flat) for x in stage.carried}
        return Rows(flat(down(rows.owner)), flat(ways), columns_kept)


def reading(variables: Collection[Term], terms: Sequence[Term]) -> list[Term]:
    """Those of a `cone` that depend on some of these variables."""
    found = set(variables)
    for term in terms:
        if not found.isdisjoint(term.args):
            found.add(term)
    return [term for term in terms if term in found]


def _operation(term: Term) -> Step:
    return numpy_step(term) or step_by_cases(term)


def _changed(column: Column, change: Callable[[Array], Array]) -> Column:
    if isinstance(column, Vector):
        return Vector(change(column.array), column.values)
    return change(column)


def _merged(rows: Rows) -> Rows:
    arrays = (x.array if isinstance(x, Vector) else x for x in rows.columns.values())
    key = row_keys([rows.owner, *arrays], len(rows.owner))
    order = key.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(key[order], prepend=-1))
    if len(firsts) == len(key):
        return rows
    ways = widened(rows.ways[order], int(rows.ways.max()) * len(key))
    return rows.at(order[firsts])._replace(ways=np.add.reduceat(ways, firsts))

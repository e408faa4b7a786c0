"""Goes through the stages of a problem with NumPy, and merges assignments with the same future.

A *layer* has a row for each distinct past. Its columns are those of `arrays/coding.py`, for terms
that are words or listed, so equal values have equal codes in every block.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import decoded, encoder_of, is_word, magnitude
from verifier.compile.arrays.steps import Step, numpy_step
from verifier.compile.constraints.stages import (
    Quantity,
    ScanStage,
    ScanStep,
    Stages,
    is_running,
    term_of,
)
from verifier.compile.terms import Assignment, Term, cases_of, count_of, every_value
from verifier.compile.vectors import Array, holding, weighted_sum
from verifier.language.errors import Unsupported
from verifier.language.values import Value

# Stored evidence rests on these three, so they may never fall.
ROW_LIMIT = 1 << 23  # of one layer, before it is merged
BYTE_LIMIT = 1 << 28  # of its columns
TRAIL_LIMIT = 1 << 26  # rows of all the layers
_NUMBER_LIMIT = 2**60  # of counts, keys and running values, which leaves room to add a few
_TOO_MANY = "there are too many different cases to carry"


class Layer(NamedTuple):
    """Each row stands for `ways` assignments. One of them is that of its `origin`, a row of the
    layer before times the number of the variable's values, plus the place of its value."""

    ways: Array
    origin: Array
    columns: list[Array]

    def rows(self, which: Array) -> Layer:
        return Layer(self.ways[which], self.origin[which], [x[which] for x in self.columns])


class Merging:
    """Once `run` has ended, `tally` counts the solutions by their value. If the stages have a
    `sign` it has the best value, but may lack others, and its counts mean nothing.

    For its price, it counts the `calls` of NumPy, their `bytes`, and the rows `sorted`.
    """

    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        self._operation = cache(self._make_operation)
        self._trail: list[tuple[Term, Sequence[Value], Array]] = []
        self._rows: dict[Value, int] = {}
        self.tally: dict[Value, int] = {}
        self.calls = self.bytes = self.sorted = self.tabulated = 0

    @property
    def depth(self) -> int:
        """How many stages are done."""
        return len(self._trail)

    def run(self, pinned: Mapping[Term, Value] | None = None) -> Iterator[None]:
        """Yields after each block of work. A guard may pin every variable to one value."""
        self._trail, self._rows, self.tally = [], {}, {}
        layer, carried = Layer(np.ones(1, np.int64), np.zeros(1, np.int64), []), list[Quantity]()
        if self._stages.is_refuted:
            return
        for stage in self._stages.stages:
            values, codes, ways = _choices(stage, pinned)
            if len(layer.ways) * len(values) > 16 * ROW_LIMIT:
                raise Unsupported(_TOO_MANY)
            if int(layer.ways.sum()) * count_of(stage.variable) >= _NUMBER_LIMIT:
                layer = layer._replace(ways=layer.ways.astype(object))
            blocks, size = [], 0
            for block in self._extended(layer, carried, stage, codes, ways):
                blocks.append(block)
                size += len(block.ways)
                if size > ROW_LIMIT or size * sum(x.itemsize for x in block.columns) > BYTE_LIMIT:
                    raise Unsupported(_TOO_MANY)
                yield
            if not size:
                return
            layer, carried = self._merged(_joined(blocks), stage.carried), stage.carried
            self._trail.append((stage.variable, values, layer.origin))
            if sum(len(origin) for _, _, origin in self._trail) > TRAIL_LIMIT:
                raise Unsupported(_TOO_MANY)
        found = [self._stages.value]
        if isinstance(term := self._stages.value, Term):
            found = decoded(term, layer.columns[0]).listed()
        self.tally = dict(zip(found, layer.ways.tolist()))
        self._rows = dict(zip(found, itertools.count()))

    def example(self, value: Value) -> Assignment:
        row, assignment = self._rows[value], {}
        for variable, values, origin in reversed(self._trail):
            row, place = divmod(int(origin[row]), len(values))
            assignment[variable] = values[place]
        return assignment

    def _extended(
        self, layer: Layer, carried: Sequence[Quantity], stage: ScanStage, codes: Array, ways: Array
    ) -> Iterator[Layer]:
        """Each row with each value that keeps to the windows. Rows go down and values across."""
        size = min(
            thresholds.MERGING_BLOCK, thresholds.MERGING_BLOCK_ENTRIES // (len(stage.steps) + 1) + 1
        )
        height = max(size // max(len(codes), 1), 1)
        for top, left in itertools.product(
            range(0, len(layer.ways), height), range(0, len(codes), size)
        ):
            known = {
                x: column[top : top + height, None] for x, column in zip(carried, layer.columns)
            }
            across = codes[None, left : left + size]
            passes = np.ones((len(layer.ways[top : top + height]), across.size), bool)
            for step in stage.steps:
                array = across if step.term is stage.reduced else self._worked_out(step, known)
                known[step.quantity] = array
                if step.window:
                    passes &= _within(array, *step.window)
                self.calls += 1 + len(step.inputs)
                self.bytes += array.nbytes * (1 + len(step.inputs))
            rows, places = np.nonzero(passes)
            columns = [np.broadcast_to(known[x], passes.shape)[passes] for x in stage.carried]
            rows, places = rows + top, places + left
            origin = (rows * len(codes) + places).astype(holding(16 * ROW_LIMIT))
            yield Layer(layer.ways[rows] * ways[places], origin, columns)

    def _worked_out(self, step: ScanStep, known: Mapping[Quantity, Array]) -> Array:
        arrays = [
            self._operation(term_of(x))() if term_of(x).op == "const" else known[x]
            for x in step.inputs
        ]
        if is_running(step.term):
            return running_value(step, arrays)
        return np.asarray(self._operation(step.term)(*arrays))

    def _make_operation(self, term: Term) -> Step:
        """What NumPy cannot work out is looked up in a table of every case, which serves all the
        blocks."""
        if step := numpy_step(term):
            if not is_word(term):
                return step
            kind = holding(magnitude(term))  # the narrowest, since a layer's bytes are limited
            return lambda *arrays: step(*arrays).astype(kind, copy=False)
        if (cases := cases_of(term.args, thresholds.CASE_LIMIT)) is None:
            raise Unsupported("an operation has too many cases for a table")
        table = _codes(term, list(map(term.on, cases)))
        table = table.reshape([int(count_of(x)) for x in term.args])
        self.tabulated += table.size
        codes = [_codes(x) for x in term.args]
        ascending = [np.argsort(column) for column in codes]
        table, keys = table[np.ix_(*ascending)], list(map(np.sort, codes))
        return lambda *arrays: table[tuple(map(np.searchsorted, keys, arrays))]

    def _merged(self, layer: Layer, carried: Sequence[Quantity]) -> Layer:
        """A score does not tell rows apart: the best is kept."""
        (scored, sign), size = self._stages.score or (None, 0), len(layer.ways)
        scores, others = list[Array](), list[Array]()
        for x, column in zip(carried, layer.columns):
            if term_of(x) is scored and is_word(scored):
                scores.append(column)
            else:
                others.append(column)
        key = self._key(others, size)
        order = np.argsort(self._key([key, *(sign * x for x in scores)], size), kind="stable")
        self.sorted += size
        key = key[order]
        firsts = np.flatnonzero(np.concatenate([[True], key[1:] != key[:-1]]))
        merged = layer.rows(order[firsts])
        if self._stages.sign:
            return merged._replace(ways=np.ones(len(firsts), np.int64))
        return merged._replace(ways=np.add.reduceat(layer.ways[order], firsts))

    def _key(self, columns: Sequence[Array], size: int) -> Array:
        key = row_keys(columns, size)
        self.bytes += 3 * key.nbytes * len(columns)
        return key


def running_value(step: ScanStep, arrays: Sequence[Array]) -> Array:
    """For a step whose term `is_running`, from the columns of its inputs."""
    term, reach = step.term, running_reach(step.term)
    if term.op == "sum":
        offset = term.data[0] if step.quantity is term else 0
        return weighted_sum(offset, zip(step.weights, arrays), reach)
    extreme: Array = reduce(np.maximum if term.op == "max" else np.minimum, arrays)
    return extreme


def running_reach(term: Term) -> int:
    """No running value is further from 0."""
    offset, weights = term.data if term.op == "sum" else (0, itertools.repeat(1))
    reach = abs(offset) + sum(abs(c) * magnitude(x) for c, x in zip(weights, term.args))
    if reach >= _NUMBER_LIMIT:
        raise Unsupported("a number does not fit in 60 bits")
    return int(reach)


def row_keys(columns: Sequence[Array], size: int) -> Array:
    """A number for each row, which orders them as a dictionary would."""
    key, count = np.zeros(size, np.int64), 1
    for column in columns:
        low, high = int(column.min()), int(column.max())
        if count * (high - low + 1) >= _NUMBER_LIMIT:
            key, count = _ranks(key)
        if max(count * (high - low + 1), -low, high) >= _NUMBER_LIMIT:
            column, ranks = _ranks(column)
            low, high = 0, ranks - 1
        if high > low:
            key *= high - low + 1
            key += column
            key -= low
            count *= high - low + 1
    return key


def _ranks(column: Array) -> tuple[Array, int]:
    found, ranks = np.unique(column, return_inverse=True)
    return ranks.astype(np.int64, copy=False), len(found)


def _codes(term: Term, values: Sequence[Value] | None = None) -> Array:
    """The column of some values of a term, or of all."""
    if not (is_word(term) or term.values):
        raise Unsupported("a value is neither listed nor fits in a machine word")
    codes: Array = encoder_of(term)(every_value(term) if values is None else values)
    return codes


def _choices(
    stage: ScanStage, pinned: Mapping[Term, Value] | None
) -> tuple[Sequence[Value], Array, Array]:
    """The reduced variable's values, their codes, and how many values each stands for."""
    variable, reduced = stage.variable, stage.reduced
    count, period = int(count_of(variable)), int(count_of(reduced))
    if period > ROW_LIMIT:
        raise Unsupported("a variable has too many values")
    values = every_value(reduced)
    if pinned is not None:
        every, value = every_value(variable), pinned[variable]
        values = [values[every.index(value) % period]] if value in every else []
        return values, _codes(reduced, values), np.ones(len(values), np.int64)
    ways = np.full(period, count // period, np.int64 if count < _NUMBER_LIMIT else object)
    ways[: count % period] += 1
    return values, _codes(reduced, values), ways


def _within(array: Array, low: int, high: int) -> Array:
    return (array >= low) & (array <= high)


def _joined(blocks: Sequence[Layer]) -> Layer:
    ways, origins, columns = zip(*blocks)
    joined = [np.concatenate(parts) for parts in zip(*columns)]
    return Layer(np.concatenate(ways), np.concatenate(origins), joined)

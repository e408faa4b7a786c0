"""Every way to fill some shapes: for each variable, a column of places among its values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from verifier.compile.arrays.coding import reader_of
from verifier.compile.arrays.program import Program, Worked, holds
from verifier.compile.shapes import Shape
from verifier.compile.terms import Condition, Term, conjuncts, variables_of
from verifier.compile.vectors import Array, holding
from verifier.language.errors import Unsupported
from verifier.language.values import Domain, Value

ROW_LIMIT = 20_000_000
Axis = tuple[int, ...]  # the shape of a column, with -1 for its own axis
_MULTIPLIER = 0x9E3779B97F4A7C15  # odd, and with its bits well spread


class Choices:
    """Rows that `wanted` rules out, whatever any other variable is, are dropped as soon as that
    shows. Without it, the rows come in the order in which the evaluator meets them, repeats and
    all. Either way the first shape changes most slowly."""

    def __init__(
        self,
        shapes: Sequence[Shape],
        wanted: Condition | None = None,
        domains: Sequence[Domain] | None = None,
    ) -> None:
        self.shapes, self.count = shapes, 1
        self.columns: dict[Term, Array] = {}
        self._reader = cache(reader_of)
        tests = conjuncts(wanted) if isinstance(wanted, Term) else ()
        self._tests = [(test, set(variables_of([test]))) for test in tests]
        for shape, domain in zip(shapes, domains or [shape.domain for shape in shapes]):
            if wanted is not None and domain is shape.domain and shape.valid() is True:
                for variable in shape.variables:
                    size = len(variable.values or ())
                    self._extend({variable: np.arange(size, dtype=holding(size))}, size)
                continue
            self._require_room(domain.size)
            members = list(domain if wanted is None else dict.fromkeys(domain))
            self._extend(_places(shape.slots, map(shape.encode, members)), len(members))

    def _require_room(self, count: int) -> None:
        if self.count * count > ROW_LIMIT:
            raise Unsupported(f"there are more than {ROW_LIMIT:,} choices to list")

    def _extend(self, columns: dict[Term, Array], count: int) -> None:
        """The tests run on a grid of old rows by new ones, so that only kept rows are copied."""
        self._require_room(count)
        known = {*self.columns, *columns}
        due = [test for test, needs in self._tests if needs & set(columns) and needs <= known]
        if due and self.count:
            program, kept = Program(due), np.ones((count, self.count), bool)
            inputs = {x: self._reader(x)(column[:, None]) for x, column in columns.items()}
            old = [x for x in program.inputs if x not in columns]
            worked = program.run(inputs | self.inputs((1, -1), variables=old))
            for test in due:
                kept &= holds(worked, test)
            olds, news = np.divmod(np.flatnonzero(kept.T), count)
            self.columns = {x: column.take(olds) for x, column in self.columns.items()}
            self.columns |= {x: column.take(news) for x, column in columns.items()}
            self.count = len(olds)
            return
        self.columns = {x: _repeated(column, count) for x, column in self.columns.items()}
        self.columns |= {x: np.tile(column, self.count) for x, column in columns.items()}
        self.count *= count

    def inputs(
        self, axis: Axis, rows: slice | Array = slice(None), variables: Iterable[Term] | None = None
    ) -> Worked:
        wanted = self.columns if variables is None else variables
        return {x: self._reader(x)(self.columns[x][rows].reshape(axis)) for x in wanted}

    def values(self, row: int) -> tuple[Value, ...]:
        slots = (slot for shape in self.shapes for slot in shape.slots)
        held = ((s.values or ())[self.columns[s][row]] if isinstance(s, Term) else s for s in slots)
        return tuple(shape.decode(held) for shape in self.shapes)

    def row(self, values: Sequence[Value]) -> int | None:
        """The inverse of `values`, if there is such a row."""
        if any(value not in shape.domain for shape, value in zip(self.shapes, values)):
            return None
        places = [p for s, value in zip(self.shapes, values) for p in places_of(s, value)]
        hashed = 0
        for place in places:
            hashed = (hashed * _MULTIPLIER + place) % 2**64
        hashes, rows = self._by_hash
        first = int(hashes.searchsorted(np.uint64(hashed)))
        for near in range(first, self.count):
            if hashes[near] != hashed:
                break
            if [column[rows[near]] for column in self.columns.values()] == places:
                return int(rows[near])
        return None

    @cached_property
    def _by_hash(self) -> tuple[Array, Array]:
        hashes = np.zeros(self.count, np.uint64)
        for column in self.columns.values():
            hashes *= np.uint64(_MULTIPLIER)
            hashes += column.astype(np.uint64)
        rows = hashes.argsort()
        return hashes[rows], rows


def _repeated(column: Array, count: int) -> Array:
    """`np.repeat`, which is slow for a small count."""
    return np.stack([column] * count, axis=1).ravel() if count <= 8 else np.repeat(column, count)


@lru_cache(maxsize=1024)
def place_among(variable: Term) -> dict[Value, int]:
    return {value: i for i, value in enumerate(variable.values or ())}


def places_of(shape: Shape, value: Value) -> list[int]:
    """For each of the shape's variables."""
    held = zip(shape.slots, shape.encode(value))
    return [place_among(slot)[item] for slot, item in held if isinstance(slot, Term)]


def _places(slots: Sequence[Value], rows: Iterable[Sequence[Value]]) -> dict[Term, Array]:
    columns = {}
    for slot, column in zip(slots, zip(*rows)):
        if isinstance(slot, Term):
            places = place_among(slot)
            columns[slot] = np.fromiter(map(places.__getitem__, column), holding(len(places)))
    return columns

"""From the evidence about a graph to its tables, and back."""

from __future__ import annotations

import numpy as np

from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.arcs import magnitude, sealed
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.engines.hints.attractors import Backwards
from verifier.engines.hints.rebuilding import (
    Rebuilt,
    by_distance,
    by_induction,
    heights,
    without_waiting,
)
from verifier.kernel.evidence import require
from verifier.kernel.proofs.packed import Column, Columns, Distances, Tabled, TableSource
from verifier.language.questions import Question

_MOST_BITS = 1024


def tables_from(
    question: Question, graph: PackedGraph, place: int, source: TableSource
) -> BoundTables:
    """For the graph that the question meets in this place. Nothing in them is checked yet."""
    if isinstance(source, Tabled):
        order = graph.listing.keys.argsort()
        lower = _table(source.lower, order)
        return sealed(
            BoundTables(lower, lower if source.upper is None else _table(source.upper, order))
        )
    rebuilt, name = question.instance.derived(Rebuilt), (place, source)
    if tables := rebuilt.recall(question.identity, name):
        return tables
    if isinstance(source, Distances):
        tables = by_distance(graph)
    else:
        require(0 <= (source.bits or 0) <= _MOST_BITS, "the precision is out of range")
        graph = without_waiting(graph)
        tables = by_induction(graph, heights(Backwards(graph.arcs)), source.bits)
    return rebuilt.keep(question.identity, name, tables)


def tabled(graph: PackedGraph, tables: BoundTables) -> Tabled:
    order, (lower, upper) = graph.listing.keys.argsort(), tables
    return Tabled(_columns(lower, order), None if upper is lower else _columns(upper, order))


def _table(columns: Columns, order: Array) -> BoundTable:
    numerators, ranks = _read(columns.numerators, order), _read(columns.ranks, order)
    lost = np.zeros(len(order), bool)
    if columns.denominators is not None:
        denominators = _read(columns.denominators, order)
        lost = denominators == 0
        if ((denominators != 1) & ~lost).any():
            from gmpy2 import mpq

            denominators[lost] = 1
            numerators = np.array(list(map(mpq, numerators.tolist(), denominators.tolist())))
    return BoundTable(numerators, columns.scale, lost, ranks)


def _columns(table: BoundTable, order: Array) -> Columns:
    numerators, denominators = table.numerators, np.ones(len(order), np.int8)
    if numerators.dtype == object:
        denominators = np.array([int(x.denominator) for x in numerators], object)
        numerators = np.array([int(x.numerator) for x in numerators], object)
    denominators[table.lost] = 0
    below = None if (denominators == 1).all() else _write(denominators[order])
    return Columns(_write(numerators[order]), _write(table.ranks[order]), table.scale, below)


def _write(numbers: Array) -> Column:
    width = magnitude(numbers).bit_length() // 8 + 1
    if width <= 8:
        rows = numbers.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :width]
    else:
        joined = b"".join(x.to_bytes(width, "little", signed=True) for x in numbers.tolist())
        rows = np.frombuffer(joined, np.uint8).reshape(-1, width)
    return Column(width, rows.T.tobytes())


def _read(column: Column, order: Array) -> Array:
    width, count = column.width, len(order)
    require(width > 0 and len(column.planes) == width * count, "a column has the wrong length")
    planes = np.frombuffer(column.planes, np.uint8).reshape(width, count)
    if width <= 8:
        by_key = planes[-1].view(np.int8).astype(np.int64)
        for plane in planes[-2::-1]:
            by_key = by_key << 8 | plane
    else:
        rows = (row.tobytes() for row in np.ascontiguousarray(planes.T))
        by_key = np.array([int.from_bytes(row, "little", signed=True) for row in rows], object)
    numbers: Array = np.empty_like(by_key)
    numbers[order] = by_key
    return numbers

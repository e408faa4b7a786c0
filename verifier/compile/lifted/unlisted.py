"""Ranges and sets whose possible members are many, and are listed only if they must be."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.lifted import functions
from verifier.compile.lifted.total import Rule, are_integers, positional
from verifier.compile.lifted.wide_integers import is_wide
from verifier.compile.symbolic import (
    COLLECTIONS,
    Entry,
    SortedList,
    Symbolic,
    SymbolicList,
    SymbolicSet,
    dense_list,
    is_dense,
    kind_of,
    make_set,
    never,
)
from verifier.compile.terms import (
    Condition,
    Scalar,
    Term,
    count_of,
    integer_bounds,
    values_of,
)
from verifier.language.domains import Permutations, Subsets, span_of
from verifier.language.values import INF, Domain, Value, order

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


class SymbolicRange(SymbolicList):
    """`range(start, stop, step)` with a plain step. It is listed only if it is walked."""

    def __init__(self, on: Lifted, start: Symbolic, stop: Symbolic, step: int) -> None:
        self._on, self.start, self.stop, self.step = on, start, stop, step

    @cached_property
    def entries(self) -> Sequence[Entry]:  # type: ignore[override]
        on, arguments = self._on, (self.start, self.stop, self.step)
        listed = functions.RULES["range"](on, *arguments)
        return on.entries(on.opaque("range", arguments) if listed is NotImplemented else listed)

    @property
    def hull(self) -> range:
        """Holds all that it can hold."""
        first, last = integer_bounds(self.start), integer_bounds(self.stop)
        return range(first[0], last[1]) if self.step > 0 else range(last[0] + 1, first[1] + 1)


class UnlistedSet(SymbolicSet):
    """The set of a few entries that have many values. Those are listed only if they must be."""

    def __init__(self, on: Lifted, source: Sequence[Entry]) -> None:
        self._on, self.source = on, source

    @cached_property
    def members(self) -> dict[Value, Condition]:  # type: ignore[override]
        return self._on.members(SymbolicList(self.source))


class AscendingSet(UnlistedSet):
    """Its source is dense, and in every valid state each item is greater than the one before."""

    @property
    def row(self) -> list[Scalar]:
        return [item for _, item in self.source]


def source_of(on: Lifted, collection: Symbolic) -> Sequence[Entry]:
    """Its entries in any order, and perhaps with repeats."""
    return collection.source if isinstance(collection, UnlistedSet) else on.bag(collection)


def _range(on: Lifted, *arguments: Symbolic) -> Symbolic:
    start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
    if are_integers(start, stop) and isinstance(step, int) and are_integers(step) and step:
        return SymbolicRange(on, start, stop, int(step))
    return NotImplemented


def _sum(on: Lifted, x: Symbolic) -> Symbolic:
    if not (isinstance(x, SymbolicRange) and x.hull.stop - x.hull.start > thresholds.NARROW):
        return NotImplemented
    length = _len(on, x)
    ends = on.graph.sum([(2, x.start), (x.step, length), (-x.step, 1)])
    return on.apply("//", on.apply("*", length, ends), 2)


def _end(on: Lifted, x: Symbolic, place: int) -> Symbolic:
    return x.row[place] if isinstance(x, AscendingSet) else NotImplemented


def _sorted(on: Lifted, collection: Symbolic) -> Symbolic:
    """Wide integers cannot be counted value by value, so they go through a sorting network."""
    if isinstance(collection, AscendingSet):
        return dense_list(collection.row)
    row = integers_in(on, collection) if kind_of(collection) in COLLECTIONS else []
    if not any(map(is_wide, row)):
        return NotImplemented

    def sort() -> Sequence[Entry]:
        for i, j in itertools.combinations(range(len(row)), 2):
            row[i], row[j] = (on.graph.extreme(op, [row[i], row[j]]) for op in ("min", "max"))
        return on.entries(dense_list(row))

    return SortedList(on.bag(collection), sort)


def _subsets(on: Lifted, items: Symbolic, size: Symbolic = None) -> Symbolic:
    """Not of a list, whose items may repeat, which `subsets` refuses."""
    row = items.row if isinstance(items, AscendingSet) else []
    if (places := _places(Subsets, row, size)) is None:
        return NotImplemented
    parts = ([(True, row[i]) for i in sorted(chosen)] for chosen in places)
    return dense_list(AscendingSet(on, part) if part else frozenset() for part in parts)


def _permutations(
    on: Lifted, items: Symbolic, size: Symbolic = None, r: Symbolic = None
) -> Symbolic:
    if r is not None:
        return NotImplemented
    row = integers_in(on, items) if type(items) is SymbolicList else []
    row = items.row if isinstance(items, AscendingSet) else row
    if (places := _places(Permutations, row, size)) is None:
        return NotImplemented
    return dense_list(dense_list(row[i] for i in chosen) for chosen in places)


def _places(
    selections: Callable[..., Domain], row: Sequence[Scalar], size: Symbolic
) -> Domain | None:
    """The selections of a row's places, if they are few."""
    if not 0 < len(row) <= thresholds.SET_VALUES or not (
        size is None or (type(size) is int and size >= 0)
    ):
        return None
    places = selections(tuple(range(len(row))), size)
    return places if places.size <= thresholds.NARROW else None


def _member(on: Lifted, item: Symbolic, collection: Symbolic) -> Symbolic:
    graph = on.graph
    span = collection if isinstance(collection, SymbolicRange) else span_of(collection)
    if span is not None and are_integers(item, span.start, span.stop):
        sign = 1 if span.step > 0 else -1
        gone = graph.sum([(sign, item), (-sign, span.start)])
        left = graph.sum([(sign, span.stop), (-sign, item)])
        on_step = abs(span.step) == 1 or graph.negate(graph.arithmetic("%", gone, abs(span.step)))
        return graph.all([graph.between(gone, 0, INF), graph.between(left, 1, INF), on_step])
    listed = is_wide(item) and type(collection) in (tuple, frozenset)
    if listed or isinstance(collection, UnlistedSet):
        entries = source_of(on, collection)
        return graph.any(graph.all([guard, on.equal(item, x)]) for guard, x in entries)
    return NotImplemented


def _set(on: Lifted, collection: Symbolic) -> Symbolic:
    if isinstance(collection, AscendingSet):
        return collection
    if not isinstance(collection, SymbolicList):
        return NotImplemented
    entries = on.bag(collection)
    return NotImplemented if is_short(on, entries) else UnlistedSet(on, entries)


def is_short(on: Lifted, entries: Sequence[Entry]) -> bool:
    """Whether what they may hold is quicker to list than their pairs are."""
    most = max((count_of(on.pack(item)) for _, item in entries), default=0)
    return most <= max(thresholds.SET_VALUES, 2 * len(entries)) and are_listed(on, entries)


def are_listed(on: Lifted, entries: Sequence[Entry]) -> bool:
    return all(values_of(on.pack(item)) for _, item in entries)


def _len(on: Lifted, collection: Symbolic) -> Symbolic:
    graph = on.graph
    if isinstance(collection, SymbolicRange):
        sign, step = 1 if collection.step > 0 else -1, abs(collection.step)
        gap = graph.sum([(sign, collection.stop), (-sign, collection.start), (1, step - 1)])
        return graph.arithmetic("//", graph.extreme("max", [gap, 0]), step)
    if isinstance(collection, AscendingSet):
        return len(collection.source)
    if not isinstance(collection, UnlistedSet):
        return NotImplemented
    entries, firsts = collection.source, []
    for place, (guard, item) in enumerate(entries):
        repeats = graph.any(graph.all([g, on.equal(item, x)]) for g, x in entries[:place])
        firsts.append((1, graph.all([guard, graph.negate(repeats)])))
    if isinstance(count := graph.sum(firsts), Term):
        on.distinct[count] = entries
    return count


def _without(on: Lifted, collection: Symbolic, others: Symbolic) -> Symbolic:
    """As in `{b - a for a, b in pairs} - {0}`. What is left still knows its source."""
    if not (isinstance(collection, SymbolicSet) and collection.source):
        return NotImplemented
    if type(others) is not frozenset or len(others) > thresholds.FEW_PARTS:
        return NotImplemented
    graph = on.graph
    left = [
        (
            graph.all(
                [guard, *(graph.negate(on.equal(x, other)) for other in sorted(others, key=order))]
            ),
            x,
        )
        for guard, x in collection.source
    ]
    left = [entry for entry in left if not never(entry[0])]
    if isinstance(collection, UnlistedSet):
        return UnlistedSet(on, left) if left else frozenset()
    members = on.members(collection).items()
    return make_set(((x, held) for x, held in members if x not in others), left)


def integers_in(on: Lifted, x: Symbolic) -> list[Symbolic]:
    """The items of a list of integers of a known length. Otherwise none."""
    if type(x) is not tuple and not isinstance(x, SymbolicList):
        return []
    entries = on.entries(x)
    row = [item for _, item in entries]
    return row if is_dense(entries) and are_integers(*row) else []


def hull_of(on: Lifted, collection: Symbolic) -> range | None:
    """A range that holds all that a collection of wide integers may hold."""
    if isinstance(collection, SymbolicRange):
        return collection.hull
    if isinstance(collection, SymbolicList | UnlistedSet):
        held = [item for _, item in source_of(on, collection)]
        if are_integers(*held) and not all(map(values_of, held)):
            lows, highs = zip(*map(integer_bounds, held))
            return range(min(lows), max(highs) + 1)
    return None


RULES: dict[str, Rule] = {
    "-": _without,
    "in": _member,
    "len": _len,
    "max": positional(partial(_end, place=-1), 1),
    "min": positional(partial(_end, place=0), 1),
    "permutations": _permutations,
    "range": _range,
    "set": _set,
    "sorted": positional(_sorted, 1),
    "subsets": _subsets,
    "sum": positional(_sum, 1),
}

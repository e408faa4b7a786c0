"""Tables that are kept as their parts: the members of `tables`, and what `tally` makes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verifier.compile.lifted.total import Rule, TotalOperation
from verifier.compile.symbolic import (
    COLLECTIONS,
    Algebra,
    Assembled,
    Entry,
    Symbolic,
    SymbolicList,
    is_dense,
    is_plain,
    kind_of,
    make_list,
    never,
)
from verifier.compile.terms import Condition, Scalar
from verifier.language.remembering import exactly
from verifier.language.values import Table, Value, items

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


class SymbolicTable(Assembled):
    """Its keys are plain."""

    kind = "table"

    def __init__(self, parts: dict[Value, Symbolic]) -> None:
        self.parts = parts

    def packed(self, on: Algebra) -> Scalar:
        return on.graph.apply(_TableOf(tuple(self.parts)), list(map(on.pack, self.parts.values())))

    def entries(self, on: Algebra) -> Sequence[Entry]:
        return [(True, key) for key in items(frozenset(self.parts))]

    def contents(self) -> Iterable[Symbolic]:
        return self.parts.values()

    def equals(self, on: Algebra, other: Symbolic) -> Condition | None:
        if (parts := parts_of(other)) is None:
            return None
        return parts.keys() == self.parts.keys() and on.graph.all(
            on.equal(part, parts[key]) for key, part in self.parts.items()
        )

    def merged(self, on: Algebra, condition: Condition, other: Symbolic) -> Symbolic:
        if (parts := parts_of(other)) is None or parts.keys() != self.parts.keys():
            return NotImplemented
        return make_table({k: on.merge(condition, x, parts[k]) for k, x in self.parts.items()})


@dataclass(frozen=True)
class _TableOf:
    name = "{:}"  # of the operation that it amounts to
    keys: tuple[Value, ...]

    def __call__(self, *parts: Value) -> Table:
        return Table(zip(self.keys, parts))


def make_table(parts: dict[Value, Symbolic]) -> Symbolic:
    return Table(parts) if all(map(is_plain, parts.values())) else SymbolicTable(parts)


def parts_of(x: Symbolic) -> dict[Value, Symbolic] | None:
    """If it is a table with known keys, which has nothing for any other."""
    return x.parts if isinstance(x, SymbolicTable) else x if type(x) is Table else None


class SymbolicTally(Assembled):
    kind = "table"

    def __init__(self, counted: Sequence[Entry]) -> None:
        self.counted = counted
        self._times: dict[Hashable, Scalar] = {}

    def packed(self, on: Algebra) -> Scalar:
        return on.graph.apply(
            TotalOperation("tally", (), Table()), [on.pack(make_list(self.counted))]
        )

    def entries(self, on: Algebra) -> Sequence[Entry]:
        keys = items(frozenset(on.holders(self.counted)))
        return on.entries(make_list((on.graph.truth(self.times(on, key)), key) for key in keys))

    def equals(self, on: Algebra, other: Symbolic) -> Condition | None:
        graph = on.graph
        if isinstance(other, SymbolicTally):
            keys = [key for side in (self, other) for _, key in side.entries(on)]
            return graph.all(graph.equal(self.times(on, k), other.times(on, k)) for k in keys)
        if (parts := parts_of(other)) is None:
            return None
        counts = [self.times(on, key) for key in parts]
        no_other = graph.equal(graph.sum((1, n) for n in counts), on.count(self.counted))
        return graph.all([no_other, *map(on.equal, counts, parts.values())])

    def times(self, on: Algebra, key: Symbolic) -> Scalar:
        if (name := exactly(key)) not in self._times:
            hits = ((on.graph.all([guard, on.equal(x, key)]), x) for guard, x in self.counted)
            self._times[name] = on.count(hits)
        return self._times[name]


def _item(on: Lifted, table: Symbolic, key: Symbolic) -> Symbolic:
    if isinstance(table, SymbolicTally):
        return table.times(on, key)
    if (parts := parts_of(table)) is None:
        return NotImplemented
    if is_plain(key):
        on.require(key in parts)
        return parts[key]
    options = [(on.equal(key, known), part) for known, part in parts.items()]
    on.require(on.graph.any(guard for guard, _ in options))
    return on.select([option for option in options if not never(option[0])])


def _has_key(on: Lifted, key: Symbolic, table: Symbolic) -> Symbolic:
    if isinstance(table, SymbolicTally):
        return on.holds("in", key, make_list(table.counted))
    return on.holds("in", key, on.listed(table)) if kind_of(table) == "table" else NotImplemented


def with_plain_keys(on: Lifted, pairs: Symbolic) -> Symbolic:
    """The table of some pairs, if their keys are known and distinct."""
    if not (isinstance(pairs, SymbolicList) and is_dense(pairs.entries)):
        return NotImplemented
    rows = [[part for _, part in on.entries(pair)] for _, pair in pairs.entries]
    if not all(is_plain(key) and kind_of(key) != "function" for key, _ in rows):
        return NotImplemented
    parts = {row[0]: row[1] for row in rows}
    return make_table(parts) if len(parts) == len(rows) else NotImplemented


def _keys(on: Lifted, table: Symbolic) -> Symbolic:
    return on.listed(table) if isinstance(table, SymbolicTable | SymbolicTally) else NotImplemented


def _values(on: Lifted, table: Symbolic) -> Symbolic:
    if isinstance(table, SymbolicTally):
        return make_list((guard, table.times(on, key)) for guard, key in table.entries(on))
    if isinstance(table, SymbolicTable):
        return make_list((guard, table.parts[key]) for guard, key in table.entries(on))
    return NotImplemented


def _tally(on: Lifted, items: Symbolic) -> Symbolic:
    return SymbolicTally(on.bag(items)) if kind_of(items) in COLLECTIONS else NotImplemented


RULES: dict[str, Rule] = {
    "{:}": with_plain_keys,
    "keys": _keys,
    "tally": _tally,
    "values": _values,
}
SymbolicTable.rules = SymbolicTally.rules = {"[i]": _item, "[-i]": _item, "in": _has_key}

"""Lists and sets that depend on variables, and the few operations that all others rest on.

A symbolic value is a plain value, a Term, a SymbolicList, a SymbolicSet or Assembled. `pack` turns
any of them into a single term, and `entries` opens any collection up again.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import getitem
from typing import ClassVar, TypeAlias

from verifier.compile import thresholds
from verifier.compile.graph import TermGraph
from verifier.compile.partial import Partial
from verifier.compile.terms import Condition, Scalar, Term, values_of
from verifier.language.domains import Range
from verifier.language.errors import Failure, Unsupported
from verifier.language.values import (
    Domain,
    Function,
    Table,
    Value,
    items,
    kind,
    order,
    require_data,
)

COLLECTIONS = ("list", "set")


class Compound:
    """A value that holds terms without being one."""


Symbolic: TypeAlias = Scalar | Compound
Entry = tuple[Condition, Symbolic]


class SymbolicList(Compound):
    """The items whose guards hold, in order. It is *dense* if every guard is plainly true."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries


class SortedList(SymbolicList):
    """A list in ascending order. Many uses need only its `bag`: the same entries, in any order."""

    def __init__(self, bag: Sequence[Entry], sort: Callable[[], Sequence[Entry]]) -> None:
        self.bag, self._sort = bag, sort

    @cached_property
    def entries(self) -> Sequence[Entry]:  # type: ignore[override]
        return self._sort()


class SymbolicSet(Compound):
    """Each possible member, with the condition under which it belongs. `source`, if known, is
    the list that the set was made from."""

    def __init__(self, members: dict[Value, Condition], source: Sequence[Entry] = ()) -> None:
        self.members, self.source = members, source


class Assembled(Compound):
    """A string, a table or a root that is kept as its parts. Its own `rules` come before those of
    an operation. Where none applies, and where a method has no answer, it is packed."""

    kind = ""
    rules: ClassVar[Mapping[str, Callable[..., Symbolic]]]

    def packed(self, on: Algebra) -> Scalar:
        raise NotImplementedError

    def entries(self, on: Algebra) -> Sequence[Entry]:
        raise Unsupported("a number is used as a collection")

    def contents(self) -> Iterable[Symbolic]:
        """Its parts that may be of any kind."""
        return ()

    def equals(self, on: Algebra, other: Symbolic) -> Condition | None:
        return None

    def merged(self, on: Algebra, condition: Condition, other: Symbolic) -> Symbolic:
        """Itself if the condition holds, and else the other."""
        return NotImplemented


def is_plain(x: Symbolic) -> bool:
    return not isinstance(x, (Term, Compound))


def never(condition: Condition) -> bool:
    return not isinstance(condition, Term) and not condition


def is_dense(entries: Iterable[Entry]) -> bool:
    return not any(isinstance(guard, Term) for guard, _ in entries)


def kind_of(x: Symbolic) -> str:
    """The kind that x always has, or "" if that is not known."""
    if isinstance(x, Term):
        kinds = {"number"} if x.bounds else set(map(kind, x.values or ()))
        return kinds.pop() if len(kinds) == 1 else ""
    if isinstance(x, SymbolicList):
        return "list"
    if isinstance(x, Assembled):
        return x.kind
    if isinstance(x, Compound):
        return "set" if isinstance(x, SymbolicSet) else "function"
    return kind(x)


def as_data(x: Symbolic) -> Symbolic:
    """For what is seen, known or chosen, where the evaluator refuses a function at any depth."""
    if type(x) is SymbolicList:  # a range or a sorted list has none, and is dear to open up
        for _, item in x.entries:
            as_data(item)
    elif isinstance(x, Assembled):
        for part in x.contents():
            as_data(part)
    elif isinstance(x, Compound) and not isinstance(x, SymbolicSet | SymbolicList):
        raise Unsupported("a function is used as a value")
    elif not isinstance(x, Compound):
        try:
            require_data(x.values or () if isinstance(x, Term) else x)
        except Failure:
            raise Unsupported("a function is used as a value") from None
    return x


def is_walked(x: Symbolic) -> bool:
    """Whether it is an Assembled string or table, which is walked as the list of its entries."""
    return isinstance(x, Assembled) and bool(x.kind)


def make_list(entries: Iterable[Entry]) -> Symbolic:
    kept = [entry for entry in entries if not never(entry[0])]
    if is_dense(kept) and all(is_plain(item) for _, item in kept):
        return tuple(item for _, item in kept)
    return SymbolicList(kept)


def require_member(x: Symbolic) -> None:
    """For what goes into a set or is looked for, where the evaluator refuses a function or a
    weighted domain at any depth. Raises Failure if x may hold one. A term never does."""
    if is_plain(x):
        hash(require_data(x))
    elif type(x) is SymbolicList:
        for _, item in x.entries:
            require_member(item)
    elif isinstance(x, Assembled):
        for part in x.contents():
            require_member(part)
    elif isinstance(x, Compound):
        as_data(x)


def dense_list(parts: Iterable[Symbolic]) -> Symbolic:
    return make_list((True, part) for part in parts)


def make_set(members: Iterable[tuple[Value, Condition]], source: Sequence[Entry] = ()) -> Symbolic:
    kept = {member: guard for member, guard in members if type(guard) is Term or guard}
    return frozenset(kept) if all(map(is_plain, kept.values())) else SymbolicSet(kept, source)


def _list_of(*parts: Value) -> Value:
    return parts


def _guarded_list(*flat: Value) -> Value:
    return tuple(item for guard, item in zip(flat[::2], flat[1::2]) if guard)


def _set_of(candidates: tuple[Value, ...], *guards: Value) -> Value:
    return frozenset(member for member, guard in zip(candidates, guards) if guard)


class Algebra:
    """Total operations on symbolic values. Callers see to it that the kinds are right.

    A caller that looks only at valid states may set `fixed`, which is given a count and returns
    the number that it has in all of them, or else the count itself.
    """

    def __init__(self, graph: TermGraph) -> None:
        self.graph = graph
        self.fixed: Callable[[Scalar], Scalar] = lambda count: count
        self._aligned: dict[Symbolic, Sequence[Entry]] = {}

    def pack(self, x: Symbolic) -> Scalar:
        if isinstance(x, SymbolicSet):
            return self.graph.apply(Partial(_set_of, tuple(x.members)), list(x.members.values()))
        if isinstance(x, SymbolicList) and is_dense(x.entries):
            return self.graph.apply(_list_of, [self.pack(item) for _, item in x.entries])
        if isinstance(x, SymbolicList):
            flat = [part for guard, item in x.entries for part in (guard, self.pack(item))]
            return self.graph.apply(_guarded_list, flat)
        if isinstance(x, Assembled):
            return x.packed(self)
        if isinstance(x, Compound | Function):
            raise Unsupported("a function is used as a value that depends on the state")
        return as_data(x) if type(x) in (tuple, Table) else x

    def entries(self, x: Symbolic) -> Sequence[Entry]:
        """The items of a list, set, string or table in walking order, each with its guard."""
        if isinstance(x, SymbolicList):
            return x.entries
        if isinstance(x, Assembled):
            return x.entries(self)
        if kind_of(x) == "set" and not is_plain(x):
            members = self.members(x)
            return [(members[member], member) for member in items(frozenset(members))]
        if is_plain(x):
            return [(True, item) for item in items(x)]
        if not isinstance(x, Term):
            raise Unsupported("this value cannot be walked")
        found = self.graph.columns([x])
        if not found or kind_of(x) not in ("list", "string", "table"):
            raise Unsupported("a collection can take too many values to be opened up")
        base, rows = found[0], [items(value) for value in found[1][0]]
        longest = max(rows, key=len)
        return [
            (
                self.graph.lookup(base, (i < len(row) for row in rows)),
                self.graph.lookup(base, (row[i] if i < len(row) else filler for row in rows)),
            )
            for i, filler in enumerate(longest)
        ]

    def listed(self, x: Symbolic) -> Symbolic:
        return make_list(self.entries(x))

    def bag(self, x: Symbolic) -> Sequence[Entry]:
        """The entries, for a use that ignores their order."""
        return x.bag if isinstance(x, SortedList) else self.entries(x)

    def members(self, x: Symbolic) -> dict[Value, Condition]:
        """Each value that a collection may hold, with the condition under which it does."""
        graph = self.graph
        if isinstance(x, SymbolicSet):
            return x.members
        if isinstance(x, Term) and kind_of(x) == "set":
            if not (found := graph.columns([x])):
                raise Unsupported("a set can take too many values to be opened up")
            base, (sets,) = found
            every = items(frozenset().union(*sets))
            return {m: graph.lookup(base, (m in value for value in sets)) for m in every}
        return {member: graph.any(ways) for member, ways in self.holders(self.bag(x)).items()}

    def candidates(self, collection: Symbolic) -> Value:
        """All that a collection may hold, ascending, as a list or a Python range."""
        return items(frozenset(self.members(collection)))

    def holders(self, entries: Iterable[Entry]) -> dict[Value, list[Condition]]:
        """For each value, a condition for each entry that may hold it."""
        found: dict[Value, list[Condition]] = {}
        for guard, item in entries:
            for value, condition in self.cases(item):
                held = condition if guard is True else self.graph.all([guard, condition])
                found.setdefault(value, []).append(held)
        return found

    def cases(self, x: Symbolic) -> list[tuple[Value, Condition]]:
        """Each value that x may have, with the condition under which it has it."""
        if is_plain(x):
            return [(x, True)]
        values = values_of(self.pack(x))
        if values is None:
            raise Unsupported("an item can take too many values to be listed")
        return [(value, self.equal(x, value)) for value in values]

    def truth(self, x: Symbolic) -> Condition:
        if isinstance(x, SymbolicList | SymbolicSet) or is_walked(x):
            return self.graph.any(guard for guard, _ in self.entries(x))
        return self.graph.truth(self.pack(x))

    def count(self, entries: Iterable[Entry]) -> Scalar:
        return self.fixed(self.graph.sum((1, guard) for guard, _ in entries))

    def positions(self, entries: Sequence[Entry]) -> list[Scalar]:
        """The index of each entry, where its guard holds."""
        found: list[Scalar] = [0]
        for guard, _ in entries[:-1]:
            found.append(self.graph.sum([(1, found[-1]), (1, guard)]))
        return found

    def _running_positions(self, entries: Sequence[Entry]) -> list[Scalar]:
        """In a long list each rests on the one before, where sums would each be counted afresh."""
        if len(entries) <= thresholds.LONG_LIST_OF_GUARDS:
            return self.positions(entries)
        found: list[Scalar] = [0]
        for guard, _ in entries[:-1]:
            found.append(
                self.graph.choose(guard, self.graph.sum([(1, found[-1]), (1, 1)]), found[-1])
            )
        return found

    def item_at(
        self, entries: Sequence[Entry], index: Scalar, positions: Sequence[Scalar] = ()
    ) -> Symbolic:
        """The item with this index; any item if there is none. There must be some entry."""
        graph = self.graph
        here = [
            (graph.all([guard, graph.equal(position, index)]), item)
            for (guard, item), position in zip(entries, positions or self.positions(entries))
        ]
        return self.select([entry for entry in here if not never(entry[0])] or entries[:1])

    def select(self, options: Sequence[Entry]) -> Symbolic:
        """The first item whose guard holds, or else the last."""
        result = options[-1][1]
        for guard, item in reversed(options[:-1]):
            result = self.merge(guard, item, result)
        return result

    def aligned(self, x: Symbolic) -> Sequence[Entry]:
        """Entries such that the i-th is the item with index i, if there is one."""
        entries = self.entries(x)
        if is_dense(entries):
            return entries
        if x not in self._aligned:  # one list may be compared with each of hundreds
            length, positions = self.count(entries), self._running_positions(entries)
            self._aligned[x] = [
                (
                    self.graph.between(length, i + 1, len(entries)),
                    self.item_at(entries, i, positions),
                )
                for i in range(_most(length, entries))
            ]
        return self._aligned[x]

    def merge(self, condition: Condition, a: Symbolic, b: Symbolic) -> Symbolic:
        """`a if condition else b`."""
        graph = self.graph
        if a is b or not isinstance(condition, Term):
            return b if never(condition) else a
        for x, other in ((a, b), (b, a)):
            if isinstance(x, Assembled):
                chosen = condition if x is a else graph.negate(condition)
                if (merged := x.merged(self, chosen, other)) is not NotImplemented:
                    return merged
        shape = self._shared_shape(a, b)
        if shape == "set":
            left, right = self.members(a), self.members(b)
            return make_set(
                (m, graph.choose(condition, left.get(m, False), right.get(m, False)))
                for m in left | right
            )
        if shape == "list":
            first, second = self.entries(a), self.entries(b)
            if len(first) == len(second):
                return make_list(
                    (graph.choose(condition, g, h), self.merge(condition, x, y))
                    for (g, x), (h, y) in zip(first, second)
                )
            sides = ((condition, first), (graph.negate(condition), second))
            return make_list((graph.all([c, g]), item) for c, side in sides for g, item in side)
        return graph.choose(condition, self.pack(a), self.pack(b))

    def equal(self, a: Symbolic, b: Symbolic) -> Condition:
        graph = self.graph
        shape = self._shared_shape(a, b)
        if shape == "set":
            left, right = self.members(a), self.members(b)
            return graph.all(
                graph.equal(left.get(m, False), right.get(m, False)) for m in left | right
            )
        for x, other in ((a, b), (b, a)):
            if isinstance(x, Assembled) and (same := x.equals(self, other)) is not None:
                return same
            if isinstance(x, SortedList) and type(other) in (tuple, Range):
                row = items(other)
                return list(row) == sorted(row, key=order) and self.holds_just(x.bag, row)
            if type(x) is SymbolicList and type(other) is tuple and self._has_gaps(x.entries):
                return self._spells(x.entries, other)
        if shape == "list":
            first, second = self.aligned(a), self.aligned(b)
            alike = [
                graph.any([graph.negate(guard), self.equal(x, y)])
                for (guard, x), (_, y) in zip(first, second)
            ]
            lengths = (self.count(self.entries(side)) for side in (a, b))
            return graph.all([graph.equal(*lengths), *alike])
        return graph.equal(self.pack(a), self.pack(b))

    def _has_gaps(self, entries: Sequence[Entry]) -> bool:
        """Whether its guards are too many for one small term to say where each item stands."""
        return not is_dense(entries) and not self.graph.columns([guard for guard, _ in entries])

    def _spells(self, entries: Sequence[Entry], row: Sequence[Value]) -> Condition:
        """Whether the entries that are there make just this list, as the runs of a nonogram's line
        must. It is an automaton: `so_far[k]` says that those before make its first k items."""
        graph = self.graph
        so_far: list[Condition] = [True, *[False] * len(row)]
        for guard, item in entries:
            onward = (
                not never(before) and graph.all([before, self.equal(item, value)])
                for before, value in zip(so_far, row)
            )
            so_far = [graph.choose(guard, *both) for both in zip([False, *onward], so_far)]
        return so_far[-1]

    def holds_just(self, entries: Sequence[Entry], values: Sequence[Value]) -> Condition:
        """Whether the entries hold these values, each as often, in any order."""
        graph = self.graph
        counts = (
            (n, self.count((graph.all([guard, self.equal(x, value)]), x) for guard, x in entries))
            for value, n in Counter(values).items()
        )
        return graph.all(
            itertools.starmap(graph.equal, [(len(values), self.count(entries)), *counts])
        )

    @staticmethod
    def _shared_shape(a: Symbolic, b: Symbolic) -> str:
        """Their kind, if both have the same and they are better handled part by part."""
        if not any(isinstance(x, Compound | Domain) and type(x) is not Range for x in (a, b)):
            return ""
        return kind_of(a) if kind_of(a) == kind_of(b) else ""

    def ascending(self, entries: Sequence[Entry]) -> Symbolic:
        """The sorted list. Item k is found by counting, so no order of the entries is favoured."""
        graph, holders = self.graph, self.holders(entries)
        values = sorted(holders, key=order)
        up_to: list[Scalar] = [0]
        for value in values[:-1]:
            up_to.append(graph.sum([(1, up_to[-1]), *((1, held) for held in holders[value])]))
        length, result = self.count(entries), []
        for k in range(_most(length, entries)):
            rank = graph.sum((1, graph.between(below, 0, k)) for below in up_to[1:])
            item = graph.apply(Partial(getitem, tuple(values)), [rank])
            result.append((graph.between(length, k + 1, len(entries)), item))
        return make_list(result)


def _most(length: Scalar, entries: Sequence[Entry]) -> int:
    return len(entries) if isinstance(length, Term) else int(length)

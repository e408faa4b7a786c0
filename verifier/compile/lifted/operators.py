"""Rules for the operators: arithmetic, comparisons, sets, indexing and slices."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.lifted.total import Rule, are_integers
from verifier.compile.lifted.unlisted import is_short
from verifier.compile.symbolic import (
    COLLECTIONS,
    Compound,
    Entry,
    Symbolic,
    dense_list,
    is_dense,
    is_plain,
    kind_of,
    make_list,
    make_set,
)
from verifier.compile.terms import Condition, Term, bounds_of
from verifier.language.operations import OPERATIONS
from verifier.language.values import INF, Value

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def _plus(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    if are_integers(a, b):
        return on.graph.sum([(1, a), (1, b)])
    if kind_of(a) == kind_of(b) == "list":
        return make_list([*on.entries(a), *on.entries(b)])
    return NotImplemented


def _minus(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    if are_integers(a, b):
        return on.graph.sum([(1, a), (-1, b)])
    return _on_sets(on, a, b, lambda g, x, y: g.all([x, g.negate(y)]))


def _times(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    for x, factor in ((a, b), (b, a)):
        if (
            isinstance(factor, int)
            and kind_of(x) == "list"
            and abs(factor) <= thresholds.TABLE_LIMIT
        ):
            return make_list(list(on.entries(x)) * factor)
        if bounds_of(factor) == (0, 1) and are_integers(x):
            return on.graph.choose(factor, x, 0)
    return NotImplemented


def _on_sets(on: Lifted, a: Symbolic, b: Symbolic, combine: Callable[..., Condition]) -> Symbolic:
    if not kind_of(a) == kind_of(b) == "set":
        return NotImplemented
    left, right = on.members(a), on.members(b)
    # A member of one side alone is either kept as it is, or dropped.
    members = dict(left) if combine(on.graph, True, False) else {}
    if combine(on.graph, False, True):
        members |= right
    for m in min(left, right, key=len):
        if m in left and m in right:
            members[m] = combine(on.graph, left[m], right[m])
    return make_set(members.items())


def _equal(on: Lifted, a: Symbolic, b: Symbolic) -> Condition:
    """`len(set(xs)) == len(xs)` says that no value comes twice, which is known far sooner."""
    for count, length in ((a, b), (b, a)):
        entries = on.distinct.get(count) if isinstance(count, Term) else None
        if entries and isinstance(length, int) and length == len(entries):
            guards = (guard for guard, _ in entries)
            return on.graph.all([*guards, _no_repeats(on, [(True, x) for _, x in entries], length)])
        if entries and bounds_of(length) and on.graph.equal(on.count(entries), length) is True:
            return _no_repeats(on, entries, length)
    return on.equal(a, b)


def _no_repeats(on: Lifted, entries: Sequence[Entry], length: Symbolic) -> Condition:
    graph = on.graph
    if not is_short(on, entries):
        pairs = itertools.combinations(entries, 2)
        repeats = (graph.all([g, h, on.equal(x, y)]) for (g, x), (h, y) in pairs)
        return graph.negate(graph.any(repeats))
    holders = on.holders(entries).values()
    # With no value to spare, each comes exactly once.
    least = isinstance(length, int) and len(holders) == length
    counts = (graph.sum((1, holds) for holds in conditions) for conditions in holders)
    return graph.all(graph.between(count, least, 1) for count in counts)


def _at_most(on: Lifted, a: Symbolic, b: Symbolic, strict: bool = False) -> Symbolic:
    graph = on.graph
    if are_integers(a, b):
        if isinstance(a, int):
            return graph.between(b, a + strict, INF)
        if isinstance(b, int):
            return graph.between(a, -INF, b - strict)
        return graph.between(graph.sum([(1, b), (-1, a)]), strict, INF)
    if not kind_of(a) == kind_of(b) == "set":
        return NotImplemented
    right = on.members(b)
    inside = graph.all(
        graph.any([graph.negate(guard), right.get(m, False)]) for m, guard in on.members(a).items()
    )
    return graph.all([inside, graph.negate(on.equal(a, b))]) if strict else inside


def _member(on: Lifted, item: Symbolic, collection: Symbolic) -> Symbolic:
    graph, shape = on.graph, kind_of(collection)
    if shape == "set" and is_plain(item):
        return on.members(collection).get(item, False)
    few = (
        is_plain(collection)
        and shape in COLLECTIONS
        and _size(collection) <= thresholds.TABLE_LIMIT
    )
    is_one_of_many = (  # as a pick from `combinations` is
        isinstance(collection, Term)
        and shape == "list"
        and isinstance(item, Term)
        and graph.columns([collection])
        and not (graph.columns([item, collection]) or graph.cases([item, collection]))
    )
    if isinstance(collection, Compound) or (few and isinstance(item, Compound)) or is_one_of_many:
        entries = on.bag(collection)
        return graph.any(graph.all([guard, on.equal(item, x)]) for guard, x in entries)
    return NotImplemented


def _index(on: Lifted, collection: Symbolic, index: Symbolic) -> Symbolic:
    if not (_is_open_list(collection) and are_integers(index)):
        return NotImplemented
    entries = on.entries(collection)
    if isinstance(index, int) and 0 <= index < len(entries) and is_dense(entries):
        return entries[index][1]
    on.require_index(index, entries)
    return on.item_at(entries, index)


def _index_from_end(on: Lifted, collection: Symbolic, index: int) -> Symbolic:
    if not _is_open_list(collection) or index == 0:
        return NotImplemented
    return _index(on, make_list(on.entries(collection)[::-1]), -index - 1)


def _slice(
    on: Lifted,
    collection: Symbolic,
    start: Symbolic = None,
    stop: Symbolic = None,
    step: Symbolic = 1,
) -> Symbolic:
    ends = [end for end in (start, stop) if end is not None]
    if kind_of(collection) != "list" or not are_integers(*ends) or not isinstance(step, int):
        return NotImplemented
    graph, entries = on.graph, on.entries(collection)
    if all(map(is_plain, [*ends, on.count(entries)])):
        entries = on.aligned(collection)
    if (
        step
        and is_dense(entries)
        and isinstance(start, int | None)
        and isinstance(stop, int | None)
    ):
        return make_list(entries[start:stop:step])
    if step != 1:
        return make_list(entries[::-1]) if step == -1 and not ends else NotImplemented
    length = on.count(entries)
    start, stop = (
        graph.sum([(1, length), (1, end)]) if isinstance(end, int) and end < 0 else end
        for end in (start, stop)
    )
    kept = []
    for (guard, item), position in zip(entries, on.positions(entries)):
        after = start is None or on.holds("<=", start, position)
        before = stop is None or on.holds("<", position, stop)
        kept.append((graph.all([guard, after, before]), item))
    return make_list(kept)


def _unpack(on: Lifted, collection: Symbolic, length: int) -> Symbolic:
    if kind_of(collection) not in (*COLLECTIONS, "string"):
        return NotImplemented
    entries = on.entries(collection)
    on.require(on.graph.equal(on.count(entries), length))
    if is_dense(entries):
        return make_list(entries)
    return dense_list(on.item_at(entries, i) for i in range(length))


def _is_open_list(x: Symbolic) -> bool:
    return isinstance(x, Compound) and kind_of(x) == "list"


def _size(collection: Value) -> int:
    return int(OPERATIONS["len"](collection))


def _joined(on: Lifted, *parts: Symbolic) -> Symbolic:
    if any(kind_of(part) not in COLLECTIONS for part in parts):
        return NotImplemented
    return make_list(entry for part in parts for entry in on.entries(part))


RULES: dict[str, Rule] = {
    "+": _plus,
    "-": _minus,
    "*": _times,
    "-x": lambda on, a: on.graph.sum([(-1, a)]) if are_integers(a) else NotImplemented,
    "|": partial(_on_sets, combine=lambda g, x, y: g.any([x, y])),
    "&": partial(_on_sets, combine=lambda g, x, y: g.all([x, y])),
    "^": partial(_on_sets, combine=lambda g, x, y: g.negate(g.equal(x, y))),
    "==": _equal,
    "!=": lambda on, a, b: on.graph.negate(_equal(on, a, b)),
    "<=": _at_most,
    "<": lambda on, a, b: _at_most(on, a, b, strict=True),
    ">=": lambda on, a, b: _at_most(on, b, a),
    ">": lambda on, a, b: _at_most(on, b, a, strict=True),
    "in": _member,
    "not": lambda on, a: on.graph.negate(on.truth(a)),
    "[,]": lambda on, *parts: dense_list(parts),
    "[*]": _joined,
    "[i]": _index,
    "[-i]": _index_from_end,
    "[:]": _slice,
    "unpack": _unpack,
}

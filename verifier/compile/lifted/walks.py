"""Rules for the functions that go along a list in order."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from verifier.compile.lifted.total import Rule, are_integers
from verifier.compile.symbolic import (
    COLLECTIONS,
    Entry,
    Symbolic,
    dense_list,
    kind_of,
    make_list,
    never,
)
from verifier.compile.terms import Condition
from verifier.language.errors import Unsupported

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted

# Calls a function where a condition holds. None stands for `+`. The result is None if it fails.
CallIf = Callable[[Condition, Symbolic, list[Symbolic]], Symbolic]


def _index(on: Lifted, items: Symbolic, value: Symbolic) -> Symbolic:
    if kind_of(items) not in (*COLLECTIONS, "string"):
        return NotImplemented
    entries = on.entries(items)
    hits = [on.graph.all([guard, on.equal(item, value)]) for guard, item in entries]
    return _next(on, make_list(zip(hits, on.positions(entries))))


def _next(on: Lifted, collection: Symbolic, default: Symbolic = None) -> Symbolic:
    if kind_of(collection) not in COLLECTIONS:
        return NotImplemented
    entries = on.entries(collection)
    if default is not None:
        return on.select([*entries, (True, default)])
    on.require(on.graph.any(guard for guard, _ in entries))
    return on.select(entries)


def _pairwise(on: Lifted, collection: Symbolic) -> Symbolic:
    """Each item goes with the last one before it that is there."""
    if kind_of(collection) not in COLLECTIONS:
        return NotImplemented
    entries, pairs = on.entries(collection), []
    begun, last = entries[0] if entries else (False, None)
    for guard, item in entries[1:]:
        pairs.append((on.graph.all([begun, guard]), dense_list([last, item])))
        begun, last = on.graph.any([begun, guard]), on.merge(guard, item, last)
    return make_list(pairs)


def _running(
    on: Lifted, call: CallIf, function: Symbolic, entries: Sequence[Entry]
) -> tuple[list[Entry], Entry]:
    """The result after each entry, and the last of those that are there."""
    if function is not None and kind_of(function) != "function":
        raise Unsupported("this cannot be unrolled without a function")
    graph, results = on.graph, list(entries[:1])
    begun, total = entries[0] if entries else (False, 0)
    for guard, item in entries[1:]:
        both = graph.all([begun, guard])
        joined = None if never(both) else call(both, function, [total, item])
        result = item if joined is None else on.merge(begun, joined, item)
        results.append((guard, result))
        begun, total = graph.any([begun, guard]), on.merge(guard, result, total)
    return results, (begun, total)


def _beginning_with(on: Lifted, initial: Symbolic, collection: Symbolic) -> list[Entry]:
    return [*([] if initial is None else [(True, initial)]), *on.entries(collection)]


def _accumulate(
    on: Lifted, call: CallIf, iterable: Symbolic, func: Symbolic = None, *, initial: Symbolic = None
) -> Symbolic:
    graph, entries = on.graph, _beginning_with(on, initial, iterable)
    if func is None and are_integers(*(item for _, item in entries)):
        parts = (graph.choose(guard, item, 0) for guard, item in entries)
        totals = itertools.accumulate(parts, lambda a, b: graph.sum([(1, a), (1, b)]))
        return make_list(zip((guard for guard, _ in entries), totals))
    return make_list(_running(on, call, func, entries)[0])


def _reduce(
    on: Lifted, call: CallIf, function: Symbolic, items: Symbolic, initial: Symbolic = None
) -> Symbolic:
    _, (begun, total) = _running(on, call, function, _beginning_with(on, initial, items))
    on.require(begun)
    return total


RULES: dict[str, Rule] = {"index": _index, "next": _next, "pairwise": _pairwise}
FOLDS: dict[str, Callable[..., Symbolic]] = {"accumulate": _accumulate, "reduce": _reduce}

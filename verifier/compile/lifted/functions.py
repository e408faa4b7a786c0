"""Rules for the functions of lists and sets."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.lifted.total import Rule, are_integers
from verifier.compile.symbolic import (
    COLLECTIONS,
    Compound,
    Entry,
    SortedList,
    Symbolic,
    SymbolicSet,
    dense_list,
    is_plain,
    kind_of,
    make_list,
    make_set,
)
from verifier.compile.terms import Condition, Term, bounds_of
from verifier.language.errors import Unsupported
from verifier.language.values import INF, Value, order

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def _len(on: Lifted, collection: Symbolic) -> Symbolic:
    if not _is_open(collection):
        return NotImplemented
    count = on.count(on.bag(collection))
    if isinstance(collection, SymbolicSet) and collection.source and isinstance(count, Term):
        on.distinct[count] = collection.source
    return count


def _set(on: Lifted, collection: Symbolic) -> Symbolic:
    if not _is_open(collection):
        return NotImplemented
    source = on.bag(collection)
    return make_set(on.members(collection).items(), source)


def _sum(on: Lifted, collection: Symbolic, start: Symbolic = 0) -> Symbolic:
    if kind_of(collection) not in COLLECTIONS:
        return NotImplemented
    entries = on.bag(collection) if are_integers(start) else on.entries(collection)
    if kind_of(start) == "list" and all(kind_of(item) == "list" for _, item in entries):
        inner = ((g, h, x) for g, item in entries for h, x in on.entries(item))
        return make_list([*on.entries(start), *((on.graph.all([g, h]), x) for g, h, x in inner)])
    if not all(kind_of(x) == "number" for x in (start, *(item for _, item in entries))):
        return NotImplemented
    parts = [on.graph.choose(guard, item, 0) for guard, item in entries]
    if are_integers(start, *parts):
        return on.graph.sum((1, part) for part in (start, *parts))
    return _fold(on, "+", start, parts)


def _prod(on: Lifted, collection: Symbolic, start: Symbolic = 1) -> Symbolic:
    if kind_of(collection) not in COLLECTIONS:
        return NotImplemented
    parts = [on.merge(guard, item, 1) for guard, item in on.entries(collection)]
    numbers = all(kind_of(x) == "number" for x in (start, *parts))
    return _fold(on, "*", start, parts) if numbers else NotImplemented


def _fold(on: Lifted, name: str, result: Symbolic, parts: Sequence[Symbolic]) -> Symbolic:
    for part in parts:
        result = on.apply(name, result, part)
    return result


def _mean(on: Lifted, collection: Symbolic) -> Symbolic:
    return on.apply("/", on.apply("sum", collection), on.apply("len", collection))


def _extreme(on: Lifted, *arguments: Symbolic, op: str, default: Symbolic = None) -> Symbolic:
    collection = arguments[0] if len(arguments) == 1 else dense_list(arguments)
    if kind_of(collection) not in COLLECTIONS:
        return NotImplemented
    graph, entries = on.graph, on.bag(collection)
    if not entries or not all(kind_of(item) == "number" for _, item in entries):
        return NotImplemented
    some = graph.any(guard for guard, _ in entries)
    if default is None:
        on.require(some)
    idle = _worst(op, [item for _, item in entries])
    best = graph.extreme(op, (graph.choose(guard, item, idle) for guard, item in entries))
    return best if default is None else on.merge(some, best, default)


def by_key(
    on: Lifted,
    name: str,
    keyed: list[tuple[Condition, Symbolic, Symbolic]],
    named: dict[str, Symbolic],
) -> Symbolic:
    """`min`, `max` or `sorted` of items that come with their guards and their keys."""
    graph, reverse = on.graph, named.get("reverse", False)
    if not keyed:
        return on.apply(name, (), **named)
    if not _one_kind(key for _, key, _ in keyed) or not isinstance(reverse, int):
        raise Unsupported(f"`{name}` with this `key` cannot be unrolled")
    if name == "sorted":
        # The index breaks ties as a stable sort does.
        sign = -1 if reverse else 1
        tagged = ((g, dense_list([k, sign * i, x])) for i, (g, k, x) in enumerate(keyed))
        ranked = on.entries(on.apply("sorted", make_list(tagged), reverse=reverse))
        return make_list((guard, on.apply("[i]", row, 2)) for guard, row in ranked)
    some = graph.any(guard for guard, _, _ in keyed)
    best = on.apply(name, make_list((g, k) for g, k, _ in keyed), default=keyed[0][1])
    item = on.select([(graph.all([g, on.equal(k, best)]), x) for g, k, x in keyed])
    if "default" in named:
        return on.merge(some, item, named["default"])
    on.require(some)
    return item


def _sorted(on: Lifted, collection: Symbolic, reverse: Symbolic = False) -> Symbolic:
    if kind_of(collection) not in COLLECTIONS or not isinstance(reverse, int):
        return NotImplemented
    entries = on.bag(collection)
    if not _one_kind(item for _, item in entries):
        return NotImplemented

    def sort() -> Sequence[Entry]:
        if all(is_plain(item) for _, item in entries) and not is_plain(on.count(entries)):
            return sorted(entries, key=lambda entry: order(entry[1]))
        return on.entries(on.ascending(entries))

    return make_list(sort()[::-1]) if reverse else SortedList(entries, sort)


def _range(on: Lifted, *arguments: Symbolic) -> Symbolic:
    start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
    first, last = bounds_of(start), bounds_of(stop)
    if not (first and last) or step not in (1, -1):
        return NotImplemented
    every = range(first[0], last[1]) if step == 1 else range(first[1], last[0], -1)
    if abs(every.stop - every.start) > thresholds.TABLE_LIMIT:
        raise Unsupported("a range that depends on the state is too long")
    reached, short = ("<=", "<") if step == 1 else (">=", ">")
    return make_list(
        (on.graph.all([on.apply(reached, start, i), on.apply(short, i, stop)]), i) for i in every
    )


def _put(on: Lifted, collection: Symbolic, index: Symbolic, value: Symbolic) -> Symbolic:
    if kind_of(collection) != "list" or not are_integers(index):
        return NotImplemented
    graph, entries = on.graph, on.entries(collection)
    on.require_index(index, entries)
    return make_list(
        (guard, on.merge(graph.equal(position, index), value, item))
        for (guard, item), position in zip(entries, on.positions(entries))
    )


def _enumerate(on: Lifted, iterable: Symbolic, start: Symbolic = 0) -> Symbolic:
    if kind_of(iterable) not in COLLECTIONS or not are_integers(start):
        return NotImplemented
    entries = on.entries(iterable)
    return make_list(
        (guard, dense_list([on.graph.sum([(1, position), (1, start)]), item]))
        for (guard, item), position in zip(entries, on.positions(entries))
    )


def _zip(on: Lifted, *collections: Symbolic, strict: Symbolic = False) -> Symbolic:
    if strict is not False or any(kind_of(c) not in COLLECTIONS for c in collections):
        return NotImplemented
    # With one term for the length, it is plain that the tuples that are there come first.
    length = on.graph.extreme("min", (on.count(on.entries(c)) for c in collections))
    return make_list(
        (on.graph.between(length, place + 1, INF), dense_list(item for _, item in group))
        for place, group in enumerate(zip(*map(on.aligned, collections)))
    )


def _product(on: Lifted, *collections: Symbolic, repeat: Symbolic = 1) -> Symbolic:
    if not isinstance(repeat, int) or not 0 <= repeat < thresholds.REPEAT_LIMIT:
        return NotImplemented
    if any(kind_of(c) not in COLLECTIONS for c in collections):
        return NotImplemented
    return _tuples(on, itertools.product(*map(on.entries, collections), repeat=repeat))


def _combinations(on: Lifted, iterable: Symbolic, r: Symbolic) -> Symbolic:
    if not isinstance(r, int) or not 0 <= r < thresholds.CHOICE_LIMIT:
        return NotImplemented
    if kind_of(iterable) not in COLLECTIONS:
        return NotImplemented
    return _tuples(on, itertools.combinations(on.entries(iterable), r))


def _tuples(on: Lifted, groups: Iterable[Sequence[Entry]]) -> Symbolic:
    """One list for each group of entries, present where all of the group are."""
    listed = list(itertools.islice(groups, 10 * thresholds.TABLE_LIMIT + 1))
    if len(listed) > 10 * thresholds.TABLE_LIMIT:
        raise Unsupported("there are too many combinations to unroll")
    return make_list(
        (on.graph.all(guard for guard, _ in group), dense_list(item for _, item in group))
        for group in listed
    )


def _one_kind(values: Iterable[Symbolic]) -> bool:
    """Whether the values can always be compared with each other."""
    return set(map(kind_of, values)) in ({"number"}, {"string"}, {"list"}, {"set"})


def _worst(op: str, numbers: Sequence[Symbolic]) -> Value:
    """A stand-in for an absent number, which can never beat one that is there."""
    ranges = [bounds for x in numbers if (bounds := bounds_of(x))]
    if len(ranges) < len(numbers):
        return INF if op == "min" else -INF
    return max(high for _, high in ranges) if op == "min" else min(low for low, _ in ranges)


def _on_items(rule: Callable[[Lifted, Sequence[Entry]], Symbolic]) -> Callable[..., Symbolic]:
    def lifted(on: Lifted, collection: Symbolic) -> Symbolic:
        return rule(on, on.entries(collection)) if _is_open(collection) else NotImplemented

    return lifted


def _is_open(x: Symbolic) -> bool:
    return isinstance(x, Compound) and kind_of(x) in COLLECTIONS


def _chained(name: str) -> Callable[..., Symbolic]:
    """Two arguments at a time, so that a sweep carries one running value."""
    return lambda on, *xs: _fold(on, name, xs[0], xs[1:]) if len(xs) > 2 else NotImplemented


RULES: dict[str, Rule] = {
    "all": _on_items(
        lambda on, es: on.graph.all(on.graph.any([on.graph.negate(g), on.truth(x)]) for g, x in es)
    ),
    "any": _on_items(lambda on, es: on.graph.any(on.graph.all([g, on.truth(x)]) for g, x in es)),
    "combinations": _combinations,
    "enumerate": _enumerate,
    "gcd": _chained("gcd"),
    "lcm": _chained("lcm"),
    "len": _len,
    "list": _on_items(lambda on, es: make_list(es)),
    "max": partial(_extreme, op="max"),
    "mean": _mean,
    "min": partial(_extreme, op="min"),
    "prod": _prod,
    "product": _product,
    "put": _put,
    "range": _range,
    "reversed": _on_items(lambda on, es: make_list(es[::-1])),
    "set": _set,
    "sorted": _sorted,
    "sum": _sum,
    "tuple": _on_items(lambda on, es: make_list(es)),
    "xor": _chained("xor"),
    "zip": _zip,
}

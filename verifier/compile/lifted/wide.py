"""The operations as encoding 2 lifts them: wide integers are never listed, and sorted lists and
sets are seen as what they say of their items."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from verifier.compile.lifted import Lifted, functions, wide_numbers
from verifier.compile.lifted.integer_functions import is_exponent
from verifier.compile.lifted.ratios import Ratio
from verifier.compile.lifted.tables import SymbolicTally
from verifier.compile.lifted.total import are_integers
from verifier.compile.symbolic import (
    COLLECTIONS,
    Entry,
    SortedList,
    Symbolic,
    SymbolicList,
    SymbolicSet,
    dense_list,
    is_dense,
    is_plain,
    kind_of,
)
from verifier.compile.terms import Condition, Term, integer_bounds, values_of
from verifier.compile.version2 import NARROW, SET_VALUES
from verifier.compile.wide import ARITHMETIC, WideGraph, count_of
from verifier.language.domains import Permutations, Subsets, span_of
from verifier.language.values import INF, Domain, Frequencies, Table, Value, items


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


class WideLifted(Lifted):
    graph: WideGraph

    @cached_property
    def sums(self) -> dict[Term, Ratio]:
        """The ratio that each sum of fractions equals, where the sum itself is a table."""
        return {}

    def apply(self, name: str, *arguments: Symbolic, **named: Symbolic) -> Symbolic:
        if (
            self.graph.encoding >= 4
            and name in _SELECTIONS
            and arguments
            and set(named) <= {"size"}
        ):
            result = _selections(self, name, (*arguments, *named.values()))
            if result is not NotImplemented:
                return result
        if self.graph.encoding >= 4 and not named and not all(map(is_plain, arguments)):
            for rule in (_on_an_ordered_collection, wide_numbers.apply_further):
                if (result := rule(self, name, arguments)) is not NotImplemented:
                    return result
        if self.graph.encoding >= 3 and not named:
            result = wide_numbers.apply(self, name, arguments)
            if result is not NotImplemented:
                return result
        if name in _RULES and not named and not all(map(is_plain, arguments)):
            result = _RULES[name](self, *arguments)
            if result is not NotImplemented:
                return result
        return super().apply(name, *arguments, **named)

    def entries(self, x: Symbolic) -> Sequence[Entry]:
        return x.source if isinstance(x, AscendingSet) else super().entries(x)

    def merge(self, condition: Condition, a: Symbolic, b: Symbolic) -> Symbolic:
        if self.graph.encoding >= 4 and isinstance(condition, Term):
            result = wide_numbers.merged(self, condition, a, b)
            if result is not NotImplemented:
                return result
        return super().merge(condition, a, b)

    def equal(self, a: Symbolic, b: Symbolic) -> Condition:
        same = wide_numbers.equal(self, a, b) if self.graph.encoding >= 4 else NotImplemented
        return super().equal(a, b) if same is NotImplemented else same

    def truth(self, x: Symbolic) -> Condition:
        if self.graph.encoding >= 4 and wide_numbers.is_quotient(x):
            return self.graph.negate(self.equal(x, 0))
        return super().truth(x)

    def candidates(self, collection: Symbolic) -> Value:
        if isinstance(collection, SymbolicRange):
            return collection.hull
        if isinstance(collection, SymbolicList | UnlistedSet):
            held = [item for _, item in _source(self, collection)]
            if are_integers(*held) and not all(map(values_of, held)):
                lows, highs = zip(*map(integer_bounds, held))
                return range(min(lows), max(highs) + 1)
        return super().candidates(collection)


def _source(on: Lifted, collection: Symbolic) -> Sequence[Entry]:
    """Its entries in any order, and perhaps with repeats."""
    return collection.source if isinstance(collection, UnlistedSet) else on.bag(collection)


# Integers


def _arithmetic(on: WideLifted, *operands: Symbolic, op: str) -> Symbolic:
    if len(operands) != 2 or not are_integers(*operands):
        return NotImplemented
    graph, (a, b) = on.graph, operands
    if op == "*" and any(isinstance(x, Term) and x.boolean for x in operands):
        return NotImplemented  # that is a choice
    if op not in ("//", "%"):
        return graph.arithmetic(op, a, b)
    on.require(graph.truth(b))
    result = graph.arithmetic(op, a, b)
    if integer_bounds(b)[0] >= 0:
        return result
    turned = graph.arithmetic(op, graph.sum([(-1, a)]), graph.sum([(-1, b)]))
    turned = turned if op == "//" else graph.sum([(-1, turned)])
    return graph.choose(graph.between(b, -INF, -1), turned, result)


def _is_wide(x: Symbolic) -> bool:
    return isinstance(x, Term) and x.values is None and are_integers(x)


def _power(on: WideLifted, base: Symbolic, exponent: Symbolic) -> Symbolic:
    if not (_is_wide(base) and is_exponent(exponent)):
        return NotImplemented
    result = 1
    for digit in f"{exponent:b}":
        result = on.apply("*", result, result)
        result = on.apply("*", result, base) if digit == "1" else result
    return result


def _shift(on: WideLifted, a: Symbolic, places: Symbolic, op: str) -> Symbolic:
    wide = _is_wide(a) and is_exponent(places)
    return on.apply(op, a, 1 << places) if wide else NotImplemented


def _abs(on: WideLifted, x: Symbolic) -> Symbolic:
    if not _is_wide(x):
        return NotImplemented
    return x if x.bounds[0] >= 0 else on.graph.extreme("max", [x, on.graph.sum([(-1, x)]), 0])


# Ranges and sets


def _range(on: WideLifted, *arguments: Symbolic) -> Symbolic:
    start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
    if are_integers(start, stop, step) and is_plain(step) and step:
        return SymbolicRange(on, start, stop, int(step))
    return NotImplemented


def _on_an_ordered_collection(on: WideLifted, name: str, arguments: Sequence[Symbolic]) -> Symbolic:
    """What needs no walk, since the items are known to ascend or to be evenly spaced."""
    if len(arguments) != 1:
        return NotImplemented
    (x,) = arguments
    if isinstance(x, AscendingSet):
        row = [item for _, item in x.source]
        known = {
            "len": len(row),
            "min": row[0],
            "max": row[-1],
            "sorted": dense_list(row),
            "set": x,
        }
        return known.get(name, NotImplemented)
    if name == "sum" and isinstance(x, SymbolicRange) and x.hull.stop - x.hull.start > NARROW:
        length = _len(on, x)
        ends = on.graph.sum([(2, x.start), (x.step, length), (-x.step, 1)])
        return on.apply("//", on.apply("*", length, ends), 2)
    return NotImplemented


def _selections(on: WideLifted, name: str, arguments: Sequence[Symbolic]) -> Symbolic:
    """`subsets` or `permutations` of a few integers, by those of their places."""
    if not 1 <= len(arguments) <= 2 or not all(type(n) is int and n >= 0 for n in arguments[1:]):
        return NotImplemented
    if isinstance(pool := arguments[0], AscendingSet):
        row = [item for _, item in pool.source]
    else:  # the items of a list may repeat, which `subsets` refuses
        row = _numbers(on, pool) if type(pool) is SymbolicList and name == "permutations" else []
    if not 0 < len(row) <= SET_VALUES:
        return NotImplemented
    if (places := _SELECTIONS[name](tuple(range(len(row))), *arguments[1:])).size > NARROW:
        return NotImplemented
    if name == "permutations":
        return dense_list(dense_list(row[i] for i in chosen) for chosen in places)
    parts = ([(True, row[i]) for i in sorted(chosen)] for chosen in places)
    return dense_list(AscendingSet(on, part) if part else frozenset() for part in parts)


def _member(on: WideLifted, item: Symbolic, collection: Symbolic) -> Condition:
    graph = on.graph
    span = collection if isinstance(collection, SymbolicRange) else span_of(collection)
    if span is not None and are_integers(item, span.start, span.stop):
        sign = 1 if span.step > 0 else -1
        gone = graph.sum([(sign, item), (-sign, span.start)])
        left = graph.sum([(sign, span.stop), (-sign, item)])
        on_step = abs(span.step) == 1 or graph.negate(graph.arithmetic("%", gone, abs(span.step)))
        return graph.all([graph.between(gone, 0, INF), graph.between(left, 1, INF), on_step])
    listed = _is_wide(item) and type(collection) in (tuple, frozenset)
    if listed or isinstance(collection, UnlistedSet):
        entries = _source(on, collection)
        return graph.any(graph.all([guard, on.equal(item, x)]) for guard, x in entries)
    return NotImplemented


def _set(on: WideLifted, collection: Symbolic) -> Symbolic:
    if not isinstance(collection, SymbolicList):
        return NotImplemented
    entries = on.bag(collection)
    most = max((count_of(on.pack(item)) for _, item in entries), default=0)
    few = most <= max(SET_VALUES, 2 * len(entries))
    return NotImplemented if few and _are_listed(on, entries) else UnlistedSet(on, entries)


def _are_listed(on: Lifted, entries: Sequence[Entry]) -> bool:
    return all(values_of(on.pack(item)) for _, item in entries)


def _len(on: WideLifted, collection: Symbolic) -> Symbolic:
    graph = on.graph
    if isinstance(collection, SymbolicRange):
        sign, step = 1 if collection.step > 0 else -1, abs(collection.step)
        gap = graph.sum([(sign, collection.stop), (-sign, collection.start), (1, step - 1)])
        return graph.arithmetic("//", graph.extreme("max", [gap, 0]), step)
    if not isinstance(collection, UnlistedSet):
        return NotImplemented
    entries, firsts = collection.source, []
    for place, (guard, item) in enumerate(entries):
        repeats = graph.any(graph.all([g, on.equal(item, x)]) for g, x in entries[:place])
        firsts.append((1, graph.all([guard, graph.negate(repeats)])))
    return graph.sum(firsts)


# Comparisons


def _equal(on: WideLifted, a: Symbolic, b: Symbolic) -> Condition:
    graph = on.graph
    for x, other in ((a, b), (b, a)):
        if graph.encoding >= 3 and isinstance(x, SymbolicTally) and isinstance(other, Frequencies):
            return x.equals(on, Table(other))
        if isinstance(x, SortedList) and _is_source(x, other):
            row = [item for _, item in x.bag]
            return graph.all(on.apply("<=", *pair) for pair in itertools.pairwise(row))
        # With no item to spare, each member comes exactly once.
        source = x.source if isinstance(x, SymbolicSet) and is_dense(x.source) else ()
        if source and type(other) is frozenset and len(source) == len(other):
            return on.holds_just(source, items(other))
    if not all(isinstance(x, SortedList) and _are_listed(on, x.bag) for x in (a, b)):
        return NotImplemented
    left, right = on.holders(a.bag), on.holders(b.bag)
    counts = (
        [graph.sum((1, held) for held in side.get(value, ())) for side in (left, right)]
        for value in left | right
    )
    return graph.all(itertools.starmap(graph.equal, counts))


def _is_source(ascending: SortedList, other: Symbolic) -> bool:
    """As in `xs == sorted(xs)`. Sets are left out, since `<=` on them is not their order."""
    if type(other) is not SymbolicList or not is_dense(other.entries):
        return False
    return other.entries is ascending.bag and kind_of(other.entries[0][1]) != "set"


def _unequal(on: WideLifted, a: Symbolic, b: Symbolic) -> Condition:
    same = _equal(on, a, b)
    return same if same is NotImplemented else on.graph.negate(same)


def _numbers(on: Lifted, x: Symbolic) -> list[Symbolic]:
    """The items of a list of integers of a known length. Otherwise none."""
    if type(x) is not tuple and not isinstance(x, SymbolicList):
        return []
    entries = on.entries(x)
    row = [item for _, item in entries]
    return row if is_dense(entries) and are_integers(*row) else []


def _length_behind(on: Lifted, count: Symbolic) -> int | None:
    """`len(xs)`, if the count is `len(set(xs))`."""
    return len(on.distinct[count]) if isinstance(count, Term) and count in on.distinct else None


def _before(on: WideLifted, a: Symbolic, b: Symbolic, strict: bool) -> Condition:
    graph = on.graph
    # `len(set(xs)) >= len(xs)` and its negation are known by the rule for `==`.
    if isinstance(a, int) and _length_behind(on, b) == a + strict:
        return on.apply("==", b, a + strict)
    if isinstance(b, int) and _length_behind(on, a) == b + 1 - strict:
        return on.apply("!=", a, b + 1 - strict)
    if not kind_of(a) == kind_of(b) == "list":
        return NotImplemented
    first, second = _numbers(on, a), _numbers(on, b)
    if not (first and second):
        return NotImplemented
    result: Condition = len(first) + strict <= len(second)
    for x, y in reversed(list(zip(first, second))):
        result = graph.all([on.apply("<=", x, y), graph.any([on.apply("<", x, y), result])])
    return result


def _sorted(on: WideLifted, collection: Symbolic) -> Symbolic:
    """Wide integers cannot be counted value by value, so they go through a sorting network."""
    row = _numbers(on, collection) if kind_of(collection) in COLLECTIONS else []
    if not any(map(_is_wide, row)):
        return NotImplemented

    def sort() -> Sequence[Entry]:
        for i, j in itertools.combinations(range(len(row)), 2):
            row[i], row[j] = (on.graph.extreme(op, [row[i], row[j]]) for op in ("min", "max"))
        return on.entries(dense_list(row))

    return SortedList(on.bag(collection), sort)


_SELECTIONS: dict[str, Callable[..., Domain]] = {"subsets": Subsets, "permutations": Permutations}
_RULES: dict[str, Callable[..., Symbolic]] = {
    **{op: partial(_arithmetic, op=op) for op in ARITHMETIC},
    "**": _power,
    "<<": partial(_shift, op="*"),
    ">>": partial(_shift, op="//"),
    "==": _equal,
    "!=": _unequal,
    "<=": partial(_before, strict=False),
    "<": partial(_before, strict=True),
    ">=": lambda on, a, b: _before(on, b, a, strict=False),
    ">": lambda on, a, b: _before(on, b, a, strict=True),
    "abs": _abs,
    "in": _member,
    "len": _len,
    "range": _range,
    "set": _set,
    "sorted": _sorted,
}

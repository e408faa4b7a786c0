"""The operations of the language, lifted to symbolic values.

Every operation can be lifted by `opaque`, which calls the evaluator's own code and is therefore
right by construction. The rules here only expose structure that solvers can use. Each applies
where the kinds of its arguments are known, and otherwise returns NotImplemented.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from verifier.compile.symbolic import (
    Algebra,
    Compound,
    Entry,
    SortedList,
    Symbolic,
    dense_list,
    is_dense,
    is_plain,
    kind_of,
    make_list,
    make_set,
)
from verifier.compile.terms import (
    TABLE_LIMIT,
    Bounds,
    Condition,
    Graph,
    Term,
    Unsupported,
    bounds_of,
    combinations_of,
)
from verifier.language.errors import Failure
from verifier.language.operations import OPERATIONS
from verifier.language.values import INF, Value, order

_COLLECTIONS = ("list", "set")
_FAILED = object()
_LONG_SUM = 100  # times the modulus


class Undefined(Exception):
    """The expression fails whenever it is reached."""


@dataclass(frozen=True)
class Total:
    """An operation of the language, made total: where it would fail, it gives `fallback`."""

    name: str
    keywords: tuple[str, ...]
    fallback: Value

    def __call__(self, *values: Value) -> Value:
        split = len(values) - len(self.keywords)
        try:
            return OPERATIONS[self.name](
                *values[:split], **dict(zip(self.keywords, values[split:]))
            )
        except Failure:
            return self.fallback


@dataclass(frozen=True)
class _Fails:
    attempt: Total

    def __call__(self, *values: Value) -> bool:
        return self.attempt(*values) is _FAILED


def operation_of(term: Term) -> str:
    """The name of the operation of the language that a term applies, if it applies one."""
    return term.data.name if isinstance(term.data, Total) else ""


class Lifted(Algebra):
    """`fail` is told the condition under which each operation has no value."""

    def __init__(self, graph: Graph, fail: Callable[[Condition], None]) -> None:
        super().__init__(graph)
        self.fail = fail

    def apply(self, name: str, *arguments: Symbolic, **named: Symbolic) -> Symbolic:
        every = [*arguments, *named.values()]
        rule = _RULES.get(name)
        if rule and not all(map(is_plain, every)):
            result = rule(self, *arguments, **named)
            if result is not NotImplemented:
                return result
        return self.opaque(name, every, tuple(named))

    def opaque(
        self, name: str, arguments: Sequence[Symbolic], keywords: tuple[str, ...] = ()
    ) -> Symbolic:
        graph, attempt = self.graph, Total(name, keywords, _FAILED)
        if all(map(is_plain, arguments)):
            if (result := attempt(*arguments)) is _FAILED:
                raise self.undefined()
            return result
        packed = [self.pack(argument) for argument in arguments]
        found = graph.columns(packed)
        cases = zip(*found[1]) if found else combinations_of(packed)
        if cases is None:
            bounds = _result_bounds(name, packed)
            if not bounds:
                self.fail(graph.apply(_Fails(attempt), packed, (0, 1)))
            return graph.apply(Total(name, keywords, 0), packed, bounds)
        results = list(itertools.starmap(attempt, cases))
        fallback = next((result for result in results if result is not _FAILED), _FAILED)
        if fallback is _FAILED:
            raise self.undefined()
        if any(result is _FAILED for result in results):
            self.fail(graph.apply(_Fails(attempt), packed))
        if found:
            return graph.lookup(found[0], (fallback if r is _FAILED else r for r in results))
        return graph.apply(Total(name, keywords, fallback), packed)

    def undefined(self) -> Undefined:
        self.fail(True)
        return Undefined()

    def require(self, condition: Condition) -> None:
        if not isinstance(condition, Term) and not condition:
            raise self.undefined()
        self.fail(self.graph.negate(condition))

    # Operators

    def plus(self, a: Symbolic, b: Symbolic) -> Symbolic:
        if _integers(a, b):
            return self.graph.sum([(1, a), (1, b)])
        if kind_of(a) == kind_of(b) == "list":
            return make_list([*self.entries(a), *self.entries(b)])
        return NotImplemented

    def minus(self, a: Symbolic, b: Symbolic) -> Symbolic:
        if _integers(a, b):
            return self.graph.sum([(1, a), (-1, b)])
        return self.on_sets(a, b, lambda g, x, y: g.all([x, g.negate(y)]))

    def times(self, a: Symbolic, b: Symbolic) -> Symbolic:
        for x, factor in ((a, b), (b, a)):
            if isinstance(factor, int) and _integers(x, factor):
                return self.graph.sum([(int(factor), x)])
            if isinstance(factor, int) and kind_of(x) == "list" and abs(factor) <= TABLE_LIMIT:
                return make_list(list(self.entries(x)) * factor)
            if bounds_of(factor) == (0, 1) and _integers(x):
                return self.graph.choose(factor, x, 0)
        return NotImplemented

    def modulo(self, a: Symbolic, modulus: Symbolic) -> Symbolic:
        """A long sum or product is reduced part by part, so that no large number is carried."""
        if not (isinstance(a, Term) and isinstance(modulus, int) and 0 < modulus < 2**64):
            return NotImplemented
        if a.op == "sum" and a.bounds and a.bounds[1] - a.bounds[0] > _LONG_SUM * modulus:
            scaled = (self.graph.sum([(c % modulus, x)]) for c, x in zip(a.data[1], a.args))
            parts = [a.data[0] % modulus, *(self.opaque("%", [x, modulus]) for x in scaled)]
            return self.opaque("%", [self.graph.sum((1, x) for x in parts), modulus])
        factors: list[Symbolic] = []
        pending = [a]
        while pending and len(factors) < TABLE_LIMIT:
            x = pending.pop()
            if isinstance(x, Term) and operation_of(x) == "*" and _integers(*x.args):
                pending += reversed(x.args)
            else:
                factors.append(x.data if isinstance(x, Term) and x.op == "const" else x)
        if pending or len(factors) < 3:
            return NotImplemented
        result = 1
        for factor in factors:
            product = self.apply("*", result, self.opaque("%", [factor, modulus]))
            result = self.opaque("%", [product, modulus])
        return result

    def on_sets(self, a: Symbolic, b: Symbolic, combine: Callable[..., Condition]) -> Symbolic:
        if not kind_of(a) == kind_of(b) == "set":
            return NotImplemented
        left, right = self.members(a), self.members(b)
        # A member of one side alone is either kept as it is, or dropped.
        members = dict(left) if combine(self.graph, True, False) else {}
        if combine(self.graph, False, True):
            members |= right
        for m in min(left, right, key=len):
            if m in left and m in right:
                members[m] = combine(self.graph, left[m], right[m])
        return make_set(members.items())

    def at_most(self, a: Symbolic, b: Symbolic, strict: bool = False) -> Condition:
        graph = self.graph
        if _integers(a, b):
            if is_plain(a):
                return graph.between(b, a + strict, INF)
            if is_plain(b):
                return graph.between(a, -INF, b - strict)
            return graph.between(graph.sum([(1, b), (-1, a)]), strict, INF)
        if not kind_of(a) == kind_of(b) == "set":
            return NotImplemented
        right = self.members(b)
        inside = graph.all(
            graph.any([graph.negate(guard), right.get(m, False)])
            for m, guard in self.members(a).items()
        )
        return graph.all([inside, graph.negate(self.equal(a, b))]) if strict else inside

    def member(self, item: Symbolic, collection: Symbolic) -> Condition:
        graph, shape = self.graph, kind_of(collection)
        if shape == "set" and is_plain(item):
            return self.members(collection).get(item, False)
        few = is_plain(collection) and shape in _COLLECTIONS and _size(collection) <= TABLE_LIMIT
        if isinstance(collection, Compound) or (few and isinstance(item, Compound)):
            entries = self.bag(collection)
            return graph.any(graph.all([guard, self.equal(item, x)]) for guard, x in entries)
        return NotImplemented

    def index(self, collection: Symbolic, index: Symbolic) -> Symbolic:
        if not (_is_open_list(collection) and _integers(index)):
            return NotImplemented
        entries = self.entries(collection)
        if is_plain(index) and 0 <= index < len(entries) and is_dense(entries):
            return entries[index][1]
        inside = self.apply("<", index, self.count(entries))
        self.require(self.graph.all([self.graph.between(index, 0, len(entries) - 1), inside]))
        return self.item_at(entries, index)

    def index_from_end(self, collection: Symbolic, index: int) -> Symbolic:
        if not _is_open_list(collection) or index == 0:
            return NotImplemented
        return self.index(make_list(self.entries(collection)[::-1]), -index - 1)

    def slice(
        self,
        collection: Symbolic,
        start: Symbolic = None,
        stop: Symbolic = None,
        step: Symbolic = 1,
    ) -> Symbolic:
        ends = [end for end in (start, stop) if end is not None]
        if kind_of(collection) != "list" or not _integers(*ends) or not isinstance(step, int):
            return NotImplemented
        graph, entries = self.graph, self.entries(collection)
        if all(map(is_plain, [*ends, self.count(entries)])):
            entries = self.aligned(collection)
        if step and is_dense(entries) and all(map(is_plain, ends)):
            return make_list(entries[start:stop:step])
        if step != 1:
            return make_list(entries[::-1]) if step == -1 and not ends else NotImplemented
        length = self.count(entries)
        start, stop = (
            graph.sum([(1, length), (1, end)]) if isinstance(end, int) and end < 0 else end
            for end in (start, stop)
        )
        kept = []
        for (guard, item), position in zip(entries, self.positions(entries)):
            after = start is None or self.apply("<=", start, position)
            before = stop is None or self.apply("<", position, stop)
            kept.append((graph.all([guard, after, before]), item))
        return make_list(kept)

    def unpack(self, collection: Symbolic, length: int) -> Symbolic:
        if kind_of(collection) not in (*_COLLECTIONS, "string"):
            return NotImplemented
        entries = self.entries(collection)
        self.require(self.graph.equal(self.count(entries), length))
        if is_dense(entries):
            return make_list(entries)
        return dense_list(self.item_at(entries, i) for i in range(length))

    # Functions

    def total(self, collection: Symbolic, start: Symbolic = 0) -> Symbolic:
        if kind_of(collection) not in _COLLECTIONS:
            return NotImplemented
        entries = self.bag(collection) if _integers(start) else self.entries(collection)
        if kind_of(start) == "list" and all(kind_of(item) == "list" for _, item in entries):
            inner = ((g, h, x) for g, item in entries for h, x in self.entries(item))
            return make_list(
                [*self.entries(start), *((self.graph.all([g, h]), x) for g, h, x in inner)]
            )
        if not all(kind_of(x) == "number" for x in (start, *(item for _, item in entries))):
            return NotImplemented
        parts = [self.graph.choose(guard, item, 0) for guard, item in entries]
        if _integers(start, *parts):
            return self.graph.sum((1, part) for part in (start, *parts))
        return self.fold("+", start, parts)

    def prod(self, collection: Symbolic, start: Symbolic = 1) -> Symbolic:
        if kind_of(collection) not in _COLLECTIONS:
            return NotImplemented
        parts = [self.merge(guard, item, 1) for guard, item in self.entries(collection)]
        numbers = all(kind_of(x) == "number" for x in (start, *parts))
        return self.fold("*", start, parts) if numbers else NotImplemented

    def fold(self, name: str, result: Symbolic, parts: Sequence[Symbolic]) -> Symbolic:
        for part in parts:
            result = self.apply(name, result, part)
        return result

    def mean(self, collection: Symbolic) -> Symbolic:
        return self.apply("/", self.apply("sum", collection), self.apply("len", collection))

    def extreme(self, *arguments: Symbolic, op: str, default: Symbolic = None) -> Symbolic:
        collection = arguments[0] if len(arguments) == 1 else dense_list(arguments)
        if kind_of(collection) not in _COLLECTIONS:
            return NotImplemented
        graph, entries = self.graph, self.bag(collection)
        if not entries or not all(kind_of(item) == "number" for _, item in entries):
            return NotImplemented
        some = graph.any(guard for guard, _ in entries)
        if default is None:
            self.require(some)
        idle = _worst(op, [item for _, item in entries])
        best = graph.extreme(op, (graph.choose(guard, item, idle) for guard, item in entries))
        return best if default is None else self.merge(some, best, default)

    def by_key(
        self,
        name: str,
        keyed: list[tuple[Condition, Symbolic, Symbolic]],
        named: dict[str, Symbolic],
    ) -> Symbolic:
        """`min`, `max` or `sorted` of items that come with their guards and their keys."""
        graph, reverse = self.graph, named.get("reverse", False)
        if not keyed:
            return self.apply(name, (), **named)
        if not _one_kind(key for _, key, _ in keyed) or not isinstance(reverse, int):
            raise Unsupported(f"`{name}` with this `key` cannot be unrolled")
        if name == "sorted":
            # The index breaks ties as a stable sort does.
            sign = -1 if reverse else 1
            tagged = ((g, dense_list([k, sign * i, x])) for i, (g, k, x) in enumerate(keyed))
            ranked = self.entries(self.apply("sorted", make_list(tagged), reverse=reverse))
            return make_list((guard, self.apply("[i]", row, 2)) for guard, row in ranked)
        some = graph.any(guard for guard, _, _ in keyed)
        best = self.apply(name, make_list((g, k) for g, k, _ in keyed), default=keyed[0][1])
        item = self.select([(graph.all([g, self.equal(k, best)]), x) for g, k, x in keyed])
        if "default" in named:
            return self.merge(some, item, named["default"])
        self.require(some)
        return item

    def sorted(self, collection: Symbolic, reverse: Symbolic = False) -> Symbolic:
        if kind_of(collection) not in _COLLECTIONS or not isinstance(reverse, int):
            return NotImplemented
        entries = self.bag(collection)
        if not _one_kind(item for _, item in entries):
            return NotImplemented

        def sort() -> Sequence[Entry]:
            if all(is_plain(item) for _, item in entries) and not is_plain(self.count(entries)):
                return sorted(entries, key=lambda entry: order(entry[1]))
            return self.entries(self.ascending(entries))

        return make_list(sort()[::-1]) if reverse else SortedList(entries, sort)

    def range(self, *arguments: Symbolic) -> Symbolic:
        start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
        first, last = bounds_of(start), bounds_of(stop)
        if not (first and last) or step not in (1, -1):
            return NotImplemented
        every = range(first[0], last[1]) if step == 1 else range(first[1], last[0], -1)
        if abs(every.stop - every.start) > TABLE_LIMIT:
            raise Unsupported("a range that depends on the state is too long")
        reached, short = ("<=", "<") if step == 1 else (">=", ">")
        return make_list(
            (self.graph.all([self.apply(reached, start, i), self.apply(short, i, stop)]), i)
            for i in every
        )

    def put(self, collection: Symbolic, index: Symbolic, value: Symbolic) -> Symbolic:
        if kind_of(collection) != "list" or not _integers(index):
            return NotImplemented
        graph, entries = self.graph, self.entries(collection)
        inside = self.apply("<", index, self.count(entries))
        self.require(graph.all([graph.between(index, 0, len(entries) - 1), inside]))
        return make_list(
            (guard, self.merge(graph.equal(position, index), value, item))
            for (guard, item), position in zip(entries, self.positions(entries))
        )

    def enumerate(self, iterable: Symbolic, start: Symbolic = 0) -> Symbolic:
        if kind_of(iterable) not in _COLLECTIONS or not _integers(start):
            return NotImplemented
        entries = self.entries(iterable)
        return make_list(
            (guard, dense_list([self.graph.sum([(1, position), (1, start)]), item]))
            for (guard, item), position in zip(entries, self.positions(entries))
        )

    def zip(self, *collections: Symbolic, strict: Symbolic = False) -> Symbolic:
        if strict is not False or any(kind_of(c) not in _COLLECTIONS for c in collections):
            return NotImplemented
        return self.tuples(zip(*map(self.aligned, collections)))

    def product(self, *collections: Symbolic, repeat: Symbolic = 1) -> Symbolic:
        if repeat not in range(20) or any(kind_of(c) not in _COLLECTIONS for c in collections):
            return NotImplemented
        return self.tuples(itertools.product(*map(self.entries, collections), repeat=repeat))

    def combinations(self, iterable: Symbolic, r: Symbolic) -> Symbolic:
        if r not in range(1000) or kind_of(iterable) not in _COLLECTIONS:
            return NotImplemented
        return self.tuples(itertools.combinations(self.entries(iterable), r))

    def tuples(self, groups: Iterable[Sequence[Entry]]) -> Symbolic:
        """One list for each group of entries, present where all of the group are."""
        listed = list(itertools.islice(groups, 10 * TABLE_LIMIT + 1))
        if len(listed) > 10 * TABLE_LIMIT:
            raise Unsupported("there are too many combinations to unroll")
        return make_list(
            (self.graph.all(guard for guard, _ in group), dense_list(item for _, item in group))
            for group in listed
        )


def _integers(*values: Symbolic) -> bool:
    """Integers small enough that no arithmetic on them can meet the language's limit."""
    return all((b := bounds_of(x)) and max(-b[0], b[1]).bit_length() < 1000 for x in values)


def _is_open_list(x: Symbolic) -> bool:
    return isinstance(x, Compound) and kind_of(x) == "list"


def _one_kind(values: Iterable[Symbolic]) -> bool:
    """Whether the values can always be compared with each other."""
    return set(map(kind_of, values)) in ({"number"}, {"string"}, {"list"}, {"set"})


def _size(collection: Value) -> int:
    return int(OPERATIONS["len"](collection))


def _worst(op: str, numbers: Sequence[Symbolic]) -> Value:
    """A stand-in for an absent number, which can never beat one that is there."""
    ranges = [bounds for x in numbers if (bounds := bounds_of(x))]
    if len(ranges) < len(numbers):
        return INF if op == "min" else -INF
    return max(high for _, high in ranges) if op == "min" else min(low for low, _ in ranges)


def _result_bounds(name: str, arguments: Sequence[Symbolic]) -> Bounds | None:
    """Bounds for an operation on large integers, where it cannot fail."""
    if not _integers(*arguments):
        return None
    ranges = [bounds for x in arguments if (bounds := bounds_of(x))]
    if name == "abs":
        return 0, max(map(abs, ranges[0]))
    if name == "%" and ranges[1][0] > 0:
        return 0, ranges[1][1] - 1
    if name == "*" or (name == "//" and ranges[1][0] > 0):
        corners = [OPERATIONS[name](a, b) for a, b in itertools.product(*ranges)]
        return min(corners), max(corners)
    return None


def _on_items(rule: Callable[[Lifted, Sequence[Entry]], Symbolic]) -> Callable[..., Symbolic]:
    def lifted(self: Lifted, collection: Symbolic) -> Symbolic:
        return rule(self, self.entries(collection)) if _is_open(collection) else NotImplemented

    return lifted


def _is_open(x: Symbolic) -> bool:
    return isinstance(x, Compound) and kind_of(x) in _COLLECTIONS


def _joined(self: Lifted, *parts: Symbolic) -> Symbolic:
    if any(kind_of(part) not in _COLLECTIONS for part in parts):
        return NotImplemented
    return make_list(entry for part in parts for entry in self.entries(part))


def _chained(name: str) -> Callable[..., Symbolic]:
    """Two arguments at a time, so that a sweep carries one running value."""
    return lambda self, *xs: self.fold(name, xs[0], xs[1:]) if len(xs) > 2 else NotImplemented


_RULES: dict[str, Callable[..., Symbolic]] = {
    "+": Lifted.plus,
    "-": Lifted.minus,
    "*": Lifted.times,
    "%": Lifted.modulo,
    "-x": lambda s, a: s.graph.sum([(-1, a)]) if _integers(a) else NotImplemented,
    "|": partial(Lifted.on_sets, combine=lambda g, x, y: g.any([x, y])),
    "&": partial(Lifted.on_sets, combine=lambda g, x, y: g.all([x, y])),
    "^": partial(Lifted.on_sets, combine=lambda g, x, y: g.negate(g.equal(x, y))),
    "==": Lifted.equal,
    "!=": lambda s, a, b: s.graph.negate(s.equal(a, b)),
    "<=": Lifted.at_most,
    "<": lambda s, a, b: s.at_most(a, b, strict=True),
    ">=": lambda s, a, b: s.at_most(b, a),
    ">": lambda s, a, b: s.at_most(b, a, strict=True),
    "in": Lifted.member,
    "not": lambda s, a: s.graph.negate(s.truth(a)),
    "[,]": lambda s, *parts: dense_list(parts),
    "[*]": _joined,
    "[i]": Lifted.index,
    "[-i]": Lifted.index_from_end,
    "[:]": Lifted.slice,
    "unpack": Lifted.unpack,
    "all": _on_items(
        lambda s, es: s.graph.all(s.graph.any([s.graph.negate(g), s.truth(x)]) for g, x in es)
    ),
    "any": _on_items(lambda s, es: s.graph.any(s.graph.all([g, s.truth(x)]) for g, x in es)),
    "combinations": Lifted.combinations,
    "enumerate": Lifted.enumerate,
    "gcd": _chained("gcd"),
    "lcm": _chained("lcm"),
    "len": lambda s, x: s.count(s.bag(x)) if _is_open(x) else NotImplemented,
    "list": _on_items(lambda s, es: make_list(es)),
    "max": partial(Lifted.extreme, op="max"),
    "mean": Lifted.mean,
    "min": partial(Lifted.extreme, op="min"),
    "prod": Lifted.prod,
    "product": Lifted.product,
    "put": Lifted.put,
    "range": Lifted.range,
    "reversed": _on_items(lambda s, es: make_list(es[::-1])),
    "set": lambda s, x: make_set(s.members(x).items()) if _is_open(x) else NotImplemented,
    "sorted": Lifted.sorted,
    "sum": Lifted.total,
    "tuple": _on_items(lambda s, es: make_list(es)),
    "xor": _chained("xor"),
    "zip": Lifted.zip,
}

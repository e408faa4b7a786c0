"""Reads an expression as a function of a few *aggregates* of its arrays, without unrolling them.

A *bag* is a list, taken in any order, to which each item of an array adds what it adds whatever the
others are: `dice`, or `[x * x for x in dice if x > 2]`. The evaluator says what each value adds. An
aggregate is a bag's total, its best member, how many distinct members it has, or the total of a
slice of it once it is sorted. Sums, differences and multiples of totals are one total, and so is
the gap between two that are compared.

Whatever reads an array in another way is refused. So is a bag in which any value could fail, which
makes it safe to read all of a bag even where `any` would stop early.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from verifier.compile.counting.inlining import applied, constant, rebuilt
from verifier.language import limits
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.tree import Node, opened, operator_of, pattern_names
from verifier.language.values import Rational, Value, exact, items, require_data

Bag: TypeAlias = dict[str, list[tuple[Value, ...]]]  # by array, and then by the item's value
_ITEM = "#item"
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LONGEST_NUMBER = 1_000  # bits; far below where arithmetic on them could fail


class Draws(NamedTuple):
    """An array: how many items it has, and each value that they can take, with its ways."""

    length: int
    values: tuple[Value, ...]
    ways: tuple[int, ...]


class Aggregate(NamedTuple):
    """`scores` has, for some arrays, a whole number for each value of an item.

    "total"     the sum of the items' scores
    "best"      the greatest of them
    "distinct"  how many different ones there are, not counting 0; this is of one array
    "ranked"    the sum of those with these `ranks`, the greatest being rank 0; and so is this
    """

    op: str
    scores: tuple[tuple[str, tuple[int, ...]], ...]
    ranks: range = range(0)


class _Linear(NamedTuple):
    """The offset, plus a share for each item."""

    shares: dict[str, list[Rational]]
    offset: Rational = 0

    def times(self, factor: Rational) -> _Linear:
        shares = {array: [factor * x for x in row] for array, row in self.shares.items()}
        return _Linear(shares, factor * self.offset)

    def plus(self, other: _Linear) -> _Linear:
        shares = self.shares | other.shares
        for array in self.shares.keys() & other.shares:
            shares[array] = [a + b for a, b in zip(self.shares[array], other.shares[array])]
        return _Linear(shares, self.offset + other.offset)


class Reader:
    """`found` gives each aggregate the name of a state variable that stands in for it. `written`
    has the text of each. Raises PuzzleError or Failure where some value of an item fails."""

    def __init__(self, instance: Instance, arrays: Mapping[str, Draws]) -> None:
        self._instance, self._arrays = instance, arrays
        self.found: dict[Aggregate, str] = {}
        self.written: dict[str, None] = {}
        self.rewritings: dict[Node, Node] = {}
        # Definitions may share their parts many times over.
        self._linear, self._bag = cache(self._as_linear), cache(self._as_bag)

    def rewritten(self, node: Node) -> Node:
        """The same value, from the stand-ins alone."""
        if not node.reads:
            return node
        if node.op == "state":
            raise Unsupported(f"`{node.data}` is read in a way that depends on its order")
        if node not in self.rewritings:
            new = None if node.free or node.asks or node.op == "define" else self._aggregate(node)
            self.rewritings[node] = new or rebuilt(node, self.rewritten)
        return self.rewritings[node]

    def _aggregate(self, node: Node) -> Node | None:
        name, parts = operator_of(node), node.parts
        if linear := self._linear(node):
            return self._total(linear, node)
        if name in _COMPARISONS and all(part.reads for part in parts):
            left, right = map(self._linear, parts)
            if left and right:
                gap = self._total(left.plus(right.times(-1)), node)
                return applied(name, gap, constant(0, node))
        if name in ("sum", "mean", "[i]", "[-i]") and (ranked := self._ranked(name, node)):
            return ranked
        if name == "len" and operator_of(inner := opened(parts[0])) == "set":
            return self._distinct(self._bag(inner.parts[0]), node)
        if name == "in" and parts[0].constant and (bag := self._bag(parts[1])):
            wanted = require_data(self._instance.value(parts[0]))
            return self._best("any", {a: [(wanted in x,) for x in bag[a]] for a in bag}, node)
        if name in ("min", "max", "any", "all") and len(parts) == 1:
            return self._best(name, self._bag(parts[0]), node)
        if node.op in ("any", "all"):
            return self._repeats(node) or self._best(node.op, self._loop(parts[0]), node)
        return None

    def _stand_in(
        self, op: str, scores: Mapping[str, list[int]], node: Node, ranks: range = range(0)
    ) -> Node:
        rows = tuple((array, tuple(scores[array])) for array in sorted(scores))
        aggregate = Aggregate(op, rows, ranks)
        self.written[node.place.text] = None
        return Node(
            "state", self.found.setdefault(aggregate, f"#{len(self.found)}"), (), node.place
        )

    # Totals

    def _as_linear(self, node: Node) -> _Linear | None:
        node = opened(node)
        name = operator_of(node)
        if not node.reads:
            value: Value = self._instance.value(node) if node.constant else None
            return _Linear({}, value) if _is_number(value) else None
        if name in ("sum", "len", "mean") and len(node.parts) == 1:
            return self._summed(name, self._bag(node.parts[0]))
        if name not in ("+", "-", "-x", "*", "/"):
            return None
        sides = [side for part in node.parts if (side := self._linear(part))]
        if len(sides) < len(node.parts):
            return None
        a, b = sides[0], sides[-1]
        if name == "-x":
            return a.times(-1)
        if name in ("+", "-"):
            return a.plus(b if name == "+" else b.times(-1))
        if name == "/":
            return a.times(1 / Fraction(b.offset)) if b.offset and not b.shares else None
        if b.shares:
            a, b = b, a
        return None if b.shares else a.times(b.offset)

    def _summed(self, name: str, bag: Bag) -> _Linear | None:
        if not bag or (name != "len" and not all(map(_is_number, _members(bag)))):
            return None
        total = _Linear({a: [len(x) if name == "len" else sum(x) for x in bag[a]] for a in bag})
        if name != "mean":
            return total
        if any(len(added) != 1 for row in bag.values() for added in row):
            return None
        return total.times(Fraction(1, sum(self._arrays[array].length for array in bag)))

    def _total(self, linear: _Linear, node: Node) -> Node:
        """Scores are in lowest terms, so that all multiples of one total are one aggregate."""
        rows = sorted(linear.shares.items())
        offset = linear.offset + sum(self._arrays[array].length * row[0] for array, row in rows)
        gaps = [x - row[0] for _, row in rows for x in row if x != row[0]]
        if not gaps:
            return constant(exact(offset), node)
        common = math.gcd(*(x.numerator for x in gaps)) * (1 if gaps[0] > 0 else -1)
        unit = Fraction(common, math.lcm(*(x.denominator for x in gaps)))
        scores = {array: [(x - row[0]) // unit for x in row] for array, row in rows}
        scaled = applied("*", self._stand_in("total", scores, node), constant(exact(unit), node))
        return applied("+", scaled, constant(exact(offset), node))

    # Other aggregates

    def _best(self, name: str, bag: Bag, node: Node) -> Node | None:
        if name in ("any", "all"):
            test = any if name == "any" else all
            bag = {array: [(test(added),) for added in bag[array]] for array in bag}
        if not (bag and all(map(all, bag.values())) and all(map(_is_number, _members(bag)))):
            return None
        ranked = sorted(set(_members(bag)), reverse=name in ("min", "all"))
        rank = {value: place for place, value in enumerate(ranked)}
        scores = {array: [max(map(rank.__getitem__, x)) for x in bag[array]] for array in bag}
        return applied("[i]", constant(tuple(ranked), node), self._stand_in("best", scores, node))

    def _distinct(self, bag: Bag, node: Node) -> Node | None:
        if len(bag) != 1:
            return None
        ((array, row),) = bag.items()
        if any(len(added) > 1 for added in row):
            return None
        numbers: dict[Value, int] = {(): 0}
        scores = [numbers.setdefault(added, len(numbers)) for added in row]
        return self._stand_in("distinct", {array: scores}, node)

    def _ranked(self, name: str, node: Node) -> Node | None:
        """An item of a sorted bag, or the total or the mean of some that lie side by side."""
        source, *others = node.parts
        if not (found := self._in_order(source)) or not all(x.constant for x in others):
            return None
        array, row, ranks = found
        chosen = self._instance.value(
            rebuilt(node, lambda x: constant(ranks, x) if x is source else x)
        )
        ranks = tuple(sorted(ranks)) if name in ("sum", "mean") else (chosen,)
        if not ranks or ranks[-1] - ranks[0] >= len(ranks) or (others and name == "sum"):
            return None
        span, length = range(ranks[0], ranks[-1] + 1), self._arrays[array].length
        unit = Fraction(1, math.lcm(*(x.denominator for x in row)))
        if span.start > length - span.stop:  # it is quicker from the nearer end
            span, unit = range(length - span.stop, length - span.start), -unit
        total = self._stand_in("ranked", {array: [x // unit for x in row]}, node, span)
        factor = exact(unit / (len(span) if name == "mean" else 1))
        number = applied("*", total, constant(factor, node))
        is_a_truth = name not in ("sum", "mean") and all(type(x) is bool for x in row)
        return applied("!=", number, constant(0, node)) if is_a_truth else number

    def _in_order(self, node: Node) -> tuple[str, list[Rational], tuple[int, ...]] | None:
        """For a sorted bag, perhaps sliced or reversed: its array, the number that each value adds,
        and the rank of each item of the list."""
        node = opened(node)
        if node.op != "apply" or not node.parts or not all(x.constant for x in node.parts[1:]):
            return None
        source = node.parts[0]
        if node.data[0] in ("[:]", "reversed", "list", "tuple"):
            if not (found := self._in_order(source)):
                return None
            changed = rebuilt(node, lambda x: constant(found[2], x) if x is source else x)
            return found[0], found[1], tuple(items(self._instance.value(changed)))
        if (
            node.data not in (("sorted", ()), ("sorted", ("reverse",)))
            or len(bag := self._bag(source)) != 1
        ):
            return None
        ((array, row),) = bag.items()
        if any(len(added) != 1 for added in row) or not all(map(_is_number, _members(bag))):
            return None
        ranks = tuple(range(self._arrays[array].length))
        descends = bool(node.data[1]) and self._instance.value(node.parts[1])
        return array, _members(bag), ranks if descends else ranks[::-1]

    def _repeats(self, node: Node) -> Node | None:
        """`any(x == y for ...)` or `all(x != y for ...)`, over every pair of an array's items."""
        clauses = [node.parts[0]]
        while clauses[-1].op != "yield":
            clauses.append(clauses[-1].parts[1])
        (test,) = clauses.pop().parts
        if operator_of(test) != ("==" if node.op == "any" else "!="):
            return None
        array = self._combined(clauses, test) or self._indexed_pairs(clauses, test)
        count = array and self._distinct(self._bag(array), node)
        if not (array and count):
            return None
        length = constant(self._arrays[array.data].length, node)
        return applied("<" if node.op == "any" else "==", count, length)

    def _combined(self, clauses: list[Node], test: Node) -> Node | None:
        """The array, in `x == y for x, y in combinations(array, 2)`."""
        source, names = opened(clauses[0].parts[0]), [x.data for x in test.parts if x.op == "local"]
        if len(clauses) > 1 or operator_of(source) != "combinations" or len(set(names)) != 2:
            return None
        array, size = map(opened, source.parts)
        paired = clauses[0].data in (tuple(names), tuple(names[::-1]))
        of_two = size.op == "const" and size.data == 2
        return array if paired and of_two and array.op == "state" else None

    def _indexed_pairs(self, clauses: list[Node], test: Node) -> Node | None:
        """The array, in `array[i] == array[j] for ...`, if that comes to every pair."""
        if any(operator_of(side) != "[i]" for side in test.parts):
            return None
        (array, i), (other, j) = ((opened(side.parts[0]), side.parts[1]) for side in test.parts)
        loop = Node("yield", None, (applied("[,]", i, j),), test.place)
        for clause in reversed(clauses):
            loop = Node(clause.op, clause.data, (clause.parts[0], loop), clause.place)
        if loop.reads or not array.op == other.op == "state" or array.data != other.data:
            return None
        pairs = self._instance.datum(
            Node("list", None, (loop,), test.place), self._instance.scope()
        )
        every = itertools.combinations(range(self._arrays[array.data].length), 2)
        return array if set(map(frozenset, pairs)) == set(map(frozenset, every)) else None

    # Bags. An empty one stands for an expression that is not a bag.

    def _as_bag(self, node: Node) -> Bag:
        node = opened(node)
        name = operator_of(node)
        if node.op == "state":
            return {node.data: [(value,) for value in self._arrays[node.data].values]}
        if node.op == "list":
            return self._loop(node.parts[0])
        if name in ("list", "tuple", "reversed", "sorted") and node.parts:
            bag = self._bag(node.parts[0])
            return bag if name != "sorted" or all(map(_is_number, _members(bag))) else {}
        if name in ("+", "[*]") and node.parts and all(bags := list(map(self._bag, node.parts))):
            joined: Bag = {}
            for array, row in (entry for bag in bags for entry in bag.items()):
                joined[array] = [a + b for a, b in zip(joined.get(array, [()] * len(row)), row)]
            return self._listable(joined)
        return {}

    def _loop(self, loop: Node) -> Bag:
        """Over a bag, or over the indexes of an array that it uses only to take the items."""
        source, body = loop.parts
        pattern, bag = loop.data, self._bag(source)
        if source.constant and isinstance(pattern, str) and len(body.reads) == 1:
            (array,) = body.reads
            if items(self._instance.value(source)) == tuple(range(self._arrays[array].length)):
                bag = self._bag(Node("state", array, (), source.place))
                pattern, body = _ITEM, _without_index(body, pattern)
        over_some = Node(
            "for", pattern, (Node("local", "#some", (), source.place), body), loop.place
        )
        if not bag or body.reads or body.free - pattern_names(pattern):
            return {}
        listed, scope = Node("list", None, (over_some,), loop.place), self._instance.scope()
        return self._listable(
            {a: [self._instance.datum(listed, scope | {"#some": x}) for x in bag[a]] for a in bag}
        )

    def _listable(self, bag: Bag) -> Bag:
        longest = sum(self._arrays[array].length * max(map(len, bag[array])) for array in bag)
        return bag if longest <= limits.ITEMS else {}


def _without_index(node: Node, index: str) -> Node:
    """With one new name for `array[index]`. Any other use of either is left as it is."""
    rebinds = node.op in ("for", "lambda") and index in pattern_names(node.data)
    if rebinds or not (node.reads and index in node.free):
        return node
    if operator_of(node) == "[i]" and [opened(x).op for x in node.parts] == ["state", "local"]:
        return Node("local", _ITEM, (), node.place)
    return rebuilt(node, lambda part: _without_index(part, index))


def _members(bag: Bag) -> list[Value]:
    return [member for row in bag.values() for added in row for member in added]


def _is_number(value: Value) -> bool:
    if not isinstance(value, int | Fraction):
        return False
    return max(abs(value.numerator), value.denominator).bit_length() < _LONGEST_NUMBER

"""What the domain of a pick or a draw offers, in a state that is symbolic."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.lifted import Lifted
from verifier.compile.lifted.quotients import is_quotient
from verifier.compile.lifted.unlisted import SymbolicRange
from verifier.compile.symbolic import (
    COLLECTIONS,
    Symbolic,
    as_data,
    dense_list,
    is_dense,
    is_plain,
    kind_of,
    make_list,
    make_set,
)
from verifier.compile.terms import Condition, Scalar, bounds_of, integer_bounds
from verifier.compile.unroll import Unroller
from verifier.compile.unroll.scopes import involves_variables
from verifier.language.domains import Arrays, Listed, Range, Subsets, domain_of
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.setting import Scope
from verifier.language.tree import Node, opened, operator_of
from verifier.language.values import INF, Domain, Rational, Value

_MOST_ITEMS = 2_000


class Offer:
    """A list or a set. Like all work on the algebra, its methods run within an `attempt`."""

    def __init__(self, on: Lifted, source: Symbolic) -> None:
        self.on, self.source = on, source

    def candidates(self) -> Domain:
        """All that it can hold, in any state."""
        if isinstance(self.source, Domain):
            return self.source
        every = self.on.candidates(self.source)
        return Range(every) if type(every) is range else Listed(every)

    def holds(self, value: Symbolic) -> Condition:
        if isinstance(self.source, Domain) and self.source.is_weighted:
            raise Unsupported("a choice from a weighted domain depends on the state")
        return self.on.holds("in", value, self.source)

    def weight(self, value: Symbolic) -> Scalar:
        """How often it lists a value, given that it holds it."""
        on = self.on
        if kind_of(self.source) == "set" or isinstance(self.source, SymbolicRange | Range):
            return 1
        copies = (on.graph.all([guard, on.equal(value, x)]) for guard, x in on.bag(self.source))
        return on.graph.sum((1, copy) for copy in copies)

    def total(self) -> Scalar:
        """Of the weights."""
        return self.on.apply("len", self.source)


class _SubsetsOffer(Offer):
    """`subsets` of some items, which are too many to unroll as a list."""

    def __init__(self, on: Lifted, members: dict[Value, Condition], size: Scalar | None) -> None:
        super().__init__(on, None)
        self.members, self._size = members, size

    def candidates(self) -> Domain:
        return Subsets(tuple(self.members), self._size if isinstance(self._size, int) else None)

    def holds(self, value: Symbolic) -> Condition:
        if kind_of(value) != "set":
            if is_plain(value):
                return False
            raise Unsupported("a choice among sets may be no set")
        graph, chosen = self.on.graph, self.on.members(value)
        inside = graph.all(
            graph.any([graph.negate(taken), self.members.get(member, False)])
            for member, taken in chosen.items()
        )
        if self._size is None:
            return inside
        count = graph.sum((1, taken) for taken in chosen.values())
        return graph.all([inside, graph.equal(count, self._size)])

    def weight(self, value: Symbolic) -> Scalar:
        return 1

    def total(self) -> Scalar:
        count = self.on.graph.sum((1, held) for held in self.members.values())
        if self._size is None:
            return self.on.apply("**", 2, count)
        return self.on.apply("comb", count, self._size)


class _WeightedOffer(Offer):
    """`weighted({...})`, whose keys are plain."""

    def __init__(self, on: Lifted, weights: dict[Value, Scalar]) -> None:
        super().__init__(on, None)
        self._weights = weights

    def candidates(self) -> Domain:
        return Listed(tuple(self._weights))

    def holds(self, value: Symbolic) -> Condition:
        return self.on.truth(self.weight(value))

    def weight(self, value: Symbolic) -> Scalar:
        options = [(self.on.equal(value, key), weight) for key, weight in self._weights.items()]
        return self.on.select([*options, (True, 0)])

    def total(self) -> Scalar:
        return self.on.apply("sum", dense_list(self._weights.values()))


class Items(NamedTuple):
    """A domain whose members are made of independent choices: one from each of the `parts`."""

    parts: Sequence[Offer]
    member: Callable[[Sequence[Symbolic]], Symbolic]


class _RowsOffer(Offer):
    """A `product`, which is too long to unroll as a list."""

    def __init__(self, on: Lifted, parts: Sequence[Offer]) -> None:
        super().__init__(on, None)
        self._parts = parts

    def candidates(self) -> Domain:
        values = dict.fromkeys(x for part in self._parts for x in part.candidates())
        return Arrays(len(self._parts), tuple(values))

    def _with_parts(self, value: Symbolic) -> list[tuple[Offer, Symbolic]]:
        entries = self.on.entries(value) if kind_of(value) == "list" else ()
        if len(entries) != len(self._parts) or not is_dense(entries):
            raise Unsupported("a choice among lists may be no list of their length")
        return [(part, item) for part, (_, item) in zip(self._parts, entries)]

    def holds(self, value: Symbolic) -> Condition:
        return self.on.graph.all(part.holds(item) for part, item in self._with_parts(value))

    def weight(self, value: Symbolic) -> Scalar:
        weights = (part.weight(item) for part, item in self._with_parts(value))
        return self.on.apply("prod", dense_list(weights))

    def total(self) -> Scalar:
        return self.on.apply("prod", dense_list(part.total() for part in self._parts))


def has_items(node: Node) -> bool:
    """Whether it is written as an `array`, a `product`, or the `subsets` of every size."""
    call = opened(node)
    if call.op == "call":
        function = call.parts[0]
        return (function.op, function.data, call.data) == ("builtin", "product", ())
    forms = [("array", ()), ("product", ()), ("product", ("repeat",))]
    return call.op == "apply" and (call.data in forms or _are_all_subsets(call))


def _are_all_subsets(call: Node) -> bool:
    return operator_of(call) == "subsets" and len(call.parts) == 1


def items_of(unroller: Unroller, node: Node, scope: Scope) -> Items:
    """Like `offer_of`. A domain that is not one that `has_items` is its own one item."""
    on, call = unroller.algebra, opened(node)
    if not has_items(call):
        return Items([_part(unroller, node, scope)], itemgetter(0))
    if _are_all_subsets(call):
        members = _subsets(unroller, call, scope).members

        def subset(coins: Sequence[Symbolic]) -> Symbolic:
            return make_set(zip(members, map(on.graph.all, zip(members.values(), coins))))

        return Items([Offer(on, Listed((False, True)))] * len(members), subset)
    if operator_of(call) != "array":
        return Items(_factors(unroller, call, scope), dense_list)
    length = as_data(unroller.value(call.parts[0], scope))
    _, longest = integer_bounds(length)
    if longest > _MOST_ITEMS:
        raise _unknown(node)
    on.require(on.graph.between(length, 0, INF))
    guards = [on.graph.between(length, place + 1, INF) for place in range(longest)]
    element = _part(unroller, call.parts[1], scope)
    return Items([element] * len(guards), lambda row: make_list(zip(guards, row)))


def _part(unroller: Unroller, node: Node, scope: Scope) -> Offer:
    """It may be a weighted domain, which is no symbolic value."""
    if involves_variables(node, scope):
        return offer_of(unroller, node, scope)
    try:
        return Offer(unroller.algebra, unroller.instance.domain(node, scope))
    except PuzzleError:
        raise unroller.algebra.undefined() from None


def _factors(unroller: Unroller, call: Node, scope: Scope) -> list[Offer]:
    """Of a `product`."""
    on = unroller.algebra
    repeat: Symbolic = 1
    if call.op == "call":
        entries = on.entries(unroller.value(call.parts[1], scope))
        if not is_dense(entries):
            raise _unknown(call)
        sources = [source for _, source in entries]
    else:
        sources = [unroller.value(part, scope) for part in call.parts]
        repeat = sources.pop() if call.data[1] else 1
    is_weighted = any(isinstance(source, Domain) and source.is_weighted for source in sources)
    if is_weighted or type(repeat) is not int or not 0 <= repeat <= _MOST_ITEMS:
        raise _unknown(call)
    return [_of_a_collection(on, source, call) for source in sources] * repeat


def offer_of(unroller: Unroller, node: Node, scope: Scope) -> Offer:
    """Within an `attempt`, which gathers the ways in which the domain fails."""
    on, call = unroller.algebra, opened(node)
    if call.op == "apply" and not call.constant:
        if call.data[0] == "subsets":
            return _subsets(unroller, call, scope)
        table = call.parts[0] if call.data == ("weighted", ()) else None
        if table and table.op == "apply" and table.data[0] == "{+}":
            return _weighted(unroller, call, table.parts[0], scope)
    if has_items(call) and operator_of(call) != "array" and involves_variables(call, scope):
        with suppress(Unsupported):
            parts = _factors(unroller, call, scope)
            if math.prod(part.candidates().size for part in parts) > thresholds.NARROW:
                return _RowsOffer(on, parts)
    source = as_data(unroller.value(node, scope))
    if node.constant and kind_of(source) in (*COLLECTIONS, "string"):
        return Offer(on, source if isinstance(source, Domain) else unroller.instance.domain(node))
    return _of_a_collection(on, source, node)


def _of_a_collection(on: Lifted, source: Symbolic, node: Node) -> Offer:
    if kind_of(as_data(source)) not in COLLECTIONS and not isinstance(source, str):
        raise _unknown(node)
    return Offer(on, domain_of(source) if is_plain(source) else source)


def _subsets(unroller: Unroller, call: Node, scope: Scope) -> _SubsetsOffer:
    on, keywords = unroller.algebra, call.data[1]
    roles = ("items", "size")[: len(call.parts) - len(keywords)] + keywords
    given = {role: as_data(unroller.value(part, scope)) for role, part in zip(roles, call.parts)}
    pool, size = given["items"], given.get("size")
    if kind_of(pool) not in COLLECTIONS or not (size is None or bounds_of(size)):
        raise _unknown(call)
    entries, members = on.entries(pool), on.members(pool)
    if len(members) < len(entries) or not all(is_plain(item) for _, item in entries):
        raise Unsupported(f"the items of `{call.place.text}` may not be distinct")
    if size is not None:
        on.require(on.graph.between(size, 0, INF))
    return _SubsetsOffer(on, members, size)


def _weighted(unroller: Unroller, call: Node, pairs: Node, scope: Scope) -> Offer:
    on, weights = unroller.algebra, dict[Value, Scalar]()
    for guard, pair in on.entries(unroller.value(pairs, scope)):
        (_, key), (_, weight) = on.entries(pair)
        if not is_plain(key):
            raise _unknown(call)
        weight = on.graph.choose(guard, on.pack(weight), 0)
        on.require(is_amount(on, weight))
        is_new = as_data(key) not in weights
        weights[key] = weight if is_new else on.apply("+", weights[key], weight)
    on.require(on.graph.any(map(on.truth, weights.values())))
    return _WeightedOffer(on, weights)


def is_amount(on: Lifted, x: Scalar, may_be_negative: bool = False) -> Condition:
    """Whether it is a finite number, as a weight, a cost or a gain must be."""
    if bounds_of(x) or is_quotient(x):
        return may_be_negative or on.holds(">=", x, 0)
    return on.graph.apply(_is_finite if may_be_negative else _is_finite_from_zero, [x], (0, 1))


def _is_finite(value: Value) -> bool:
    return isinstance(value, Rational)


def _is_finite_from_zero(value: Value) -> bool:
    return isinstance(value, Rational) and value >= 0


def _unknown(node: Node) -> Unsupported:
    return Unsupported(f"the domain `{node.place.text}` cannot be compiled")

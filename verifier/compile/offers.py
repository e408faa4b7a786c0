"""What the domain of a pick or a draw offers, in a state that is symbolic."""

from __future__ import annotations

from verifier.compile.lifted import Lifted
from verifier.compile.lifted.quotients import is_quotient
from verifier.compile.lifted.unlisted import SymbolicRange
from verifier.compile.symbolic import COLLECTIONS, Symbolic, as_data, dense_list, is_plain, kind_of
from verifier.compile.terms import Condition, Scalar, bounds_of
from verifier.compile.unroll import Unroller
from verifier.language.domains import Listed, Range, Subsets, domain_of
from verifier.language.errors import Unsupported
from verifier.language.setting import Scope
from verifier.language.tree import Node, opened
from verifier.language.values import INF, Domain, Rational, Value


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
        self._members, self._size = members, size

    def candidates(self) -> Domain:
        return Subsets(tuple(self._members), self._size if isinstance(self._size, int) else None)

    def holds(self, value: Symbolic) -> Condition:
        if kind_of(value) != "set":
            if is_plain(value):
                return False
            raise Unsupported("a choice among sets may be no set")
        graph, chosen = self.on.graph, self.on.members(value)
        inside = graph.all(
            graph.any([graph.negate(taken), self._members.get(member, False)])
            for member, taken in chosen.items()
        )
        if self._size is None:
            return inside
        count = graph.sum((1, taken) for taken in chosen.values())
        return graph.all([inside, graph.equal(count, self._size)])

    def weight(self, value: Symbolic) -> Scalar:
        return 1

    def total(self) -> Scalar:
        count = self.on.graph.sum((1, held) for held in self._members.values())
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


def offer_of(unroller: Unroller, node: Node, scope: Scope) -> Offer:
    """Within an `attempt`, which gathers the ways in which the domain fails."""
    on, call = unroller.algebra, opened(node)
    if call.op == "apply" and not call.constant:
        if call.data[0] == "subsets":
            return _subsets(unroller, call, scope)
        table = call.parts[0] if call.data == ("weighted", ()) else None
        if table and table.op == "apply" and table.data[0] == "{+}":
            return _weighted(unroller, call, table.parts[0], scope)
    source = as_data(unroller.value(node, scope))
    if kind_of(source) not in COLLECTIONS and not isinstance(source, str):
        raise _unknown(node)
    if not is_plain(source) or isinstance(source, Domain):
        return Offer(on, source)
    return Offer(on, unroller.instance.domain(node) if node.constant else domain_of(source))


def _subsets(unroller: Unroller, call: Node, scope: Scope) -> Offer:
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

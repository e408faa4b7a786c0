"""The picks and the draws of a move, listed, and its keys worked out in the format's order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.lifted.unlisted import SymbolicRange
from verifier.compile.rules import CompiledRules, Guarded
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import COLLECTIONS, as_data, dense_list, is_plain, kind_of, never
from verifier.compile.terms import Condition, Scalar, bounds_of
from verifier.compile.unroll import Unrolled
from verifier.language.domains import Subsets, domain_of
from verifier.language.errors import OverLimit, PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.setting import Scope
from verifier.language.tree import STATE, Node, opened
from verifier.language.values import INF, Number, Rational, Value
from verifier.language.weights import weighed

_WAY_LIMIT = 200_000


class Way(NamedTuple):
    """A value for each choice. Its share is the part of its chance that no state affects."""

    values: State
    share: Number


class NoWays(Exception):
    """A domain fails, or leaves chance nothing to draw."""


class UnlistedDomain(Unsupported):
    """Nothing is known of what a domain that reads the state can hold."""

    def __init__(self, node: Node) -> None:
        super().__init__(f"the domain `{node.place.text}` cannot be compiled")


def varies(node: Node, scope: Scope) -> bool:
    """Whether it reads the state. In a game's scope, `player` is a plain number."""
    return not all(is_plain(scope[STATE + name]) for name in node.reads)


def ways(rules: CompiledRules, choices: dict[str, Node], scope: Scope, chance: bool) -> list[Way]:
    """Every way to make the choices in any state, and perhaps more. Raises NoWays."""

    def extended(way: Way, later: Sequence[tuple[str, Node]]) -> Iterator[Way]:
        if not later:
            yield way
            return
        name, node = later[0]
        inner = scope | dict(zip(choices, way.values))
        divided = chance and not node.free.isdisjoint(choices)
        offered = _offered(rules, node, inner)
        if divided and not offered:
            raise NoWays(name)
        size = offered.total() if divided and not varies(node, scope) else 1
        for value, copies in offered.items():
            share = way.share * (Fraction(copies, size) if size > 1 else copies)
            yield from extended(Way((*way.values, value), share), later[1:])

    return _few(extended(Way((), 1), list(choices.items())))


def _few(items: Iterable[Value]) -> list[Value]:
    listed = list(islice(items, _WAY_LIMIT + 1))
    if len(listed) > _WAY_LIMIT:
        raise Unsupported(f"a move has more than {_WAY_LIMIT:,} choices")
    return listed


def _offered(rules: CompiledRules, node: Node, scope: Scope) -> Counter[Value]:
    """Each value with its weight, or where the state has a say, each that is possible, once."""
    if not varies(node, scope):
        try:
            domain = rules.instance.domain(node, scope)
        except (PuzzleError, OverLimit) as error:
            raise NoWays from error
        offered = Counter[Value]()
        for value, weight in _few(weighed(domain)):
            offered[value] += weight
        return offered
    if weights := _weights_of(rules, node, scope):
        return Counter(dict.fromkeys(weights.value, 1))
    subsets = _subsets_of(node, scope)
    source, fails = rules.unroller.unroll(subsets[0] if subsets else node, scope)
    if fails is True:
        raise NoWays
    if kind_of(source) not in (("set",) if subsets else COLLECTIONS):
        raise UnlistedDomain(node)
    possible = domain_of(source) if is_plain(source) else rules.algebra.candidates(source)
    if subsets:
        size = rules.instance.value(subsets[1], scope) if len(subsets) > 1 else None
        possible = Subsets(tuple(possible), size)
    if not possible and not never(fails):
        raise NoWays
    return Counter(dict.fromkeys(_few(possible), 1))


def _subsets_of(node: Node, scope: Scope) -> tuple[Node, ...]:
    """The arguments of `subsets(items)` or `subsets(items, size)`, if no state affects the size."""
    node = opened(node)
    if node.op != "apply" or node.data[0] != "subsets" or node.data[1] not in ((), ("size",)):
        return ()
    return () if any(varies(size, scope) for size in node.parts[1:]) else node.parts


def _weights_of(rules: CompiledRules, node: Node, scope: Scope) -> Unrolled | None:
    """For `weighted({...})` with plain keys: a dict of their weights, and where it fails."""
    node, graph, algebra = opened(node), rules.graph, rules.algebra
    if node.op != "apply" or node.data != ("weighted", ()):
        return None
    (table,) = node.parts
    if table.op != "apply" or table.data[0] != "{+}":
        return None

    def weights() -> dict[Value, Scalar]:
        found: dict[Value, Scalar] = {}
        for guard, pair in algebra.entries(rules.unroller.value(table.parts[0], scope)):
            (_, key), (_, weight) = algebra.entries(pair)
            if not is_plain(key):
                raise UnlistedDomain(node)
            weight = graph.choose(guard, algebra.pack(weight), 0)
            if bounds_of(weight):
                algebra.require(graph.between(weight, 0, INF))
            else:
                algebra.require(graph.apply(_is_a_weight, [weight], (0, 1)))
            is_new = as_data(key) not in found
            found[key] = weight if is_new else algebra.apply("+", found[key], weight)
        algebra.require(graph.any(found.values()))
        return found

    unrolled = rules.unroller.attempt(weights)
    if unrolled.fails is True:
        raise UnlistedDomain(node)
    return unrolled


def _is_a_weight(value: Value) -> bool:
    return isinstance(value, Rational) and value >= 0


class Working(Guarded):
    """Works through some keys, with a table of rows for the picks and draws."""

    def __init__(self, rules: CompiledRules, scope: Scope) -> None:
        super().__init__(rules, scope)
        self._rules = rules

    def value(self, node: Node | None, default: Value) -> Scalar:
        if node is None or never(self.guard):
            return default
        return self.attempt(self.algebra.pack, self.noted(self.unroller.unroll(node, self.scope)))

    def truth(self, node: Node | None, default: bool) -> Condition:
        if node is None or never(self.guard):
            return default
        return self.noted(self.unroller.condition(node, self.scope))

    def updated(self, shape: Shape, node: Node | None) -> list[Scalar]:
        return shape.slots if never(self.guard) else self.update(shape, node)

    def bind(self, names: Iterable[str], rows: Sequence[State]) -> Scalar:
        """Makes these names depend on a new variable, which numbers the rows."""
        if len(rows) > thresholds.TABLE_LIMIT:
            raise Unsupported(f"a move has more than {thresholds.TABLE_LIMIT:,} draws")
        row = self.graph.variable("row", range(len(rows)))
        for name, column in zip(names, zip(*rows)):
            self.scope[name] = self.graph.lookup(row, column) if len(rows) > 1 else column[0]
        return row

    def admit(self, name: str, node: Node) -> None:
        """Narrows the guard to where a bound choice lies in a domain that `varies`."""
        if weights := _weights_of(self._rules, node, self.scope):
            self.narrow(self._weight_of(name, self.noted(weights)))
            return
        subsets = _subsets_of(node, self.scope)
        source = self.noted(self.unroller.unroll(subsets[0] if subsets else node, self.scope))
        test = "<=" if subsets else "in"
        self.narrow(self.attempt(self.algebra.apply, test, self.scope[name], source))

    def _weight_of(self, name: str, weights: dict[Value, Scalar]) -> Scalar:
        """Of a bound choice, which may be no key."""
        options = [(self.algebra.equal(self.scope[name], key), w) for key, w in weights.items()]
        return self.algebra.select([*options, (True, 0)])

    def chance_of(self, name: str, node: Node, divided: bool) -> Scalar:
        """How often a domain that `varies` lists a bound draw, as a part of its size if divided."""
        graph, algebra = self.graph, self.algebra
        if weights := _weights_of(self._rules, node, self.scope):
            weight = self._weight_of(name, weights.value)
            if not divided:
                return weight
            total = self.attempt(algebra.apply, "sum", dense_list(weights.value.values()))
            return self.attempt(algebra.apply, "/", weight, total)
        if _subsets_of(node, self.scope):
            if divided:
                raise Unsupported(f"the domain `{node.place.text}` cannot be compiled")
            return 1
        source, copies = self.unroller.unroll(node, self.scope).value, 1
        if kind_of(source) not in COLLECTIONS:
            raise Unsupported(f"the domain `{node.place.text}` may or may not repeat a value")
        if kind_of(source) == "list" and not isinstance(source, SymbolicRange):
            drawn, entries = self.scope[name], algebra.bag(source)
            copies = graph.sum((1, graph.all([g, algebra.equal(drawn, x)])) for g, x in entries)
        if not divided:
            return copies
        return self.attempt(algebra.apply, "/", copies, self.attempt(algebra.apply, "len", source))

"""The picks and the draws of a move: as the rows of a table, or as variables for their items."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.moves import Working
from verifier.compile.offers import Offer, has_items, items_of
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import (
    Symbolic,
    is_plain,
    never,
)
from verifier.compile.terms import Scalar
from verifier.language.errors import OverLimit, PuzzleError, Unsupported
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.setting import Scope
from verifier.language.tree import STATE, Node
from verifier.language.values import Number, Value
from verifier.model.tallies import tally_of

_WAY_LIMIT = 200_000


class Way(NamedTuple):
    """A value for each choice. Its share is the part of its chance that no state affects."""

    values: State
    share: Number


class NoWays(Exception):
    """A domain fails, or leaves chance nothing to draw."""


def varies(node: Node, scope: Scope) -> bool:
    """Whether it reads the state, or a pick that is bound to variables. In a game's scope, `player`
    is a plain number."""
    names = (*node.free, *(STATE + name for name in node.reads))
    return not all(is_plain(scope.get(name)) for name in names)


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
        for value, weight in _few(domain.weighed()):
            offered[value] += weight
        return offered
    working = Working(rules, scope)
    possible = working.offer(node).candidates()
    if not possible and not never(working.fails):
        raise NoWays
    return Counter(dict.fromkeys(_few(possible.unweighted()), 1))


def bind_rows(working: Working, names: Iterable[str], rows: Sequence[State]) -> Scalar:
    """Makes these names depend on a new variable, which numbers the rows."""
    if len(rows) > thresholds.TABLE_LIMIT:
        raise Unsupported(f"a move has more than {thresholds.TABLE_LIMIT:,} draws")
    row = working.graph.variable("row", range(len(rows)))
    for name, column in zip(names, zip(*rows)):
        working.scope[name] = working.graph.lookup(row, column) if len(rows) > 1 else column[0]
    return row


def chance_of(working: Working, offer: Offer, drawn: Symbolic, divided: bool) -> Scalar:
    """The weight of a draw from a domain that `varies`; if divided, as a part of the total."""
    weight = working.attempt(offer.weight, drawn)
    if not divided:
        return weight
    return working.attempt(working.algebra.apply, "/", weight, working.attempt(offer.total))


def drawn_by_items(instance: Instance, rule: MoveRule) -> frozenset[str]:
    """The draws that are better not made rows of. No later domain may read one."""
    read = frozenset[str]().union(*(node.free for node in rule.draws.values()))
    nodes = {name: node for name, node in rule.draws.items() if name not in read}
    nodes = {name: node for name, node in nodes.items() if node.constant or has_items(node)}
    are_several = len(rule.draws) > 1 or any(map(has_items, nodes.values()))
    if instance.puzzle.kind == "strategy" or not are_several:
        return frozenset()
    many = thresholds.FEW_DRAWS + 1
    try:
        count = math.prod(instance.domain(x).size if x.constant else many for x in nodes.values())
    except (PuzzleError, OverLimit):
        return frozenset()
    return frozenset(nodes if count > thresholds.FEW_DRAWS else ())


class Item(NamedTuple):
    """Its `variable` numbers the values that it can have."""

    variable: Scalar
    weight: Scalar


def bind_items(working: Working, name: str, node: Node, divided: bool) -> list[Item]:
    """Binds a draw to a variable for each item. Where an array is shorter than it can be, the
    further items are drawn and never read, which changes no chance."""
    offered = working.attempt(items_of, working.unroller, node, working.scope)
    if not offered:
        raise Unsupported(f"the domain of `{name}` always fails")
    graph, items, values = working.graph, [], []
    for part in offered.parts:
        domain = part.candidates()
        if not 0 < domain.unweighted_size <= thresholds.TABLE_LIMIT:
            raise Unsupported(f"an item of `{name}` has no values, or too many")
        copies = tally_of(domain.weighed())
        variable = graph.variable(name, range(len(copies)))
        value, weight = (
            graph.lookup(variable, column) if len(column) > 1 else column[0]
            for column in (list(copies), list(copies.values()))
        )
        if domain is not part.source:
            weight = chance_of(working, part, value, divided)
            working.narrow(working.attempt(part.holds, value))
        items.append(Item(variable, weight))
        values.append(value)
    working.scope[name] = working.attempt(offered.member, values)
    return items

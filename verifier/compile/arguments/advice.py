"""The moves that a rule names, each with the condition under which it does.

A move whose picks depend on the state is one term, whose values are never listed. Choices among
such moves, and sets and mixes of them, are taken apart again at the end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from verifier.compile.graph import TermGraph
from verifier.compile.lifted import Lifted
from verifier.compile.lifted.total import MoveOf
from verifier.compile.symbolic import (
    Compound,
    Entry,
    Symbolic,
    SymbolicList,
    SymbolicSet,
    dense_list,
    is_plain,
    kind_of,
    never,
)
from verifier.compile.terms import Condition, Term, unwrapped
from verifier.compile.unroll import Unroller
from verifier.language.closures import MoveMaker, in_order
from verifier.language.errors import Failure, Unsupported
from verifier.language.instance import State
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Move, Value, require_data
from verifier.language.weights import Weighted
from verifier.model.following import RuleFollower


class Named(NamedTuple):
    guard: Condition
    name: str
    picks: tuple[Symbolic, ...]


class NamedMoves(NamedTuple):
    moves: list[Named]
    fails: Condition  # the rule has no value, or one that is not made of moves


def advice_of(rule: RuleFollower, graph: TermGraph, state: State) -> NamedMoves:
    """`state` holds the symbolic value of each variable."""
    unroller = _NamingUnroller(rule, graph)
    algebra = unroller.naming
    value, fails = unroller.unroll(rule.rule.play, rule.instance.scope(state, rule.player))
    moves, failures = [], [fails]
    for guard, item in algebra.options(value):
        for present, move in algebra.alternatives(guard, item):
            if isinstance(move, Term):
                moves.append(Named(present, move.data.name, algebra.picks[move]))
            elif isinstance(move, Move):
                moves.append(Named(present, move.name, move.picks))
            else:
                failures.append(present)
    return NamedMoves(moves, graph.any(failures))


def _is_rational(x: Symbolic) -> bool:
    possible = x.values or () if isinstance(x, Term) else (x,)
    return kind_of(x) == "number" and all(isinstance(v, int | Fraction) for v in possible)


class _MoveSet(SymbolicSet):
    """A set in which some moves are terms. It can be joined to others, tested and returned."""

    def __init__(self, held: Sequence[Entry]) -> None:
        self.held, self.source = held, ()

    @property
    def members(self) -> dict[Value, Condition]:  # type: ignore[override]
        raise Unsupported("a set of moves that depend on the state is taken apart")


class _Options(Compound):
    """A mix, or what is a set in some states and not in others. It can only be returned."""

    def __init__(self, held: Sequence[Entry]) -> None:
        self.held = held


class _Naming(Lifted):
    graph: TermGraph

    def __init__(self, graph: TermGraph, fail: Callable[[Condition], None]) -> None:
        super().__init__(graph, fail)
        self.picks: dict[Term, tuple[Symbolic, ...]] = {}  # of each move that is a term

    def move(self, name: str, picks: Sequence[Symbolic]) -> Symbolic:
        if all(map(is_plain, picks)):
            return Move(name, require_data(tuple(picks)))
        term = self.graph.unlisted(MoveOf(name), list(map(self.pack, picks)))
        self.picks[term] = tuple(picks)
        return term

    def mix(self, pairs: Symbolic) -> _Options:
        """`weighted` of a table. A move that comes twice is named if either weight is above 0."""
        graph, held = self.graph, []
        for guard, pair in self.entries(pairs):
            (_, move), (_, weight) = self.entries(pair)
            if not _is_rational(weight):
                raise Unsupported("the weight of a move may not be a finite number")
            self.fail(graph.all([guard, self.holds("<", weight, 0)]))
            held.append((graph.all([guard, self.truth(weight)]), move))
        self.require(graph.any(guard for guard, _ in held))
        return _Options(held)

    def apply(self, name: str, *arguments: Symbolic, **named: Symbolic) -> Symbolic:
        first = arguments[0] if arguments else None
        if name == "set" and isinstance(first, SymbolicList):
            if any(self._is_open_move(item) for _, item in first.entries):
                return _MoveSet(first.entries)
        elif name == "|" and any(isinstance(x, _MoveSet) for x in arguments):
            if all(kind_of(x) == "set" for x in arguments):
                return _MoveSet([entry for x in arguments for entry in self.options(x)])
        elif name in ("[i]", "[-i]", "unpack") and isinstance(first, Term) and first in self.picks:
            arguments = (dense_list(self.picks[first]), *arguments[1:])
        return super().apply(name, *arguments, **named)

    def _is_open_move(self, x: Symbolic) -> bool:
        if not isinstance(x, Term):
            return False
        return x in self.picks or (x.op == "ite" and any(map(self._is_open_move, x.args[1:])))

    def truth(self, x: Symbolic) -> Condition:
        if isinstance(x, _MoveSet):
            return self.graph.any(guard for guard, _ in x.held)
        return super().truth(x)

    def merge(self, condition: Condition, a: Symbolic, b: Symbolic) -> Symbolic:
        sets = [kind_of(x) == "set" for x in (a, b)]
        held = any(isinstance(x, _MoveSet | _Options | Weighted) for x in (a, b))
        moves = any(kind_of(x) == "move" or self._is_open_move(x) for x in (a, b))
        if not isinstance(condition, Term) or not (held or (moves and any(sets))):
            return super().merge(condition, a, b)
        graph = self.graph
        sides = ((condition, a), (graph.negate(condition), b))
        entries = [(graph.all([c, g]), x) for c, side in sides for g, x in self.options(side)]
        return _MoveSet(entries) if all(sets) else _Options(entries)

    def options(self, value: Symbolic) -> Sequence[Entry]:
        """The items of a set or a mix, or else the value alone."""
        if isinstance(value, _MoveSet | _Options):
            return value.held
        if isinstance(value, Weighted):
            return [(True, move) for move in value.values]
        if isinstance(value, Term) and value.values:
            cases = self.cases(value)
            return [(self.graph.all([c, g]), x) for v, c in cases for g, x in self.options(v)]
        return self.entries(value) if kind_of(value) == "set" else [(True, value)]

    def alternatives(self, guard: Condition, item: Symbolic) -> Iterator[Entry]:
        """What the item may be, where the guard holds. A term among those is a single move."""
        graph = self.graph
        if never(guard):
            return
        if not isinstance(item, Term) or item in self.picks:
            yield guard, item
        elif item.op == "ite" and not item.values:
            test, then, otherwise = item.args
            yield from self.alternatives(graph.all([guard, test]), then)
            yield from self.alternatives(graph.all([guard, graph.negate(test)]), otherwise)
        else:
            for value, condition in self.cases(unwrapped(item)):
                yield from self.alternatives(graph.all([guard, condition]), value)


class _NamingUnroller(Unroller):
    def __init__(self, rule: RuleFollower, graph: TermGraph) -> None:
        super().__init__(rule.instance, graph)
        self.algebra = self.naming = _Naming(graph, self._fail)

    def _apply(self, node: Node, scope: Scope) -> Symbolic:
        table = node.parts[0] if node.data == ("weighted", ()) else None
        if table and table.op == "apply" and table.data[0] == "{+}":
            return self.naming.mix(self.value(table.parts[0], scope))
        return super()._apply(node, scope)

    def _invoke(self, function: Symbolic, arguments: list[Symbolic], named: Scope) -> Symbolic:
        if not isinstance(function, MoveMaker):
            return super()._invoke(function, arguments, named)
        picks = list(self.instance.puzzle.moves[function.name].picks)
        try:
            return self.naming.move(function.name, in_order(picks, arguments, named))
        except Failure:
            raise self.algebra.undefined() from None

"""Moves that commute, as clauses: a plan is then just how often each move is made.

Lights Out needs this, and so do puzzles of clocks, or of sets that must cover something. Each move
must be legal everywhere, and give each slot a value that depends on that slot alone. Such a change
is a small table, so whether two commute is seen by trying every value.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Container
from fractions import Fraction
from itertools import combinations

from verifier.compile.constraints.encoder import Encoder
from verifier.compile.graph import TermGraph
from verifier.compile.partial import Partial
from verifier.compile.rewriting import substituted
from verifier.compile.strategy.ground import GroundMove, GroundMoves
from verifier.compile.symbolic import never
from verifier.compile.terms import Scalar, Term, evaluate, variables_of
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.values import INF, Move, Number, Value

Change = tuple[int, ...]  # for each value of a slot, the place of the value that it becomes
_MOST_POWERS = 64


class Multisets:
    """Satisfied by so many of each move as lead from the start to success, or to a failing rule,
    for less than `below`. Whether play is lost on the way is left out, which only helps."""

    def __init__(self, ground: GroundMoves, start: State, priced: bool, below: Number) -> None:
        self._graph = graph = TermGraph()
        self.encoder = Encoder()
        self._counts: dict[Move, Scalar] = {}
        state: dict[Term, Scalar] = ground.rules.assignment(start)
        costs: list[tuple[Fraction, Scalar]] = []
        for each, changes in _commuting(ground):
            if isinstance(cost := each.cost if priced else 1, Term):
                raise Unsupported("a cost depends on the state")
            powers = _powers(changes)
            self._counts[each.move] = count = graph.integer(str(each.move), 0, len(powers) - 1)
            costs.append((Fraction(cost), count))
            for slot in changes:
                state[slot] = self._after(slot, state[slot], [p[slot] for p in powers], count)
        self.encoder.require(graph.any(substituted(graph, [ground.won, ground.broken], state)))
        if below < INF:
            unit = math.lcm(*(cost.denominator for cost, _ in costs))
            total = graph.sum((int(cost * unit), count) for cost, count in costs)
            self.encoder.require(graph.between(total, 0, math.ceil(below * unit) - 1))
        self.cnf = self.encoder.cnf

    def _after(self, slot: Term, held: Scalar, powers: list[Change], count: Scalar) -> Scalar:
        graph, values, result = self._graph, slot.values or (), held
        for times, change in enumerate(powers[1:], 1):
            table = values, tuple(values[place] for place in change)
            changed = graph.apply(Partial(_looked_up, table), [held], slot.bounds)
            result = graph.choose(graph.equal(count, times), changed, result)
        return result

    def plan(self, model: Container[int]) -> tuple[Move, ...]:
        counts = ((move, self.encoder.value(x, model)) for move, x in self._counts.items())
        return tuple(move for move, count in counts for _ in range(count))


def _looked_up(table: tuple[tuple[Value, ...], tuple[Value, ...]], value: Value) -> Value:
    values, results = table
    return results[values.index(value) if value in values else 0]


def _commuting(ground: GroundMoves) -> list[tuple[GroundMove, dict[Term, Change]]]:
    found, by_slot = [], defaultdict[Term, set[Change]](set)
    for each in ground:
        if isinstance(each.legal, Term) or not never(each.fails):
            raise Unsupported("a move may be illegal, or fail")
        changes = {slot: _change(slot, new) for slot, new in each.changes.items()}
        for slot, change in changes.items():
            by_slot[slot].add(change)
        found.append((each, changes))
    for some in by_slot.values():
        if any(_then(a, b) != _then(b, a) for a, b in combinations(some, 2)):
            raise Unsupported("the moves do not commute")
    return found


def _change(slot: Term, new: Scalar) -> Change:
    if not slot.values or variables_of([new]) not in ([], [slot]):
        raise Unsupported("a move's effect on one slot depends on others")
    return tuple(slot.values.index(evaluate([new], {slot: value})[0]) for value in slot.values)


def _then(first: Change, second: Change) -> Change:
    return tuple(second[place] for place in first)


def _powers(changes: dict[Term, Change]) -> list[dict[Term, Change]]:
    """The move made 0, 1, 2, ... times, until one more does what fewer did."""
    powers = [{slot: tuple(range(len(change))) for slot, change in changes.items()}]
    while (later := {x: _then(powers[-1][x], changes[x]) for x in changes}) not in powers:
        if len(powers) == _MOST_POWERS:
            raise Unsupported(f"a move may be worth making more than {_MOST_POWERS} times")
        powers.append(later)
    return powers

"""What comes of a legal move, for each of its draws.

Draws are the rows of a table, or are made item by item. An effect that leaves some of the state
unread is the same for all states that differ only there. It is then `shared`: each of those leads
to one *chance node*, where the draw is made.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import Column, reader_of
from verifier.compile.arrays.program import Program, Worked, holds, vector_of
from verifier.compile.moves import Working
from verifier.compile.packed.arcs import Amounts, fractions_in, offsets, product, runs, shrunk
from verifier.compile.packed.choices import Item, Way, bind_items, bind_rows, chance_of, varies
from verifier.compile.packed.items import ItemScan
from verifier.compile.packed.layout import Layout
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Scalar, Term, count_of, variables_of
from verifier.compile.vectors import Array, Vector
from verifier.language.instance import State
from verifier.language.puzzle import MoveRule
from verifier.language.setting import Scope


class Leap(NamedTuple):
    """One move: where it is legal, and for each row of draws whether that is possible and what the
    key gains. `row` is the variable that numbers the rows."""

    legal: Condition
    row: Scalar
    rows: int
    possible: Condition
    shift: Scalar


class Drawn(NamedTuple):
    """Arcs, move by move for each state. Those of a state in `troubled` mean nothing."""

    state: Array  # its place in the batch
    move: Array  # its place in the block
    shift: Array  # of the key
    weight: Array
    cost: Amounts
    gain: Amounts
    again: Array
    observed: Vector
    troubled: Array


class DrawTable(NamedTuple):
    """For each move, its picks that the `scope` does not bind, and the ways to make the draws that
    are not made `by_items`. One entry serves for all moves where the scope binds every pick."""

    scope: Scope
    moves: Sequence[tuple[State, list[Way]]]
    by_items: frozenset[str]


class MoveEffect:
    """`known` terms are worked out for the states already."""

    def __init__(
        self,
        rules: CompiledRules,
        layout: Layout,
        rule: MoveRule,
        table: DrawTable,
        known: Container[Term],
    ) -> None:
        self._first_row = offsets(np.array([len(draws) for _, draws in table.moves]))
        self._one_row_each = all(len(draws) == 1 for _, draws in table.moves)
        working = Working(rules, table.scope.copy())
        items = self._bind(working, rule, table)
        self._weight = working.weigh(rule)
        self._possible = working.guard
        after, observed, self._cost, self._gain, self._again = working.effect(rule)
        self._shift = layout.shift(after)
        self._observed = working.attempt(rules.algebra.pack, observed)
        self._fails = working.fails
        self._leads_on = rules.graph.all([working.guard, rules.graph.negate(self._fails)])
        variables = [item.variable for item in items if isinstance(item.variable, Term)]
        weights = {x: weight for x, weight in items if x in variables_of([weight])}
        self._factors += [weight for x, weight in items if x not in weights and weight != 1]
        others = [self._possible, self._weight, self._observed, self._fails, *self._factors]
        others += [self._cost, self._gain, self._again]
        self._scan = ItemScan(variables, [self._shift, *others], weights) if items else None
        self.program = Program(self._scan.inputs if self._scan else [self._shift, *others], known)
        is_plain = self._possible is True and "weight" not in rule.keys and not items
        self._is_certain = self._one_row_each and is_plain
        self.unread: list[Term] = []  # where it is shared
        way_count = int(self._first_row[-1]) * (self._scan.way_count if self._scan else 1)
        if way_count >= thresholds.WORTH_SHARING * len(table.moves) and rule.draws:
            read = set(variables_of([*after, *others, *weights.values()]))
            unread = [variable for variable in layout.variables if variable not in read]
            if math.prod(map(count_of, unread)) >= thresholds.WORTH_SHARING:
                self.unread = unread

    def _bind(self, working: Working, rule: MoveRule, table: DrawTable) -> list[Item]:
        """The first items of all the draws come first, since a rule may compare them in pairs."""
        by_chance = working.rules.instance.puzzle.kind != "strategy"
        rows = [(*picks, *way.values) for picks, draws in table.moves for way in draws]
        shares = [way.share for _, draws in table.moves for way in draws]
        names = [name for name in rule.picks if name not in table.scope]
        names += [name for name in rule.draws if name not in table.by_items]
        working.narrow(bool(rows))
        self._row = bind_rows(working, names, rows or [()])
        self._read_row = reader_of(self._row)
        shares_vary = len(set(shares)) > 1 and by_chance
        self._factors = [working.graph.lookup(self._row, shares)] if shares_vary else []
        items = []
        for name, node in rule.draws.items() if rows else ():
            divided = not node.free.isdisjoint(rule.draws)
            if name in table.by_items:
                items.append(bind_items(working, name, node, divided))
            elif varies(node, table.scope):
                offer, drawn = working.offer(node), working.scope[name]
                if by_chance:
                    self._factors.append(chance_of(working, offer, drawn, divided))
                working.admit(name, offer, drawn)
        return list(filter(None, chain.from_iterable(zip_longest(*items))))

    def leap(self, legal: Condition) -> Leap | None:
        if self._scan:
            return None
        return Leap(legal, self._row, int(self._first_row[-1]), self._leads_on, self._shift)

    def drawn(
        self, column_of: Callable[[Term, Array], Column], states: Array, moves: Array
    ) -> Iterator[Drawn]:
        """For these pairs of a state and a move. `column_of` gives an input's, by pairs."""
        pairs = np.arange(len(states))
        rows = moves if len(self._first_row) > 2 else np.zeros(len(moves), np.int32)
        if not self._one_row_each:
            places, first = runs(self._first_row, rows)
            pairs, rows = pairs.repeat(np.diff(first)), np.asarray(places)
        has_a_draw = np.zeros(len(states), bool)
        if len(rows):
            inputs = self.program.inputs
            columns = (
                self._read_row(rows) if x is self._row else column_of(x, pairs) for x in inputs
            )
            worked = self.program.run(dict(zip(inputs, columns)))
            parts = self._scan.run(pairs, worked) if self._scan else [(pairs, None, worked)]
            for pairs, ways, worked in parts:
                yield self._arcs(states, moves, pairs, ways, worked, has_a_draw)
        if not has_a_draw.all():
            none = pairs[:0]
            free = Amounts(none)
            yield Drawn(none, none, none, none, free, free, none, Vector(none), states[~has_a_draw])

    def _arcs(
        self,
        states: Array,
        moves: Array,
        pairs: Array,
        ways: Array | None,
        worked: Worked,
        has_a_draw: Array,
    ) -> Drawn:
        """There is a row for each of the `pairs`. It marks those that have a draw."""
        state, count = states.take(pairs), len(pairs)
        cost, gain = (Amounts.of_vector(vector_of(worked, x)) for x in (self._cost, self._gain))
        shift = worked[self._shift] if isinstance(self._shift, Term) else np.array([self._shift])
        observed, again = vector_of(worked, self._observed), holds(worked, self._again)
        is_kept = holds(worked, self._possible)
        kept = slice(None) if is_kept.all() else np.flatnonzero(np.broadcast_to(is_kept, count))
        has_a_draw[pairs[kept]] = True
        weight = np.ones(1, np.int8) if self._is_certain else self._weights(worked, pairs, ways)
        troubled = state[:0]
        if not never(self._fails):
            troubled = state[np.broadcast_to(holds(worked, self._fails), count)]

        def column(array: Array) -> Array:
            """One item stands for all."""
            return array if len(array) < count else array[kept]

        return Drawn(
            column(state),
            column(moves.take(pairs)),
            column(shift),
            column(weight),
            Amounts(column(cost.numerators), cost.denominator),
            Amounts(column(gain.numerators), gain.denominator),
            column(again),
            Vector(column(observed.array), observed.values),
            troubled,
        )

    def _weights(self, worked: Worked, pairs: Array, ways: Array | None) -> Array:
        """Whole numbers in the right proportion within each pair."""
        above, below = _ratios(vector_of(worked, self._weight))
        for factor in self._factors:
            numerators, denominators = _ratios(vector_of(worked, factor))
            above, below = product(above, numerators), product(below, denominators)
        if below.min() != below.max():
            above = shrunk(
                product(above, _over_its_pair(np.lcm, below.astype(object), pairs) // below)
            )
        if ways is None:
            return above
        above = product(above, ways)
        return shrunk(above // np.maximum(_over_its_pair(np.gcd, above, pairs), 1))


def _over_its_pair(combine: np.ufunc, numbers: Array, pairs: Array) -> Array:
    """For each row, the result for all the rows of its pair."""
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    return shrunk(combine.reduceat(numbers, firsts)).repeat(np.diff(firsts, append=len(pairs)))


def _ratios(x: Vector) -> tuple[Array, Array]:
    """The numerators and denominators of weights."""
    if x.values is None:
        return np.maximum(x.array, 0), np.ones(1, np.int8)
    numbers, codes = fractions_in(x)
    numbers = [max(number, Fraction(0)) for number in numbers]
    common = math.lcm(*{number.denominator for number in numbers})
    if common.bit_length() < 16:
        return Amounts.of(numbers).numerators[codes], np.ones(1, np.int8)
    above, below = zip(*(number.as_integer_ratio() for number in numbers))
    top, bottom = (shrunk(np.array(table, object))[codes] for table in (above, below))
    return top, bottom

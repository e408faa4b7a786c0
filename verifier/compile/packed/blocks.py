"""A *block* is one move, or many moves of one rule, as programs on arrays.

Where a rule has few moves each is a block, since fixed picks leave far less to work out. Legality
is worked out for every state, and the rest only where the move is legal.
"""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import reader_of, taken
from verifier.compile.arrays.program import Program, Worked, holds, vector_of
from verifier.compile.moves import Working
from verifier.compile.packed.arcs import SAFE, Amounts, offsets, runs, shrunk
from verifier.compile.packed.choices import NoWays, Way, bind_rows, chance_of, varies, ways
from verifier.compile.packed.layout import Layout
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Scalar, Term
from verifier.compile.vectors import Array, Vector, coded
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.puzzle import MoveRule
from verifier.language.values import Move, Rational, Value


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


def blocks_of(
    rules: CompiledRules, layout: Layout, rule: MoveRule, player: int
) -> Iterator[MoveBlock]:
    try:
        picks = [way.values for way in ways(rules, rule.picks, rules.scope(player), chance=False)]
    except NoWays:
        raise Unsupported(f"a domain of the picks of `{rule.name}` may fail") from None
    block = partial(MoveBlock, rules, layout, rule, player)
    batch: list[tuple[State, list[Way]]] = []
    rows, by_chance = 0, rules.instance.puzzle.kind != "strategy"
    draws: list[Way] | None = None
    draws_vary = any(node.free & set(rule.picks) for node in rule.draws.values())
    for values in picks:
        if draws is None or draws_vary:
            scope = rules.scope(player) | dict(zip(rule.picks, values))
            try:
                draws = ways(rules, rule.draws, scope, by_chance)
            except NoWays:
                draws = []  # then the move is in trouble wherever it is legal
        if batch and (
            len(picks) <= thresholds.FEW_MOVES or rows + len(draws) > thresholds.BLOCK_ROWS
        ):
            yield block(batch)
            batch, rows = [], 0
        batch.append((values, draws))
        rows += max(len(draws), 1)
    if batch:
        yield block(batch)


class MoveBlock:
    """`legal` and `fails` are terms of the state and of `pick`, which numbers the moves."""

    def __init__(
        self,
        rules: CompiledRules,
        layout: Layout,
        rule: MoveRule,
        player: int,
        moves: Sequence[tuple[State, list[Way]]],
    ) -> None:
        self.moves = tuple(Move(rule.name, picks) for picks, _ in moves)
        self.row_count = sum(max(len(draws), 1) for _, draws in moves)
        working = Working(rules, rules.scope(player))
        self.pick = bind_rows(working, rule.picks, [picks for picks, _ in moves])
        for name, node in rule.picks.items():
            if varies(node, working.scope):
                working.admit(name, working.offer(node), working.scope[name])
        working.make_legal(rule)
        self.legal, self.fails = working.guard, working.fails
        self._make_effect = partial(_Effect, rules, layout, rule, player, moves)
        self._effect: _Effect | None = None
        self._graph = rules.graph

    def drawn(self, worked: Worked, states: Array, moves: Array) -> Drawn:
        """For these pairs of a state and a legal move. `worked` has terms of all the states."""
        if self._effect is None:  # many moves are never legal
            self._effect = self._make_effect(worked)
        return self._effect.drawn(worked, states, moves)

    @property
    def effect_steps(self) -> int:
        """There are none if it has never been legal."""
        return len(self._effect.program.terms) if self._effect else 0

    def leap(self, goes_on: Condition) -> Leap:
        """For a block of one move."""
        return self._make_effect(()).leap(self._graph.all([goes_on, self.legal]))


class _Effect:
    def __init__(
        self,
        rules: CompiledRules,
        layout: Layout,
        rule: MoveRule,
        player: int,
        moves: Sequence[tuple[State, list[Way]]],
        known: Container[Term],
    ) -> None:
        self._first_row = offsets(np.array([len(draws) for _, draws in moves]))
        self._one_row_each = all(len(draws) == 1 for _, draws in moves)
        rows = [(*picks, *way.values) for picks, draws in moves for way in draws]
        shares = [way.share for _, draws in moves for way in draws]
        keys, working = rule.keys, Working(rules, rules.scope(player))
        working.narrow(bool(rows))
        self._row = bind_rows(working, [*rule.picks, *rule.draws], rows or [()])
        self._read_row = reader_of(self._row)
        shares_vary = len(set(shares)) > 1 and rules.instance.puzzle.kind != "strategy"
        self._factors = [rules.graph.lookup(self._row, shares)] if shares_vary else []
        for name, node in rule.draws.items() if rows else ():
            if not varies(node, working.scope):
                continue
            offer, drawn = working.offer(node), working.scope[name]
            if rules.instance.puzzle.kind != "strategy":
                divided = not node.free.isdisjoint(rule.draws)
                self._factors.append(chance_of(working, offer, drawn, divided))
            working.admit(name, offer, drawn)
        self._weight = working.weigh(rule)
        self._possible = working.guard
        after, observed, self._cost, self._gain, self._again = working.effect(rule)
        self._shift = layout.shift(after)
        self._observed = working.attempt(rules.algebra.pack, observed)
        self._fails = working.fails
        self._leads_on = rules.graph.all([working.guard, rules.graph.negate(self._fails)])
        roots = [self._possible, self._weight, self._shift, self._observed, self._fails]
        self.program = Program([*roots, self._cost, self._gain, self._again, *self._factors], known)
        self._is_certain = self._one_row_each and self._possible is True and "weight" not in keys

    def leap(self, legal: Condition) -> Leap:
        return Leap(legal, self._row, int(self._first_row[-1]), self._leads_on, self._shift)

    def drawn(self, of_states: Worked, states: Array, moves: Array) -> Drawn:
        pairs, rows, state, move = np.arange(len(states)), moves, states, moves
        if not self._one_row_each:
            places, first = runs(self._first_row, moves)
            pairs, rows = pairs.repeat(np.diff(first)), np.asarray(places)
            state, move = states[pairs], moves[pairs]
        if not len(rows):
            none = Amounts(rows)
            return Drawn(rows, rows, rows, rows, none, none, rows > 0, Vector(rows), states)
        worked = self.program.run(
            {
                term: self._read_row(rows) if term is self._row else taken(of_states[term], state)
                for term in self.program.inputs
            }
        )
        cost, gain = (_amounts(vector_of(worked, x)) for x in (self._cost, self._gain))
        shift = worked[self._shift] if isinstance(self._shift, Term) else np.array([self._shift])
        observed, again = vector_of(worked, self._observed), holds(worked, self._again)
        kept: Array | slice = slice(None)
        troubled = [states[:0]]
        if self._is_certain:
            weight = np.ones(1, np.int8)
        else:
            is_kept = np.broadcast_to(holds(worked, self._possible), len(rows))
            weight = self._weights(worked, pairs)
            if not (self._first_row[1:] > self._first_row[:-1]).all() or not is_kept.all():
                kept = np.flatnonzero(is_kept)
                troubled.append(states[np.bincount(pairs[kept], minlength=len(states)) == 0])
        if not never(self._fails):
            troubled.append(state[np.broadcast_to(holds(worked, self._fails), len(rows))])

        def column(array: Array) -> Array:
            """One item stands for all."""
            return array if len(array) < len(rows) else array[kept]

        return Drawn(
            column(state),
            column(move),
            column(shift),
            column(weight),
            Amounts(column(cost.numerators), cost.denominator),
            Amounts(column(gain.numerators), gain.denominator),
            column(again),
            Vector(column(observed.array), observed.values),
            np.concatenate(troubled),
        )

    def _weights(self, worked: Worked, pairs: Array) -> Array:
        """Whole numbers in the right proportion within each pair."""
        above, below = _ratios(vector_of(worked, self._weight))
        for factor in self._factors:
            numerators, denominators = _ratios(vector_of(worked, factor))
            above, below = _product(above, numerators), _product(below, denominators)
        if below.min() == below.max():
            return above
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        common = np.lcm.reduceat(below.astype(object), firsts)
        common = shrunk(common).repeat(np.diff(firsts, append=len(pairs)))
        return shrunk(_product(above, common // below))


def _product(a: Array, b: Array) -> Array:
    """Of numbers that are not negative."""
    kind = np.int64 if (int(a.max()) + 1) * (int(b.max()) + 1) < SAFE else object
    return np.asarray(a.astype(kind) * b.astype(kind))


def _numbers(values: Sequence[Value], codes: Array) -> tuple[list[Fraction], Array]:
    """What is no amount comes only of a draw that fails or is not kept, and counts as 0."""
    if len(values) > 16:  # then it is quicker to leave out those that no item has
        values, codes = coded(Vector(codes, values))
    return [Fraction(x if isinstance(x, Rational) else 0) for x in values], codes


def _amounts(x: Vector) -> Amounts:
    if x.values is None:
        return Amounts(x.array)
    numbers, codes = _numbers(x.values, x.array)
    return Amounts.of(numbers).at(codes)


def _ratios(x: Vector) -> tuple[Array, Array]:
    """The numerators and denominators of weights."""
    if x.values is None:
        return np.maximum(x.array, 0), np.ones(1, np.int8)
    numbers, codes = _numbers(x.values, x.array)
    numbers = [max(number, Fraction(0)) for number in numbers]
    common = math.lcm(*{number.denominator for number in numbers})
    if common.bit_length() < 16:
        return Amounts.of(numbers).numerators[codes], np.ones(1, np.int8)
    above, below = zip(*(number.as_integer_ratio() for number in numbers))
    top, bottom = (shrunk(np.array(table, object))[codes] for table in (above, below))
    return top, bottom

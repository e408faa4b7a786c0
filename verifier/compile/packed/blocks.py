"""A *block* is one move, or many moves of one rule, as programs on arrays.

Where a rule has few moves each is a block, since fixed picks leave far less to work out. Where it
picks from many sets or lists, those are built item by item, and only the legal ones are finished.
Legality is worked out for every state, and the rest only where the move is legal.
"""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate
from operator import mul

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import Column, reader_of, taken
from verifier.compile.arrays.program import Program, Worked, holds, vector_of
from verifier.compile.moves import Working
from verifier.compile.packed.choices import NoWays, Way, bind_rows, drawn_by_items, varies, ways
from verifier.compile.packed.effects import Drawn, DrawTable, Leap, MoveEffect
from verifier.compile.packed.items import ItemScan, reading
from verifier.compile.packed.layout import Layout
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Term, cone, conjuncts, count_of, every_value
from verifier.compile.vectors import Array
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.puzzle import MoveRule
from verifier.language.setting import Scope
from verifier.language.tree import is_combinatorial
from verifier.language.values import Move

_MOST_PICKS = 2**48  # in a scanned block, whether or not they are ever legal


def blocks_of(
    rules: CompiledRules, layout: Layout, rule: MoveRule, player: int, lists_moves: bool
) -> Iterator[Block]:
    """If it `lists_moves`, all are `ListedBlock`s."""
    if rule.picks and not lists_moves:
        with suppress(Unsupported):
            yield ScannedBlock(rules, layout, rule, player)
            return
    scope = rules.scope(player)
    try:
        picks = [way.values for way in ways(rules, rule.picks, scope, chance=False)]
    except NoWays:
        raise Unsupported(f"a domain of the picks of `{rule.name}` may fail") from None
    block, by_items = (
        partial(ListedBlock, rules, layout, rule),
        drawn_by_items(rules.instance, rule),
    )
    batch: list[tuple[State, list[Way]]] = []
    rows = 0
    for move in _with_draws(rules, rule, scope, picks, by_items):
        if batch and (
            len(picks) <= thresholds.FEW_MOVES or rows + len(move[1]) > thresholds.BLOCK_ROWS
        ):
            yield block(DrawTable(scope, batch, by_items))
            batch, rows = [], 0
        batch.append(move)
        rows += max(len(move[1]), 1)
    if batch:
        yield block(DrawTable(scope, batch, by_items))


def _with_draws(
    rules: CompiledRules,
    rule: MoveRule,
    scope: Scope,
    picks: Sequence[State],
    by_items: frozenset[str],
) -> Iterator[tuple[State, list[Way]]]:
    nodes = {name: node for name, node in rule.draws.items() if name not in by_items}
    by_chance = rules.instance.puzzle.kind != "strategy"
    draws: list[Way] | None = None
    draws_vary = any(node.free & set(rule.picks) for node in nodes.values())
    for values in picks:
        if draws is None or draws_vary:
            try:
                draws = ways(rules, nodes, scope | dict(zip(rule.picks, values)), by_chance)
            except NoWays:
                draws = []  # then the move is in trouble wherever it is legal
        yield values, draws


class Block:
    """Its moves are numbered from 0. `legal` and `fails` are terms of the state and of the picks.
    The effect is compiled when it is first needed, since many moves are never legal."""

    move_count: int
    legal: Condition
    fails: Condition

    def __init__(
        self, rules: CompiledRules, layout: Layout, rule: MoveRule, table: DrawTable
    ) -> None:
        self._rules, self._layout, self.rule, self._table = rules, layout, rule, table
        self.row_count = sum(max(len(draws), 1) for _, draws in table.moves)
        self.goes_by_items = bool(table.by_items or table.scope.keys() & rule.picks)
        self.row_count *= thresholds.SCANNED_ROWS if self.goes_by_items else 1
        self._effect: MoveEffect | None = None

    def move(self, number: int) -> Move:
        raise NotImplementedError

    def effect(self, known: Container[Term]) -> MoveEffect:
        """`known` must be the same each time."""
        self._effect = self._effect or self._compiled(known)
        return self._effect

    def _compiled(self, known: Container[Term]) -> MoveEffect:
        """What cannot be compiled for items may yet be tabulated for rows."""
        rules, table = self._rules, self._table
        try:
            return MoveEffect(rules, self._layout, self.rule, table, known)
        except Unsupported:
            if not table.by_items or len(table.moves) > thresholds.FEW_MOVES:
                raise
        picks, none = [values for values, _ in table.moves], frozenset[str]()
        moves = list(_with_draws(rules, self.rule, table.scope, picks, none))
        return MoveEffect(
            rules, self._layout, self.rule, DrawTable(table.scope, moves, none), known
        )

    def drawn(self, worked: Worked, states: Array, moves: Array) -> Iterator[Drawn]:
        """For these pairs of a state and a legal move. `worked` has terms of all the states."""

        def column_of(term: Term, pairs: Array) -> Column:
            if term in worked:
                return taken(worked[term], states.take(pairs))
            return self._column_of_a_pick(term, moves.take(pairs))

        return self.effect(worked).drawn(column_of, states, moves)

    def _column_of_a_pick(self, variable: Term, moves: Array) -> Column:
        raise NotImplementedError

    @property
    def effect_steps(self) -> int:
        """There are none if it has never been legal."""
        return len(self._effect.program.terms) if self._effect else 0


class ListedBlock(Block):
    """The variable `pick` numbers its moves."""

    def __init__(
        self, rules: CompiledRules, layout: Layout, rule: MoveRule, table: DrawTable
    ) -> None:
        super().__init__(rules, layout, rule, table)
        self.move_count, working = len(table.moves), Working(rules, table.scope.copy())
        self.pick = bind_rows(working, rule.picks, [picks for picks, _ in table.moves])
        for name, node in rule.picks.items():
            if varies(node, table.scope):
                working.admit(name, working.offer(node), working.scope[name])
        working.make_legal(rule)
        self.legal, self.fails = working.guard, working.fails

    def move(self, number: int) -> Move:
        return Move(self.rule.name, self._table.moves[number][0])

    def leap(self, goes_on: Condition) -> Leap | None:
        """For a block of one move."""
        return self._compiled(()).leap(self._rules.graph.all([goes_on, self.legal]))


class ScannedBlock(Block):
    """All the moves of a rule. Each slot of a pick is a digit of the move's number.

    Raises Unsupported where a list of the moves would do better, or finding one legal may fail.
    """

    def __init__(self, rules: CompiledRules, layout: Layout, rule: MoveRule, player: int) -> None:
        working, graph = Working(rules, rules.scope(player)), rules.graph
        if not any(map(is_combinatorial, rule.picks.values())):
            raise Unsupported("no pick is a set or a list")
        self._shapes = [working.choose(name, node) for name, node in rule.picks.items()]
        slots = [slot for shape in self._shapes for slot in shape.variables]
        *strides, self.move_count = accumulate((int(count_of(x)) for x in slots), mul, initial=1)
        size = math.prod(shape.domain.size for shape in self._shapes)
        if size <= thresholds.FEW_SETS or self.move_count > _MOST_PICKS:
            raise Unsupported("the picks are few, or far too many")
        working.make_legal(rule)
        self.legal, self.fails = working.guard, working.fails
        if not never(self.fails) or not all(x.values for x in slots):
            raise Unsupported("a pick that is dropped early might have failed later")
        self._strides = dict(zip(slots, strides))
        digits = (graph.lookup(x, range(int(count_of(x)))) for x in slots)
        self._number = graph.sum(zip(strides, digits))
        tests = conjuncts(self.legal)
        of_picks = set(reading(slots, cone(tests)))
        self._is_open = graph.all(test for test in tests if test not in of_picks)
        self._scan = ItemScan(slots, [self._number], {}, [x for x in tests if x in of_picks])
        self._program = Program([self._is_open, *self._scan.inputs])
        by_items = drawn_by_items(rules.instance, rule)
        moves = list(_with_draws(rules, rule, working.scope, [()], by_items))
        super().__init__(rules, layout, rule, DrawTable(working.scope, moves, by_items))
        self.effect(())  # now, so that the moves can be listed if it does not compile

    def move(self, number: int) -> Move:
        held = {
            x: every_value(x)[number // stride % int(count_of(x))]
            for x, stride in self._strides.items()
        }
        picks = (
            s.decode(held[x] if isinstance(x, Term) else x for x in s.slots) for s in self._shapes
        )
        return Move(self.rule.name, tuple(picks))

    def legal_pairs(self, worked: Worked, goes_on: Array) -> Iterator[tuple[Array, Array]]:
        """States and moves, for some states at a time."""
        worked = self._program.run(worked)
        states = np.flatnonzero(goes_on & holds(worked, self._is_open))
        inputs = {term: taken(worked[term], states) for term in self._scan.inputs}
        for owners, _, kept in self._scan.run(states, inputs):
            numbers = vector_of(kept, self._number).array  # a lone move's is a constant
            yield owners, np.broadcast_to(numbers, len(owners)).astype(np.int64)

    def _column_of_a_pick(self, variable: Term, moves: Array) -> Column:
        return reader_of(variable)(moves // self._strides[variable] % int(count_of(variable)))

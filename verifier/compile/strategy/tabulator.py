"""What moves do to many states at once, a batch at a time. States are known by their keys.

Arrays have the axes (state, draw, move), and broadcast.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.program import Program, Worked, holds, vector_of
from verifier.compile.graph import TermGraph
from verifier.compile.moves import Working, compiled_move
from verifier.compile.packed.arcs import slices
from verifier.compile.rules import CompiledRules
from verifier.compile.strategy.choices import Choices
from verifier.compile.strategy.keys import Keys
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, cone, conjuncts
from verifier.compile.vectors import Array, Vector
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.puzzle import MoveRule
from verifier.language.values import Move
from verifier.model.frozen import Frozen
from verifier.model.knowledge import Play, cost_varies

_OUTER, _MIDDLE, _INNER = (-1, 1, 1), (1, -1, 1), (1, 1, -1)


class Batch(NamedTuple):
    """Some moves of one rule. Each draw is allowed where the move is legal, and one may be repeated
    to fill the axis. Where the move is illegal, the rest means nothing."""

    states: slice | Array  # places among those that were asked about
    moves: slice  # likewise
    legal: Array
    after: Array  # keys
    observed: Vector
    cost: Vector
    cost_varies: bool  # or else it depends on the move alone


class Looks(NamedTuple):
    """What the rules say of some states. Each part counts only where play has come that far."""

    lost: Array
    live: Array
    sight: Vector
    may_end: Array
    known: Vector
    broken: Array  # where a rule fails


class _Rule:
    """The terms of one rule's moves, and the rows of its picks and of its draws."""

    def __init__(self, rules: CompiledRules, rule: MoveRule) -> None:
        move = compiled_move(rules, rule)
        self.name, self.cost_varies = rule.name, cost_varies(rule)
        self.legal, self.allowed = move.legal, move.allowed
        self.fails = rules.graph.any([move.legality_fails, move.fails])
        self.changes = rules.changes(move.effect.after)
        self.shown = rules.algebra.pack(move.effect.observed), move.effect.cost
        # A move whose guard may fail must be tried, so that the failure is met.
        self.picks = Choices(move.picks, move.legal if never(move.legality_fails) else True)
        self.draws = Choices(move.draws)
        self.roots = [self.legal, self.allowed, self.fails, *self.changes.values()]
        self.program = cache(lambda whole: Program([*self.roots, *(self.shown if whole else ())]))


class Tabulator(Frozen):
    """Moves are numbered rule by rule. Every array that it gives is the caller's own. Where a rule
    fails in one of the states, it raises the evaluator's own error."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        rules = CompiledRules(instance, instance.domains, TermGraph(list_variables=True))
        self._rules = [_Rule(rules, rule) for rule in instance.puzzle.moves.values()]
        self.keys = Keys(rules)
        counts = (rule.picks.count for rule in self._rules)
        *self._firsts, self.move_count = accumulate(counts, initial=0)
        self.draw_count = max((rule.draws.count for rule in self._rules), default=1)
        self.term_count = sum(len(cone(rule.roots)) for rule in self._rules)

        working, keys = Working(rules, rules.scope()), instance.puzzle.rules
        lost, live = working.until(["fail", "stop"])["fail"], working.guard
        sight = rules.algebra.pack(working.value(keys.get("see")))
        working.narrow(working.truth(keys.get("goal"), default="know" in keys))
        known = rules.algebra.pack(working.value(keys.get("know")))
        self._looks = lost, live, sight, working.guard, known, working.fails
        self._looking, self._worldless = Program(self._looks), cache(self._worldless_tests)

    def move(self, number: int) -> Move:
        place = bisect_right(self._firsts, number) - 1
        rule = self._rules[place]
        return Move(rule.name, rule.picks.values(number - self._firsts[place]))

    def number(self, move: Move) -> int | None:
        """None for a move that was found to be legal in no state."""
        place = [rule.name for rule in self._rules].index(move.name)
        row = self._rules[place].picks.row(move.picks)
        return None if row is None else self._firsts[place] + row

    def looks(self, keys: Array, strict: bool = True) -> Looks:
        """Unless it is `strict`, a rule that fails is no error."""
        worked = self._looking.run(self.keys.inputs(keys, self._looking))
        lost, live, sight, may_end, known, fails = (
            Vector(np.broadcast_to(x.array, keys.shape), x.values)
            for x in (vector_of(worked, root) for root in self._looks)
        )
        if strict and fails.array.any():
            play = self._instance.derived(Play)
            play.ending(play.number(self.keys.states(keys[fails.array != 0][:1])[0]))
            raise Unsupported("the compiled rules fail in a state, where the evaluator does not")
        lost_in, live_in, ends_in, broken = (x.array != 0 for x in (lost, live, may_end, fails))
        return Looks(lost_in, live_in, sight, ends_in, known, broken)

    def batches(
        self, keys: Array, moves: Array | None = None, most_draws: int | None = None
    ) -> Iterator[Batch]:
        """Each of these moves, whose numbers ascend, or else every move, in each of the states."""
        for rule, rows, first in self._by_rule(moves):
            yield from self._crossed(rule, keys, rows, first, most_draws, whole=True)

    def successors(self, keys: Array, moves: Array | None = None) -> Iterator[Array]:
        """Keys, with repeats: what the moves lead to, but perhaps not these themselves."""
        for rule, rows, first in self._by_rule(moves):
            batches = self._crossed(rule, keys, rows, first, None, whole=False)
            for batch in batches if rule.changes else ():
                legal, after = np.broadcast_arrays(batch.legal, batch.after)
                yield batch.after.ravel("K") if batch.legal.all() else after[legal]

    def _by_rule(self, moves: Array | None) -> Iterator[tuple[_Rule, Array | None, int]]:
        """With the rows of its picks that are wanted, and the first one's place among the moves."""
        for rule, first in zip(self._rules, self._firsts):
            if moves is None:
                yield rule, None, first
            else:
                begin, end = moves.searchsorted([first, first + rule.picks.count]).tolist()
                yield rule, moves[begin:end] - first, begin

    def offered(self, keys: Array, must_change: Array) -> Array:
        """For each state and move, False if it is illegal there whatever the world is, or if the
        state `must_change` and the move changes none."""
        offered = np.ones((len(keys), self.move_count), bool)
        for rule, first in zip(self._rules, self._firsts):
            tests, program = self._worldless(rule)
            inputs = self.keys.inputs(keys, program, (-1, 1)) | rule.picks.inputs((1, -1))
            worked = program.run(inputs)
            own = offered[:, first : first + rule.picks.count]
            own[must_change] = bool(rule.changes)
            for test in tests:
                own &= holds(worked, test)
        return offered

    def _worldless_tests(self, rule: _Rule) -> tuple[list[Condition], Program]:
        tests = [x for x in conjuncts(rule.legal) if not self.keys.reads_the_world(x)]
        return tests, Program(tests)

    def made(self, keys: Array, moves: Array) -> Iterator[Batch]:
        """Each state with the move in the same place. The axis of moves has one item."""
        for rule, first in zip(self._rules, self._firsts):
            own = np.flatnonzero((moves >= first) & (moves < first + rule.picks.count))
            step = max(1, thresholds.TABLE_BATCH_ENTRIES // max(1, rule.draws.count))
            for places in (own[part] for part in slices(len(own), step)):
                some, rows = keys[places], moves[places] - first
                inputs = self.keys.inputs(some, rule.program(True), _INNER)
                inputs |= rule.picks.inputs(_INNER, rows) | rule.draws.inputs(_MIDDLE)
                bare = self.keys.without(some, rule.changes).reshape(_INNER)
                arrays = self._worked_out(rule, inputs, bare, True, True, some, rows[:, None])
                yield Batch(places, slice(0, 1), *arrays, rule.cost_varies)

    def _crossed(
        self,
        rule: _Rule,
        keys: Array,
        rows: Array | None,
        first: int,
        most_draws: int | None,
        whole: bool,
    ) -> Iterator[Batch]:
        """NumPy is quick only along the last axis, so the longer of states and moves goes there."""
        count = rule.picks.count if rows is None else len(rows)
        wanted = slice(most_draws if rule.allowed is True else None)
        drawn, depth = rule.draws.inputs(_MIDDLE, wanted), len(range(rule.draws.count)[wanted])
        room = max(1, thresholds.TABLE_BATCH_ENTRIES // depth)
        turned = len(keys) > count
        state_axis, move_axis = (_INNER, _OUTER) if turned else (_OUTER, _INNER)
        # Each side gets what the other leaves, and the shorter at least a fair share.
        fair = min(len(keys), count, thresholds.TABLE_BATCH_SIDE, room)
        longer = max(1, room // max(1, fair))
        shorter = max(1, room // max(1, min(longer, max(len(keys), count))))
        for states in slices(len(keys), longer if turned else shorter):
            some = keys[states]
            state = self.keys.inputs(some, rule.program(whole), state_axis) | drawn
            bare = self.keys.without(some, rule.changes).reshape(state_axis)
            for part in slices(count, shorter if turned else longer):
                picked = part if rows is None else rows[part]
                inputs = state | rule.picks.inputs(move_axis, picked)
                numbers = np.arange(part.start, part.stop) if rows is None else rows[part]
                legal, after, *shown = self._worked_out(
                    rule, inputs, bare, turned, whole, some, numbers[None]
                )
                observed, cost = (Vector(x.array[:, :most_draws], x.values) for x in shown)
                moves = slice(first + part.start, first + part.stop)
                yield Batch(
                    states, moves, legal, after[:, :most_draws], observed, cost, rule.cost_varies
                )

    def _worked_out(
        self,
        rule: _Rule,
        inputs: Worked,
        bare: Array,
        turned: bool,
        whole: bool,
        keys: Array,
        rows: Array,
    ) -> tuple[Array, Array, Vector, Vector]:
        """`rows` has the row of picks for each state and move, to say where a rule fails."""

        def oriented(array: Array) -> Array:
            array = array if array.ndim == 3 else array.reshape(1, 1, 1)
            return array.T if turned else array

        worked = rule.program(whole).run(inputs)
        legal, allowed, fails = (oriented(holds(worked, x)) for x in rule.roots[:3])
        no_choice = legal & ~allowed.any(axis=1, keepdims=True)
        for fault in (fails, no_choice):
            if fault.any():
                state, _, move = np.argwhere(fault)[0].tolist()
                row = np.broadcast_to(rows, (len(keys), rows.shape[1]))[state, move]
                self._explain(keys[state : state + 1], Move(rule.name, rule.picks.values(row)))
        new = {x: vector_of(worked, value) for x, value in rule.changes.items()}
        observed, cost = (vector_of(worked, x if whole else 0) for x in rule.shown)
        arrays = [oriented(x) for x in (self.keys.filled(bare, new), observed.array, cost.array)]
        if allowed.shape[1] > 1 and not allowed.all():
            draws = _allowed_first(allowed)
            arrays = [np.take_along_axis(x, draws, 1) if x.shape[1] > 1 else x for x in arrays]
        return legal, arrays[0], Vector(arrays[1], observed.values), Vector(arrays[2], cost.values)

    def _explain(self, key: Array, move: Move) -> None:
        (state,) = self.keys.states(key)
        if self._instance.is_legal(state, move):
            self._instance.outcomes(state, move)
        raise Unsupported(f"the compiled rules fail on {move}, where the evaluator does not")


def _allowed_first(allowed: Array) -> Array:
    """The places of the allowed draws, in order. Where they run out, the first comes again."""
    most = max(1, int(allowed.sum(axis=1).max()))
    draws = np.argsort(~allowed, axis=1, kind="stable")[:, :most]
    return np.where(np.take_along_axis(allowed, draws, 1), draws, draws[:, :1])

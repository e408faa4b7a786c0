"""What every move does to every one of a list of states, a batch at a time.

A state is packed into an integer, its *key*. Arrays have the axes (move, draw, state).
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import reader_of
from verifier.compile.arrays.program import Program, Worked, holds, vector_of
from verifier.compile.graph import TermGraph
from verifier.compile.moves import CompiledMove, compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Scalar, Term, cone, conjuncts, variables_of
from verifier.compile.vectors import Array, Vector, coded, holding, weighted_sum
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value
from verifier.model.frozen import Frozen

ROW_LIMIT = 5_000_000
_MOVE, _DRAW, _STATE = (-1, 1, 1), (1, -1, 1), (1, 1, -1)


class Batch(NamedTuple):
    """Each draw is allowed where the move is legal; a draw is repeated to fill the axis."""

    first: int  # the number of its first move
    legal: Array
    after: Array  # keys
    observed: Array  # equal for equal observations of one move

    def playable(self) -> list[bool]:
        """For each move, whether it is legal in some state."""
        return list(np.asarray(self.legal.any(axis=(1, 2))).tolist())


class _Choices:
    """Every way to fill some shapes: for each variable, a column of indexes into its values.

    Rows that `wanted` rules out, whatever the state, are dropped as soon as that shows. Without
    it, the rows come in the order in which the evaluator meets them."""

    def __init__(self, shapes: Sequence[Shape], wanted: Condition | None = None) -> None:
        self.shapes, self.count = shapes, 1
        self.columns: dict[Term, Array] = {}
        self._reader = cache(reader_of)
        tests = conjuncts(wanted) if isinstance(wanted, Term) else ()
        self._tests = [(test, set(variables_of([test]))) for test in tests]
        for shape in shapes:
            if wanted is None or shape.valid() is not True:
                self._require_room(shape.domain.size)
                rows = [shape.encode(value) for value in shape.domain]
                self._extend(_indexes(shape.slots, rows), len(rows))
                continue
            for variable in shape.variables:
                size = len(variable.values or ())
                self._extend({variable: np.arange(size, dtype=holding(size))}, size)

    def _require_room(self, count: int) -> None:
        if self.count * count > ROW_LIMIT:
            raise Unsupported(f"a move has more than {ROW_LIMIT:,} choices")

    def _extend(self, columns: dict[Term, Array], count: int) -> None:
        self._require_room(count)
        self.columns = {v: np.repeat(column, count) for v, column in self.columns.items()}
        self.columns |= {v: np.tile(column, self.count) for v, column in columns.items()}
        self.count *= count
        due = [
            test
            for test, needs in self._tests
            if needs & set(columns) and needs <= set(self.columns)
        ]
        if due and self.count:
            kept = np.ones(self.count, bool)
            worked = Program(due).run(self.inputs((-1,)))
            for test in due:
                kept &= holds(worked, test)
            self.columns = {v: column[kept] for v, column in self.columns.items()}
            self.count = int(kept.sum())

    def inputs(self, axis: tuple[int, ...], rows: slice = slice(None)) -> Worked:
        return {v: self._reader(v)(c[rows].reshape(axis)) for v, c in self.columns.items()}

    def values(self, row: int) -> tuple[Value, ...]:
        slots = (slot for shape in self.shapes for slot in shape.slots)
        held = ((s.values or ())[self.columns[s][row]] if isinstance(s, Term) else s for s in slots)
        return tuple(shape.decode(held) for shape in self.shapes)

    def row(self, values: Sequence[Value]) -> int | None:
        """The inverse of `values`, if there is such a row."""
        rows = np.arange(self.count)
        for shape, value in zip(self.shapes, values):
            if value not in shape.domain:
                return None
            for slot, held in zip(shape.slots, shape.encode(value)):
                if isinstance(slot, Term):
                    rows = rows[self.columns[slot][rows] == _index(slot)[held]]
        return int(rows[0]) if len(rows) else None


@lru_cache(maxsize=64)
def _index(variable: Term) -> dict[Value, int]:
    return {value: i for i, value in enumerate(variable.values or ())}


def _indexes(slots: Sequence[Value], rows: Sequence[Sequence[Value]]) -> dict[Term, Array]:
    columns = {}
    for slot, column in zip(slots, zip(*rows)):
        if isinstance(slot, Term):
            index = _index(slot)
            columns[slot] = np.array([index[value] for value in column], holding(len(index)))
    return columns


class _Outcome:
    """The terms that a batch needs of a move, and their program."""

    def __init__(self, rules: CompiledRules, move: CompiledMove) -> None:
        self.legal, self.allowed = move.legal, move.allowed
        self.fails = rules.graph.any([move.legality_fails, move.fails])
        self.observed = rules.algebra.pack(move.effect.observed)
        self.after: list[Scalar] = [
            new for slot, new in zip(rules.slots, move.effect.after) if isinstance(slot, Term)
        ]
        self.program = Program([self.legal, self.allowed, self.fails, self.observed, *self.after])


class Tabulator(Frozen):
    """Moves are numbered rule by rule. Every array that it gives is the caller's own."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._rules = CompiledRules(instance, instance.domains, TermGraph(list_variables=True))
        self._variables = [slot for slot in self._rules.slots if isinstance(slot, Term)]
        self._reader = cache(reader_of)
        sizes = [len(variable.values or ()) for variable in self._variables]
        *self._strides, self.key_count = accumulate(sizes, int.__mul__, initial=1)
        if self.key_count >= 2**62:
            raise Unsupported("a state does not fit in 62 bits")
        self._compiled = [
            compiled_move(self._rules, rule) for rule in instance.puzzle.moves.values()
        ]
        self._outcomes = [_Outcome(self._rules, move) for move in self._compiled]
        # A move whose guard may fail must be tried, so that the failure is met.
        self._picks = [
            _Choices(move.picks, move.legal if never(move.legality_fails) else True)
            for move in self._compiled
        ]
        self._draws = [_Choices(move.draws) for move in self._compiled]
        *self._firsts, self.move_count = accumulate((p.count for p in self._picks), initial=0)
        self.draw_count = max(draws.count for draws in self._draws)
        self.term_count = sum(
            len(cone([m.legal, m.fails, *m.effect.after])) for m in self._compiled
        )
        self._keys: dict[State, int] = {}

    def move(self, number: int) -> Move:
        rule = bisect_right(self._firsts, number) - 1
        picks = self._picks[rule].values(number - self._firsts[rule])
        return Move(self._compiled[rule].rule.name, picks)

    def number(self, move: Move) -> int | None:
        """None for a move that was found to be legal in no state."""
        rule = [compiled.rule.name for compiled in self._compiled].index(move.name)
        row = self._picks[rule].row(move.picks)
        return None if row is None else self._firsts[rule] + row

    def keys(self, states: Sequence[State]) -> Array:
        if new := [state for state in states if state not in self._keys]:
            columns = _indexes(self._rules.slots, list(map(self._rules.encode, new)))
            total = weighted_sum(0, zip(self._strides, columns.values()), self.key_count)
            self._keys.update(zip(new, np.broadcast_to(total, len(new)).tolist()))
        return np.array([self._keys[state] for state in states], holding(self.key_count))

    def _columns(self, keys: Array) -> dict[Term, Array]:
        return {v: keys // s % len(v.values or ()) for v, s in zip(self._variables, self._strides)}

    def states(self, keys: Array) -> list[State]:
        codes = self._columns(keys)
        columns = [
            map((slot.values or ()).__getitem__, codes[slot].tolist())
            if isinstance(slot, Term)
            else [slot] * len(keys)
            for slot in self._rules.slots
        ]
        return [self._rules.decode(row[1:]) for row in zip(keys.tolist(), *columns)]

    def batches(self, keys: Array, most_draws: int | None = None) -> Iterator[Batch]:
        """Raises the evaluator's own error if a move fails in one of the states."""
        state = {v: self._reader(v)(c.reshape(_STATE)) for v, c in self._columns(keys).items()}
        for first, outcome, picks, draws in zip(
            self._firsts, self._outcomes, self._picks, self._draws
        ):
            wanted = slice(most_draws if outcome.allowed is True else None)
            drawn, depth = draws.inputs(_DRAW, wanted), len(range(draws.count)[wanted])
            step = max(1, thresholds.TABLE_BATCH_ENTRIES // (depth * len(keys)))
            for row in range(0, picks.count, step):
                inputs = state | drawn | picks.inputs(_MOVE, slice(row, row + step))
                shape = min(step, picks.count - row), depth, len(keys)
                legal, after, observed = self._batch(outcome, inputs, shape, first + row, keys)
                yield Batch(first + row, legal, after[:, :most_draws], observed[:, :most_draws])

    def _batch(
        self,
        outcome: _Outcome,
        inputs: Worked,
        shape: tuple[int, int, int],
        first: int,
        keys: Array,
    ) -> tuple[Array, Array, Array]:
        worked = outcome.program.run(inputs)
        legal, allowed, fails = (
            np.atleast_3d(holds(worked, x)) for x in (outcome.legal, outcome.allowed, outcome.fails)
        )
        no_choice = legal & ~allowed.any(axis=1, keepdims=True)
        for fault in (fails, no_choice):
            if fault.any():
                number, _, state = np.argwhere(fault)[0].tolist()
                self._explain(self.states(keys[state : state + 1])[0], self.move(first + number))
        held = (vector_of(worked, x) for x in outcome.after)
        places = map(_position, self._variables, held)
        after = np.broadcast_to(weighted_sum(0, zip(self._strides, places), self.key_count), shape)
        sights = np.broadcast_to(vector_of(worked, outcome.observed).array, shape)
        if not allowed.all():
            refused = np.broadcast_to(~allowed, shape)
            ranking = np.argsort(refused, axis=1, kind="stable")
            ranking = np.where(np.take_along_axis(refused, ranking, 1), ranking[:, :1], ranking)
            after, sights = (np.take_along_axis(array, ranking, 1) for array in (after, sights))
        return np.broadcast_to(legal, (shape[0], 1, shape[2])), after, sights

    def _explain(self, state: State, move: Move) -> None:
        if self._instance.is_legal(state, move):
            self._instance.outcomes(state, move)
        raise Unsupported(f"the compiled rules fail on {move}, where the evaluator does not")

    def located(
        self, listed: Sequence[State], places: Sequence[int], live: int, most_draws: int | None
    ) -> Iterator[Batch]:
        """Batches for the first `live` states, in which `after` holds the place of a listed state,
        `live` for any other, and `live + 1` where the move is illegal."""
        keys, kind = self.keys(listed), holding(live + 2)
        dense = self.key_count <= max(1 << 16, 64 * len(listed))
        if dense:
            table = np.full(self.key_count, live, kind)
            table[keys] = places
        else:
            ranking = np.argsort(keys)
            ordered, table = keys[ranking], np.array(places, kind)[ranking]
        for batch in self.batches(keys[:live], most_draws) if live else ():
            if dense:
                after = table[batch.after]
            else:
                near = np.minimum(np.searchsorted(ordered, batch.after), len(listed) - 1)
                after = np.where(ordered[near] == batch.after, table[near], kind(live))
            yield batch._replace(after=np.where(batch.legal, after, kind(live + 1)))


def _position(variable: Term, held: Vector) -> Array:
    """The index of each value among the variable's; 0 for one that only an illegal move gives."""
    if variable.boolean and held.values is None:
        return held.array & 1
    index = _index(variable)
    values, codes = coded(held)
    positions = np.array([index.get(value, 0) for value in values], holding(len(index)))
    return np.asarray(positions[codes])

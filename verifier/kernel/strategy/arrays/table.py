"""The compiled moves, tabulated on the states that evidence lists. `Transitions` is its twin."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.numbering import Numbering
from verifier.compile.strategy.keys import NO_KEY
from verifier.compile.strategy.tabulator import Batch, Tabulator
from verifier.compile.vectors import Array, Vector, coded, combinations_met, holding
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import CompiledStates
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.values import INF, Move, Number, Value, exact
from verifier.model.frozen import Frozen
from verifier.model.knowledge import InfoSet, Play

NEVER = 2**62  # in place of an infinite cost


class Outcome(NamedTuple):
    """All that a player may learn from a move. A cost that varies is taken to be seen. That is so
    in any sound file, and elsewhere it only helps the player."""

    sight: Value | None  # (observed, seen), or None where play does not go on
    toll: Number  # on top of the move's own cost


class Table(NamedTuple):
    """`after` and `seen` have the axes (state, draw, move). The place `gone` is for a stop, and
    `lost` for `fail` or an illegal move. Costs are whole numbers of a common unit."""

    after: Array  # places
    seen: Array  # places among the outcomes
    outcomes: tuple[Outcome, ...]  # the first has no sight and no toll
    costs: Array  # of each move
    unit: int  # so many make 1
    endings: Array  # of each state: a number for each ending, or -1 where play cannot end
    worlds: Array  # of each state: a number that no move changes

    @property
    def gone(self) -> int:
        return len(self.endings)

    @property
    def lost(self) -> int:
        return len(self.endings) + 1

    @property
    def tolls(self) -> Array:
        return np.array([int(outcome.toll * self.unit) for outcome in self.outcomes], np.int64)

    def amount(self, units: int) -> Number:
        if units >= NEVER:
            return INF
        return int(units) if self.unit == 1 else exact(Fraction(int(units), self.unit))

    def units(self, amount: Number) -> int:
        """The least that is no less than the amount."""
        return NEVER if amount == INF else max(-1, min(math.ceil(amount * self.unit), NEVER))

    def sealed(self) -> Table:
        for array in (self.after, self.seen, self.costs, self.endings, self.worlds):
            array.flags.writeable = False
        return self


def in_units(
    costs: Sequence[Number], outcomes: Iterable[Outcome], states: int
) -> tuple[Array, int]:
    """Some costs as whole numbers, and a unit that suits the tolls too. A cost and a toll for each
    of the states must add up to well below NEVER."""
    amounts = {*costs, *(outcome.toll for outcome in outcomes)}
    unit = math.lcm(*(Fraction(amount).denominator for amount in amounts))
    if max(amounts) * unit * (states + 2) > NEVER // 4:
        raise Unsupported("the costs are too large, or too fine, to tabulate")
    return np.array([int(cost * unit) for cost in costs], np.int64), unit


class Codebook:
    """Numbers values in the order in which they come."""

    def __init__(self, *first: Value) -> None:
        self.numbers = {value: number for number, value in enumerate(first)}

    def of(self, values: Iterable[Value]) -> Array:
        numbers = [self.numbers.setdefault(value, len(self.numbers)) for value in values]
        return np.array(numbers, holding(len(self.numbers)))

    def codes(self, x: Vector) -> Array:
        values, places = coded(x)
        return self.of(values).take(places)


class StateTable(Frozen):
    """The listed states in which play goes on have the places 0, 1, ...

    For a lower bound, it has every move that is legal in one of them, and a state that is left out
    counts as `gone`. For an upper bound it has just some `moves`, and such a state is `lost`."""

    def __init__(
        self,
        instance: Instance,
        listed: CompiledStates,
        priced: bool,
        moves: tuple[int, ...] | None = None,
    ) -> None:
        require(listed.draws is None or listed.draws > 0, "the adversary must be left a draw")
        self.play, self.tabulator = instance.derived(Play), instance.derived(Tabulator)
        self.draws, self.priced = listed.draws, priced
        keys = np.frombuffer(listed.keys, "<i8")
        in_range = (keys >= 0) & (keys < self.tabulator.keys.count)
        require(in_range.all() and (keys[1:] > keys[:-1]).all(), "these are not keys in order")
        self._numbering = Numbering(self.tabulator.keys.count)
        self._numbering.numbers(keys)
        looks = self.tabulator.looks(keys)
        self.live = keys[looks.live]
        gone, lost = len(self.live), len(self.live) + 1
        places = np.where(looks.live, looks.live.cumsum() - 1, np.where(looks.lost, lost, gone))
        self._places = np.append(places, gone if moves is None else lost).astype(holding(lost))

        def of_the_live(x: Vector) -> Vector:
            return Vector(x.array[looks.live], x.values)

        sights, codes = coded(of_the_live(looks.sight))
        self._sights = Vector(np.append(codes, [0, 0]).astype(np.intp), sights or [0])
        endings = np.where(looks.may_end[looks.live], coded(of_the_live(looks.known))[1], -1)
        self._endings = endings.astype(np.int64)
        self.table, self.numbers = self._filled(None if moves is None else np.array(moves, int))
        self.live.flags.writeable = self.numbers.flags.writeable = False

    def move(self, column: int) -> Move:
        return self.tabulator.move(int(self.numbers[column]))

    def located(self, keys: Array) -> Array:
        """The place of each. The last of the places is for a key that is not listed."""
        numbers = self._numbering.known(keys.astype(np.int64).ravel())
        return self._places.take(numbers).reshape(keys.shape)

    def lists(self, keys: Array) -> Array:
        return self._numbering.known(keys.astype(np.int64)) >= 0

    def places(self, states: InfoSet) -> Array:
        """Of those that are listed."""
        keys = self.tabulator.keys.of(map(self.play.state, states))
        places = self.located(keys[keys != NO_KEY])
        return np.asarray(places[places < len(self.live)])

    def _filled(self, moves: Array | None) -> tuple[Table, Array]:
        """With the number of each column's move."""
        count = self.tabulator.move_count if moves is None else len(moves)
        outcomes, prices = Codebook(Outcome(None, 0)), Codebook(0 if self.priced else 1)
        price_of, is_legal = np.zeros(count, np.intp), np.zeros(count, bool)
        pieces = []
        for batch in self.tabulator.batches(self.live, moves, self.draws):
            is_legal[batch.moves] |= batch.legal.any(axis=(0, 1))
            after = self._after(batch)
            pieces.append((batch.states, batch.moves, after, self._seen(batch, after, outcomes)))
            if self.priced and not batch.cost_varies:
                self._note_costs(batch, prices, price_of[batch.moves])
        depth = max((x.shape[1] for piece in pieces for x in piece[2:]), default=1)
        shape = len(self.live), depth, count
        after = np.empty(shape, self._places.dtype)
        seen = np.empty(shape, holding(len(outcomes.numbers)))
        while pieces:
            states, some, *arrays = pieces.pop()
            for whole, piece in zip((after, seen), arrays):
                drawn = piece.shape[1]
                whole[states, :drawn, some] = piece
                whole[states, drawn:, some] = piece[:, :1]
        if moves is None:
            moves = np.flatnonzero(is_legal)
            if len(moves) < count:
                after, seen, price_of = (x.take(moves, axis=-1) for x in (after, seen, price_of))
        costs, unit = in_units(list(prices.numbers), outcomes.numbers, len(self.live))
        worlds = self.live % self.tabulator.keys.world_count
        listed = tuple(outcomes.numbers)
        return Table(
            after, seen, listed, costs[price_of], unit, self._endings, worlds
        ).sealed(), moves

    def _after(self, batch: Batch) -> Array:
        if batch.legal.all():
            return self.located(batch.after)
        legal, keys = np.broadcast_arrays(batch.legal, batch.after)
        after = np.full(keys.shape, len(self.live) + 1, self._places.dtype)
        after[legal] = self.located(keys[legal])
        return after

    def _note_costs(self, batch: Batch, prices: Codebook, price_of: Array) -> None:
        """A compiled cost is right only where its move is legal."""
        legal, cost, _ = np.broadcast_arrays(batch.legal, batch.cost.array[:, :1], price_of)
        states, moves = legal.argmax(axis=0)[0], np.flatnonzero(legal.any(axis=0))
        price_of[moves] = prices.codes(Vector(cost[states[moves], 0, moves], batch.cost.values))

    def _seen(self, batch: Batch, after: Array, outcomes: Codebook) -> Array:
        gone, sights = len(self.live), self._sights.values or ()
        vectors = [batch.observed]
        if len(sights) > 1:
            vectors.append(Vector(self._sights.array.take(after), sights))
        has_tolls = self.priced and batch.cost_varies
        columns, places = combinations_met([*vectors, batch.cost] if has_tolls else vectors)
        count = len(columns[0])
        shown = zip(columns[0], columns[1] if len(sights) > 1 else [sights[0]] * count)
        # An illegal move may give anything.
        tolls = [x if isinstance(x, int | Fraction) and x > 0 else 0 for x in columns[-1]]
        tolls = tolls if has_tolls else [0] * count
        seen = outcomes.of(map(Outcome, shown, tolls)).take(places)
        if (after < gone).all():
            return seen
        if has_tolls:
            stops = outcomes.of(Outcome(None, toll) for toll in tolls).take(places)
            return np.where(after < gone, seen, stops * (after == gone))
        return np.asarray(seen * (after < gone))

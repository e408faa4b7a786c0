"""A table as steps on sets of states.

The evidence may group states into classes; a bit then says that *some* state of the class is
possible. A class gets only the outcomes that *all* of its states have, which can only weaken the
adversary, so any grouping is sound.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from verifier.bits import bit_set, members, union
from verifier.kernel.evidence import require
from verifier.kernel.strategy.play import Cell
from verifier.kernel.strategy.sieve import Sieve, is_sieve
from verifier.kernel.strategy.steps import Step, image
from verifier.kernel.strategy.table import Table
from verifier.language.values import INF, Move, Number, Value

ADAPTIVE, BLIND, PAIRS = "adaptive", "blind", "pairs"
_REMEMBERED = 64  # moves, so that one with the same effect as a recent one is not read again


class Arena:
    """The view ADAPTIVE is the real puzzle, or an easier one if moves are fixed beforehand. For
    fixed moves alone, BLIND ignores observations, which is right without `know`; and PAIRS plays
    blind on the pairs of states that look alike so far, which must agree on `know` in the end."""

    def __init__(self, table: Table, classes: Sequence[int], view: str, priced: bool) -> None:
        play = table.play
        require(len(classes) == len(table.live), "each state needs a class")
        self.table, self.classes, self.view = table, classes, view
        self.size = self._width = max(classes, default=-1) + 1
        self._members = [0] * self.size
        for i, k in enumerate(classes):
            self._members[k] |= 1 << i
        self._whole = int if list(classes) == list(range(self.size)) else cache(self._whole_classes)
        require(all(self._members), "a class is empty")
        ends: dict[Value, int] = defaultdict(int)
        for i, number in enumerate(table.live):
            ends[play.ending(number)] |= 1 << classes[i]
        require(sum(map(int.bit_count, ends.values())) == self.size, "a class must end alike")
        self.ends = sorted(mask for ending, mask in ends.items() if ending is not None)
        moves = self._distinct_moves(priced)
        if view == PAIRS:
            moves = {self._paired(step): move for step, move in moves.items()}
            self.ends, self.size = [self._pairs(self.ends)], self.size**2
        self.steps, self._moves = sorted(moves), moves
        self.full = (1 << self.size) - 1
        self._end_of = {s: end for end in self.ends for s in members(end)}
        self.cheapest = min((step.cost for step in self.steps), default=INF)
        self._capacities = self._count()
        unfinished = self.full & ~union(self.ends)
        self._sieve = Sieve(self.steps, unfinished) if is_sieve(self.steps) else None

    def move(self, step: Step) -> Move:
        return self.table.move(self._moves[step])

    def _whole_classes(self, states: int) -> int:
        return sum(1 << k for k, inside in enumerate(self._members) if inside & states == inside)

    def _distinct_moves(self, priced: bool) -> dict[Step, int]:
        table, step_of = self.table, lru_cache(_REMEMBERED)(self._step)
        # As the end of a move, a state stands for any of its class that looks the same.
        first: dict[tuple[int, Value], int] = {}
        alike = [first.setdefault(key, i) for i, key in enumerate(zip(self.classes, table.sights))]
        stand_in = [*alike, table.gone, table.lost].__getitem__
        moves: dict[Step, int] = {}
        for move, after, observed in table.rows():
            draws = frozenset((tuple(map(stand_in, a)), tuple(o)) for a, o in zip(after, observed))
            cost = table.play.cost(table.move(move)) if priced else 1
            moves.setdefault(step_of(draws, cost), move)
        return moves

    def _step(self, draws: Iterable[tuple[Sequence[int], Sequence[Value]]], cost: Number) -> Step:
        table, classes = self.table, self.classes
        sources: dict[tuple[Value, Value, int], int] = defaultdict(int)
        losing = 0
        for after, observed in draws:
            for i, (j, seen) in enumerate(zip(after, observed)):
                if j < table.gone:
                    sources[seen, table.sights[j], classes[j] - classes[i]] |= 1 << i
                elif j == table.lost:
                    losing |= 1 << i
        branches: dict[Value, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for (*seen, shift), states in sources.items():
            branches[self.view != BLIND and tuple(seen)][shift] |= states & ~losing
        return _normal(
            cost,
            self._whole(losing),
            (
                {shift: self._whole(states) for shift, states in branch.items()}
                for branch in branches.values()
            ),
        )

    def _pairs(self, sets: Iterable[int]) -> int:
        return union(self._product(mask, mask) for mask in sets)

    def _product(self, left: int, right: int) -> int:
        return sum(right << self._width * s for s in members(left))

    def _paired(self, step: Step) -> Step:
        pairs: dict[int, int] = defaultdict(int)
        for branch in step.branches:
            for a, left in branch:
                for b, right in branch:
                    pairs[a * self._width + b] |= self._product(left, right)
        everything = (1 << self._width) - 1
        losing = self._product(step.losing, everything) | self._product(everything, step.losing)
        return _normal(step.cost, losing, [pairs])

    def positions(self, cells: Iterable[Cell]) -> list[int]:
        """Sets of this arena, each of which is at most as hard as these cells together."""
        place = self.table.place
        sets = [bit_set(self.classes[place[s]] for s in cell if s in place) for cell in cells]
        return (
            sets
            if self.view == ADAPTIVE
            else [self._pairs(sets) if self.view == PAIRS else union(sets)]
        )

    def may_end(self, mask: int) -> bool:
        return mask & self._end_of.get(mask.bit_length() - 1, 0) == mask

    def openings(self, mask: int) -> Sequence[Step]:
        """Steps of which one begins a best way to finish the set, if there is any way."""
        if self._sieve and (state := next(self._sieve.apart(mask), None)) is not None:
            return [self.steps[number] for number in self._sieve.stoppers[state]]
        return self.steps

    def _count(self) -> list[int]:
        """Item d is a size that no set exceeds if d moves can finish it.

        Give each state one outcome. Then a move removes at most `drop` states, by stopping or
        merging them, and shares the rest among at most `ways` observations."""
        drop, ways = 0, 1
        for step in self.steps:
            free, kept = self.full, 0
            for branch in step.branches:
                reached = 0
                for shift, sources in branch:
                    reached, free = reached | image(free, ((shift, sources),)), free & ~sources
                kept += reached.bit_count()
            drop = max(drop, self.size - step.losing.bit_count() - kept)
            ways = max(ways, len(step.branches))
        sizes = [max(map(int.bit_count, self.ends), default=0)]
        while sizes[-1] < min(self.size, drop + ways * sizes[-1]):
            sizes.append(drop + ways * sizes[-1])
        return sizes

    def floor(self, mask: int) -> Number:
        """A lower bound on the cost of finishing this set, by counting."""
        moves = bisect_left(self._capacities, mask.bit_count())
        if moves == len(self._capacities):
            return INF
        moves = max(moves, len([*self._sieve.apart(mask)])) if self._sieve else moves
        return moves * self.cheapest if moves else 0 if self.may_end(mask) else self.cheapest


def _normal(cost: Number, losing: int, branches: Iterable[dict[int, int]]) -> Step:
    """The same step whatever order its outcomes came in."""
    kept = (tuple(sorted(pair for pair in branch.items() if pair[1])) for branch in branches)
    return Step(cost, losing, tuple(sorted(set(filter(None, kept)))))

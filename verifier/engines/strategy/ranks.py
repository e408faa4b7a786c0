"""What each state would cost a player who could see it.

That is the answer where the player does know the state, as in a sliding puzzle. Elsewhere it is a
lower bound, and often shows at once that nothing works.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from fractions import Fraction
from functools import cached_property

import numpy as np

from verifier.compile.terms import Unsupported
from verifier.compile.vectors import Array, distinct, holding
from verifier.engines.engine import Effort
from verifier.engines.strategy.survey import Listing
from verifier.engines.strategy.task import Task
from verifier.kernel.evidence import Evidence, write_value
from verifier.kernel.strategy.play import Cell
from verifier.language.values import INF, Move, Number, exact

_WHOLE_ROUNDS = 20  # after these, it pays to look only at states that lead to a lowered one
_EDGE_LIMIT = 50_000_000


class Uncertain(Exception):
    """Play has reached a set of several states, or a state that is not listed."""


class Ranks:
    def __init__(self, task: Task, listing: Listing, effort: Effort) -> None:
        self.listing = listing
        self.table = table = listing.table
        play, live = task.play, len(table.live)
        costs = [
            [
                play.cost(table.move(block.first + i)) if task.priced and legal else 1
                for i, legal in enumerate(block.playable())
            ]
            for block in listing.blocks
        ]
        self._scale = math.lcm(*{Fraction(cost).denominator for some in costs for cost in some})
        dearest = int(max((max(some) for some in costs), default=1) * self._scale)
        self._never = never = (live + 1) * (dearest + 1)
        if never > 2**61:
            raise Unsupported("the costs are too large, or too fine, to tabulate")
        kind = holding(2 * never)
        prices = [np.array([int(c * self._scale) for c in some], kind)[:, None] for some in costs]
        rank = np.array(
            [never if play.ending(n) is None else 0 for n in table.live] + [0, never], kind
        )
        # A move is recorded only when it lowers a rank, so following the records never loops.
        self._choice = np.zeros(live, np.int64)
        doubtful, rounds = np.flatnonzero(rank[:live]), 0
        while len(doubtful):
            effort.spend(100 + listing.entries * len(doubtful) // (60 * live))
            lowered = []
            for block, price in zip(listing.blocks, prices):
                total = rank[block.after.take(doubtful, axis=2)].max(axis=1) + price
                better = total.min(axis=0) < rank[doubtful]
                self._choice[doubtful[better]] = block.first + total[:, better].argmin(axis=0)
                rank[doubtful[better]] = total[:, better].min(axis=0)
                lowered.append(doubtful[better])
            changed, rounds = np.concatenate([doubtful[:0], *lowered]), rounds + 1
            if not len(changed):
                break
            if rounds >= _WHOLE_ROUNDS and listing.entries <= _EDGE_LIMIT:
                doubtful = self._leading_to(changed)
        self._rank: list[int] = rank.tolist()

    def _leading_to(self, states: Array) -> Array:
        sources, firsts = self._predecessors
        counts = firsts[states + 1] - firsts[states]
        offsets = np.repeat(firsts[states] - (np.cumsum(counts) - counts), counts)
        return distinct(sources[offsets + np.arange(len(offsets))])[0] if len(offsets) else offsets

    @cached_property
    def _predecessors(self) -> tuple[Array, Array]:
        """The source of each edge, in the order of their targets, and where each target begins."""
        live = self.table.gone
        edges = [
            (block.after.astype(np.int64) * live + np.arange(live))[block.after < live]
            for block in self.listing.blocks
        ]
        targets, sources = np.divmod(np.sort(np.concatenate(edges)), live)
        return sources, np.searchsorted(targets, np.arange(live + 1))

    def _value(self, rank: int) -> Number:
        if rank == self._never:
            return INF
        return rank if self._scale == 1 else exact(Fraction(rank, self._scale))

    def bound(self, cells: Collection[Cell]) -> Number:
        place, gone = self.table.place, self.table.gone
        return self._value(
            max((self._rank[place.get(s, gone)] for c in cells for s in c), default=0)
        )

    def policy(self, cells: Collection[Cell]) -> Move:
        states = [state for cell in cells for state in cell]
        if len(states) > 1 or states[0] not in self.table.place:
            raise Uncertain
        return self.table.move(int(self._choice[self.table.place[states[0]]]))

    def viable(self, cells: Collection[Cell], moves: Number) -> bool:
        return self.bound(cells) <= moves

    def evidence(self) -> Evidence:
        return {"ranks": [write_value(self._value(rank)) for rank in self._rank[:-2]]}

"""What each state would cost a player who could see it.

That is the answer where the player does know the state, as in a sliding puzzle. Elsewhere it is a
lower bound, and often shows at once that nothing works.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from fractions import Fraction

import numpy as np

from verifier.compile.terms import Unsupported
from verifier.compile.vectors import holding
from verifier.engines.engine import Effort
from verifier.engines.strategy.survey import Listing
from verifier.engines.strategy.task import Task
from verifier.kernel.evidence import Evidence, write_value
from verifier.kernel.strategy.play import Cell
from verifier.language.values import INF, Move, Number, exact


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
        changed = bool(rank[:live].any())
        while changed:
            changed = False
            effort.spend(50 + listing.entries // 100)
            for block, price in zip(listing.blocks, prices):
                total = rank[block.after].max(axis=1) + price
                better = np.flatnonzero(total.min(axis=0) < rank[:live])
                if len(better):
                    self._choice[better] = block.first + total[:, better].argmin(axis=0)
                    rank[better] = total[:, better].min(axis=0)
                    changed = True
        self._rank: list[int] = rank.tolist()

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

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

from verifier.compile.vectors import Array, distinct, holding
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.strategy.explorer import Tabulation
from verifier.engines.strategy.objective import Objective
from verifier.kernel.proofs.strategy import ListedStates, Ranked
from verifier.language.errors import Unsupported
from verifier.language.values import INF, Move, Number, exact
from verifier.model.knowledge import InfoSet


class Uncertain(Exception):
    """Play has reached a set of several states, or a state that is not listed."""


class Ranks:
    def __init__(self, objective: Objective, listing: Tabulation, effort: Effort) -> None:
        self.listing = listing
        self.transitions = transitions = listing.transitions
        play, live = objective.play, len(transitions.live)
        costs = [
            [
                play.cost(transitions.move(batch.first + i)) if objective.priced and legal else 1
                for i, legal in enumerate(batch.playable())
            ]
            for batch in listing.batches
        ]
        self._scale = math.lcm(*{Fraction(cost).denominator for some in costs for cost in some})
        dearest = int(max((max(some) for some in costs), default=1) * self._scale)
        self._never = never = (live + 1) * (dearest + 1)
        if never > 2**61:
            raise Unsupported("the costs are too large, or too fine, to tabulate")
        kind = holding(2 * never)
        scaled = [np.array([int(c * self._scale) for c in some], kind)[:, None] for some in costs]
        rank = np.array(
            [never if play.ending(n) is None else 0 for n in transitions.live] + [0, never], kind
        )
        # A move is recorded only when it lowers a rank, so following the records never loops.
        self._choice = np.zeros(live, np.int64)
        self._lower(rank, scaled, effort)
        self._rank: list[int] = rank.tolist()

    def _lower(self, rank: Array, costs: list[Array], effort: Effort) -> None:
        """Until no move, with its worst draw, offers a state less than its rank."""
        listing, live = self.listing, len(self.transitions.live)
        doubtful, rounds = np.flatnonzero(rank[:live]), 0
        while len(doubtful):
            entries = listing.entries * len(doubtful) // live
            effort.spend(tuning.RANKING_ROUND + entries // tuning.RANKED_ENTRIES_PER_UNIT)
            lowered = []
            for batch, cost in zip(listing.batches, costs):
                total = rank[batch.after.take(doubtful, axis=2)].max(axis=1) + cost
                better = total.min(axis=0) < rank[doubtful]
                self._choice[doubtful[better]] = batch.first + total[:, better].argmin(axis=0)
                rank[doubtful[better]] = total[:, better].min(axis=0)
                lowered.append(doubtful[better])
            changed, rounds = np.concatenate([doubtful[:0], *lowered]), rounds + 1
            if not len(changed):
                break
            if rounds >= tuning.WHOLE_ROUNDS and listing.entries <= tuning.REVERSED_EDGES:
                doubtful = self._leading_to(changed)

    def _leading_to(self, states: Array) -> Array:
        sources, firsts = self._predecessors
        counts = firsts[states + 1] - firsts[states]
        offsets = np.repeat(firsts[states] - (np.cumsum(counts) - counts), counts)
        return distinct(sources[offsets + np.arange(len(offsets))])[0] if len(offsets) else offsets

    @cached_property
    def _predecessors(self) -> tuple[Array, Array]:
        """The source of each edge, in the order of their targets, and where each target begins."""
        live = self.transitions.gone
        edges = [
            (batch.after.astype(np.int64) * live + np.arange(live))[batch.after < live]
            for batch in self.listing.batches
        ]
        targets, sources = np.divmod(np.sort(np.concatenate(edges)), live)
        return sources, np.searchsorted(targets, np.arange(live + 1))

    def _value(self, rank: int) -> Number:
        if rank == self._never:
            return INF
        return rank if self._scale == 1 else exact(Fraction(rank, self._scale))

    def bound(self, sets: Collection[InfoSet]) -> Number:
        place, gone = self.transitions.place, self.transitions.gone
        return self._value(
            max((self._rank[place.get(s, gone)] for c in sets for s in c), default=0)
        )

    def chooser(self, sets: Collection[InfoSet]) -> Move:
        states = [state for possible in sets for state in possible]
        if len(states) > 1 or states[0] not in self.transitions.place:
            raise Uncertain
        return self.transitions.move(int(self._choice[self.transitions.place[states[0]]]))

    def viable(self, sets: Collection[InfoSet], moves: Number) -> bool:
        return self.bound(sets) <= moves

    def evidence(self, listed: ListedStates) -> Ranked:
        return Ranked(listed, tuple(map(self._value, self._rank[:-2])))

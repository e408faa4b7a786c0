"""What each state would cost a player who could see it.

That is the answer where the player does know the state, as in a sliding puzzle. Elsewhere it is a
lower bound, and often shows at once that nothing works.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache, cached_property

import numpy as np

from verifier.compile.packed.arcs import distinct_of, runs
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.strategy.explorer import Listing
from verifier.kernel.proofs.strategy import Ranked
from verifier.kernel.strategy.arrays.classes import as_mask
from verifier.kernel.strategy.arrays.ranks import batches_of, offers
from verifier.kernel.strategy.arrays.table import NEVER
from verifier.language.values import Move, Number
from verifier.model.knowledge import InfoSet, Play


class Uncertain(Exception):
    """Play has reached a set of several states, or a state that is not listed."""


class Ranks:
    def __init__(self, listing: Listing, effort: Effort) -> None:
        self._listing, self._table = listing, listing.table
        self._rank = np.append(np.where(self._table.endings < 0, NEVER, 0), [0, NEVER])
        # A move is recorded only when it lowers a rank, so following the records never loops.
        self._choice = np.zeros(self._table.gone, np.int64)
        if len(self._table.costs):
            self._lower(effort)

    def _lower(self, effort: Effort) -> None:
        """Until no move, with its worst draw, offers a state less than its rank."""
        table, rank = self._table, self._rank
        doubtful, rounds = np.flatnonzero(rank[: table.gone]), 0
        while len(doubtful):
            entries = table.after[0].size * len(doubtful)
            effort.spend(tuning.RANKING_ROUND + entries // tuning.RANKED_ENTRIES_PER_UNIT)
            lowered = []
            for states in batches_of(table, doubtful):
                totals = offers(table, rank, states)
                best = totals.argmin(axis=1)
                least = totals[np.arange(len(states)), best]
                better = least < rank[states]
                lowered.append(states[better])
                self._choice[lowered[-1]], rank[lowered[-1]] = best[better], least[better]
            changed, rounds = np.concatenate(lowered), rounds + 1
            if not len(changed):
                break
            if rounds >= tuning.WHOLE_ROUNDS and table.after.size <= tuning.REVERSED_EDGES:
                sources, firsts = self._predecessors
                doubtful = distinct_of(sources[runs(firsts, changed)[0]])

    @cached_property
    def _predecessors(self) -> tuple[Array, Array]:
        """The source of each edge, in the order of their targets, and where each target begins."""
        after, live = self._table.after, self._table.gone
        edges = (after.astype(np.int64) * live + np.arange(live)[:, None, None])[after < live]
        targets, sources = np.divmod(distinct_of(edges), live)
        return sources, np.searchsorted(targets, np.arange(live + 1))

    def bound(self, sets: Collection[InfoSet]) -> Number:
        highest = (self._rank[self._listing.places(states)].max(initial=0) for states in sets)
        return self._table.amount(max(highest, default=0))

    def chooser(self, play: Play, sets: Collection[InfoSet]) -> Move:
        """A state that is not listed counts as a success, so the best move may truly fail."""
        states = frozenset[int]().union(*sets)
        if sum(map(len, sets)) > 1 or not len(places := self._listing.places(states)):
            raise Uncertain
        move = self._listing.move(int(self._choice[places[0]]))
        if play.advance(states, move) is None:
            raise Uncertain
        return move

    def viable(self, sets: Collection[InfoSet], moves: Number) -> bool:
        return self.bound(sets) <= moves

    def levels(self, classes: Sequence[int]) -> list[tuple[Number, int]]:
        """Each positive rank, from the highest, with the set of the classes that have it. These
        may be of just the states in which play cannot end."""
        ranks, numbers = self._rank[:-2], np.array(classes, np.intp)
        ranks = ranks if len(ranks) == len(numbers) else ranks[self._table.endings < 0]
        positive = distinct_of(ranks[ranks > 0])[::-1].tolist()
        if len(positive) > tuning.RANK_LEVELS:
            return []
        sets = (as_mask(numbers[ranks == rank], len(numbers)) for rank in positive)
        return list(zip(map(self._table.amount, positive), sets))

    def evidence(self, for_the_evaluator: bool) -> Ranked:
        ranks = map(cache(self._table.amount), self._rank[:-2].tolist())
        return Ranked(self._listing.listed(for_the_evaluator), tuple(ranks))

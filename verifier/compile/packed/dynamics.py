"""The moves of a process from one state at a time, where they have too many draws to go through.

It serves play that is not listed in arrays, such as that of coupons in packets with alike states
merged.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import repeat

import numpy as np

from verifier.compile.packed.arcs import Arcs
from verifier.compile.packed.rules import PackedRules
from verifier.compile.packed.space import declining
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance
from verifier.language.values import Move
from verifier.model.dynamics import Dynamics, Situation, Upshot


class PackedDynamics(Dynamics):
    """Draws with the same result come as one. It cannot say which rule fails, if one does."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        with declining():
            self.rules = instance.derived(PackedRules, (), False)
        self._expanded = lru_cache(maxsize=64)(self._expand)
        self._situation = lru_cache(maxsize=1 << 16)(self.rules.layout.situation)

    def _expand(self, key: int) -> Arcs:
        with declining():
            arcs, _ = self.rules.expand(np.array([key], np.int64))
        return arcs

    def arcs(self, situation: Situation) -> Arcs:
        """Of one node, with keys as targets. A troubled one has no edge."""
        return self._expanded(self.rules.layout.key(situation))

    def results(self, situation: Situation, move: Move) -> tuple[Upshot, ...]:
        arcs = self.arcs(situation)
        edges = (e for e in arcs.edges_of(0) if self.rules.move(arcs.move.item(e)) == move)
        edge = next(edges, None)
        if edge is not None and (key := arcs.targets_of(edge)[0]) >= self.rules.layout.key_count:
            arcs = self._expanded(key)
            edge = next(iter(arcs.edges_of(0)), None)
        if edge is None:
            where = self.instance.situation(situation[0])
            raise PuzzleError("a rule fails", self.instance.puzzle.moves[move.name].place, where)
        span = arcs.arcs_of(edge)
        places = range(span.start, span.stop)
        costs = map(arcs.cost.number, places) if arcs.cost else repeat(1)
        gains = map(arcs.gain.number, places) if arcs.gain else repeat(0)
        afters = map(self._situation, arcs.targets_of(edge))
        return tuple(map(Upshot, arcs.weights_of(edge), afters, repeat(0), costs, gains))

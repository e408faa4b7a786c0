"""A bound by counting, for a player who sees nothing and has too many moves to tabulate.

Hold the adversary to the first draws. No move then takes two states to one, so a set loses only
those of its states that stop, and they stop in different states. Sixteen switches on a rotating
table need this, and so do dials.
"""

from __future__ import annotations

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import slices
from verifier.compile.strategy.choices import ROW_LIMIT
from verifier.compile.strategy.keys import NO_KEY
from verifier.compile.strategy.plays import Merger
from verifier.compile.strategy.tabulator import Tabulator
from verifier.kernel.constraints import check_none
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import FewStops
from verifier.kernel.sampling import disagreement
from verifier.kernel.strategy.guard import PlaysGuard
from verifier.kernel.strategy.sampling import Sampler
from verifier.language.errors import Unsupported
from verifier.language.values import INF, Number
from verifier.model.knowledge import Play

_SAMPLED = 100  # starts


def few_stops(play: Play, proof: FewStops, fixed: bool) -> Number:
    require(play.blind or (fixed and "know" not in play.rules), "there is something to observe")
    check_none(Merger(play.instance).encoder, proof.lrat)
    starts = Sampler(play.instance).some(sorted(_possible(play)), _SAMPLED)
    states = list(map(play.state, starts))
    for state, key in zip(states, play.instance.derived(Tabulator).keys.of(states)):
        if key == NO_KEY:
            raise disagreement("rules", play.instance, state)
    PlaysGuard(play).explore(states, 2)
    return moves_needed(play)


def _possible(play: Play) -> frozenset[int]:
    return frozenset[int]().union(*(play.start() or {}).values())


def moves_needed(play: Play) -> Number:
    """If no move merges states. Some keys may be no state's, which only makes the counts larger."""
    tabulator = play.instance.derived(Tabulator)
    if tabulator.keys.count > ROW_LIMIT:
        raise Unsupported("there are too many states to count those in which play stops")
    stops = ends = 0
    for part in slices(tabulator.keys.count, thresholds.TABLE_BATCH_ENTRIES):
        looks = tabulator.looks(np.arange(part.start, part.stop), strict=False)
        stops += int((looks.broken | ~(looks.live | looks.lost)).sum())
        ends += int((looks.broken | looks.may_end).sum())
    if (surplus := len(_possible(play)) - ends) <= 0:
        return 0
    return -(-surplus // stops) if stops else INF

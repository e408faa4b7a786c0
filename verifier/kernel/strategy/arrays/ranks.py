"""Ranks of single states, on a compiled table. `lower._ranks` is its twin, and has the argument."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import slices
from verifier.compile.vectors import Array
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import CompiledStates
from verifier.kernel.strategy.arrays.guard import guarded_table
from verifier.kernel.strategy.arrays.table import NEVER, Table
from verifier.language.instance import Instance
from verifier.language.values import INF, Number
from verifier.model.knowledge import InfoSet


def check_ranks(
    instance: Instance, listed: CompiledStates, ranks: Sequence[Number], priced: bool
) -> Callable[[Collection[InfoSet]], Number]:
    states = instance.derived(guarded_table, listed, priced)
    table = states.table
    require(len(ranks) == table.gone, "each state needs a rank")
    units = {rank: table.units(rank) for rank in set(ranks)}
    require(all(rank == INF or 0 <= units[rank] < NEVER // 2 for rank in units), "a rank is amiss")
    rank_at = np.array([*map(units.__getitem__, ranks), 0, NEVER], np.int64)
    require(not rank_at[:-2][table.endings >= 0].any(), "play may end in a ranked state")
    ranked = np.flatnonzero(rank_at[:-2])
    for part in batches_of(table, ranked):
        least = offers(table, rank_at, part).min(axis=1, initial=NEVER)
        require((rank_at[part] <= least).all(), "a move beats the ranks")

    def at_least(sets: Collection[InfoSet]) -> Number:
        highest = (rank_at[states.places(possible)].max(initial=0) for possible in sets)
        return table.amount(max(highest, default=0))

    return at_least


def batches_of(table: Table, states: Array) -> list[Array]:
    step = max(1, thresholds.TABLE_BATCH_ENTRIES // max(1, table.after[:1].size))
    return [states[part] for part in slices(len(states), step)]


def offers(table: Table, rank_at: Array, states: Array) -> Array:
    """For each of the states and each move: its cost, and the rank after its worst draw."""
    later = rank_at.take(table.after[states])
    if (tolls := table.tolls).any():
        later += tolls.take(table.seen[states])
    return np.asarray(later.max(axis=1) + table.costs)

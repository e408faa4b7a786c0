"""The states that no rule tells apart: a bisimulation, found by hashing."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import slices
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.kernel.evidence import Rejected
from verifier.kernel.strategy.arrays.classes import merged
from verifier.kernel.strategy.arrays.table import Table


def scramble(x: Array) -> Array:
    """A fixed hash of 64-bit numbers (SplitMix64's), so that sums of hashes stand for multisets."""
    x = x.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(x ^ (x >> np.uint64(31)))


def classes_of(table: Table, effort: Effort) -> tuple[int, ...]:
    """The coarsest partition in which states end alike, and each move takes them to the same
    classes with the same outcomes. A few of the moves go first, since they may tell all apart."""
    classes, moves = _numbered(table.endings), len(table.costs)
    few = scramble(np.arange(moves)).argsort()[: tuning.TELLING_MOVES]
    after, seen = (x.take(few, axis=2) for x in (table.after, table.seen))
    for salt in range(tuning.REFINEMENT_ROUNDS):
        if (count := int(classes.max(initial=-1)) + 1) == table.gone:
            break
        effort.spend(after.size // tuning.HASHED_ENTRIES_PER_UNIT)
        classes = _refined(classes, after, seen, salt)
        if classes.max() + 1 > count:
            continue
        if after.shape[2] < moves:
            after, seen = table.after, table.seen
            continue
        with suppress(Rejected):
            merged(table, found := tuple(classes.tolist()))
            return found
    return tuple(range(table.gone))


def _refined(classes: Array, after: Array, seen: Array, salt: int) -> Array:
    """A set of outcomes is known by its least hash. That differs from round to round."""
    names = scramble(classes + (salt << 40)).astype(np.uint32) | 1
    names = np.append(names, np.array([2**31 + salt, 0], np.uint32))
    weights = scramble(np.arange(after.shape[2])) | np.uint64(1)
    signature = scramble(classes)
    for part in slices(len(after), max(1, thresholds.TABLE_BATCH_ENTRIES // max(1, after[0].size))):
        hashes = names.take(after[part]) * (2 * seen[part].astype(np.uint32) + 1)
        signature[part] += hashes.min(axis=1).astype(np.uint64) @ weights
    return _numbered(signature)


def _numbered(values: Array) -> Array:
    """Equal values get equal numbers, in the order of their first appearance."""
    _, firsts, kinds = np.unique(values, return_index=True, return_inverse=True)
    return np.asarray(firsts.argsort().argsort()[kinds])

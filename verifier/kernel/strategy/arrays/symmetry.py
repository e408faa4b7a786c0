"""Renamings of the states that take a table to itself, and the moves that they make needless.

If a symmetry keeps a set as it is, then a move and its image leave sets that are each other's
images, and so cost the same. Of each such family only one move need be tried: the *leader*, which
no symmetry that keeps the set takes to an earlier move. Going to earlier moves ends at a leader.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from verifier.compile import thresholds
from verifier.compile.vectors import Array, holding
from verifier.kernel.evidence import Rejected, pick, require
from verifier.kernel.proofs.strategy import Renaming, Word
from verifier.kernel.strategy.arrays.classes import in_order
from verifier.kernel.strategy.arrays.table import Table
from verifier.kernel.strategy.spaces import require_permutation

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_NO_SYMMETRY = "this is no symmetry of the rules"


class MoveMatcher:
    """For a table whose draws are `in_order`."""

    def __init__(self, table: Table) -> None:
        self._table, self.on_moves = table, cache(self._on_moves)

    def _on_moves(self, renaming: Renaming) -> Array:
        """For each move, one that does to the renamed states just what it does to the states.
        Hashes suggest it, and a comparison confirms it."""
        table = self._table
        require_permutation(renaming, table.gone)
        names = np.array([*renaming, table.gone, table.lost], table.after.dtype)
        sources = np.argsort(names[:-2])
        ending, its_image = table.endings, table.endings[names[:-2]]
        pairs = set(zip(ending.tolist(), its_image.tolist()))
        keeps_ends = np.array_equal(ending < 0, its_image < 0)
        require(keeps_ends and len(pairs) == len(set(ending.tolist())), _NO_SYMMETRY)
        after = table.after if self._is_still else names.take(table.after[sources])
        rows = self._described(*in_order(table, after, table.seen[sources]))
        own, hashes, moves = self._own
        wanted = _hashed(rows)
        ranking, images = wanted.argsort(), np.empty(len(rows), holding(len(rows)))
        images[ranking] = moves.take(hashes.searchsorted(wanted[ranking]), mode="clip")
        if not np.array_equal(own.take(images, axis=0), rows):
            raise Rejected(_NO_SYMMETRY)
        images.flags.writeable = False
        return images

    @cached_property
    def _is_still(self) -> bool:
        """Whether every move leaves every state as it is."""
        after = self._table.after
        return bool((after == np.arange(len(after), dtype=after.dtype)[:, None, None]).all())

    @cached_property
    def _own(self) -> tuple[Array, Array, Array]:
        rows = self._described(self._table.after, self._table.seen)
        hashes = _hashed(rows)
        moves = hashes.argsort(kind="stable")
        return rows, hashes[moves], moves

    def _described(self, after: Array, seen: Array) -> Array:
        """For each move, a row of words that says all that it does, but not what its outcomes are
        called."""
        table = self._table
        after, seen = (x.reshape(-1, len(table.costs)) for x in (after, seen))
        parts = [table.costs[None], _last_alike(seen, len(table.outcomes))]
        parts += [] if self._is_still else [after]
        if (tolls := table.tolls).any():
            parts.append(tolls.astype(holding(int(tolls.max()))).take(seen))
        widths = [len(part) * part.itemsize for part in parts]
        rows = np.zeros((len(table.costs), -(-sum(widths) // 8) * 8), np.uint8)
        for part, end in zip(parts, np.cumsum(widths)):
            octets = np.ascontiguousarray(part.T).view(np.uint8)
            rows[:, end - octets.shape[1] : end] = octets
        return rows.view(np.uint64)


def _last_alike(seen: Array, count: int) -> Array:
    """For each entry of a column, the last one that has the same outcome."""
    entries = np.arange(len(seen), dtype=holding(len(seen)))[:, None]
    if count > thresholds.FEW_OUTCOMES:
        last, columns = np.zeros((count, seen.shape[1]), entries.dtype), np.arange(seen.shape[1])
        np.maximum.at(last, (seen, columns), entries)
        return np.asarray(last[seen, columns])
    names = np.zeros(seen.shape, entries.dtype)
    for outcome in range(count):
        has_it = (seen == outcome).view(np.int8)
        names += has_it * (has_it * entries).max(axis=0)
    return names


def _hashed(rows: Array) -> Array:
    weights = np.full(rows.shape[1], _MULTIPLIER).cumprod()
    return np.asarray((rows ^ rows >> np.uint64(29)) @ weights)


class Leaders:
    def __init__(
        self, matcher: MoveMatcher, symmetries: Sequence[Renaming], products: Sequence[Word]
    ) -> None:
        self._on_generators = list(map(matcher.on_moves, symmetries))
        self._words = [
            (),
        ] * len(symmetries) + list(products)
        renamings = [np.array(renaming, np.int32) for renaming in symmetries]
        for word in products:
            renamings.append(_composed([pick(renamings, letter) for letter in word]))
        self._images = np.stack(renamings, axis=1)  # by state, and then by symmetry
        self._on_moves, self._not_lowered = cache(self._on_moves_of), cache(self._not_lowered_by)

    def of(self, states: Array) -> Array | None:
        """None if no symmetry keeps the set."""
        inside = np.zeros(len(self._images), bool)
        inside[states] = True
        keeping = np.flatnonzero(inside.take(self._images[states]).all(axis=0)).tolist()
        if not keeping:
            return None
        bits = np.bitwise_and.reduce(list(map(self._not_lowered, keeping)))
        return np.unpackbits(bits).view(bool).nonzero()[0]

    def _on_moves_of(self, symmetry: int) -> Array:
        if symmetry < len(self._on_generators):
            return self._on_generators[symmetry]
        return _composed(list(map(self._on_moves, self._words[symmetry])))

    def _not_lowered_by(self, symmetry: int) -> Array:
        images = self._on_moves(symmetry)
        return np.packbits(images >= np.arange(len(images), dtype=images.dtype))


def _composed(maps: Sequence[Array]) -> Array:
    result = maps[0]
    for later in maps[1:]:
        result = later.take(result)
    return result

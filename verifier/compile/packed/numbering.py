"""Numbers for keys, in the order in which they are met."""

from __future__ import annotations

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import distinct_of
from verifier.compile.vectors import Array

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Numbering:
    """A table holds each key's number plus one: by the key itself, or else by linear probing.
    It changes to that if a key comes that is not below `key_count`."""

    def __init__(self, key_count: int) -> None:
        self._is_direct = key_count <= thresholds.DIRECT_KEYS
        self._table = np.zeros(
            key_count if self._is_direct else 1 << thresholds.FIRST_HASH_BITS, np.int32
        )
        self._keys = np.full(1 << thresholds.FIRST_HASH_BITS, -1, np.int64)  # by number plus one
        self.count = 0

    def keys(self, begin: int = 0) -> Array:
        return self._keys[begin + 1 : self.count + 1]

    def numbers(self, keys: Array) -> Array:
        """Those that are new get the next numbers, in ascending order."""
        if self._is_direct and keys.max(initial=0) >= len(self._table):
            self._is_direct = False
            self._rehash()
        entries = self._entries(keys)
        missing = (entries == 0).nonzero()[0]
        if len(missing):
            wanted = keys.take(missing)
            self._add(distinct_of(wanted))
            entries[missing] = self._entries(wanted)
        entries -= 1
        return entries

    def known(self, keys: Array) -> Array:
        """-1 for those that have no number."""
        return self._entries(keys) - 1

    def _entries(self, keys: Array) -> Array:
        if self._is_direct:
            return self._table.take(keys)
        places = self._homes(keys)
        entries = self._table.take(places)
        astray = ((self._keys.take(entries) != keys) & (entries != 0)).nonzero()[0]
        while len(astray):
            places[astray] += 1
            entries[astray] = met = self._table.take(places[astray], mode="wrap")
            astray = astray[(self._keys.take(met) != keys[astray]) & (met != 0)]
        return entries

    def _homes(self, keys: Array) -> Array:
        bits = len(self._table).bit_length() - 1
        return ((keys.view(np.uint64) * _GOLDEN) >> np.uint64(64 - bits)).view(np.int64)

    def _add(self, new: Array) -> None:
        begin, self.count = self.count, self.count + len(new)
        if self.count >= len(self._keys):
            self._keys = np.concatenate(
                [self._keys[: begin + 1], np.empty(2 * self.count, np.int64)]
            )
        self._keys[begin + 1 : self.count + 1] = new
        if not self._is_direct and self.count * thresholds.HASH_ROOM > len(self._table):
            self._rehash()
        else:
            self._enter(begin)

    def _rehash(self) -> None:
        self._table = np.zeros(2 << (self.count * thresholds.HASH_ROOM).bit_length(), np.int32)
        self._enter(0)

    def _enter(self, begin: int) -> None:
        keys, entries = self.keys(begin), np.arange(begin + 1, self.count + 1, dtype=np.int32)
        if self._is_direct:
            self._table[keys] = entries
            return
        places = self._homes(keys)
        while len(entries):
            free = self._table[places] == 0
            self._table[places[free]] = entries[free]  # of several that want a place, one gets it
            waiting = self._table[places] != entries
            places, entries = (places[waiting] + 1) % len(self._table), entries[waiting]

"""A growing family of sets that can say quickly whether it has one inside a given set."""

from __future__ import annotations

from verifier.bits import members
from verifier.engines import tuning


class SubsetIndex:
    """For each element, an integer with a bit for each set of the family that holds it."""

    def __init__(self, size: int) -> None:
        self.sets: list[int] = []
        self._holding = [0] * size

    def add(self, mask: int) -> int:
        """Returns the set's bit."""
        bit = 1 << len(self.sets)
        self.sets.append(mask)
        for element in members(mask):
            self._holding[element] |= bit
        return bit

    def inside(self, mask: int, among: int = -1) -> int | None:
        """The number of the latest set that lies inside the mask, among those with these bits."""
        among &= (1 << len(self.sets)) - 1
        outside = ~mask
        while among:
            latest = among.bit_length() - 1
            if not (stray := self.sets[latest] & outside):
                return latest
            among ^= among & self._holding[stray.bit_length() - 1]
        return None

    @property
    def cost(self) -> int:
        """The effort of one query, roughly."""
        return _query_price(len(self._holding), len(self.sets))


def _query_price(elements: int, sets: int) -> int:
    """It probes at most so many elements, each of which has a bit for every set."""
    bits = min(elements, tuning.SUBSET_PROBES) * (tuning.SUBSET_PROBE_BITS + sets)
    return 1 + bits // tuning.SUBSET_BITS_PER_UNIT

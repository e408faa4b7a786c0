"""A growing family of sets that can say quickly whether it has one inside a given set."""

from __future__ import annotations

from verifier.bits import members, transposed
from verifier.engines import tuning


class SubsetIndex:
    """For each element, an integer with a bit for each set of the family that holds it. Where the
    elements are many, the latest sets wait for those bits, and are meanwhile tried one by one."""

    def __init__(self, size: int) -> None:
        self.sets: list[int] = []
        self._holding, self._indexed = [0] * size, 0

    def add(self, mask: int) -> int:
        """Returns the set's bit."""
        bit, size = 1 << len(self.sets), len(self._holding)
        self.sets.append(mask)
        if size <= 8 * tuning.ELEMENTS_PER_WAITING_SET:
            for element in members(mask):
                self._holding[element] |= bit
        elif len(self.sets) - self._indexed >= size // tuning.ELEMENTS_PER_WAITING_SET:
            columns = zip(self._holding, transposed(self.sets[self._indexed :], size))
            self._holding = [old | new << self._indexed for old, new in columns]
            self._indexed = len(self.sets)
        return bit

    def inside(self, mask: int, among: int = -1) -> int | None:
        """The number of the latest set that lies inside the mask, among those with these bits."""
        among &= (1 << len(self.sets)) - 1
        outside = ~mask
        while among:
            latest = among.bit_length() - 1
            if not (stray := self.sets[latest] & outside):
                return latest
            among ^= among & self._holding[stray.bit_length() - 1] | 1 << latest
        return None

    @property
    def cost(self) -> int:
        """The effort of one query, roughly."""
        return _query_price(len(self._holding), len(self.sets))


def _query_price(elements: int, sets: int) -> int:
    """It probes at most so many elements, each of which has a bit for every set."""
    bits = min(elements, tuning.SUBSET_PROBES) * (tuning.SUBSET_PROBE_BITS + sets)
    return 1 + bits // tuning.SUBSET_BITS_PER_UNIT

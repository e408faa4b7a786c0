"""A growing family of sets that can say quickly whether it has one inside a given set."""

from __future__ import annotations

from verifier.kernel.strategy.arena import members


class SubsetIndex:
    """For each element, an integer with a bit for each set of the family that holds it."""

    def __init__(self, size: int) -> None:
        self.sets: list[int] = []
        self._holding = [0] * size
        self._used = 0

    def add(self, mask: int) -> int:
        """Returns the set's bit."""
        bit = 1 << len(self.sets)
        self.sets.append(mask)
        self._used |= mask
        for element in members(mask):
            self._holding[element] |= bit
        return bit

    def inside(self, mask: int, among: int = -1) -> int | None:
        """The number of the latest set that lies inside the mask, among those with these bits."""
        among &= (1 << len(self.sets)) - 1
        outside, holding = self._used & ~mask, self._holding
        while outside and among:
            element = outside.bit_length() - 1
            outside ^= 1 << element
            among ^= among & holding[element]
        return among.bit_length() - 1 if among else None

    @property
    def cost(self) -> int:
        """The effort of one query, roughly."""
        return 1 + len(self._holding) * (40 + len(self.sets) // 60) // 400

"""Lists some elements of a group of permutations, each as a product of earlier ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from verifier.compile.vectors import Array, holding
from verifier.kernel.proofs.strategy import Renaming, Word

_LONGEST_WORD = 200


class Elements:
    """The `generators` come first, and each later one is a word in those before it."""

    def __init__(self, generators: Sequence[Sequence[int]]) -> None:
        self.generators: tuple[Renaming, ...] = tuple(map(tuple, generators))
        self.products: list[Word] = []
        kind = holding(len(generators[0]))
        self.every = [np.array(generator, kind) for generator in generators]
        self._identity = np.arange(len(generators[0]), dtype=kind)
        self._places = {each.tobytes(): place for place, each in enumerate(self.every)}
        self._places[self._identity.tobytes()] = -1

    def __contains__(self, permutation: Sequence[int]) -> bool:
        return np.array(permutation, self._identity.dtype).tobytes() in self._places

    def _product(self, word: Word) -> int:
        """Its place, or -1 for the identity."""
        product = reduce(lambda done, letter: self.every[letter].take(done), word, self._identity)
        place = self._places.setdefault(product.tobytes(), len(self.every))
        if place == len(self.every):
            self.every.append(product)
            self.products.append(word)
        return place

    def with_all_products(self, most: int) -> Elements:
        place = 0
        while place < len(self.every) < most:
            for letter in range(len(self.generators)):
                self._product((place, letter))
            place += 1
        return self

    def with_conjugates(self, most: int, of: Sequence[int]) -> Elements:
        """Of some of the generators. Those of an exchange are all the like exchanges."""
        orders = list(map(order_of, self.generators))
        letters = [letter for letter, order in enumerate(orders) if 1 < order <= _LONGEST_WORD]
        inverses = [self._product((letter,) * (orders[letter] - 1)) for letter in letters]
        queue = list(of)
        for place in queue:
            for letter, inverse in zip(letters, inverses):
                known = len(self.every)
                if known < most and self._product((inverse, place, letter)) == known:
                    queue.append(known)
        return self

    def stacked(self) -> Array:
        return np.stack(self.every)


def order_of(permutation: Sequence[int]) -> int:
    lengths, unmet = set(), set(range(len(permutation)))
    while unmet:
        point, length = unmet.pop(), 1
        while (point := permutation[point]) in unmet:
            unmet.remove(point)
            length += 1
        lengths.add(length)
    return math.lcm(*lengths)


def listed(generators: Sequence[Sequence[int]], order: int, most: int) -> Elements:
    """A small group whole, and of a large one the conjugates of its generators. These rest on as
    few generators as can be, since each must be checked: one exchange and one long cycle will do
    for all orderings."""
    if order <= most:
        return Elements(generators).with_all_products(most)
    cycle = reduce(lambda done, each: [each[point] for point in done], generators)
    basis = [cycle] if len(generators) > 3 and 2 < order_of(cycle) <= _LONGEST_WORD else []
    first, elements = len(basis), None
    for generator in generators:
        if elements is None or generator not in elements:
            basis.append(generator)
            elements = Elements(basis).with_conjugates(most, range(first, len(basis)))
    assert elements
    return elements

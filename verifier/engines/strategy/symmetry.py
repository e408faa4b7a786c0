"""Renamings of a space's states that keep its rules, found from the space alone.

States are coloured by their place in the rules. Singling one out and colouring again, until all
differ, orders the states; doing so from another state of the same colour gives another order, and
the renaming between the two is a symmetry if the colours agree. This finds interchangeable objects
however the file describes them. A symmetry that it misses costs only time.
"""

from __future__ import annotations

import numpy as np

from verifier.bits import bit_set, members
from verifier.compile.vectors import Array, holding
from verifier.engines.strategy import prices
from verifier.engines.strategy.survey import numbered, scramble
from verifier.kernel.strategy.sets import SetSpace

_EDGE_LIMIT = 200_000
_ORDER_LIMIT, _GROUP_LIMIT = 50_000, 30_000_000  # elements; and elements times states
_COLOURINGS = 300
Word = tuple[int, ...]  # generators, applied from the left


class _Colouring:
    def __init__(self, space: SetSpace) -> None:
        size, rows = space.size, []
        owners: list[int] = []
        for number, step in enumerate(space.steps):
            # A last, unnamed state stands for losing.
            for pairs in [
                [(s, size) for s in members(step.losing)],
                *(
                    [(s, s + shift) for shift, mask in branch for s in members(mask)]
                    for branch in step.branches
                ),
            ]:
                rows += [(len(owners), *pair) for pair in pairs]
                owners.append(number)
        self.branch, self.source, self.target = np.array(rows, np.intp).reshape(-1, 3).T
        self.owner = np.array(owners, np.intp)
        self.costs = scramble(numbered([step.cost for step in space.steps]))
        self.end = np.zeros(size + 1, np.intp)
        for number, end in enumerate(space.ends, 1):
            self.end[list(members(end))] = number
        self.initial = np.append(self.end[:-1] > 0, 2).astype(np.uint64)
        self.calls = 0

    def refine(self, colour: Array) -> Array:
        self.calls += 1
        count = 0
        while count < (count := len(np.unique(colour))):
            edge = scramble(scramble(colour)[self.source] + colour[self.target])
            branch = scramble(_totals(self.branch, edge, len(self.owner)))
            step = scramble(_totals(self.owner, branch, len(self.costs)) + self.costs)
            edge = scramble(edge + scramble(branch + step[self.owner])[self.branch])
            ends = scramble(_totals(self.end, scramble(colour), len(colour)))[self.end]
            leaving = scramble(_totals(self.source, edge, len(colour)) + ends)
            colour = scramble(scramble(colour + leaving) + _totals(self.target, edge, len(colour)))
        return colour

    def single_out(self, colour: Array, state: int) -> Array:
        marked = colour.copy()
        marked[state] ^= np.uint64(1)
        return self.refine(marked)


def _totals(index: Array, values: Array, size: int) -> Array:
    totals = np.zeros(size, np.uint64)
    np.add.at(totals, index, values)
    return totals


def _alike(colour: Array) -> list[int]:
    """The states of the commonest colour; none once all differ."""
    colours, counts = np.unique(colour, return_counts=True)
    return np.flatnonzero(colour == colours[counts.argmax()]).tolist() if counts.max() > 1 else []


class Symmetries:
    def __init__(self, space: SetSpace) -> None:
        self.generators: list[list[int]] = []
        self._levels: list[list[Word]] = []
        self._identity = np.arange(space.size, dtype=holding(space.size))
        group = self._identity[None, :]
        colouring = _Colouring(space)
        chain = [colouring.refine(colouring.initial)]
        while (alike := _alike(chain[-1])) and colouring.calls < _COLOURINGS:
            chain.append(colouring.single_out(chain[-1], alike[0]))
        # From the last state singled out to the first, each level's group includes the one before.
        for colour in reversed(chain[:-1]) if not alike else ():
            base, *others = _alike(colour)
            orbit = self._orbit(base)
            for state in others:
                if state not in orbit and colouring.calls < _COLOURINGS:
                    self._try(colouring, colouring.single_out(colour, state), chain[-1])
                    orbit = self._orbit(base)
            words = list(orbit.values())
            most = min(_ORDER_LIMIT, _GROUP_LIMIT // space.size)
            if len(group) * len(words) > most or colouring.calls >= _COLOURINGS:
                break  # a subgroup will do
            group = np.concatenate([renaming[group] for renaming in self._renamings(words)])
            self._levels.append(words)
        self.order = len(group)
        self._inverses = np.empty_like(group)
        np.put_along_axis(self._inverses, group, self._identity[None, :], axis=1)
        self._weights = scramble(self._identity).astype(np.uint32)[self._inverses.T.copy()]
        self.work = colouring.calls * (300 + len(colouring.source) // 5) + group.size // 20

    def _try(self, colouring: _Colouring, colour: Array, leaf: Array) -> None:
        while alike := _alike(colour):
            colour = colouring.single_out(colour, alike[0])
        if np.array_equal(np.sort(colour), np.sort(leaf)):
            self.generators.append(np.argsort(colour)[np.argsort(np.argsort(leaf))][:-1].tolist())

    def _orbit(self, base: int) -> dict[int, Word]:
        words: dict[int, Word] = {base: ()}
        queue = [base]
        for state in queue:
            for letter, generator in enumerate(self.generators):
                if generator[state] not in words:
                    words[generator[state]] = (*words[state], letter)
                    queue.append(generator[state])
        return words

    def _renamings(self, words: list[Word]) -> list[Array]:
        """Each word of an orbit extends an earlier one by a letter."""
        letters = [np.array(generator, self._identity.dtype) for generator in self.generators]
        renamings: dict[Word, Array] = {(): self._identity}
        for word in words[1:]:
            renamings[word] = letters[word[-1]][renamings[word[:-1]]]
        return list(renamings.values())

    def cost(self, mask: int) -> int:
        """The effort of `canonical`, roughly."""
        return (
            prices.CANONICAL_SET + self.order * mask.bit_count() // prices.WEIGHED_STATES_PER_UNIT
        )

    def canonical(self, mask: int) -> tuple[int, Word]:
        """The one set that stands for all images of this one, and the word from it to this one."""
        size = len(self._identity)
        octets = np.frombuffer(mask.to_bytes((size + 7) // 8, "little"), np.uint8)
        states = np.unpackbits(octets, bitorder="little").nonzero()[0]
        element = int(self._weights[states].sum(axis=0, dtype=np.uint32).argmin())
        held = np.zeros(size, bool)
        held[self._inverses[element, states]] = True
        canonical = int.from_bytes(np.packbits(held, bitorder="little").tobytes(), "little")
        word: Word = ()
        for words in self._levels:
            element, choice = divmod(element, len(words))
            word += words[choice]
        return canonical, word

    def apply(self, word: Word, mask: int) -> int:
        states = list(members(mask))
        for letter in word:
            states = list(map(self.generators[letter].__getitem__, states))
        return bit_set(states)


def find_symmetries(space: SetSpace) -> Symmetries | None:
    edges = (mask for step in space.steps for branch in step.branches for _, mask in branch)
    if sum(map(int.bit_count, edges)) + len(space.steps) * space.size // 4 > _EDGE_LIMIT:
        return None
    symmetries = Symmetries(space)
    return symmetries if symmetries.order > 1 else None

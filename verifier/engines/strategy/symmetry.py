"""Renamings of the states that keep the rules, found from the steps alone.

This finds interchangeable objects however the file describes them. A symmetry that it misses costs
only time.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cache

import numpy as np

from verifier.bits import bit_set, members
from verifier.compile.vectors import Array, holding
from verifier.engines import tuning
from verifier.engines.colouring import ColouredGraph, GeneratorWord, find_group
from verifier.engines.engine import Effort
from verifier.engines.strategy.explorer import scramble
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import Shifts


def _graph(space: SetSpace) -> ColouredGraph:
    """A step leads to the states where it loses and to its branches, and a branch to its edges.
    An edge that stays in its state is that state."""
    relations: dict[tuple[Hashable, frozenset[int]], int] = {}

    def relation(colour: Hashable, parts: Iterable[int]) -> int:
        key = colour, frozenset(parts)
        return relations.setdefault(key, space.size + len(relations))

    @cache
    def moving(source: int, shift: int) -> int:
        return relation("edge", [source, relation("target", [source + shift])])

    def edges(branch: Shifts) -> Iterator[int]:
        for shift, sources in branch:
            yield from (moving(s, shift) for s in members(sources)) if shift else members(sources)

    for end in space.ends:
        relation("end", members(end))
    for cost, losing, branches in space.steps:
        relation(
            ("step", cost), [*members(losing), *(relation("branch", edges(b)) for b in branches)]
        )
    return ColouredGraph.of_relations(space.size, relations)


class SymmetryGroup:
    """The group, with every element listed so that a set's images can be weighed at once."""

    def __init__(self, space: SetSpace) -> None:
        effort = Effort(tuning.SYMMETRY_SEARCH)
        largest = min(tuning.GROUP_ORDER, tuning.GROUP_ENTRIES // space.size)
        self._group = find_group(_graph(space), effort, largest)
        self.generators, self.order = self._group.generators, self._group.order
        self._identity = np.arange(space.size, dtype=holding(space.size))
        elements = self._identity[None, :]
        for words in self._group.levels:
            elements = np.concatenate([renaming[elements] for renaming in self._renamings(words)])
        self._inverses = np.empty_like(elements)
        np.put_along_axis(self._inverses, elements, self._identity[None, :], axis=1)
        self._weights = scramble(self._identity).astype(np.uint32)[self._inverses.T.copy()]
        self.work = effort.spent + elements.size // tuning.GROUP_ENTRIES_PER_UNIT

    def _renamings(self, words: list[GeneratorWord]) -> list[Array]:
        """Each word of an orbit extends an earlier one by a letter."""
        letters = [np.array(generator, self._identity.dtype) for generator in self.generators]
        renamings: dict[GeneratorWord, Array] = {(): self._identity}
        for word in words[1:]:
            renamings[word] = letters[word[-1]][renamings[word[:-1]]]
        return list(renamings.values())

    def cost(self, mask: int) -> int:
        """The effort of `canonical`, roughly."""
        return (
            tuning.CANONICAL_SET + self.order * mask.bit_count() // tuning.WEIGHED_STATES_PER_UNIT
        )

    def canonical(self, mask: int) -> tuple[int, GeneratorWord]:
        """The one set that stands for all images of this one, and the word from it to this one."""
        size = len(self._identity)
        octets = np.frombuffer(mask.to_bytes((size + 7) // 8, "little"), np.uint8)
        states = np.unpackbits(octets, bitorder="little").nonzero()[0]
        element = int(self._weights[states].sum(axis=0, dtype=np.uint32).argmin())
        held = np.zeros(size, bool)
        held[self._inverses[element, states]] = True
        canonical = int.from_bytes(np.packbits(held, bitorder="little").tobytes(), "little")
        word: GeneratorWord = ()
        for words in self._group.levels:
            element, choice = divmod(element, len(words))
            word += words[choice]
        return canonical, word

    def apply(self, word: GeneratorWord, mask: int) -> int:
        return bit_set(self._group.apply(word, list(members(mask))))


def find_symmetries(space: SetSpace) -> SymmetryGroup | None:
    edges = (mask for step in space.steps for branch in step.branches for _, mask in branch)
    if sum(map(int.bit_count, edges)) + len(space.steps) * space.size // 4 > tuning.SYMMETRY_EDGES:
        return None
    symmetries = SymmetryGroup(space)
    return symmetries if symmetries.order > 1 else None

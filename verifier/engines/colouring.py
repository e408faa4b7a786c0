"""Symmetries of a coloured directed graph, by individualisation and refinement (McKay, 1981).

Colours are split until the vertices of each have as many neighbours of every colour. Singling out a
vertex and splitting again, until all differ, orders the vertices. Doing so from another vertex of
that colour gives another order, and the map between the two is kept if it preserves the edges.
There is no backtracking, so the group that is found may be only a subgroup.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from verifier.engines import tuning
from verifier.engines.engine import Effort, OutOfEffort

Permutation = list[int]
GeneratorWord = tuple[int, ...]  # generators, applied from the left


class ColouredGraph(NamedTuple):
    """The first `points` vertices are what is permuted, as a formula's literals are. Any other is
    a *relation*, as a clause is: it is known by its colour and its successors, which are earlier.
    """

    points: int
    colours: Sequence[Hashable]
    successors: Sequence[Collection[int]]  # without repeats

    @staticmethod
    def of_relations(
        points: int, relations: Collection[tuple[Hashable, Collection[int]]]
    ) -> ColouredGraph:
        """Each relation is a colour with its successors. Nothing else tells the points apart."""
        colours = [None] * points + [colour for colour, _ in relations]
        return ColouredGraph(points, colours, [()] * points + [parts for _, parts in relations])


class Group(NamedTuple):
    """Permutations of the points. Each is one word from each level in turn, in just one way.

    The first few levels make a subgroup. A level begins with the empty word, and each of its other
    words extends an earlier one by a letter.
    """

    generators: list[Permutation]
    levels: list[list[GeneratorWord]]
    is_rigid: bool = False  # whether the graph is known to have no symmetry

    @property
    def order(self) -> int:
        return math.prod(map(len, self.levels))

    def apply(self, word: GeneratorWord, points: Sequence[int]) -> list[int]:
        moved = list(points)
        for letter in word:
            moved = list(map(self.generators[letter].__getitem__, moved))
        return moved

    def words(self, depth: int | None = None) -> Iterator[GeneratorWord]:
        """One for each element of the group, or of its first levels. The identity comes first."""
        depth = len(self.levels) if depth is None else depth
        if not depth:
            yield ()
            return
        for last in self.levels[depth - 1]:
            yield from (earlier + last for earlier in self.words(depth - 1))


def find_group(
    graph: ColouredGraph, effort: Effort, largest: float = math.inf, deepest: float = math.inf
) -> Group:
    """Stops with a subgroup if effort runs out, or if the order would pass `largest`. Finds nothing
    if more than `deepest` points must be singled out to tell them all apart."""
    group = Group([], [])
    with suppress(OutOfEffort):
        search = _Search(graph, effort, deepest)
        if len(search.path) == 1:
            return Group([], [], is_rigid=True)
        # Each level's symmetries fix the points that were singled out before its own.
        for depth in reversed(range(len(search.base))):
            point, partition = search.base[depth], search.path[depth]
            orbit = _orbit(point, group.generators)
            for other in sorted(partition.members[partition.colour[point]]):
                if other not in orbit and (found := search.symmetry(depth, other)):
                    group.generators.append(found)
                    orbit = _orbit(point, group.generators)
            if group.order * len(orbit) > largest:
                break
            group.levels.append(list(orbit.values()))
    return group


def _orbit(point: int, generators: Sequence[Permutation]) -> dict[int, GeneratorWord]:
    words: dict[int, GeneratorWord] = {point: ()}
    queue = [point]
    for here in queue:
        for letter, generator in enumerate(generators):
            if generator[here] not in words:
                words[generator[here]] = (*words[here], letter)
                queue.append(generator[here])
    return words


class _Partition(NamedTuple):
    """New colours are numbered without a look at the vertices' names, so that partitions which a
    symmetry takes to each other use the same numbers."""

    colour: list[int]  # of each vertex
    members: list[set[int]]  # of each colour
    shared: set[int]  # the vertices whose colour another has too
    shared_points: set[int]

    def copy(self) -> _Partition:
        members = list(map(set, self.members))
        return _Partition(self.colour.copy(), members, set(self.shared), set(self.shared_points))

    def split_off(self, vertices: Sequence[int]) -> int:
        """Gives some of the vertices of one colour a new one."""
        new, rest = len(self.members), self.members[self.colour[vertices[0]]]
        rest.difference_update(vertices)
        self.members.append(set(vertices))
        for vertex in vertices:
            self.colour[vertex] = new
        for part in (rest, vertices):
            if len(part) == 1:
                self.shared.difference_update(part)
                self.shared_points.difference_update(part)
        return new


class _Search:
    """`base` holds the points that are singled out in turn, and `path` the partition before each
    and after the last."""

    def __init__(self, graph: ColouredGraph, effort: Effort, deepest: float) -> None:
        self._graph, self._effort = graph, effort
        self._size = len(graph.colours)
        effort.spend(self._size + sum(map(len, graph.successors)) // tuning.EDGES_PER_UNIT)
        self._predecessors: list[list[int]] = [[] for _ in range(self._size)]
        for vertex, successors in enumerate(graph.successors):
            for successor in successors:
                self._predecessors[successor].append(vertex)
        self._relations = {
            (graph.colours[vertex], frozenset(graph.successors[vertex])): vertex
            for vertex in range(graph.points, self._size)
        }
        self.base: list[int] = []
        self.path = [self._first_partition()]
        while len(alike := self._most_alike(self.path[-1])) > 1:
            if len(self.base) >= deepest:
                self.base = []
                break
            self.base.append(min(alike))
            self.path.append(self._copy(self.path[-1]))
            self._single_out(self.path[-1], self.base[-1])

    def symmetry(self, depth: int, image: int) -> Permutation | None:
        """One that takes this point of the base to `image`, and fixes those before it."""
        partition, first = self._copy(self.path[depth]), self.base[depth]
        for level in range(depth, len(self.base)):
            point, after = self.base[level], self.path[level + 1]
            options = partition.members[self.path[level].colour[point]]
            if level > depth:  # few points should move, and two may just swap
                image = next((p for p in (point, first) if p in options), min(options))
            self._single_out(partition, image)
            if list(map(len, partition.members)) != list(map(len, after.members)):
                return None
            # Objects are often numbered alike, so the first guess may be right.
            guess = self._matching(after, partition)
            if self._preserves(guess):
                return guess
        return None

    def _matching(self, old: _Partition, new: _Partition) -> Permutation:
        """The points of each colour go to those of the same colour, in order."""
        points = range(self._graph.points)
        self._effort.spend(len(points) // tuning.COPIED_PER_UNIT)
        sources, images = (sorted(points, key=each.colour.__getitem__) for each in (old, new))
        return [image for _, image in sorted(zip(sources, images))]

    def _preserves(self, permutation: Permutation) -> bool:
        _, colours, successors = self._graph
        renaming = permutation.copy()
        renamed = renaming.__getitem__
        for vertex in range(len(permutation), self._size):
            self._effort.spend(1 + len(successors[vertex]) // tuning.EDGES_PER_UNIT)
            image = self._relations.get(
                (colours[vertex], frozenset(map(renamed, successors[vertex])))
            )
            if image is None:
                return False
            renaming.append(image)
        for point, image in enumerate(permutation):
            self._effort.spend(1 + len(successors[point]) // tuning.EDGES_PER_UNIT)
            if set(map(renamed, successors[point])) != set(successors[image]):
                return False
        return True

    def _first_partition(self) -> _Partition:
        numbers: dict[Hashable, int] = {}
        colour = [
            numbers.setdefault((vertex < self._graph.points, given), len(numbers))
            for vertex, given in enumerate(self._graph.colours)
        ]
        members: list[set[int]] = [set() for _ in numbers]
        for vertex, number in enumerate(colour):
            members[number].add(vertex)
        shared = {vertex for some in members if len(some) > 1 for vertex in some}
        partition = _Partition(colour, members, shared, shared & set(range(self._graph.points)))
        self._refine(partition, range(len(members)))
        return partition

    def _most_alike(self, partition: _Partition) -> set[int]:
        colours = sorted(set(partition.colour[: self._graph.points]))
        return max(map(partition.members.__getitem__, colours), key=len, default=set())

    def _copy(self, partition: _Partition) -> _Partition:
        self._effort.spend(self._size // tuning.COPIED_PER_UNIT)
        return partition.copy()

    def _single_out(self, partition: _Partition, point: int) -> None:
        self._refine(partition, [partition.split_off([point])])

    def _refine(self, partition: _Partition, splitters: Sequence[int]) -> None:
        """Split each colour by its vertices' numbers of neighbours in each splitter. The parts
        become splitters, but for the largest, whose numbers follow from the rest (Hopcroft)."""
        queue, queued = deque(splitters), set(splitters)
        while queue and partition.shared_points:
            splitter = queue.popleft()
            queued.remove(splitter)
            vertices = list(partition.members[splitter])
            for neighbours in (self._graph.successors, self._predecessors):
                for parts in self._split(partition, [neighbours[vertex] for vertex in vertices]):
                    if parts[0] not in queued:
                        parts.remove(max(parts, key=lambda part: len(partition.members[part])))
                    queue += [part for part in parts if part not in queued]
                    queued.update(parts)

    def _split(self, partition: _Partition, lists: list[Collection[int]]) -> Iterator[list[int]]:
        """By how many of the lists hold a vertex. Yields each split colour, with its new parts."""
        counts = Counter(filter(partition.shared.__contains__, chain.from_iterable(lists)))
        edges = sum(map(len, lists))
        self._effort.spend(
            tuning.SPLITTER
            + edges // tuning.EDGES_PER_UNIT
            + len(counts) // tuning.TOUCHED_PER_UNIT
        )
        touched: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for vertex, count in counts.items():
            touched[partition.colour[vertex]][count].append(vertex)
        for colour, by_count in sorted(touched.items()):
            parts = [colour]
            for _, vertices in sorted(by_count.items()):
                if len(vertices) < len(partition.members[colour]):
                    parts.append(partition.split_off(vertices))
            if len(parts) > 1:
                self._effort.spend(tuning.SPLIT_PART * len(parts))
                yield parts

"""Renamings of the states that keep the rules, found from the table of the moves alone.

This finds interchangeable objects however the file describes them. A whole table is too large a
graph, so only its rarest and smallest kinds of branch are drawn. Every symmetry keeps those, and if
they allow more, more are drawn. A symmetry that is missed costs only time.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import slices
from verifier.engines import groups, tuning
from verifier.engines.colouring import ColouredGraph, find_group
from verifier.engines.engine import Effort
from verifier.engines.strategy.classes import scramble
from verifier.engines.strategy.spaces import Chosen
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.strategy import PAIRS, Word
from verifier.kernel.strategy.arrays.classes import as_mask, as_states
from verifier.kernel.strategy.arrays.space import tally
from verifier.kernel.strategy.arrays.table import Table
from verifier.kernel.strategy.spaces import Space


class Symmetries:
    """Some elements of a group. Making one has the kernel check them."""

    def __init__(self, space: Space, elements: groups.Elements, order: int) -> None:
        self.generators, self.products = elements.generators, tuple(elements.products)
        self.options = space.options_under(self.generators, self.products)
        self.order, self._size, self._renamings = order, space.size, elements.stacked()
        self._inverses = self._renamings.argsort(axis=1)
        # Convex in the place, so that exchanges sort a set. The low bits break ties.
        places, room = np.arange(space.size), 62 - 3 * space.size.bit_length()
        noise = (scramble(places) >> np.uint64(1)).astype(np.int64) % (1 << min(max(room, 0), 20))
        self._own = (places**2 << min(max(room, 0), 20)) + noise
        self._weights = self._own[self._inverses.T]

    def cost(self, mask: int) -> int:
        """The effort of `canonical`, roughly."""
        weighed = len(self._renamings) * mask.bit_count()
        return tuning.CANONICAL_SET + weighed // tuning.WEIGHED_STATES_PER_UNIT

    def canonical(self, mask: int) -> tuple[int, Word]:
        """An image that weighs less than its neighbours, and the word from it to this set. If the
        whole group is listed, all images have the same one."""
        states, word = as_states(mask), list[int]()
        weight = self._own[states].sum()
        while (totals := self._weights[states].sum(axis=0))[best := totals.argmin()] < weight:
            states, weight = self._inverses[best][states], totals[best]
            word.append(int(best))
        return as_mask(states, self._size) if word else mask, tuple(reversed(word))

    def apply(self, word: Word, mask: int) -> int:
        states = as_states(mask)
        for letter in word:
            states = self._renamings[letter][states]
        return as_mask(states, self._size)


def symmetry_search(
    chosen: Chosen, wasted: Callable[[], int]
) -> Generator[int, None, Symmetries | None]:
    """Yields its work, or 0 while too little has been wasted to warrant the next step."""
    table, space = chosen.table(), chosen.space

    def waiting_for(more: int) -> Iterator[int]:
        while wasted() < tuning.SYMMETRY_AFTER + (more if tuning.SYMMETRY_AFTER else 0):
            yield 0

    yield from waiting_for(work := table.after.size // tuning.TALLIED_ENTRIES_PER_UNIT)
    branches, edges = _Branches(table), tuning.FIRST_EDGES * table.gone
    yield work
    in_vain = 0
    while (drawn := branches.edges_for(edges)) <= tuning.SYMMETRY_EDGES:
        yield from waiting_for(tuning.WASTE_PER_EDGE * drawn + in_vain)
        trial = Effort(tuning.SYMMETRY_SEARCH + tuning.EFFORT_PER_EDGE * drawn)
        is_last = drawn >= branches.edges or 4 * drawn > tuning.SYMMETRY_EDGES
        deepest = tuning.SYMMETRY_DEPTH * (4 if is_last else 1)
        group = find_group(branches.graph(drawn), trial, deepest=deepest)
        yield trial.spent + drawn
        if group.generators:
            most = min(tuning.GROUP_ORDER, tuning.GROUP_ENTRIES // space.size)
            lifted = [_lifted(each, chosen) for each in group.generators]
            elements = groups.listed(lifted, group.order, most)
            yield table.after.size * len(elements.generators) // tuning.GROUP_ENTRIES_PER_UNIT
            with suppress(Rejected):
                return Symmetries(space, elements, group.order)
        in_vain += trial.spent
        if is_last or group.is_rigid:
            break
        edges = max(4 * edges, branches.next_after(drawn))
    return None


def _lifted(renaming: Sequence[int], chosen: Chosen) -> Sequence[int]:
    if chosen.grouping.view != PAIRS:
        return renaming
    return [one * len(renaming) + other for one in renaming for other in renaming]


class _Branches:
    """A branch is a move with one of its outcomes, and is drawn as the edges that have it. Its
    *kind* is a hash of its size and of those of its move's others, which any symmetry keeps."""

    def __init__(self, table: Table) -> None:
        self._table, ways = table, len(table.outcomes)
        self._sizes = np.zeros((ways, len(table.costs)), np.int64)
        step = max(1, thresholds.TABLE_BATCH_ENTRIES // max(ways, table.after[..., 0].size))
        for moves in slices(len(table.costs), step):
            after, seen = table.after[:, :, moves], table.seen[:, :, moves]
            self._sizes[:, moves] = tally(seen[:, 0], ways)
            for draw in range(1, seen.shape[1]):
                is_new = (after[:, draw] != after[:, 0]) | (seen[:, draw] != seen[:, 0])
                self._sizes[1:, moves] += tally(seen[:, draw] * is_new, ways)[1:]
        self._ways, self._moves = np.nonzero(self._sizes)
        sizes = self._sizes[self._ways, self._moves]
        stops = np.array([outcome.sight is None for outcome in table.outcomes])
        own = scramble(sizes + ((2 * table.tolls + stops) << 24)[self._ways])
        of_moves = scramble(table.costs)
        np.add.at(of_moves, self._moves, own)
        _, self._kinds = np.unique(scramble(of_moves)[self._moves] + own, return_inverse=True)
        edges = np.bincount(self._kinds, sizes + 2).astype(np.int64)
        self._cheapest_first = edges.argsort(kind="stable")
        self._totals, self.edges = edges[self._cheapest_first].cumsum(), int(edges.sum())

    def edges_for(self, edges: int) -> int:
        """Of the largest graph with no more, or else of the smallest."""
        fitting = self._totals[: max(1, int(self._totals.searchsorted(edges, side="right")))]
        return int(fitting.max(initial=0))

    def next_after(self, edges: int) -> int:
        return int(self._totals[self._totals.searchsorted(edges, side="right")])

    def graph(self, edges: int) -> ColouredGraph:
        """An edge that stays in its state is that state."""
        table, relations = self._table, dict[tuple[Hashable, frozenset[int]], int]()

        def relation(colour: Hashable, parts: Iterable[int]) -> int:
            return relations.setdefault((colour, frozenset(parts)), table.gone + len(relations))

        def edge(source: int, target: int) -> int:
            if target >= table.gone:
                return relation(("halts", target), [source])
            return relation("edge", [source, relation("target", [target])])

        by_ending: dict[int, list[int]] = {}
        for state, ending in enumerate(table.endings.tolist()):
            by_ending.setdefault(ending, []).append(state)
        for ending, states in by_ending.items():
            relation(("end", ending < 0), states)
        count = int(self._totals.searchsorted(edges, side="right"))
        by_move: dict[int, list[int]] = {}
        for place in np.flatnonzero(np.isin(self._kinds, self._cheapest_first[:count])).tolist():
            move = int(self._moves[place])
            sources, draws = np.nonzero(table.seen[:, :, move] == self._ways[place])
            ends = zip(sources.tolist(), table.after[sources, draws, move].tolist())
            parts = [
                source if source == target else edge(source, target) for source, target in ends
            ]
            by_move.setdefault(move, []).append(relation(int(self._kinds[place]), parts))
        for branches in by_move.values():
            if len(branches) > 1:
                relation("move", branches)
        return ColouredGraph.of_relations(table.gone, relations)

"""Looks for one strategy that works, where the adversary chooses only the start: a hidden map.

Each set of states is searched depth first, through moves that show nothing, until a move splits it
or play may end. The first split is kept for good. That is right wherever exploring does no harm,
so this can show that a puzzle is solvable, and never that it is not. No table is built: all the
sets take one step together, and only the states that they visit are worked out.
"""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import runs
from verifier.compile.packed.numbering import Numbering
from verifier.compile.strategy.tabulator import Tabulator
from verifier.compile.vectors import Array, coded, distinct
from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution, require_level
from verifier.engines.strategy.classes import scramble
from verifier.engines.strategy.objective import END
from verifier.engines.strategy.writing import Nodes
from verifier.kernel.proofs import COMPILED
from verifier.kernel.proofs.strategy import Bracket, DecisionGraph
from verifier.kernel.strategy.arrays.table import Codebook
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Move, Value
from verifier.model.decisions import Continuations
from verifier.model.knowledge import Play

_KEY_LIMIT = 100_000_000  # in all the sets that are visited
_NONE = -1  # in place of a node, a move or a sight
_SPLIT = -2  # in place of a retreat, for a node that a split has made
_NEW, _SPLITS, _ENDS = 1, 2, 3  # what a move may be worth
_SIGHTS = 2**31  # a code is the number of what is observed times this, plus that of what is seen


def solve(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    walk = _Walk(question.instance.derived(Play))
    if not 0 < walk.tabulator.move_count <= tuning.GREEDY_MOVES:
        raise Unsupported("there are too many moves to try them all in every start")
    while len(walk.current):
        effort.spend(walk.step())
    return Solution(Bracket(walk.graph()), {"method": "one strategy", "sets": walk.count})


class _Rows(NamedTuple):
    """Some states, each with what comes of a move."""

    before: Array
    after: Array
    safe: Array
    codes: Array  # _NONE where play has stopped
    endings: Array  # _NONE where it cannot end


class _Column:
    """An array that grows."""

    def __init__(self, *first: int) -> None:
        self.array, self.length = np.array(first, np.int64), len(first)

    def extend(self, values: Array) -> None:
        begin, self.length = self.length, self.length + len(values)
        if self.length > len(self.array):
            self.array = np.concatenate([self.array[:begin], np.zeros(2 * self.length, np.int64)])
        self.array[begin : self.length] = values


class _Walk:
    """A node is a set of states. Node 0 stands before the start. Children come after parents."""

    def __init__(self, play: Play) -> None:
        self._play, self.tabulator = play, play.instance.derived(Tabulator)
        self._observations, self._sights = Codebook(0), Codebook()
        self._keys, self._firsts = _Column(), _Column(0, 0)  # node n has firsts[n]:firsts[n + 1]
        self._move, self._code = _Column(_NONE), _Column(_NONE)
        self._retreat = _Column(_NONE)  # the last node on the way to it with another move to try
        self._origin = _Column(0)  # the last node on the way to it that a split made
        self._example = _Column(0)  # a key of its parent that leads to it
        self._children = _Column(0), _Column(0)  # where they begin and end
        self._hashes, self._is_visited = Numbering(2**62), _Column()
        starts = self.tabulator.keys.starts().astype(np.int64)
        rows, parents = self._arrivals(starts, starts, True, 0), np.zeros(len(starts), np.int64)
        if not rows.safe.all():
            raise Unsupported("play may be lost at the start")
        self.current = self._add(parents, np.full(len(starts), _SPLIT), rows)

    @property
    def count(self) -> int:
        return self._move.length

    def step(self) -> int:
        """Every current node makes its best move, or else retreats. Gives the effort."""
        nodes = self.current
        owners, moves = self._tries(nodes)
        places, firsts = runs(self._firsts.array, nodes[owners])
        try_of = np.repeat(np.arange(len(moves)), np.diff(firsts))
        rows = self._outcomes(self._keys.array[places], moves[try_of])
        worth = self._worth(rows, try_of, firsts[:-1], nodes[owners])

        useful = np.flatnonzero(worth)
        useful = useful[np.lexsort((-worth[useful], owners[useful]))]
        best = useful[np.diff(owners[useful], prepend=_NONE) != 0]
        options = np.bincount(owners[useful], minlength=len(nodes))
        retreats = self._retreat.array[nodes]
        if (retreats[options == 0] == _NONE).any():
            raise Unsupported("its first choices lead to a dead end")

        self._move.array[nodes[owners[best]]] = moves[best]
        inherited = np.where(options > 1, nodes, retreats)[owners]
        passed_on = np.where(worth == _SPLITS, _SPLIT, inherited)
        made = runs(firsts, best)[0]
        chosen = _Rows(*(column[made] for column in rows))
        new = self._add(nodes[owners[try_of[made]]], passed_on[try_of[made]], chosen)
        self.current = np.concatenate([retreats[options == 0], new])
        terms = tuning.LAYER_TERM * self.tabulator.term_count
        return tuning.GREEDY_ROUND + terms + len(try_of) // tuning.GREEDY_ENTRIES_PER_UNIT

    def _tries(self, nodes: Array) -> tuple[Array, ...]:
        """Each *try* is a place among the nodes, and a move that may be legal there. A lone state
        has nothing to learn, so it tries only moves that may change it."""
        worlds, firsts = self.tabulator.keys.world_count, self._firsts.array
        is_lone = firsts[nodes + 1] - firsts[nodes] == 1
        cases, which = distinct(self._keys.array[firsts[nodes]] // worlds * 2 + is_lone)
        return self.tabulator.offered(cases // 2 * worlds, cases % 2 == 1)[which].nonzero()

    def _worth(self, rows: _Rows, try_of: Array, begins: Array, nodes: Array) -> Array:
        """Of each try, given its rows, where they begin, and its node. A useless one has 0."""

        def everywhere(holds: Array) -> Array:
            return np.equal(np.bincount(try_of[~holds], minlength=len(begins)), 0)

        def as_the_first(values: Array) -> Array:
            return np.equal(values, values[begins][try_of])

        is_safe, splits = everywhere(rows.safe), ~everywhere(as_the_first(rows.codes))
        is_over = (rows.codes == _NONE) | ((rows.endings >= 0) & as_the_first(rows.endings))
        worth: Array = is_safe * np.where(splits, _SPLITS, _ENDS * everywhere(is_over))
        moved = np.flatnonzero(is_safe & (worth == 0) & ~everywhere(rows.after == rows.before))
        if len(moved):
            hashes = np.add.reduceat(scramble(rows.after), begins)[moved]
            worth[moved] = _NEW * ~self._visited(hashes, nodes[moved])
        return worth

    def _outcomes(self, keys: Array, moves: Array) -> _Rows:
        after, observed = keys.copy(), np.zeros(len(keys), np.int64)
        legal = np.zeros(len(keys), bool)
        for batch in self.tabulator.made(keys, moves):
            legal[batch.states], after[batch.states] = batch.legal.ravel(), batch.after.ravel()
            observed[batch.states] = self._observations.codes(batch.observed).ravel()
        after = np.where(legal, after, keys)
        return self._arrivals(keys, after, legal, observed)

    def _arrivals(
        self, before: Array, after: Array, legal: Array | bool, observed: Array | int
    ) -> _Rows:
        looks = self.tabulator.looks(after)
        codes = observed * _SIGHTS + self._sights.codes(looks.sight).astype(np.int64)
        endings = np.where(looks.may_end, coded(looks.known)[1], _NONE)
        return _Rows(
            before, after, legal & ~looks.lost, np.where(looks.live, codes, _NONE), endings
        )

    def _visited(self, hashes: Array, nodes: Array, visit: bool = False) -> Array:
        """Whether the search from each node's origin has met the set with this hash."""
        salted = hashes + scramble(~self._origin.array[nodes])
        numbers = self._hashes.numbers((salted >> np.uint64(2)).astype(np.int64))
        self._is_visited.extend(np.zeros(self._hashes.count - self._is_visited.length, np.int64))
        if visit:
            self._is_visited.array[numbers] = 1
        return np.asarray(self._is_visited.array[numbers] != 0)

    def _add(self, parents: Array, retreats: Array, made: _Rows) -> Array:
        """A node for each parent and code among these rows. Gives those where play cannot end."""
        before, keys, _, codes, endings = made
        for column in self._children:
            column.array[parents] = 0
        rows = np.flatnonzero(codes != _NONE)
        if not len(rows):
            return rows
        rows = rows[np.lexsort((codes[rows], parents[rows]))]
        parents, keys, codes = parents[rows], keys[rows], codes[rows]
        begins = np.flatnonzero(np.r_[True, (np.diff(parents) != 0) | (np.diff(codes) != 0)])
        nodes, parents = self.count + np.arange(len(begins)), parents[begins]
        retreats = retreats[rows[begins]]
        if self._keys.length > _KEY_LIMIT:
            raise Unsupported("it has visited too many states")
        self._firsts.extend(self._keys.length + np.r_[begins[1:], len(rows)])
        self._keys.extend(keys)
        self._origin.extend(np.where(retreats == _SPLIT, nodes, self._origin.array[parents]))
        self._retreat.extend(np.maximum(retreats, _NONE))
        self._code.extend(codes[begins])
        self._example.extend(before[rows[begins]])
        self._move.extend(np.full(len(nodes), _NONE))
        for column, ends in zip(self._children, (parents, parents + 1)):
            column.extend(np.zeros(len(nodes), np.int64))
            column.array[parents] = nodes[0] + parents.searchsorted(ends)
        self._visited(np.add.reduceat(scramble(keys), begins), nodes, visit=True)
        lowest, highest = (f.reduceat(endings[rows], begins) for f in (np.minimum, np.maximum))
        return np.asarray(nodes[(lowest < 0) | (lowest != highest)])

    def graph(self) -> DecisionGraph:
        count, nodes, move_of = self.count, Nodes(self._play), cache(self.tabulator.move)
        columns = self._move, self._code, *self._children
        moves, codes, begins, ends = (column.array[:count].tolist() for column in columns)
        observations, sights = list(self._observations.numbers), list(self._sights.numbers)
        used = [0]
        for node in used:
            used += range(begins[node], ends[node])
        written: dict[int, int] = {}
        known: dict[tuple[Value, ...], int] = {}

        def then(node: int, move: Move | None) -> Continuations:
            cases = []
            for child in range(begins[node], ends[node]):
                observed, seen = divmod(codes[child], _SIGHTS)
                example = partial(self._state, child)
                sight = nodes.spelt((observations[observed], sights[seen]), move, example)
                cases.append((sight, written[child]))
            return tuple(cases)

        for node in reversed(used[1:]):
            if moves[node] == _NONE:
                written[node] = END
                continue
            children = range(begins[node], ends[node])
            shape = moves[node], *codes[begins[node] : ends[node]], *map(written.get, children)
            if shape not in known:
                known[shape] = nodes.number(move_of(moves[node]), then(node, move_of(moves[node])))
            written[node] = known[shape]
        return nodes.graph(then(0, None))

    def _state(self, node: int) -> State:
        return self.tabulator.keys.states(self._example.array[node, None])[0]

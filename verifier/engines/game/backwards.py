"""Lists every position that play can reach, and scores them all backwards from the ends.

It is for games with loops, where a search would go round for ever.
"""

from __future__ import annotations

from verifier.compile.game.board import DRAWS, FAILED, FAILS, GOES_ON, LOSES, score_of
from verifier.compile.game.scores import DRAW, earlier
from verifier.compile.machine.parts import NONE, Part, Register, reserve, routine, zeros
from verifier.engines.game.search import A_RULE_FAILS, BEST, LOWER, MARK, TOO_LARGE, UPPER, Bounds

# A node is the place of a row, and one is there for each ending. UNTRIED counts the moves that are
# not yet seen to lose, and is 0 once it has its score.
_ENTRY, _SCORE, _UNTRIED, _LATEST_ARC, _NEXT_IN_QUEUE, _NODE = range(6)
_FIRST = LOSES * _NODE
# An arc has the node that it comes from, below its choice, and the arc before it to the same node.
_FROM, _EARLIER, _ARC = range(3)
_NODE_BITS = 32
_LINES_PER_ARC, _LINES_PER_NODE = 50, 40


class Backwards(Part):
    """Each step goes through the nodes once. While it works, an entry's mark is its node."""

    _end: Register = 0  # of the nodes
    _arc_end: Register = 0
    _most_arcs: Register = 0
    _listed: Register = 0
    _scored: Register = NONE  # the queue's head
    _last: Register = NONE
    _drawn: Register = 0
    _lines: Register = 0

    def __init__(self, bounds: Bounds) -> None:
        self._bounds, self._table, self._board = bounds, bounds.table, bounds.board
        self._nodes, self._arcs = zeros(0), zeros(0)

    @routine
    def begin(self, most_moves: int) -> int:
        """At the position in the first cells."""
        for entry in range(0, self._table.end, self._table.stride):
            self._table.entries[entry + MARK] = 0
        self._end = 0
        self._arc_end = 0
        self._most_arcs = _ARC * most_moves
        self._scored = NONE
        self._listed = _FIRST
        self._drawn = _FIRST
        for _ in range(LOSES):
            self._new_node(NONE)
        self._node_at(0)
        return 0

    @routine
    def solve(self, allowance: int) -> int:
        self._lines = 0
        while self._drawn < self._end and not self._bounds.stopped:
            if self._lines >= allowance:
                return allowance - self._lines
            self._lines += _LINES_PER_NODE
            if self._listed < self._end:
                self._list(self._listed)
                self._listed += _NODE
                if self._listed == self._end:
                    self._score_endings()
            elif self._scored != NONE:
                self._pass_back(self._scored)
                self._scored = self._nodes[self._scored + _NEXT_IN_QUEUE]
            else:
                self._record(self._drawn)
                self._drawn += _NODE
        if self._bounds.stopped:
            for node in range(_FIRST, self._end, _NODE):
                self._table.entries[self._nodes[node + _ENTRY] + MARK] = 0
        return max(allowance - self._lines, 1)

    @routine
    def _new_node(self, entry: int) -> int:
        node = self._end
        self._end += _NODE
        reserve(self._nodes, self._end)
        self._nodes[node + _ENTRY] = entry
        self._nodes[node + _SCORE] = DRAW
        self._nodes[node + _LATEST_ARC] = NONE
        return node

    @routine
    def _node_at(self, at: int) -> int:
        entry = self._bounds.entry(at)
        if not self._table.entries[entry + MARK]:
            self._table.entries[entry + MARK] = self._new_node(entry)
        return self._table.entries[entry + MARK]

    @routine
    def _list(self, node: int) -> int:
        self._table.load(self._nodes[node + _ENTRY], 0)
        count = self._board.list_moves(0)
        if count == FAILED:
            return self._bounds.stop(A_RULE_FAILS, 0)
        if self._arc_end + _ARC * count > self._most_arcs:
            return self._bounds.stop(TOO_LARGE, 0)
        self._lines += self._board.lines_to_list
        self._lines += count * (_LINES_PER_ARC + self._board.lines_to_play)
        self._nodes[node + _UNTRIED] = count
        if not count:
            self._score(node, self._board.stuck)
        reserve(self._arcs, self._arc_end + _ARC * count)
        for i in range(count):
            choice = self._board.moves[i]
            ending = self._board.play(0, choice, self._board.width)
            if ending == FAILS:
                return self._bounds.stop(A_RULE_FAILS, 0)
            child = (ending - 1) * _NODE
            if ending == GOES_ON:
                child = self._node_at(self._board.width)
            self._arcs[self._arc_end + _FROM] = choice << _NODE_BITS | node
            self._arcs[self._arc_end + _EARLIER] = self._nodes[child + _LATEST_ARC]
            self._nodes[child + _LATEST_ARC] = self._arc_end
            self._arc_end += _ARC
        return 0

    @routine
    def _score_endings(self) -> None:
        """After the dead ends, so that a strategy shows one if it can, for `clarity` to find."""
        for ending in range(1, LOSES + 1):
            self._score((ending - 1) * _NODE, score_of(ending))

    @routine
    def _score(self, node: int, score: int) -> None:
        """Wins and losses join the queue, in which the shortest come first."""
        self._nodes[node + _SCORE] = score
        self._nodes[node + _UNTRIED] = 0
        if score != DRAW:
            self._nodes[node + _NEXT_IN_QUEUE] = NONE
            if self._scored == NONE:
                self._scored = node
            else:
                self._nodes[self._last + _NEXT_IN_QUEUE] = node
            self._last = node

    @routine
    def _pass_back(self, child: int) -> None:
        score = self._nodes[child + _SCORE]
        arc = self._nodes[child + _LATEST_ARC]
        while arc != NONE:
            self._lines += _LINES_PER_ARC >> 2
            node = self._arcs[arc + _FROM] & (1 << _NODE_BITS) - 1
            if self._nodes[node + _UNTRIED]:
                self._nodes[node + _UNTRIED] -= 1
                if score < 0 or not self._nodes[node + _UNTRIED]:
                    self._score(node, earlier(score))
                    best = self._nodes[node + _ENTRY] + BEST
                    self._table.entries[best] = self._arcs[arc + _FROM] >> _NODE_BITS
            arc = self._arcs[arc + _EARLIER]

    @routine
    def _record(self, node: int) -> None:
        """What has no other score is a draw, which any move to a draw keeps."""
        entry = self._nodes[node + _ENTRY]
        self._table.entries[entry + LOWER] = self._nodes[node + _SCORE]
        self._table.entries[entry + UPPER] = self._nodes[node + _SCORE]
        self._table.entries[entry + MARK] = 0
        if node == _FIRST:
            self._keep_draws((DRAWS - 1) * _NODE)
        if self._nodes[node + _SCORE] == DRAW:
            self._keep_draws(node)

    @routine
    def _keep_draws(self, child: int) -> None:
        arc = self._nodes[child + _LATEST_ARC]
        while arc != NONE:
            self._lines += _LINES_PER_ARC >> 2
            node = self._arcs[arc + _FROM] & (1 << _NODE_BITS) - 1
            if self._nodes[node + _SCORE] == DRAW:
                best = self._nodes[node + _ENTRY] + BEST
                self._table.entries[best] = self._arcs[arc + _FROM] >> _NODE_BITS
            arc = self._arcs[arc + _EARLIER]

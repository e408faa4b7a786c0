"""The formula "some strategy finishes this set in at most k moves".

Each node of a decision tree of depth k has a variable for each class, "still possible here", one
for each move, "played here", and one for "play ends here". With nothing to observe the tree is a
path. Every clause states one fact of the steps, so a strategy that works gives a model.

Stored proofs rest on the order of the variables and of the clauses.
"""

from __future__ import annotations

from itertools import combinations

from verifier.bits import members
from verifier.kernel.clauses import BareClauses
from verifier.kernel.evidence import require
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import SetStep

MOST_MOVES = 10_000
_MOST_VARIABLES = 10**7


class TreeClauses:
    """Nodes are numbered level by level from 0, the root. A leaf has no variables for moves."""

    def __init__(self, space: SetSpace, root: int, moves: int) -> None:
        require(0 <= moves <= MOST_MOVES, "the number of moves is out of range")
        self.ways = max([1, *(len(step.branches) for step in space.steps)])
        inner = sum(self.ways**depth for depth in range(moves))
        count = inner * self.ways + 1
        small = count * (space.size + len(space.steps)) < _MOST_VARIABLES
        require(small, "the formula is too large")

        self.clauses = BareClauses()
        variable, add, nodes = self.clauses.variable, self.clauses.add, range(count)
        self._possible = [
            [variable(f"node {n}: class {s} is possible") for s in range(space.size)] for n in nodes
        ]
        ends = [variable(f"node {n}: play ends") for n in nodes]
        names = list(map(space.move, range(len(space.steps))))
        self.played = [
            [variable(f"node {n}: play {move}") for move in names if n < inner] for n in nodes
        ]

        for state in members(root):
            add(self._possible[0][state])
        barred = _barred_pairs(space)
        for node, here in enumerate(self._possible):
            add(ends[node], *self.played[node])
            for s, t in barred:
                add(-ends[node], -here[s], -here[t])
            for played, step in zip(self.played[node], space.steps):
                self._add_step(node, played, step)

    def first_child(self, node: int) -> int:
        return node * self.ways + 1

    def _add_step(self, node: int, played: int, step: SetStep) -> None:
        """If it is played, no possible state loses, and each outcome is possible at its child."""
        add, here = self.clauses.add, self._possible[node]
        for state in members(step.losing):
            add(-played, -here[state])
        for child, branch in enumerate(step.branches, self.first_child(node)):
            for shift, sources in branch:
                for state in members(sources):
                    add(-played, -here[state], self._possible[child][state + shift])


def _barred_pairs(space: SetSpace) -> list[tuple[int, int]]:
    """Pairs of states, perhaps one twice, that cannot both be possible when play ends."""
    states = range(space.size)
    barred = [(s, s) for s in states if not space.may_end(1 << s)]
    if len(space.ends) > 1:
        endable = [s for s in states if space.may_end(1 << s)]
        barred += [
            (s, t) for s, t in combinations(endable, 2) if not space.may_end(1 << s | 1 << t)
        ]
    return barred

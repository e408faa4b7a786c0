"""The formula "some strategy finishes this set in at most k moves", written from an arena.

Each node of a decision tree of depth k has a variable for each class, "still possible here", one
for each move, "played here", and one for "play ends here". With nothing to observe the tree is a
path. Every clause states one fact of the arena, so a strategy that works gives a model.
"""

from __future__ import annotations

from itertools import combinations

from verifier.bits import members
from verifier.compile.cnf import Cnf
from verifier.kernel.evidence import require
from verifier.kernel.strategy.arena import Arena


class Formula:
    """Nodes are numbered level by level from 0, the root."""

    def __init__(self, arena: Arena, root: int, moves: int) -> None:
        require(0 <= moves <= 10_000, "the number of moves is out of range")
        self.cnf = cnf = Cnf()
        self.ways = max([1, *(len(step.branches) for step in arena.steps)])
        inner = sum(self.ways**depth for depth in range(moves))
        nodes, classes = range(inner * self.ways + 1), range(arena.size)
        require(len(nodes) * (arena.size + len(arena.steps)) < 10**7, "the formula is too large")
        possible = [[cnf.fresh(f"node {n}: class {s} is possible") for s in classes] for n in nodes]
        self.ends = [cnf.fresh(f"node {n}: play ends") for n in nodes]
        self.played = [
            [cnf.fresh(f"node {n}: play {arena.move(step)}") for step in arena.steps if n < inner]
            for n in nodes
        ]
        endable = [s for s in classes if arena.may_end(1 << s)]
        barred = [(s, s) for s in classes if not arena.may_end(1 << s)]
        if len(arena.ends) > 1:
            barred += [
                (s, t) for s, t in combinations(endable, 2) if not arena.may_end(1 << s | 1 << t)
            ]
        for s in members(root):
            cnf.add(possible[0][s])
        for n, here in enumerate(possible):
            cnf.add(self.ends[n], *self.played[n])
            for s, t in barred:
                cnf.add(-self.ends[n], -here[s], -here[t])
            for move, step in zip(self.played[n], arena.steps):
                for s in members(step.losing):
                    cnf.add(-move, -here[s])
                for child, branch in enumerate(step.branches, n * self.ways + 1):
                    for shift, s in ((shift, s) for shift, mask in branch for s in members(mask)):
                        cnf.add(-move, -here[s], possible[child][s + shift])

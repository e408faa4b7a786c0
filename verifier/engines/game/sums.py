"""Nimbers for a game of live moves, working out no more than the question needs.

Of a sum, all parts but the largest get their nimber. The largest need only be shown to have, or
not to have, the one nimber that would cancel them, and one good reply shows the latter. (The idea
is Lemoine and Viennot's, in "Nimbers are inevitable".)
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from verifier.compile.game_live import Live
from verifier.engines.engine import Effort
from verifier.engines.game.walk import Task, finish
from verifier.kernel.evidence import Evidence


class Sums:
    def __init__(self, arena: Live, effort: Effort) -> None:
        self.arena, self.effort = arena, effort
        self.nimber: dict[int, int] = {}
        self.reply: dict[int, dict[int, int]] = defaultdict(dict)  # by nimber, then by part
        self.having: dict[int, set[int]] = defaultdict(set)  # whole positions, by nimber
        self.facts: list[tuple[int, int]] = []

    def evidence(self, positions: Iterable[int], exactly: bool) -> Evidence:
        """Entries that give each position's nimber, or show at least whether it is 0."""
        for position in positions:
            for part in self.arena.parts(position) if exactly else ():
                finish(self._evaluate(part))
            finish(self._compare(position, 0))
        write = self.arena.write
        return [
            [write(part), k, write(self.reply[k][part])]
            if part in self.reply[k]
            else [write(part), k]
            for part, k in self.facts
        ]

    def _evaluate(self, part: int) -> Task:
        for k in count():
            if part in self.nimber:
                return
            if part not in self.reply[k]:
                yield self._test(part, k)

    def _compare(self, position: int, k: int) -> Task:
        """Adds the position to `having[k]` if that is its nimber."""
        nimber, rest = self.nimber, k
        *small, large = sorted(self.arena.parts(position), key=int.bit_count) or [0]
        for part in small:
            if part not in nimber:
                yield self._evaluate(part)
            rest ^= nimber[part]
        for j in range(rest + 1):
            if large not in nimber and large not in self.reply[j] and large not in self.reply[rest]:
                yield self._test(large, j)
        if nimber.get(large) == rest:
            self.having[k].add(position)

    def _test(self, part: int, k: int) -> Task:
        """Finds an option with nimber k, or else that the part has it. It has none below k."""
        options = self.arena.options(part)
        self.effort.spend(10 + len(options))
        having = self.having[k]
        found = next((choice for choice, child in options if child in having), None)
        if found is None:
            for choice, child in options:
                yield self._compare(child, k)
                if child in having:
                    found = choice
                    break
        if found is None:
            self.nimber[part] = k
            having.add(part)
        else:
            self.reply[k][part] = found
        self.facts.append((part, k))

"""Nimbers for a game of live moves, working out no more than the question needs.

Of a sum, all parts but the largest get their nimber. The largest need only be shown to have, or
not to have, the one nimber that would cancel them, and one good reply shows the latter.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count

from verifier.bits import flags, mapped
from verifier.compile.game.live import Live
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.graphs import Visit, finish
from verifier.kernel.proofs.game import Nimber


class Sums:
    """Each symmetry gives, for every move, the move that it becomes."""

    def __init__(self, arena: Live, symmetries: Sequence[Sequence[int]], effort: Effort) -> None:
        self.arena, self.effort = arena, effort
        self._images = [[1 << move for move in symmetry] for symmetry in symmetries]
        self._nimber: dict[int, int] = {}
        # Positions that are known to have each nimber, and those known not to.
        self._having: dict[int, set[int]] = defaultdict(set)
        self._lacking: dict[int, set[int]] = defaultdict(set)
        self._entries: list[Nimber] = []
        self._seldom_splits = 0
        self._countermoves: dict[int, int] = {}

    def entries(self, positions: Iterable[int], exactly: bool) -> tuple[Nimber, ...]:
        """Entries that give each position's nimber, or show at least whether it is 0."""
        for position in sorted(positions, key=int.bit_count):
            for part in self.arena.parts(position) if exactly else ():
                finish(self._evaluate(part))
            finish(self._compare(position, 0))
        return tuple(self._entries)

    def _evaluate(self, part: int) -> Visit:
        for k in count():
            if part in self._nimber:
                return
            if part not in self._lacking[k] and not self._has_known_reply(part, k):
                yield self._test(part, k)

    def _compare(self, position: int, k: int) -> Visit:
        """Adds the position to those having k, if that is its nimber."""
        nimber, lacking, rest = self._nimber, self._lacking, k
        *small, large = sorted(self.arena.parts(position), key=int.bit_count) or [0]
        self._seldom_splits += 1 if large == position else -4
        for part in small:
            if part not in nimber:
                yield self._evaluate(part)
            rest ^= nimber[part]
        for j in range(rest + 1):
            if large in nimber or large in lacking[rest]:
                break
            if large not in lacking[j] and not self._has_known_reply(large, j):
                yield self._test(large, j)
        if nimber.get(large) == rest:
            self._having[k].add(position)

    def _test(self, part: int, k: int) -> Visit:
        """Finds an option with nimber k, or else that the part has it. It has none below k."""
        options = self.arena.options(part)
        self.effort.spend(tuning.TESTED_PART + tuning.TESTED_OPTION * len(options))
        having, lacking, nimber = self._having[k], self._lacking[k], self._nimber
        untried = [option for option in options if option[1] not in lacking]
        for choice, child in sorted(untried, key=lambda option: option[1].bit_count()):
            if self._seldom_splits > 0 and self._has_known_reply(child, k, choice):
                continue
            if child not in nimber:
                yield self._compare(child, k)
            if child in having or nimber.get(child) == k:
                return self._exclude(part, k, choice)
        self._entries.append(Nimber(part, k))
        for twin in (part, *(mapped(part, images) for images in self._images)):
            nimber[twin] = k
            having.add(twin)
        return None

    def _has_known_reply(self, position: int, k: int, last_move: int = -1) -> bool:
        """Most positions end here. What answered the last move before is tried first, and the
        loop over the other options is left to the library."""
        playable, survivors = self.arena.playable(position), self.arena.survivors
        having, reply = self._having[k], self._countermoves.get(last_move, 0)
        if not (playable >> reply & 1 and position & survivors[reply] in having):
            live = flags(playable)
            children = map(position.__and__, compress(survivors, live))
            reply = next(compress(compress(count(), live), map(having.__contains__, children)), -1)
            if reply < 0:
                return False
            self._countermoves[last_move] = reply
        self._exclude(position, k, reply)
        return True

    def _exclude(self, position: int, k: int, choice: int) -> None:
        self._lacking[k].add(position)
        self._entries.append(Nimber(position, k, choice))

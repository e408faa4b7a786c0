"""Checks a ranked strategy: for each position, a move and what it promises the mover.

A promise is (1, -d), a win within d moves; (0, 0), no loss ever; or (-1, d), no loss in fewer
than d moves. Greater is better, and a finished game is worth (outcome, 0). One move later, the
same promise has a d that is one less.

`secure` follows the strategy against every reply and finds each promise backed by the next. So d
falls with every move: a promised win comes before d is below 0, and a loss only once d is 0.
"""

from __future__ import annotations

from verifier.kernel.evidence import Evidence, integer, require
from verifier.language.arena import OUTCOME, Arena, Position


class Strategy:
    def __init__(self, arena: Arena, entries: Evidence) -> None:
        self.arena, self._seen = arena, set[tuple[Position, bool, int, float]]()
        self.table = {
            arena.read(at): (arena.read(choice), integer(sign), -sign * integer(d))
            for at, choice, sign, d in entries
        }

    def secure(self, start: Position, to_move: bool, promise: tuple[int, float]) -> None:
        """Fail unless the strategy keeps the promise for the mover, or for the other player."""
        arena, pending = self.arena, [(start, to_move, *promise)]
        while pending:
            position, ours, sign, rank = duty = pending.pop()
            if (sign, rank) <= (-1, 0) or duty in self._seen:
                continue
            self._seen.add(duty)
            require((sign, rank) <= (1, 0), "the win comes too late")
            over = type(position) is str
            if ours and not over and position in self.table:
                choice, *offered = self.table[position]
                require(offered >= [sign, rank], "the strategy promises too little")
                (sign, rank), child = offered, arena.play(position, choice)
                require(child is not None, "the strategy makes an illegal move")
                pending.append((child, False, sign, rank + sign))
            elif not over and (options := arena.options(position)):
                require(not ours, "the strategy lacks a move")
                pending += [(child, True, sign, rank + sign) for _, child in options]
            else:
                outcome = OUTCOME[position if over else arena.stuck]
                require((outcome if ours else -outcome, 0) >= (sign, rank), "the game ends worse")

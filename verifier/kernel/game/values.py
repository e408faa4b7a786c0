"""Checks tables of values. Each entry must follow from earlier ones, so they are true by
induction, and no play from a position whose every option has a value can be endless."""

from __future__ import annotations

from typing import Any

from verifier.bits import mapped
from verifier.kernel.evidence import Evidence, index, integer, read_number, require
from verifier.language.arena import OUTCOME, Arena, Position
from verifier.language.values import Number


def margins(arena: Arena, entries: Evidence) -> dict[Position, Number]:
    """The mover's points less the other's, from each position on."""
    known: dict[Position, Number] = dict.fromkeys(OUTCOME, 0)
    for at, claimed in entries:
        position, margin = arena.read(at), read_number(claimed)
        nets = [arena.gain(position, c) - known[child] for c, child in arena.options(position)]
        require(margin == max(nets, default=0), "a margin is not the best of its options")
        known[position] = margin
    return known


class Nimbers:
    """The nimber of a sum is the xor of its parts' (Sprague and Grundy).

    [part, k] says that a part's nimber is k: its options have every smaller one, and none has k.
    [part, k, choice] says that it is not k, since this option has k. That leaves the other
    options unvisited, so it is accepted only where every play is known to end.
    """

    def __init__(self, arena: Arena, entries: Evidence, symmetries: Evidence) -> None:
        self.arena, images = arena, [_images(arena, symmetry) for symmetry in symmetries]
        self.known: dict[Position, int] = {}
        self.excluded: set[tuple[Position, int]] = set()
        for at, claimed, *reply in entries:
            part, k = arena.read(at), integer(claimed)
            require(arena.is_normal(part), "only normal play has nimbers")
            if reply:
                child = arena.play(part, arena.read(*reply))
                require(arena.finite and child is not None, "this reply cannot be used")
                require(self.value(child) == k, "a reply does not reach its nimber")
                self.excluded.add((part, k))
            else:
                values = {self.value(child, unlike=k) for _, child in arena.options(part)}
                require(k >= 0 and k not in values, "an option has the same nimber")
                reached = (j in values or (part, j) in self.excluded for j in range(k))
                require(all(reached), "a smaller nimber is out of reach")
                self.known |= dict.fromkeys([part, *(mapped(part, bits) for bits in images)], k)

    def value(self, position: Position, unlike: int = -1) -> int | None:
        """The nimber, or None if it is only shown to differ from `unlike`."""
        if (position, unlike) in self.excluded or position in self.known:
            return self.known.get(position)
        total, unknown = 0, []
        for part in self.arena.parts(position):
            if part in self.known:
                total ^= self.known[part]
            else:
                unknown.append(part)
        shown = not unknown or (len(unknown) == 1 and (unknown[0], unlike ^ total) in self.excluded)
        require(shown, "a position has no nimber in the table")
        return None if unknown else total


def _images(arena: Any, symmetry: Evidence) -> list[int]:
    """A permutation of live moves that preserves what kills what preserves every nimber."""
    kills, bits = arena.kills, [1 << index(move, len(arena.kills)) for move in symmetry]
    require(len(set(bits)) == len(bits) == len(kills), "a symmetry must permute the moves")
    require(all(kills[j] == mapped(k, bits) for j, k in zip(symmetry, kills)), "not a symmetry")
    return bits

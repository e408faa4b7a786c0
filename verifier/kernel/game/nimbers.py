"""Checks a table of nimbers. Each entry must follow from earlier ones, so they are true by
induction, and no play from a position whose every option has a nimber can be endless."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.bits import mapped
from verifier.kernel.evidence import index, integer, require
from verifier.kernel.proofs.game import Nimbers
from verifier.model.arena import Arena, Choice, Position


class NimberTable:
    """The nimber of a sum is the xor of its parts' (Sprague and Grundy)."""

    def __init__(self, arena: Arena, proof: Nimbers) -> None:
        self.arena = arena
        self._images = [_images(arena, symmetry) for symmetry in proof.symmetries]
        self.known: dict[Position, int] = {}
        self.excluded: set[tuple[Position, int]] = set()
        for part, nimber, reply in proof.entries:
            require(arena.is_normal(part), "only normal play has nimbers")
            if reply is None:
                self._establish(part, integer(nimber))
            else:
                self._exclude(part, integer(nimber), reply)

    def _establish(self, part: Position, k: int) -> None:
        """A part has the nimber k if its options have every smaller one, and none has k."""
        values = {self.value(child, unlike=k) for _, child in self.arena.options(part)}
        require(k >= 0 and k not in values, "an option has the same nimber")
        reached = (j in values or (part, j) in self.excluded for j in range(k))
        require(all(reached), "a smaller nimber is out of reach")
        self.known[part] = k
        for images in self._images:
            self.known[mapped(part, images)] = k

    def _exclude(self, part: Position, k: int, reply: Choice) -> None:
        """It lacks the nimber k if an option has it. That leaves the other options unvisited, so
        it is accepted only where every play is known to end."""
        child = self.arena.play(part, reply)
        require(self.arena.finite and child is not None, "this reply cannot be used")
        require(self.value(child) == k, "a reply does not reach its nimber")
        self.excluded.add((part, k))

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


def _images(arena: Arena, symmetry: Sequence[int]) -> list[int]:
    """A permutation of live moves that preserves what kills what preserves every nimber."""
    kills, bits = arena.kills, [1 << index(move, len(arena.kills)) for move in symmetry]
    require(len(set(bits)) == len(bits) == len(kills) > 0, "a symmetry must permute the moves")
    require(all(kills[j] == mapped(k, bits) for j, k in zip(symmetry, kills)), "not a symmetry")
    return bits

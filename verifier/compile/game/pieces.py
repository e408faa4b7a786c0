"""A game of live moves that consists of a core and of interchangeable pieces.

Each move outside the core plays a role in a piece. Here every piece has every role, and what a
move kills depends only on the roles and on whether the piece is the same. So the pieces of a
position can be put in any order, and of two equal pieces only one need be played in.
"""

from __future__ import annotations

from collections.abc import Sequence
from struct import Struct

from verifier.bits import mapped, union
from verifier.compile.game.ground import MOVE_LIMIT
from verifier.compile.game.live import Live
from verifier.language.errors import Unsupported

Label = tuple[int, int]  # piece and role; piece 0 is the core
_INTEGERS = {1: "B", 2: "H", 4: "I", 8: "Q"}  # by size; they sort faster than bytes


class Pieces(Live):
    """Symmetric whatever the labels. Move i of `game` is move `place[i]` here; whether it still
    kills the same moves is for the kernel to check."""

    def __init__(self, game: Live, labels: Sequence[Label]) -> None:
        count = max(piece for piece, _ in labels)
        self._core = 1 + max((role for piece, role in labels if not piece), default=0)
        size = 1 << (max((role for piece, role in labels if piece), default=0) // 8).bit_length()
        width = 8 * size
        if count * width > MOVE_LIMIT:
            raise Unsupported("there are too many pieces and roles")
        self._offsets = [0, *range(self._core, self._core + count * width, width)]
        self._chunks = Struct("<" + _INTEGERS.get(size, f"{size}s") * count)
        self._masks = [(1 << width) - 1 << offset for offset in self._offsets[1:]]
        self.place = tuple(self._offsets[piece] + role for piece, role in labels)
        self._bits = [1 << place for place in self.place]
        choices = [{move: self.place[i] for move, i in own.items()} for own in game.choices]
        super().__init__(self._symmetric(game, labels, width), choices, game.stuck, game.exact)

    def moved(self, moves: int) -> int:
        """A set of moves of the original game, in their places here."""
        return mapped(moves, self._bits)

    def _symmetric(self, game: Live, labels: Sequence[Label], width: int) -> list[int]:
        """What each role kills in the core, in its own piece and in others: all that it does."""
        core, pieces, roles = (1 << self._core) - 1, self._offsets[1:], (1 << width) - 1
        seen: dict[tuple[bool, int], tuple[int, int, int]] = {}
        for (piece, role), killed in zip(labels, map(self.moved, game.kills)):
            within = [killed >> offset & roles for offset in pieces]
            in_core, own, others = seen.get((piece > 0, role), (0, 0, 0))
            own |= within.pop(piece - 1) if piece else 0
            seen[piece > 0, role] = in_core | killed & core, own, others | union(within)
        each = sum(1 << offset for offset in pieces)
        kills: list[int] = []
        for piece, offset in enumerate(self._offsets):
            here = 1 << offset if piece else 0
            for role in range(width if piece else self._core):
                in_core, own, others = seen.get((piece > 0, role), (0, 0, 0))
                kills.append(in_core | own * here | others * (each - here) | 1 << len(kills))
        return kills

    def _pieces(self, position: int) -> tuple[int | bytes, ...]:
        return self._chunks.unpack((position >> self._core).to_bytes(self._chunks.size, "little"))

    def _sorted(self, position: int) -> int:
        packed = self._chunks.pack(*sorted(self._pieces(position), reverse=True))
        return int.from_bytes(packed, "little") << self._core | position & (1 << self._core) - 1

    def playable(self, position: int) -> int:
        one_of_each = dict(zip(self._pieces(position), self._masks))
        return position & (sum(one_of_each.values()) | (1 << self._core) - 1)

    def _split(self, position: int) -> Sequence[int]:
        ordered = self._sorted(position)
        return super()._split(position) if ordered == position else self.parts(ordered)

    def _standard(self, part: int) -> int:
        return self._sorted(part) if part & part - 1 else 1

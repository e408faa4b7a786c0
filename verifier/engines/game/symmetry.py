"""Looks for symmetries of a game of live moves, such as those of its board.

Moves are coloured by what they kill and are killed by, until the colours are stable. Marking one
move, and another of its colour in a second copy, and colouring on, suggests a permutation. This
need not find them all, and the kernel checks those that it does.
"""

from __future__ import annotations

from collections import Counter

from verifier.bits import mapped, members, transposed
from verifier.compile.game.live import Live
from verifier.engines.engine import SECOND, Effort, OutOfEffort

Colours = list[int]
_MOST = 8  # as many as a square has
_MARKS = 3
_PATIENCE = SECOND // 4


def find_symmetries(game: Live) -> list[list[int]]:
    """Permutations of the moves, other than the identity, that preserve what kills what."""
    try:
        painter = _Painter(list(game.kills))
        plain = painter.refined([1] * len(game.kills))
        copies = [(plain, plain)]
        for _ in range(_MARKS):
            copies = [new for pair in copies for new in painter.marked(*pair)][:_MOST]
    except OutOfEffort:
        return []
    found = []
    for left, right in copies:
        move_of = {colour: move for move, colour in enumerate(right)}
        if len(move_of) == len(right) and left != right:
            symmetry = [move_of[colour] for colour in left]
            images = [1 << move for move in symmetry]
            if [game.kills[move] for move in symmetry] == [mapped(k, images) for k in game.kills]:
                found.append(symmetry)
    return found


class _Painter:
    def __init__(self, kills: list[int]) -> None:
        self._effort = Effort(_PATIENCE)
        self._round = 2 * len(kills) + sum(map(int.bit_count, kills)) // 12
        self._effort.spend(4 * self._round)
        killers = transposed(kills, len(kills))
        self._related = [(list(members(a)), list(members(b))) for a, b in zip(kills, killers)]

    def marked(self, left: Colours, right: Colours) -> list[tuple[Colours, Colours]]:
        """The ways to mark one more move in each copy."""
        shared = [(size, colour) for colour, size in Counter(left).items() if size > 1]
        if not shared:
            return [(left, right)]
        _, colour = min(shared)
        first = self._marking(left, left.index(colour))
        partners = [move for move, other in enumerate(right) if other == colour][:_MOST]
        seconds = (self._marking(right, move) for move in partners)
        return [(first, second) for second in seconds if sorted(first) == sorted(second)]

    def _marking(self, colours: Colours, move: int) -> Colours:
        return self.refined([*colours[:move], colours[move] + 1, *colours[move + 1 :]])

    def refined(self, colours: Colours) -> Colours:
        """A colour is a hash of the old one and its neighbours', so alike in both copies."""
        while True:
            self._effort.spend(self._round)
            old, of = colours, colours.__getitem__
            colours = [
                hash((colour, sum(map(of, killed)), sum(map(of, killers))))
                for colour, (killed, killers) in zip(old, self._related)
            ]
            if len(set(colours)) <= len(set(old)):
                return colours

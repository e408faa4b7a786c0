"""Looks for symmetries of a game of live moves, such as those of its board.

This need not find them all, and the kernel checks those that it does.
"""

from __future__ import annotations

from itertools import islice

from verifier.bits import members
from verifier.compile.game.live import Live
from verifier.engines.colouring import EDGES_PER_UNIT, ColouredGraph, find_group
from verifier.engines.engine import SECOND, Effort

_MOST = 8  # as many as a square has
_DEEPEST = 3  # a game with more freedom has far more symmetries, and a few would not help
_PATIENCE = SECOND // 4
_PASSES = 4  # over the edges, that even the shortest search makes


def find_symmetries(game: Live) -> list[list[int]]:
    """Permutations of the moves, other than the identity, that preserve what kills what."""
    if _PASSES * sum(map(int.bit_count, game.kills)) > _PATIENCE * EDGES_PER_UNIT:
        return []
    moves = range(len(game.kills))
    graph = ColouredGraph(len(moves), [0] * len(moves), [list(members(k)) for k in game.kills])
    group = find_group(graph, Effort(_PATIENCE), deepest=_DEEPEST)
    return [group.apply(word, moves) for word in islice(group.words(), 1, _MOST)]

"""Looks for symmetries of a game of live moves, such as those of its board.

This need not find them all, and the kernel checks those that it does.
"""

from __future__ import annotations

from itertools import islice

from verifier.bits import members
from verifier.compile.game.live import Live
from verifier.engines import tuning
from verifier.engines.colouring import ColouredGraph, find_group
from verifier.engines.engine import Effort


def find_symmetries(game: Live) -> list[list[int]]:
    """Permutations of the moves, other than the identity, that preserve what kills what."""
    edges = sum(map(int.bit_count, game.kills))
    if tuning.GAME_SYMMETRY_PASSES * edges > tuning.GAME_SYMMETRY_SEARCH * tuning.EDGES_PER_UNIT:
        return []
    moves = range(len(game.kills))
    graph = ColouredGraph(len(moves), [0] * len(moves), [list(members(k)) for k in game.kills])
    group = find_group(
        graph, Effort(tuning.GAME_SYMMETRY_SEARCH), deepest=tuning.GAME_SYMMETRY_DEPTH
    )
    return [group.apply(word, moves) for word in islice(group.words(), 1, tuning.GAME_SYMMETRIES)]

"""Looks for symmetries of a game of live moves, such as those of its board, and for
interchangeable pieces.

This need not find them all, and the kernel checks those that it does.

Cram on 5 by 5 takes three times as long without the symmetries of its board.
"""

from __future__ import annotations

from collections import Counter
from itertools import islice

from verifier.bits import members, transposed, union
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


def find_pieces(game: Live) -> tuple[tuple[int, int], ...] | None:
    """A piece and a role for each move, where piece 0 is the core.

    A piece is what one move kills, the smallest first. A role is a way of meeting the core.
    """
    pieces: list[int] = []
    used = 0
    for killed in sorted(game.kills, key=int.bit_count):
        if killed.bit_count() > 1 and not killed & used:
            pieces.append(killed)
            used |= killed
    killers = transposed(game.kills, len(game.kills))
    while len(pieces) >= tuning.FEWEST_PIECES:
        if labels := _labels(game, killers, pieces):
            return labels
        pieces.pop()
    return None


def _labels(
    game: Live, killers: list[int], pieces: list[int]
) -> tuple[tuple[int, int], ...] | None:
    everything = (1 << len(game.kills)) - 1
    core = everything - union(pieces)
    labels = {move: (0, role) for role, move in enumerate(members(core))}
    roles: dict[tuple[int, int, int], int] = {}
    for number, piece in enumerate(pieces, 1):
        copies: Counter[tuple[int, int]] = Counter()
        for move in members(piece):
            meeting = game.kills[move] & core, killers[move] & core
            copies[meeting] += 1
            labels[move] = number, roles.setdefault((*meeting, copies[meeting]), len(roles))
    ordered = tuple(labels[move] for move in range(len(labels)))
    alike = 2 * len(roles) <= 3 * max(map(int.bit_count, pieces))
    return ordered if alike else None

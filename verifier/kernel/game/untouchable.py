"""The bound from untouchable moves, in a game of live moves where being stuck loses.

A live move of one player is *untouchable* if no live move of the other kills it. Moves never come
back to life, so it stays untouchable. Take such moves in turn, skipping any that an earlier one
kills: their player is *sure* of them all, in that order, whatever the other does.

Of moves that all kill each other, at most one is ever made. So a player whose live moves fall into
k such groups has *at most* k moves left.

If the mover is sure of more moves than the other has at most, the other is stuck first. If the
other is sure of as many as the mover has at most, the mover is.

Domineering on 7 by 7 needs it.
"""

from __future__ import annotations

from verifier.bits import members, transposed
from verifier.compile.game.live import Live, LiveBoard
from verifier.compile.game.scores import WIN
from verifier.compile.machine.parts import Part, Register, lowest, routine, split, words, zeros
from verifier.model.arena import Arena


def has_untouchable_moves(arena: Arena) -> bool:
    return isinstance(arena, Live) and bool(arena.turn) and arena.stuck == "loses"


class Untouchable(Part):
    """After `score`, `lead` says how far ahead the mover seems to be. It is only for a search."""

    lead: Register = 0
    _sure: Register = 0
    _at_most: Register = 0

    def __init__(self, arena: Live, board: LiveBoard) -> None:
        self._board, self._width, self._bits = board, board.width, board.bits
        killers = transposed(arena.kills, len(arena.kills))
        mutual = [killed & killing for killed, killing in zip(arena.kills, killers)]
        groups = [
            [_group(move, mutual, owned) for move in range(len(mutual))] for owned in arena.owned
        ]
        # For each player and move, three sets of moves.
        rows = (zip(own, killers, arena.kills) for own in groups)
        sets = (moves for own in rows for row in own for moves in row)
        self._sets = words(word for moves in sets for word in split(moves, self._width, self._bits))
        self._moves, self.lines_to_score = len(mutual), len(mutual) * (2 + self._width)
        self._grouped, self._killed, self._others = (zeros(self._width) for _ in range(3))

    @routine
    def score(self, at: int) -> int:
        """The mover's is at least this, if it is positive, and at most this, if negative."""
        side = self._board.side(at)
        self._count(at, side)
        sure = self._sure
        at_most = self._at_most
        self._count(at, 1 - side)
        self.lead = sure + at_most - self._sure - self._at_most
        if sure > self._at_most:
            return WIN - (2 * self._at_most + 1)
        if self._sure >= at_most:
            return 2 * at_most - WIN
        return 0

    @routine
    def _count(self, at: int, side: int) -> None:
        cells = self._board.cells
        owned = self._board.owned
        for w in range(self._width):
            self._grouped[w] = 0
            self._killed[w] = 0
            self._others[w] = cells[at + w] & owned[(1 - side) * self._width + w]
        sure = 0
        at_most = 0
        for word in range(self._width):
            rest = cells[at + word] & owned[side * self._width + word]
            while rest:
                bit = lowest(rest)
                rest &= rest - 1
                row = 3 * self._width * (side * self._moves + word * self._bits + bit)
                # All ones or none, since a branch here would be mispredicted half the time.
                if_first = (self._grouped[word] >> bit & 1) - 1
                threats = self._killed[word] >> bit & 1
                for w in range(self._width):
                    self._grouped[w] |= self._sets[row + w] & if_first
                    threats |= self._sets[row + self._width + w] & self._others[w]
                at_most -= if_first
                if not threats:
                    sure += 1
                    for w in range(self._width):
                        self._killed[w] |= self._sets[row + 2 * self._width + w]
        self._sure = sure
        self._at_most = at_most


def _group(move: int, mutual: list[int], owned: int) -> int:
    """The move, and some later ones of a player, which all kill each other."""
    group, fitting = 1 << move, mutual[move] & owned >> move << move
    for other in members(fitting):
        if fitting >> other & 1:
            group, fitting = group | 1 << other, fitting & mutual[other]
    return group

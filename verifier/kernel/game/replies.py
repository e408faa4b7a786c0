"""Reads a game's strategies and margins as bounds on its graphs, for `kernel.bound` to check."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from verifier.kernel.bound import LOWER, UPPER, Side
from verifier.kernel.evidence import index, integer, require
from verifier.kernel.game.forms import Game
from verifier.kernel.proofs.bounds import Promise
from verifier.kernel.proofs.game import DELAY, WIN, Margins, Replies
from verifier.language.values import INF, Number, Value
from verifier.model.arena import Position
from verifier.model.arena_graphs import MovesToWin, Points

# Given a position, whether Max moves, whether Max is said to win, and within how many moves.
Settle: TypeAlias = Callable[[Position, bool, bool, Number], bool]


def answer_by_replies(game: Game, proof: Replies) -> Value:
    return answer_by(_Race(game, proof).settle, game, proof.answer)


def answer_by(settle: Settle, game: Game, answer: Value) -> Value:
    name, arguments = game.question.name, game.question.arguments
    if name == "wins":
        to_move, within = arguments["p"] == game.mover, arguments.get("within", INF)
        return settle(game.root, to_move, answer is True, within)
    if name == "winning_moves":
        openings = game.openings()
        return frozenset(m for m, child in openings if settle(child, False, m in answer, INF))
    require(name in ("winner", "game_length"), "a strategy does not answer this question")
    winner = index(answer if name == "winner" else answer[0], 3)
    length = integer(answer[1]) if winner and name == "game_length" else INF
    for player in (winner,) if winner else (1, 2):
        settle(game.root, player == game.mover, winner > 0, length)
    if length != INF:
        settle(game.root, winner == game.mover, False, length - 1)
    return winner if name == "winner" else length


class _Race:
    """One player, Max, races to win. A reply serves Max if it wins, and serves Min in any case."""

    def __init__(self, game: Game, proof: Replies) -> None:
        self.graph, self.replies = MovesToWin(game.arena), proof.replies

    def settle(self, position: Position, max_moves: bool, wins: bool, within: Number) -> bool:
        """Shows that Max wins within so many moves, or that Max does not."""
        start = self.graph.node(position, max_moves)
        if wins:
            moves = -self._attack.at(start)
            require(moves < INF and moves <= within, "the strategy does not win in time")
        else:
            moves = -self._defence.at(start)
            require(moves == INF or moves > within, "the strategy does not hold out long enough")
        return wins

    @cached_property
    def _attack(self) -> Side:
        promises = (
            Promise((position, True), -moves, moves, choice)
            for position, choice, outlook, moves in self.replies
            if outlook == WIN
        )
        return Side(self.graph, tuple(promises), LOWER)

    @cached_property
    def _defence(self) -> Side:
        promises = (
            Promise((position, False), -moves if outlook == DELAY else -INF, 0, choice)
            for position, choice, outlook, moves in self.replies
        )
        return Side(self.graph, tuple(promises), UPPER)


def margin(game: Game, proof: Margins) -> Number:
    """Max is player 1. A position's place in the table is its rank."""
    require(game.question.name == "margin", "margins do not answer this question")
    require(game.arena.has_gains, "this form has no points")
    graph = Points(game.arena)
    promises = tuple(
        Promise((position, max_moves), for_the_mover if max_moves else -for_the_mover, rank)
        for rank, (position, for_the_mover) in enumerate(proof.margins)
        for max_moves in (True, False)
    )
    start = graph.node(game.root, game.mover == 1)
    low, high = (Side(graph, promises, side).at(start) for side in (LOWER, UPPER))
    require(low == high, "the table lacks a margin")
    return low

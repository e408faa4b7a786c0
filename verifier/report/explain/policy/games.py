"""A game's replies, nimbers or margins, as a policy for both players."""

from __future__ import annotations

from functools import reduce
from operator import xor
from typing import NamedTuple

from verifier.bits import mapped
from verifier.kernel.game import replies_of
from verifier.kernel.game.forms import Game
from verifier.kernel.proofs.game import (
    DELAY,
    WIN,
    Evidence,
    InForm,
    Margins,
    Nimbers,
    Replies,
    Walk,
)
from verifier.language.values import Number, Value
from verifier.model.arena import OUTCOME, Alternative, Position
from verifier.report.explain.policy import Choice, Policy
from verifier.report.numbers import counted


class ToMove(NamedTuple):
    position: Position
    player: int


class OnArena(Policy[ToMove]):
    """`side` is the player whose side the evidence takes, or 0 for both."""

    stops_at_sure_moves = False  # where the bound from untouchable moves settles the game

    def __init__(self, game: Game, side: int) -> None:
        self.arena, self.side, self.starts = game.arena, side, [ToMove(game.root, game.mover)]

    def advised(self, position: Position) -> Alternative | None:
        """What the evidence itself plays in an unfinished game, if anything."""
        raise NotImplementedError

    def outlook(self, position: Position) -> str:
        """For the mover there, in words that follow "player 2". Nothing if it is not known."""
        return ""

    def difficulty(self, position: Position) -> tuple[int, int]:
        """Greater where the mover there is promised less."""
        return 0, 0

    def choice(self, position: ToMove) -> Choice[ToMove] | None:
        """Where the other side is not advised, it holds out for as long as it can. Ties go to the
        last move, which is usually the boldest and keeps the line short."""
        here, player = position
        if here in OUTCOME:
            return None
        option = self.advised(here)
        if option is None and player != self.side:
            options = reversed(self.arena.options(here))
            option = max(options, key=lambda option: self.difficulty(option[1]), default=None)
        if option is None:
            return None
        chosen, later = option
        return Choice(self.arena.move(chosen, player), [ToMove(later, 3 - player)])

    def is_over(self, position: Position) -> bool:
        return position in OUTCOME or not self.arena.options(position)


class ByReplies(OnArena):
    def __init__(self, game: Game, side: int, proof: Replies | Walk) -> None:
        super().__init__(game, side)
        self._reply_at = replies_of(game, proof)
        self.stops_at_sure_moves = isinstance(proof, Walk) and _is_bounded(game)

    def advised(self, position: Position) -> Alternative | None:
        if (reply := self._reply_at(position)) is None:
            return None
        later = self.arena.play(position, reply.choice)
        return None if later is None else (reply.choice, later)

    def outlook(self, position: Position) -> str:
        if (reply := self._reply_at(position)) is None:
            return ""
        if reply.outlook == DELAY:
            return f"does not lose within {counted(reply.moves - 1, 'move')}"
        return "wins" if reply.outlook == WIN else "does not lose"

    def difficulty(self, position: Position) -> tuple[int, int]:
        if (reply := self._reply_at(position)) is None:
            return -WIN, 0
        # A longer win is harder, and so is a shorter delay.
        return -reply.outlook, reply.outlook * reply.moves


def _is_bounded(game: Game) -> bool:
    from verifier.kernel.game.untouchable import has_untouchable_moves

    return has_untouchable_moves(game.arena)


class ByNimbers(OnArena):
    def __init__(self, game: Game, side: int, proof: Nimbers) -> None:
        super().__init__(game, side)
        self._known = {part: k for part, k, reply in proof.entries if reply is None}
        for symmetry in proof.symmetries:
            images = [1 << move for move in symmetry]
            self._known |= {mapped(part, images): k for part, k in self._known.items()}

    def nimber(self, position: Position) -> int | None:
        parts = [position] if position in self._known else self.arena.parts(position)
        if not all(part in self._known for part in parts):
            return None
        return reduce(xor, (self._known[part] for part in parts), 0)

    def advised(self, position: Position) -> Alternative | None:
        if self.nimber(position) == 0:
            return None
        options = self.arena.options(position)
        return next(((chosen, later) for chosen, later in options if self.nimber(later) == 0), None)

    def outlook(self, position: Position) -> str:
        nimber = self.nimber(position)
        if nimber is None:
            return "wins" if self.advised(position) else ""
        return f"{'wins' if nimber else 'loses'} (nimber {nimber})"


class ByMargins(OnArena):
    def __init__(self, game: Game, side: int, proof: Margins) -> None:
        super().__init__(game, side)
        self._known = dict(proof.margins)

    def margin(self, position: Position, option: Alternative) -> Number:
        """The mover's, by this option and best play after it."""
        chosen, later = option
        margin: Number = self.arena.gain(position, chosen) - self._known.get(later, 0)
        return margin

    def advised(self, position: Position) -> Alternative | None:
        options = self.arena.options(position)
        return max(options, key=lambda option: self.margin(position, option), default=None)


def of_a_game(game: Game, evidence: Evidence, value: Value) -> OnArena:
    proof = evidence.proof if isinstance(evidence, InForm) else evidence
    side = _side(game, proof, value)
    if isinstance(proof, Replies | Walk):
        return ByReplies(game, side, proof)
    if isinstance(proof, Nimbers):
        return ByNimbers(game, side, proof)
    return ByMargins(game, side, proof)


def _side(game: Game, proof: Evidence | Walk, value: Value) -> int:
    match game.question.name:
        case "margin":
            return 0
        case "winner":
            return int(value)
        case "game_length" if isinstance(proof, Replies | Walk):
            return int(proof.answer[0])
        case "wins":
            asked_about = int(game.question.arguments["p"])
            return asked_about if value else 3 - asked_about
    return game.mover if value else 3 - game.mover

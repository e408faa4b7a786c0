"""The guard for a compiled form of a game.

It and the evaluator play the same few games, side by side, and must agree on every move of every
position met. The plays keep to the evidence's strategy where it has one.
"""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from verifier.kernel.game.forms import Game, build
from verifier.kernel.proofs.game import InForm, Replies
from verifier.kernel.sampling import disagreement
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.questions import Question
from verifier.language.values import Move
from verifier.model.arena import Choice, Position

_PLAYS, _LONGEST_PLAY, _MOVES = 12, 60, 1_500  # the sample ends at whichever comes first


def hold_against_the_rules(question: Question, evidence: InForm) -> list[Position]:
    """Returns the positions of the form that it has compared."""
    sample = _Sample(build(question, "literal"), build(question, evidence.form))
    replies = evidence.proof.replies if isinstance(evidence.proof, Replies) else ()
    advice = {reply.position: reply.choice for reply in replies}
    for _ in range(_PLAYS):
        sample.play(advice)
    return sample.compared


class _Sample:
    def __init__(self, literal: Game, compiled: Game) -> None:
        self.literal, self.compiled, self.random = literal, compiled, Random(0)
        self.moves_compared = 0
        self.compared: list[Position] = []
        self._onward: dict[tuple[Position, int], dict[Move, tuple[Position, Position]]] = {}

    def play(self, advice: Mapping[Position, Choice]) -> None:
        here, twin, player = self.literal.root, self.compiled.root, self.literal.mover
        for _ in range(_LONGEST_PLAY):
            if (here, player) not in self._onward:
                if self.moves_compared >= _MOVES:
                    return
                self._onward[here, player] = self._compared(here, twin, player)
            if not (onward := self._onward[here, player]):
                return
            advised = self.compiled.arena.move(advice[twin], player) if twin in advice else None
            move = advised if advised in onward else self.random.choice(list(onward))
            (here, twin), player = onward[move], 3 - player

    def _compared(
        self, here: Position, twin: Position, player: int
    ) -> dict[Move, tuple[Position, Position]]:
        """The moves after which play goes on, each with where it leads in both forms."""
        rules, form = self.literal.arena, self.compiled.arena
        try:
            truth = dict(rules.options(here))
        except (PuzzleError, OverLimit):
            return self._failing(here, twin)
        self.moves_compared += len(truth)
        self.compared.append(twin)
        for choice, _ in form.options(twin):
            move = form.move(choice, player)
            self._require(move in truth, here, move)
            if form.has_gains:
                self._require(form.gain(twin, choice) == rules.gain(here, move), here, move)
        onward = {}
        for move, child in truth.items():
            other = form.follow(twin, move, player)
            self._require(self._alike(child, other, 3 - player), here, move)
            if type(child) is not str:
                onward[move] = child, other
        return onward

    def _alike(self, child: Position, other: Position, player: int) -> bool:
        form = self.compiled.arena
        if type(other) is str:
            return bool(child == other)
        if type(child) is str:  # a form without endings leaves the loser stuck
            return child == "loses" and not form.exact and not form.options(other)
        return form.stands_for(other, child[0], player)

    def _failing(self, here: Position, twin: Position) -> dict[Move, tuple[Position, Position]]:
        """Where a rule fails, so must the form. A verdict may not need this position at all."""
        try:
            self.compiled.arena.options(twin)
        except (PuzzleError, OverLimit):
            return {}
        raise disagreement("rules", self.literal.question.instance, here[0])

    def _require(self, agreed: bool, here: Position, move: Move) -> None:
        if not agreed:
            raise disagreement("rules", self.literal.question.instance, here[0], move)

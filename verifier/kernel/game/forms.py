"""Builds the form of the game that the evidence speaks of. Only "literal" is the level "rules"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from verifier.kernel.evidence import index, require
from verifier.kernel.proofs.game import Evidence, InForm
from verifier.language.questions import Question
from verifier.language.values import Move
from verifier.model.arena import Arena, Position
from verifier.model.literal import Literal, origin

if TYPE_CHECKING:
    from verifier.compile.game.live import Live


class Game(NamedTuple):
    arena: Arena
    root: Position
    mover: int
    question: Question
    form: str

    def openings(self) -> Iterator[tuple[Move, Position]]:
        """Each first move that the evaluator allows, with the position that it leads to."""
        position, _ = origin(self.question)
        if type(position) is not str:
            for move in self.question.instance.moves(*position):
                yield move, self.arena.follow(self.root, move, self.mover)


def game_of(question: Question, evidence: Evidence) -> Game:
    if not isinstance(evidence, InForm):
        return build(question, "literal")
    require(evidence.form != "literal", "the game has no such form")
    return build(question, evidence.form, evidence.pieces)


def build(question: Question, form: str, pieces: Sequence[tuple[int, int]] | None = None) -> Game:
    literal = question.instance.derived(Literal)
    root, mover = origin(question)
    if form == "literal":
        return Game(literal, root, mover, question, form)

    from verifier.compile.game import forms

    require(type(root) is not str and form in forms.FORMS, "the game has no such form")
    arena, start = forms.arena(question.instance, form, root[0], mover, literal.options)
    if pieces is not None:
        labels = tuple((index(p, len(pieces) + 1), index(r, len(pieces))) for p, r in pieces)
        require(form == "live" and arena.normal, "only a game of live moves has pieces")
        arena, start = question.instance.derived(_in_pieces, arena, labels)
    return Game(arena, start, mover, question, form)


def _in_pieces(_: object, game: Live, labels: tuple[tuple[int, int], ...]) -> tuple[Arena, int]:
    """`Pieces` is symmetric by construction. If the moves take distinct places in it, and kill
    each other there just as before, then the game is one of its positions."""
    from verifier.compile.game.pieces import Pieces

    require(len(set(labels)) == len(labels) == len(game.kills), "each move needs its own label")
    arena = Pieces(game, labels)
    start = arena.start(1)
    for place, killed in zip(arena.place, game.kills):
        require(arena.kills[place] & start == arena.moved(killed), "the pieces are not alike")
    return arena, start

"""Checks answers about games.

forms, guard   the form that the evidence speaks of, held against the evaluator
replies        listed strategies and margins, as bounds on a graph
walk           a strategy, walked against every move; `untouchable` cuts it short
nimbers        a table of them, by induction
"""

from __future__ import annotations

from collections.abc import Callable

from verifier.kernel.evidence import Rejected, require
from verifier.kernel.game.forms import Game, game_of
from verifier.kernel.game.nimbers import NimberTable
from verifier.kernel.game.replies import answer_by_replies, margin
from verifier.kernel.proofs.game import Evidence, InForm, Margins, Nimbers, Replies, Reply, Walk
from verifier.language.errors import PuzzleError
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.arena import Position


def check(question: Question, evidence: Evidence) -> Value:
    proof = evidence.proof if isinstance(evidence, InForm) else evidence
    sample = []
    if isinstance(evidence, InForm):
        from verifier.kernel.game.guard import hold_against_the_rules

        sample = hold_against_the_rules(question, evidence)
    game = game_of(question, evidence)
    require(game.arena.exact or asks_only_who_wins(question), "this form tells only who wins")
    if isinstance(proof, Replies):
        return answer_by_replies(game, proof)
    if isinstance(proof, Walk):
        from verifier.kernel.game.walk import answer_by_walking

        return answer_by_walking(game, proof, sample)
    if isinstance(proof, Margins):
        return margin(game, proof)
    try:
        return _answer_by_nimbers(game, proof)
    except PuzzleError as error:  # the table may list states that play never reaches
        raise Rejected(f"a rule fails in the table: {error.message}") from None


def replies_of(game: Game, proof: Replies | Walk) -> Callable[[Position], Reply | None]:
    """For those who want to read a strategy that has passed."""
    if isinstance(proof, Replies):
        return {reply.position: reply for reply in proof.replies}.get
    from verifier.kernel.game.walk import walked

    return walked(game, proof).reply_at


def asks_only_who_wins(question: Question) -> bool:
    return (
        question.name in ("winner", "wins", "winning_moves") and "within" not in question.arguments
    )


def _answer_by_nimbers(game: Game, proof: Nimbers) -> Value:
    question = game.question
    require(game.arena.is_normal(game.root), "only normal play has nimbers")
    nimbers = NimberTable(game.arena, proof)
    if question.name == "nimber":
        return nimbers.value(game.root)
    require(asks_only_who_wins(question), "nimbers do not answer this question")
    if question.name == "winning_moves":
        safe = [(move, child) for move, child in game.openings() if child != "wins"]
        return frozenset(move for move, child in safe if nimbers.value(child, unlike=0) == 0)
    winner = 3 - game.mover if nimbers.value(game.root, unlike=0) == 0 else game.mover
    return winner if question.name == "winner" else winner == question.arguments["p"]

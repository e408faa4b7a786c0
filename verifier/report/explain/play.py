"""Chooses the account to give of a question that the one model of play has answered."""

from __future__ import annotations

from verifier.kernel.proofs.play import Equilibrium, Evidence, Exploration
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.report.blocks import Block
from verifier.report.explain import chances, mixes, plays, rules

_CERTAIN = ("winner", "wins", "game_length", "winning_moves")


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    if isinstance(evidence, Exploration):
        return plays.breach(question, full) if value is False else []
    if isinstance(evidence, Equilibrium):
        return mixes.of_both(question, evidence, full)
    if question.kind == "strategy":
        return rules.in_a_strategy(question, evidence, value, full)
    if question.name in _CERTAIN:
        return rules.in_a_game(question, evidence, value, full)
    return chances.explain(question, evidence, value, full)

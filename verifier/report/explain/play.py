"""Chooses the account to give of a question that the one model of play has answered."""

from __future__ import annotations

from verifier.kernel.proofs.play import Equilibrium, Evidence, Exploration, Unbounded
from verifier.language.instance import State
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.reach import Walk
from verifier.model.trail import moves_among
from verifier.report.blocks import Block
from verifier.report.explain import chances, hidden, rules, scenes, telling
from verifier.report.explain.policy import line_along


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    if isinstance(evidence, Exploration):
        return _breach(question, full) if value is False else []
    if isinstance(evidence, Equilibrium):
        return hidden.mixes_of_both(evidence, full)
    if isinstance(evidence, Unbounded):
        return chances.without_bound(question, evidence, full)
    if question.kind == "strategy":
        return rules.in_a_strategy(question, evidence, value, full)
    if question.has(Trait.NO_CHANCE):
        return rules.in_a_game(question, evidence, value, full)
    return chances.explain(question, evidence, value, full)


def _breach(question: Question, full: bool) -> list[Block]:
    instance, walk = question.instance, Walk(question)
    found = walk.breach()
    assert found
    state, node = found
    line = line_along(walk.trail, node)
    if question.kind != "strategy":
        boards = telling.boards(instance, line, full)
        return telling.breach(instance, telling.moves_in_words(line), state, boards, full)
    moves = moves_among(line.moves)
    layers = [frozenset[State]().union(*known) for known, _ in line.positions[1:]]
    boards = scenes.boards(instance, scenes.traced(instance, layers, moves, state), full)
    return telling.breach(instance, moves, state, boards, full)

"""Which world a question is about."""

from __future__ import annotations

from verifier.language.errors import Failure
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.solutions import Rule
from verifier.language.values import Move, Value
from verifier.model.beliefs import Beliefs
from verifier.model.dynamics import SOLO
from verifier.model.following import Follower, MixFollower, RuleFollower
from verifier.model.graph import children
from verifier.model.world import TrueWorld, World


def true_world(question: Question) -> TrueWorld:
    try:
        return question.instance.derived(_true, question.rules, question.arguments.get("after", ()))
    except Failure as failure:
        raise question.error(str(failure)) from None


def world_of_choice(question: Question) -> World:
    """The world as it is for whoever has a choice in it."""
    instance, rules = question.instance, question.rules
    if not instance.puzzle.hides_state or len(rules) == 2:
        return true_world(question)
    if question.kind == "game":
        (rule,) = rules
        return instance.derived(Beliefs, true_world(question), 3 - rule.player)
    chain = watched_world(question)
    if not chain.may_be_infinite and not _has_a_choice(chain):
        return chain  # it is finite, where beliefs may not be
    return instance.derived(Beliefs, true_world(question), SOLO)


def against_mixes(instance: Instance, player: int, mixes: Value) -> World:
    """As it is for the other player, when this one has a mix of moves for each past."""
    return Beliefs(instance, TrueWorld(instance, (MixFollower(player, mixes),)), 3 - player)


def _true(instance: Instance, rules: tuple[Rule, ...], after: tuple[Move, ...]) -> TrueWorld:
    return TrueWorld(instance, tuple(instance.derived(RuleFollower, rule) for rule in rules), after)


def watched_world(question: Question) -> TrueWorld:
    """The true world, in which each player must be able to tell the legal moves."""
    players = {1, 2} if question.kind == "game" else {SOLO}
    free = tuple(sorted(players - {rule.player for rule in question.rules}))
    if not free or not question.instance.puzzle.hides_state:
        return true_world(question)
    return question.instance.derived(_watched, question.rules, free)


def _watched(instance: Instance, rules: tuple[Rule, ...], free: tuple[int, ...]) -> TrueWorld:
    ruled = (instance.derived(RuleFollower, rule) for rule in rules)
    return TrueWorld(instance, (*ruled, *map(Follower, free)))


def _has_a_choice(world: World) -> bool:
    queue = list(children(world.start))
    seen = set(queue)
    for stage in queue:
        options = world.options(stage)
        if len(options) > 1:
            return True
        fresh = {child for option in options for child in children(option.chance)} - seen
        seen |= fresh
        queue += fresh
    return False

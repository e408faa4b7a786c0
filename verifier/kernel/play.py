"""Checks any question that the model of play answers."""

from __future__ import annotations

from verifier.kernel import unbounded
from verifier.kernel.bound import LOWER, UPPER, Side, checking
from verifier.kernel.evidence import between, require
from verifier.kernel.proofs.play import Equilibrium, Evidence, Exploration, Unbounded
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model import reach
from verifier.model.aims import Staged
from verifier.model.answers import answer, game_aim
from verifier.model.graph import Graph
from verifier.model.varieties import needs_mixes, require_askable
from verifier.model.worlds import against_mixes, true_world


def check(question: Question, evidence: Evidence) -> Value:
    if isinstance(evidence, Exploration):
        require(question.has(Trait.REACH), "this is no question about what play can reach")
        return reach.answer(question)
    if isinstance(evidence, Equilibrium):
        return _by_best_replies(question, evidence)
    if isinstance(evidence, Unbounded):
        return unbounded.check(question, evidence)
    return answer(question, checking(evidence))


def _by_best_replies(question: Question, evidence: Equilibrium) -> Value:
    """Max's mix secures what Min's best reply leaves, and Min's concedes no more than Max's best
    reply gets. Against a fixed mix only the replier chooses, and the mix remembers every move, so
    the graph has no loop: it needs no table, and the kernel works the best reply out."""
    require_askable(question)
    require(needs_mixes(question), "this question is not answered by two mixes")
    aim = game_aim(question)
    if aim.forever is None:
        _bound(Staged(question, true_world(question), aim), UPPER)  # every play ends
    mixes = {1: evidence.first, 2: evidence.second}
    low, high = (
        _bound(Staged(question, against_mixes(question.instance, player, mixes[player]), aim), side)
        for player, side in ((aim.player, LOWER), (3 - aim.player, UPPER))
    )
    return between(low, high)


def _bound(graph: Graph, side: int) -> Value:
    return Side(graph, (), side).at(graph.root)

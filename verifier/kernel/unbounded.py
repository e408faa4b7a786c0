"""Checks that a player who must end play can still gain as much as they like, on average.

The *loop* gives some nodes a number, a rank and a choice. Each choice leads only to nodes of the
loop. It offers more than the node's number, or else as much, and may lower the rank.

Let the player keep to those choices. The gains so far plus the number never fall on average. By
the ranks, play keeps coming to nodes where they rise, so the mean gain of n moves has no bound.

The player follows the *approach* while chance allows, makes n moves if that leads into the loop,
and then ends play. That can be done from wherever these moves may lead. It is done by one finite
table, so what it loses on average has a bound that does not depend on n.
"""

from __future__ import annotations

from verifier.kernel.bound import LOWER, Side
from verifier.kernel.evidence import Rejected, require
from verifier.kernel.proofs.play import Unbounded
from verifier.language.questions import Question
from verifier.language.values import INF, Number, Rational, Value
from verifier.model.aims import Staged
from verifier.model.answers import process_aim, sure_to_end
from verifier.model.graph import Chance, Vertex, mean
from verifier.model.worlds import world_of_choice


def check(question: Question, evidence: Unbounded) -> Value:
    is_free = question.name == "expected_gain" and not question.rules
    require(is_free, "only the gain of a player who follows no rule can be unbounded")
    graph = Staged(question, world_of_choice(question), process_aim(question))
    ending = Side(sure_to_end(question), evidence.ending, LOWER, fills_in=False)

    def chosen(node: Vertex, choice: Value) -> tuple[Number, Chance]:
        edge = graph.edge(node, choice)
        if edge is None or not isinstance(edge[2], Chance):
            raise Rejected("the evidence makes an illegal move")
        require(ending.at(edge[2]) > -INF, "play may not end after a move of the evidence")
        return edge[1], edge[2]

    onward = graph.world.start
    require(ending.at(onward) > -INF, "play may not end from the start")
    for node, choice in evidence.approach:
        require(node in onward.children, "the approach to the loop is no play")
        _, onward = chosen(node, choice)
    loop = {promise.node: promise for promise in evidence.loop}
    require(not loop.keys().isdisjoint(onward.children), "the approach does not reach the loop")
    for node, number, rank, choice in loop.values():
        require(isinstance(number, Rational) and type(rank) is int, "a number is not exact")
        gain, onward = chosen(node, choice)
        require(loop.keys() >= set(onward.children), "play may leave the loop")
        _, numbers, ranks, _ = zip(*(loop[child] for child in onward.children))
        offered = gain + mean(onward.weights, numbers)
        require(
            offered > number or (offered == number and min(ranks) < rank), "the loop may not gain"
        )
    return INF

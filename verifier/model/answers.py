"""Each question about play, in terms of the values of graphs.

An engine and the kernel both follow these. One solves each graph, and the other checks a table.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from verifier.language.questions import Formula, Question
from verifier.language.values import INF, Between, Number, Value
from verifier.model.aims import Aim, InSight
from verifier.model.graph import Graph, Node
from verifier.model.world import Conditioned, World


class Values(Protocol):
    """A graph's root is worth from `low` to `high`."""

    low: Number
    high: Number

    def exactly(self, node: Node) -> Number: ...


Evaluate = Callable[[Graph], Values]
_COST = Aim(lambda stage: 0, lambda option: [-cost for cost in option.costs], -INF, ceiling=0)
_GAIN = Aim(lambda stage: 0, lambda option: option.gains, None)


def answer(question: Question, evaluate: Evaluate) -> Value:
    world, arguments = question.instance.derived(World), question.arguments
    if "given" in arguments:
        condition = evaluate(InSight(question, world, _chance(arguments["given"]), "`given=`"))
        if condition.high == 0:
            raise question.error("the condition has probability zero")
        world = Conditioned(world, condition.exactly)
    if question.name == "expected_cost":
        loss = evaluate(InSight(question, world, _COST))
        return _number(-loss.high, -loss.low)
    aim = _chance(arguments["event"]) if question.name == "P" else _GAIN
    values = evaluate(InSight(question, world, aim))
    return _number(values.low, values.high)


def _chance(event: Formula) -> Aim:
    return Aim(lambda stage: int(event.holds(stage[0])), None, forever=0, floor=0, ceiling=1)


def _number(low: Number, high: Number) -> Value:
    return low if low == high else Between(low, high)

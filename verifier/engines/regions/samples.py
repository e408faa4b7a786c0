"""Small cases of a question, each solved from every state that play reaches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, takewhile
from typing import NamedTuple

from verifier.engines import tuning
from verifier.engines.engine import Effort, OutOfEffort
from verifier.engines.play.policy import Policies
from verifier.engines.play.unfolding import Unfolding
from verifier.engines.regions.cases import Cases
from verifier.kernel.regions.domains import is_open
from verifier.language.arithmetic import finite
from verifier.language.errors import Failure, PlacedError, Unsupported
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.tree import PLAYER, Node
from verifier.language.values import INF, Move, Value, exact
from verifier.model.aims import Aim, Staged, winner_at
from verifier.model.answers import process_aim
from verifier.model.graph import Graph, children
from verifier.model.known_state import KnownState
from verifier.model.world import Stage
from verifier.model.worlds import world_of_choice

_LARGER_CASES = (0, 7, 20, 61, 300)  # places in the claim's lists, for long periods
_NEAR = 18  # states of a walk with no bound, whose values hardly depend on where it is cut off
_SIMPLE = 10**9  # the greatest denominator that those values are taken to have
_WINNERS = (2, 0, 1)  # as player 1 likes them


class Position(NamedTuple):
    instance: Instance
    stage: Stage
    at: dict[str, Value]  # the state and the varied parameters, by their names in a formula
    value: Value  # in a game, an expression for the winner
    moves: list[list[Stage]]  # for each move, where it may lead
    best: list[Move]  # those that attain the value, where nothing is drawn

    def read(self, node: Node, stage: Stage | None = None) -> Value:
        state, player, _ = stage or self.stage
        return self.instance.value(node, self.instance.scope(state, int(player)))

    def ends(self, stage: Stage) -> bool:
        return isinstance(stage[1], str) or self.instance.holds("stop", stage[0])


def sample(question: Question, cases: Cases | None, effort: Effort) -> Iterator[Position]:
    """The question is about an open instance, whose unknown parameters `cases` gives values to."""
    params = question.instance.params
    varied = [name for name in params if is_open(params[name])]
    settings = [params]
    if cases and varied:
        small = islice(cases.small_first(), tuning.SAMPLED_CASES * len(varied) ** 2)
        larger = cases.far_apart(_LARGER_CASES if question.kind != "process" else ())
        plain = (cases.instance(case).params for case in chain(small, islice(larger, 30)))
        settings = [params | {name: each[name] for name in varied} for each in plain]
    limit = effort.spent + tuning.SAMPLING
    for setting in takewhile(lambda _: effort.spent < limit, settings):
        instance, trial = Instance(question.instance.puzzle, setting), Effort(tuning.ONE_SAMPLE)
        with suppress(PlacedError, Failure, Unsupported, OutOfEffort):
            yield from list(_positions(question, instance, varied, trial))
        effort.spend(trial.spent)


def _graph(question: Question, instance: Instance) -> Graph:
    formulas = {k: replace(x, instance=instance) for k, x in question.arguments.items() if k != "p"}
    asked = question.moved(instance, formulas)
    if asked.kind == "strategy":
        return KnownState(asked, stops_at_goal=True)
    if asked.kind == "game":
        aim = Aim(lambda stage: _WINNERS.index(winner_at(instance, stage)), None, 0, player=1)
    elif asked.name == "E":
        aim = Aim(lambda stage: finite(formulas["value"].value(stage[0])), None, None)
    else:
        aim = process_aim(asked)
    return Staged(asked, world_of_choice(asked), aim)


def _positions(
    question: Question, instance: Instance, varied: list[str], effort: Effort
) -> Iterator[Position]:
    graph = _graph(question, instance)
    limit = tuning.STATES_OF_A_WALK if instance.is_boundless else INF
    unfolding = Unfolding(graph, effort, limit, limit)
    values = Policies(unfolding, effort).values
    stages = [x for x in unfolding.nodes if isinstance(x, tuple) and not isinstance(x[1], str)]
    for stage in stages[:_NEAR] if unfolding.frontier else stages:
        state, player, _ = stage
        value = own = values[unfolding.numbers[stage]]
        at: dict[str, Value] = {PLAYER: player} if player else {}
        for name, x in zip(instance.variables, state):
            at |= {f"{name}[{i}]": y for i, y in enumerate(x)} if type(x) is tuple else {name: x}
        at |= {name: instance.params[name] for name in varied}
        if question.kind == "game":
            winner = _WINNERS[int(value)]
            value = "0" if not winner else PLAYER if winner == player else f"3 - {PLAYER}"
        elif question.kind == "strategy" or question.name == "expected_cost":
            value = -value
        if unfolding.frontier and isinstance(value, Fraction):
            value = value.limit_denominator(_SIMPLE)
        edges = [edge for edge in graph.edges(stage) if edge[0]]
        moves = [list(children(onward)) for _, _, onward in edges]
        worths = [gain + values[unfolding.numbers[x[0]]] for (_, gain, _), x in zip(edges, moves)]
        best = [edge[0] for edge, worth in zip(edges, worths) if worth == own]
        yield Position(instance, stage, at, exact(value), moves, best)

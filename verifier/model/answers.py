"""Each question about play, in terms of the values of graphs.

An engine and the kernel both follow these. One solves each graph, and the other checks a table.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Protocol

from verifier.language import arithmetic
from verifier.language.errors import Failure, PuzzleError, Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Formula, Question
from verifier.language.values import INF, Between, Distribution, Number, Value, exact, order
from verifier.model.aims import Aim, Staged, gains_of, losses_of, winner_at
from verifier.model.graph import Graph, Vertex
from verifier.model.ruled_strategy import CostOfRule
from verifier.model.varieties import needs_mixes, require_askable
from verifier.model.world import Conditioned, Option, Stage, World
from verifier.model.worlds import watched_world, world_of_choice


class Values(Protocol):
    """A graph's root is worth from `low` to `high`."""

    low: Number
    high: Number

    def exactly(self, node: Vertex) -> Number: ...


class StillOpen(Unsupported):
    """The bounds on a graph are too far apart for a question that is not about a number."""


Evaluate = Callable[[Graph], Values]


def answer(question: Question, evaluate: Evaluate) -> Value:
    """The answer, or for a number perhaps only a Between."""
    require_askable(question)
    if not question.has(Trait.GRAPHS) or needs_mixes(question):
        raise Unsupported("this question is not about the value of a graph")
    if question.kind == "process":
        return of_process(question, evaluate)
    return (_of_game if question.kind == "game" else _of_strategy)(question, evaluate)


# Strategies


def _of_strategy(question: Question, evaluate: Evaluate) -> Value:
    if not question.rules:
        raise Unsupported("a strategy puzzle is such a graph only under a rule")
    return of_loss(question, evaluate(CostOfRule(question)))


def of_loss(question: Question, loss: Values) -> Value:
    """For a strategy puzzle, from a graph in which a play is worth minus its cost."""
    if question.name == "solvable":
        return _succeeds(loss, question.arguments.get("within", INF))
    return _number(-loss.high, -loss.low)


def _succeeds(loss: Values, within: Number) -> bool:
    """From bounds on minus the number of moves to success."""
    if loss.low > -INF and -loss.low <= within:
        return True
    if loss.high == -INF or -loss.high > within:
        return False
    raise StillOpen("neither success nor failure is shown")


# Games


def _of_game(question: Question, evaluate: Evaluate) -> Value:
    name, arguments, world = question.name, question.arguments, world_of_choice(question)
    if name in ("margin", "win_chance"):
        values = evaluate(Staged(question, world, game_aim(question)))
        return _number(values.low, values.high)

    def race(player: int) -> Values:
        return evaluate(Staged(question, world, race_to_win(question, player)))

    if name == "wins":
        return _succeeds(race(arguments["p"]), arguments.get("within", INF))
    if name == "winning_moves":
        (start,) = world.start.children
        if not (options := world.options(start)):
            return frozenset()
        worth = race(start[1]).exactly
        return frozenset(o.label for o in options if worth(o.chance.children[0]) > -INF)
    for player in (1, 2):
        if _succeeds(loss := race(player), INF):
            return player if name == "winner" else _number(-loss.high, -loss.low)
    return 0 if name == "winner" else INF


def race_to_win(question: Question, player: int) -> Aim:
    """A play is worth minus its length if the player wins it, and else -inf."""

    def end(stage: Stage) -> Number:
        return 0 if winner_at(question.instance, stage) == player else -INF

    return Aim(end, losses_of, -INF, ceiling=0, player=player)


def game_aim(question: Question) -> Aim:
    """For `margin` or `win_chance`."""
    if question.name == "margin":
        return _GAIN._replace(player=1)
    player = question.arguments["p"]
    winning = _chance(lambda stage: winner_at(question.instance, stage) == player)
    return winning._replace(player=player)


# Processes


def of_process(question: Question, evaluate: Evaluate, merged: World | None = None) -> Value:
    """`merged` is a smaller world with the same values, to use in place of the process's own."""
    name, arguments = question.name, question.arguments
    about_the_end = question.has(Trait.THE_END)
    no_choice = f"`{name}`" if about_the_end else "`given=`" if "given" in arguments else ""
    world = merged or (watched_world(question) if no_choice else world_of_choice(question))

    def value_of(aim: Aim) -> Values:
        return evaluate(Staged(question, world, aim, no_choice))

    if "given" in arguments:
        if about_the_end:
            value_of(Aim(lambda stage: 0, None, None))  # play must end, given or not
        condition = value_of(_chance(lambda stage: arguments["given"].holds(stage[0])))
        if condition.high == 0:
            raise question.error("the condition has probability zero")
        world = Conditioned(world, condition.exactly)
    if name == "expected_cost":
        loss = value_of(process_aim(question))
        return _number(-loss.high, -loss.low)
    if name == "cost_variance":
        return _cost_variance(value_of)
    if about_the_end:
        return _of_the_end(name, arguments["value"], value_of)
    values = value_of(process_aim(question))
    if values.high == -INF:
        raise question.error(
            "`expected_gain` needs some way of playing that ends with probability 1, but however "
            "it is played, play may never end; say where it does with `rules.stop`"
        )
    if values.low == -INF:
        raise StillOpen("no way of playing is shown to end")
    return _number(values.low, values.high)


def process_aim(question: Question) -> Aim:
    """For `P`, `expected_cost` or `expected_gain`."""
    if question.name == "P":
        return _chance(lambda stage: question.arguments["event"].holds(stage[0]))
    if question.name == "expected_cost":
        return _COST
    # A free player keeps to ways that end. A rule is taken as it is, so it must end.
    return _GAIN if question.rules else _GAIN._replace(forever=-INF)


def sure_to_end(question: Question) -> Graph:
    """A stage is worth 0 if play can be made to end from it with probability 1, and else -inf."""
    return Staged(question, world_of_choice(question), Aim(lambda stage: 0, None, -INF, ceiling=0))


def _of_the_end(name: str, formula: Formula, value_of: Callable[[Aim], Values]) -> Value:
    def mean_of(function: Callable[[Value], Number]) -> Number:
        return _exact(value_of(Aim(lambda stage: function(formula.value(stage[0])), None, None)))

    def finite(value: Value) -> Number:
        try:
            return +arithmetic.finite(value)
        except Failure as failure:
            raise PuzzleError(str(failure), formula.node.place) from None

    if name == "distribution":
        met: set[Value] = set()

        def note(value: Value) -> int:
            met.add(value)
            return 0

        mean_of(note)  # to show that play ends, it meets every end
        return Distribution({x: mean_of(partial(_indicator, x)) for x in sorted(met, key=order)})
    mean = mean_of(finite)
    return mean if name == "E" else mean_of(lambda value: (finite(value) - mean) ** 2)


def _indicator(wanted: Value, value: Value) -> int:
    return int(value == wanted)


def _cost_variance(value_of: Callable[[Aim], Values]) -> Number:
    """A cost c, with m to come on average, adds c² + 2cm to the mean of the squared total."""
    means = value_of(Aim(lambda stage: 0, lambda option: option.costs, None))

    def squares(option: Option) -> list[Number]:
        draws = zip(option.costs, option.chance.children)
        return [cost * (cost + 2 * means.exactly(after)) for cost, after in draws]

    return exact(_exact(value_of(Aim(lambda stage: 0, squares, None))) - _exact(means) ** 2)


# Aims and numbers


_GAIN = Aim(lambda stage: 0, gains_of, None)
_COST = Aim(lambda stage: 0, losses_of, -INF, ceiling=0)


def _chance(event: Callable[[Stage], bool]) -> Aim:
    return Aim(lambda stage: int(event(stage)), None, forever=0, floor=0, ceiling=1)


def _number(low: Number, high: Number) -> Value:
    return low if low == high else Between(low, high)


def _exact(values: Values) -> Number:
    if values.low != values.high:
        raise StillOpen("a value that another rests on is not exact")
    return values.low

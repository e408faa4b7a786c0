"""What a valid argument may show, and which answer follows.

A *conclusion* says that something is met neither in a state where the invariant holds nor in an
ending that such a state leads to. A place where it is met is an *obstacle*. With no obstacle, the
conclusion is true of every play from a start that follows the argument's rule.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from verifier.language.errors import PuzzleError
from verifier.language.instance import State
from verifier.language.kinds import Trait
from verifier.language.questions import Formula, Question
from verifier.language.solutions import Argument
from verifier.language.tree import Node
from verifier.language.values import INF, Value
from verifier.model.arguments.induction import Flawed, Obligations
from verifier.model.arguments.probe import Spot
from verifier.model.dynamics import WON_BY, winner_if_stuck
from verifier.model.varieties import has_chance

_WITHOUT_SUCCESS: dict[str, Value] = {
    "solvable": False,
    "works": False,
    "fewest_moves": INF,
    "least_cost": INF,
    "best_first_moves": frozenset(),
    "shortest_plans": frozenset(),
}


class Conclusion(NamedTuple):
    """Certificates hold its name. The other fields say what is never met."""

    name: str
    rules: tuple[str, ...] = ()  # a state in which one of these keys of [rules] holds
    condition: Formula | None = None  # a state in which this has the truth `barred`
    barred: bool = False
    winners: tuple[int, ...] = ()  # an ending with one of these winners; 0 is a draw


Need: TypeAlias = tuple[Conclusion, list[Argument]]


class Route(NamedTuple):
    """The answer, if each conclusion is shown. One of the arguments beside it may show it."""

    value: Value
    needs: list[Need]


def routes(question: Question) -> list[Route]:
    """The ways in which the file's arguments might settle a question."""
    if not question.instance.puzzle.arguments or _follows_a_mix(question):
        return []
    if question.has(Trait.REACH):
        found = _about_states(question)
    elif question.kind == "strategy":
        found = _about_success(question)
    else:
        found = _about_winning(question) if question.kind == "game" else []
    return [route for route in found if all(arguments for _, arguments in route.needs)]


def _follows_a_mix(question: Question) -> bool:
    """That may be an error, which an argument would pass over."""

    def may_mix(node: Node) -> bool:
        named = node.data[0] if node.op == "apply" else node.op == "builtin" and node.data
        return named == "weighted" or node.op == "recursive" or any(map(may_mix, node.parts))

    return question.name != "win_chance" and any(may_mix(rule.play) for rule in question.rules)


def _own_rules(argument: Argument) -> tuple[object, ...]:
    return (argument.following,) if argument.following else ()


def _about_states(question: Question) -> list[Route]:
    """The argument must cover all the play in question, and vouch for each rule that it follows."""
    condition, always = question.arguments.get("condition"), question.name == "always"
    arguments = question.instance.puzzle.arguments.values()
    covering = [argument for argument in arguments if _own_rules(argument) == question.rules]
    conclusion = Conclusion("always" if always else "never", (), condition, barred=not always)
    return [Route(True if always else 0, [(conclusion, covering)])] if condition else []


def _about_success(question: Question) -> list[Route]:
    """There is a start, and each legal move has an outcome, so some state is always possible. Play
    neither stops there nor may be ended, whatever the player does. `know` needs no such state."""
    puzzle = question.instance.puzzle
    if question.name not in _WITHOUT_SUCCESS or "know" in puzzle.rules:
        return []
    unruled = [argument for argument in puzzle.arguments.values() if not argument.following]
    return [Route(_WITHOUT_SUCCESS[question.name], [(NO_SUCCESS, unruled)])]


NO_SUCCESS = Conclusion("no success", rules=("goal", "stop"))
NO_WIN = {p: Conclusion(f"{p} never wins", winners=(p,)) for p in (1, 2)}
SURE_WIN = {p: Conclusion(f"{p} always wins", winners=(0, 3 - p)) for p in (1, 2)}


def _about_winning(question: Question) -> list[Route]:
    name, instance, asked = question.name, question.instance, question.arguments
    if asked.get("after") or "see" in instance.puzzle.rules:
        return []
    if name not in ("wins", "winner", "game_length", "win_chance"):
        return []
    if name != "win_chance" and instance.derived(has_chance):
        return []  # the question is an error

    def securing(player: int) -> list[Argument]:
        """Those that cover a way of playing which this player can enforce: the rule is their own
        to choose, or binds in the question. Another rule would bind them, or could forfeit."""
        return [
            argument
            for argument in instance.puzzle.arguments.values()
            if question.rules == _own_rules(argument)
            or (not question.rules and argument.following and argument.following.player == player)
        ]

    stopped = {p: [(NO_WIN[p], securing(3 - p))] for p in (1, 2)}
    winning = {p: [(SURE_WIN[p], [a for a in securing(p) if a.decreasing])] for p in (1, 2)}
    if name == "game_length":
        return [Route(INF, stopped[1] + stopped[2])]
    if name == "winner":
        return [Route(1, winning[1]), Route(2, winning[2]), Route(0, stopped[1] + stopped[2])]
    no, yes = (False, True) if name == "wins" else (0, 1)
    in_time = [] if "within" in asked else [Route(yes, winning[asked["p"]])]
    return [*in_time, Route(no, stopped[asked["p"]])]


def has_obstacle(induction: Obligations, conclusion: Conclusion, spot: Spot) -> bool:
    return induction.holds(spot.state, spot.player) and meets(induction, conclusion, spot)


def meets(induction: Obligations, conclusion: Conclusion, spot: Spot) -> bool:
    """What the conclusion bars, or a failing expression. Only a spot without a move can show a
    player stuck."""
    probe, state, player = induction.probe, spot.state, spot.player
    try:
        if _is_barred(induction, conclusion, state):
            return True
        if probe.puzzle.kind != "game":
            return False
        arrivals = [after for _, after in induction.steps(spot)]
        if not arrivals and spot.move is None:
            return winner_if_stuck(probe.puzzle.stuck, player) in conclusion.winners
        barred = [WON_BY[winner] for winner in conclusion.winners]
        endings = (after for after in arrivals if isinstance(after[1], str))
        return any(end in barred or _is_barred(induction, conclusion, at) for at, end in endings)
    except PuzzleError:
        return True
    except Flawed:  # that is for the check of validity to find
        return False


def _is_barred(induction: Obligations, conclusion: Conclusion, state: State) -> bool:
    if any(induction.probe.holds(key, state) for key in conclusion.rules):
        return True
    condition = conclusion.condition
    return condition is not None and condition.holds(state) == conclusion.barred

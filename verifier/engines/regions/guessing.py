"""Guesses an argument: solves small cases from every state, and fits a formula to the values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, product
from typing import NamedTuple

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.play.policy import Policies
from verifier.engines.play.unfolding import Unfolding
from verifier.engines.regions.cases import Cases
from verifier.engines.regions.fitting import (
    Bindings,
    Fitter,
    Samples,
    chosen_by,
    grouped,
    quantities,
)
from verifier.kernel.proofs.regions import Guess
from verifier.kernel.regions.domains import is_open
from verifier.kernel.regions.evaluation import OpenRecursive
from verifier.kernel.regions.reasoning import IMPLIED_BY
from verifier.language.arithmetic import finite
from verifier.language.errors import Failure, PlacedError, Unsupported
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.tree import PLAYER, parts_below
from verifier.language.values import Value, exact
from verifier.model.aims import Aim, Staged, winner_at
from verifier.model.answers import process_aim
from verifier.model.graph import Graph, children
from verifier.model.known_state import KnownState
from verifier.model.worlds import world_of_choice

_GUESSED = ("winner", "fewest_moves", "least_cost", "P", "E", "expected_cost", "expected_gain")
_FEW_VALUES = 6  # of a variable that is taken case by case
_LARGER_CASES = (0, 7, 20, 61, 300)  # places in the claim's lists
_NEAR = 16  # states of a walk with no bound, whose values hardly depend on where it is cut off
_SIMPLE = 10**12  # the greatest denominator that those values are taken to have


class _Position(NamedTuple):
    at: Bindings
    value: Value
    moves: list[list[Bindings | None]]  # for each move, where it may lead; None for an end


def _written(**keys: str) -> Guess:
    return Guess(tuple((key, text) for key, text in keys.items() if text))


def for_a_function(function: OpenRecursive, effort: Effort) -> Iterator[Guess]:
    base, count = function.instance.base, len(function.node.data)
    puzzle = base.puzzle
    name = next(name for name, node in puzzle.definitions.items() if node is function.node)
    read = {x.data for x in parts_below([function.node], puzzle.definitions) if x.op == "param"}
    names = sorted((x for x in base.params if type(base.params[x]) is int), key=read.__contains__)
    if len(names := names[:count]) < count or count > 2 or function.node.reads:
        return
    answers = f"{name}({', '.join(names)})"
    call = puzzle.expression(f"lambda {', '.join(names)}: {answers}")
    samples = []
    for values in product(range(40 if count == 1 else 9), repeat=count):
        with suppress(PlacedError, Failure):
            samples.append((dict(zip(names, values)), +finite(base.value(call)(*values))))
    for lowest in (0, 1):  # a recurrence may begin at 1
        some = [sample for sample in samples if min(sample[0].values()) >= lowest]
        if some and (value := Fitter(names, effort).formula(some)):
            invariant = " and ".join(f"{x} >= {lowest}" for x in names)
            yield _written(
                answers=answers, value=value, invariant=invariant, decreasing=" + ".join(names)
            )


def for_a_question(question: Question, cases: Cases | None, effort: Effort) -> Iterator[Guess]:
    """The question is about an open instance, whose unknown parameters `cases` gives values to."""
    name, asked = IMPLIED_BY.get(question.name, question.name), question.arguments
    if name not in _GUESSED or asked.keys() - {"p", "event", "value"}:
        return
    if any(x.bound or x.node.asks for role, x in asked.items() if role != "p"):
        return
    final = next((x.node.place.text for role, x in asked.items() if role != "p"), "")
    positions = list(_sample(question, cases, effort))
    going = [position for position in positions if position.moves or question.kind == "game"]
    if not going:
        return
    numbers = [x for x in going[0].at if _is_wide(x, positions, question)]
    discrete = [x for x in going[0].at if x not in numbers]
    samples = [(position.at, position.value) for position in going]
    if not (value := _by_cases(samples, discrete, Fitter(numbers, effort))):
        return
    rules, is_boundless = question.instance.puzzle.rules, question.instance.base.is_boundless  # type: ignore[attr-defined]
    ends = [f"({rules[key].place.text})" for key in ("stop", "goal") if key in rules]
    value = f"({final or 0}) if {' or '.join(ends)} else {value}" if ends else value
    if is_boundless and question.kind == "process":
        measures = [{"budget": text} for text in _budgets(value, numbers)]
    else:
        ranks = islice(_ranks(question, going, numbers), 2)
        measures = [
            *([{}] if question.kind == "strategy" else []),
            *({"decreasing": x} for x in ranks),
        ]
    for invariant, measure in product(_invariants(positions, numbers, question), measures):
        yield _written(answers=f"{name}({final})", value=value, invariant=invariant, **measure)


def _is_wide(name: str, positions: Sequence[_Position], question: Question) -> bool:
    values = {position.at[name] for position in positions}
    return len(values) > _FEW_VALUES and all(isinstance(x, int | Fraction) for x in values)


def _by_cases(samples: Samples, discrete: Sequence[str], fitter: Fitter) -> str | None:
    if (formula := fitter.formula(samples)) or not discrete:
        return formula
    groups = grouped(samples, lambda at: tuple(at[x] for x in discrete))
    formulas = {}
    for key, group in groups.items() if 1 < len(groups) <= tuning.MOST_GUESSED_CASES else ():
        if not (formula := fitter.formula(group)):
            return None
        formulas[key if len(key) > 1 else key[0]] = formula
    quantity = f"[{', '.join(discrete)}]" if len(discrete) > 1 else discrete[0]
    return chosen_by(quantity, formulas) if formulas else None


def _ranks(question: Question, going: Sequence[_Position], numbers: list[str]) -> Iterator[str]:
    """Those that fall as they must, in every position that was met."""
    enough: Callable[..., bool] = any if question.kind == "process" else all
    ordered = [x for x in going[0].at if isinstance(going[0].at[x], int) and x != PLAYER]
    whole = [x for x in numbers if x in ordered]
    candidates = [(x.text, x.of) for x in quantities(whole)]
    for name in (x for x in ordered if x not in whole):
        top = max(position.at[name] for position in going)
        candidates.append((f"{name} + 0", lambda at, x=name: at[x]))  # type: ignore[misc]
        candidates.append((f"{top} - {name}", lambda at, x=name, top=top: top - at[x]))  # type: ignore[misc]
    candidates += [(f"abs({x.text})", lambda at, x=x: abs(x.of(at))) for x in quantities(whole)]  # type: ignore[misc]
    for text, rank in candidates:
        if all(
            enough(after is None or 0 <= rank(after) < rank(position.at) for after in move)
            for position in going
            for move in position.moves
        ):
            yield text


def _budgets(value: str, numbers: list[str]) -> Iterator[str]:
    """A walk that drifts spends about as many moves as it is far from 0, or gains in value."""
    size = " + ".join([*(f"abs({x})" for x in numbers), "1"])
    for scale in (30, 10_000):
        yield f"{scale} * ({size}) * (abs({value}) + 1)"
        yield f"{scale} * ({size}) * abs({value})"


def _invariants(
    positions: Sequence[_Position], numbers: list[str], question: Question
) -> list[str]:
    """None at all; and then what is true of all the positions, in case others break the formula."""
    kept = []
    for quantity in quantities([x for x in numbers if isinstance(positions[0].at[x], int)]):
        if "+" not in quantity.text and (least := min(quantity.of(x.at) for x in positions)) in (
            0,
            1,
        ):
            kept.append(f"{quantity.text} >= {least}")
    return ["", " and ".join(kept)] if kept else [""]


def _sample(question: Question, cases: Cases | None, effort: Effort) -> Iterator[_Position]:
    params, base = question.instance.params, question.instance.base  # type: ignore[attr-defined]
    varied = [name for name in params if is_open(params[name])]
    instances = [base]
    if cases and varied:
        small = islice(cases.small_first(), tuning.SAMPLED_CASES * len(varied) ** 2)
        larger = cases.far_apart(_LARGER_CASES if question.kind != "process" else ())
        instances = [cases.instance(case) for case in chain(small, islice(larger, 30))]
    left = tuning.SAMPLED_STATES
    for instance in instances:
        with suppress(PlacedError, Failure, Unsupported):
            case = instance.at({name: x for name, x in params.items() if name not in varied})
            found = _positions(question, case, varied, effort) if left > 0 else []
            left -= len(found)
            yield from found


def _graph(question: Question, instance: Instance) -> Graph:
    formulas = {k: replace(x, instance=instance) for k, x in question.arguments.items() if k != "p"}
    asked = question.moved(instance, formulas)
    if asked.kind == "strategy":
        return KnownState(asked, stops_at_goal=True)
    if asked.kind == "game":
        aim = Aim(lambda stage: (2, 0, 1).index(winner_at(instance, stage)), None, 0, player=1)
    elif asked.name == "E":
        aim = Aim(lambda stage: finite(formulas["value"].value(stage[0])), None, None)
    else:
        aim = process_aim(asked)
    return Staged(asked, world_of_choice(asked), aim)


def _positions(
    question: Question, instance: Instance, varied: list[str], effort: Effort
) -> list[_Position]:
    graph, is_boundless = _graph(question, instance), instance.is_boundless
    limit = tuning.STATES_OF_A_WALK if is_boundless else tuning.STATES_OF_A_SAMPLE
    unfolding = Unfolding(graph, effort, limit, limit)
    if unfolding.frontier and not is_boundless:
        return []
    values = Policies(unfolding, effort).values
    stages = [x for x in unfolding.nodes if isinstance(x, tuple) and not isinstance(x[1], str)]

    def at(stage: Value) -> Bindings | None:
        if isinstance(stage[1], str) or instance.holds("stop", stage[0]):
            return None
        return _bindings(instance, varied, stage[0], stage[1])

    found = []
    for stage in stages[:_NEAR] if unfolding.frontier else stages:
        value = values[unfolding.numbers[stage]]
        if question.kind == "game":
            winner = (2, 0, 1)[int(value)]
            value = "0" if not winner else PLAYER if winner == stage[1] else f"3 - {PLAYER}"
        elif question.kind == "strategy" or question.name == "expected_cost":
            value = -value
        if unfolding.frontier and isinstance(value, Fraction):
            value = value.limit_denominator(_SIMPLE)
        moves = [list(map(at, children(onward))) for move, _, onward in graph.edges(stage) if move]
        found.append(_Position(_bindings(instance, varied, *stage[:2]), exact(value), moves))
    return found


def _bindings(instance: Instance, varied: list[str], state: State, player: int) -> Bindings:
    """Each item of a list has a name of its own."""
    found: Bindings = {}
    for name, value in zip(instance.variables, state):
        is_row = isinstance(value, tuple)
        found |= {f"{name}[{i}]": x for i, x in enumerate(value)} if is_row else {name: value}
    return (
        found
        | {name: instance.params[name] for name in varied}
        | ({PLAYER: player} if player else {})
    )

"""Engines for `valid(NAME)`, and for the questions that a file's arguments may settle."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Protocol, TypeAlias

from verifier.engines import tuning
from verifier.engines.argument.listing import SpotSearch
from verifier.engines.engine import Description, Effort, Engine, Solution, require_level
from verifier.kernel.argument.samples import sample
from verifier.kernel.proofs import COMPILED
from verifier.kernel.proofs.argument import (
    Deduction,
    EveryState,
    FlawedStart,
    FlawedState,
    Inference,
    NoFlaw,
    NoObstacle,
)
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.intervals import undecided_past_a_limit
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.solutions import Argument
from verifier.language.values import INF
from verifier.model.arguments.conclusions import Conclusion, Need, routes
from verifier.model.arguments.induction import Obligations
from verifier.model.arguments.nearby import Nearby

Validity: TypeAlias = FlawedStart | FlawedState | EveryState | NoFlaw


class Method(Protocol):
    """A way to look for flaws and obstacles. `sizes` describes the work that it has done."""

    sizes: Description

    def validity(self, argument: Argument) -> Validity: ...

    def clearance(
        self, argument: Argument, conclusion: Conclusion
    ) -> EveryState | NoObstacle | None:
        """None if there is an obstacle."""


MakeMethod: TypeAlias = Callable[[Instance, Effort], Method]


def engines(question: Question) -> list[Engine]:
    instance, is_valid = question.instance, question.name == "valid"
    needs = (need for route in routes(question) for need in route.needs)
    arguments = [question.arguments["argument"]] if is_valid else [a for n in needs for a in n[1]]
    walks = [instance.derived(Nearby, argument) for argument in arguments]
    space = instance.derived(Obligations, arguments[0]).probe.space
    is_small = (
        space * max(walk.breadth for walk in walks) * tuning.TRIED_STEP <= tuning.SMALL_ARGUMENT
    )
    if is_valid:
        solve, trial = _settle, INF
    elif _is_better_searched(question, arguments[0]):
        solve, trial = _deduce, 0
    else:  # the walk that answers `always` otherwise cannot be paused
        solve = _deduce
        trial = INF if question.has(Trait.REACH) else tuning.ARGUMENT_HEAD_START
    by_evaluator = partial(Engine, "search", partial(solve, SpotSearch), method="an argument")
    by_sat = partial(Engine, "sat", partial(solve, _refuting), method="an argument")
    if is_small:
        return [by_evaluator(trial), by_sat(0, share=0)]
    return [by_sat(trial), by_evaluator(0, share=0)]


def _is_better_searched(question: Question, argument: Argument) -> bool:
    """Whether a short walk sees all the play in question. The rule may not bind that."""
    instance, is_free = question.instance, argument.following and not question.rules
    walk = instance.derived(Nearby, replace(argument, following=None) if is_free else argument)
    if instance.puzzle.kind != "strategy":
        return walk.is_whole
    # The player's knowledge is a set of states, and there may be very many of those.
    starts = sum(step is None for step in walk.came_by.values())
    is_known = starts == 1 and not any(move.draws for move in instance.puzzle.moves.values())
    return walk.is_whole and (is_known or len(walk.came_by) <= tuning.FEW_UNKNOWNS)


def _refuting(instance: Instance, effort: Effort) -> Method:
    from verifier.engines.argument.refuting import Refuting

    return Refuting(instance, effort)


def _settle(make: MakeMethod, question: Question, effort: Effort) -> Solution:
    return Solution(*_validity(make, question.instance, question.arguments["argument"], effort))


@undecided_past_a_limit()
def _validity(
    make: MakeMethod, instance: Instance, argument: Argument, effort: Effort
) -> tuple[Validity, Description]:
    """It is kept for the next question, unless the formulas themselves are wanted."""
    known = instance.derived(_found) if effort.exhibits is None else {}
    if (make, argument) not in known:
        method = make(instance, effort)
        if effort.exhibits is None and (flaw := _flaw_at_hand(instance, argument)):
            known[make, argument] = flaw, {"method": "a look at a few states"}
        else:
            known[make, argument] = method.validity(argument), method.sizes
    return known[make, argument]


@undecided_past_a_limit()
def _clearance(
    method: Method, argument: Argument, conclusion: Conclusion
) -> EveryState | NoObstacle | None:
    return method.clearance(argument, conclusion)


def _found(instance: Instance) -> dict[Hashable, tuple[Validity, Description]]:
    return {}


def _flaw_at_hand(instance: Instance, argument: Argument) -> Validity | None:
    """One that play soon reaches teaches the most, so those are tried first."""
    induction, walk = instance.derived(Obligations, argument), instance.derived(Nearby, argument)
    for spot, step in walk.came_by.items():
        if step is None and induction.flaw_of_start(spot.state):
            return FlawedStart(spot.state)
    samples = (
        islice(sample(instance, argument, p), tuning.SAMPLED_SPOTS) for p in induction.probe.players
    )
    spots = chain(walk.made[: tuning.NEAREST_MOVES], *samples)
    return next((FlawedState(*spot) for spot in spots if induction.flaw(spot)), None)


def _deduce(make: MakeMethod, question: Question, effort: Effort) -> Solution:
    effort.spend(1)  # with no trial, it gives way here
    if make is not SpotSearch:
        require_level(COMPILED, effort.require)
    reasons: list[str] = []
    for route in routes(question):
        inferences, sizes = [], Description()
        for need in route.needs:
            if not (found := _inference(make, question.instance, need, effort, reasons)):
                break
            inferences.append(found[0])
            sizes = found[1]
        else:
            names = " and ".join(dict.fromkeys(each.argument for each in inferences))
            return Solution(Deduction(tuple(inferences)), sizes | {"from": f"the argument {names}"})
    raise Unsupported("; ".join(dict.fromkeys(reasons)))


def _inference(
    make: MakeMethod, instance: Instance, need: Need, effort: Effort, reasons: list[str]
) -> tuple[Inference, Description] | None:
    """Adds to `reasons` why each argument does not serve."""
    conclusion, arguments = need
    for argument in arguments:
        name, exhibits = argument.name, effort.exhibits
        shown = len(exhibits or ())
        try:
            validity, sizes = _validity(make, instance, argument, effort)
            if not isinstance(validity, EveryState | NoFlaw):
                reasons.append(f"the argument `{name}` is not valid")
            elif clearance := _clearance(make(instance, effort), argument, conclusion):
                return Inference(name, conclusion.name, validity, clearance), sizes
            else:
                reasons.append(f"the argument `{name}` is valid, but does not settle this")
        except Unsupported as why:
            reasons.append(f"in the argument `{name}`, {why}")
        del (exhibits or [])[shown:]
    return None

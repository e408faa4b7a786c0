"""The guard for a symmetry: by the evaluator too, a few states must behave as their images do.

Where the draws are compiled, a few that the evaluator makes must be among them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from fractions import Fraction
from random import Random

from verifier.kernel.quotient.moves import dynamics_of
from verifier.kernel.sampling import any_state, disagreement, some_outcomes
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Move, Value
from verifier.model.dynamics import SOLO, Dynamics
from verifier.model.interchange import Interchange, Renaming

_STATES = 6
_FAILS = object()


def hold_against_the_evaluator(question: Question, interchange: Interchange) -> None:
    instance, rng = question.instance, Random(str(question))
    _, (start, _) = instance.derived(Dynamics).starts[0]
    for state in (start, *(any_state(instance.domains, rng) for _ in range(_STATES))):
        with suppress(PuzzleError, Unsupported):  # play may never come to such a state
            if any(differs(question, interchange, state, g) for g in interchange.generators()):
                raise disagreement("symmetry", instance, state)
            _compare_draws(instance.derived(dynamics_of), state)


def _compare_draws(dynamics: Dynamics, state: State) -> None:
    instance, situation = dynamics.instance, (state, SOLO)
    for move in () if type(dynamics) is Dynamics else dynamics.moves(situation)[:_STATES]:
        results = {(x.situation[0], x.cost, x.gain) for x in dynamics.results(situation, move)}
        if any(
            (x.state, x.cost, x.gain) not in results
            for x in some_outcomes(instance, state, move, SOLO)
        ):
            raise disagreement("draws", instance, state, move)


def differs(question: Question, interchange: Interchange, state: State, renaming: Renaming) -> bool:
    """Whether the state's image does not behave as the image of what the state does."""

    def image(of: State) -> State:
        return interchange.image(question.instance, of, renaming)

    return _behaviour(question, state, image) != _behaviour(question, image(state), lambda x: x)


def _behaviour(question: Question, state: State, image: Callable[[State], State]) -> list[Value]:
    """What the question reads there, and what the moves do, whatever their picks are called."""
    dynamics, situation = question.instance.derived(dynamics_of), (state, SOLO)

    def effect(move: Move) -> Hashable:
        chances: dict[Hashable, Value] = {}
        for result in dynamics.results(situation, move):
            draw = image(result.situation[0]), result.cost, result.gain
            chances[draw] = chances.get(draw, 0) + result.weight
        total = sum(chances.values())
        return frozenset((draw, Fraction(weight, total)) for draw, weight in chances.items())

    found: list[Value] = []
    for role, formula in question.arguments.items():
        try:
            found.append(formula.value(state) if role == "value" else formula.holds(state))
        except PuzzleError:
            found.append(_FAILS)
    try:
        return [*found, Counter(map(effect, dynamics.moves(situation)))]
    except PuzzleError:
        return [*found, _FAILS]

"""Pictures of a strategy. It has no one state to show, so the adversary holds out against it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value
from verifier.report.blocks import Block
from verifier.report.explain import scenes
from verifier.report.explain.policy import decisions
from verifier.report.explain.policy.decisions import Case, Decisions
from verifier.report.pictures import Frame, easel, strip

_FOLLOWED, _DRAWS = 200, 30  # how many plays are kept after each move, and tried of each
_MOVES_PLAYED = 300  # in all, for a plan: a long one keeps fewer plays


class _Play(NamedTuple):
    """One play so far, as a list linked backwards."""

    state: State
    cases: Sequence[Case]  # how the strategy goes on
    observed: Value = 0
    move: Move | None = None
    before: _Play | None = None


def of_a_plan(instance: Instance, plan: Sequence[Move], full: bool) -> list[Block]:
    followed = max(2, _MOVES_PLAYED // (len(plan) + 1))
    return of_decisions(instance, decisions.of_a_plan(plan), full, followed)


def of_decisions(
    instance: Instance, policy: Decisions, full: bool, followed: int = _FOLLOWED
) -> list[Block]:
    if not instance.puzzle.picture:
        return []
    frames = _longest_play(easel(instance), policy, followed)
    has_draws = any(move.draws for move in instance.puzzle.moves.values())
    if has_draws or any(domain.size > 1 for domain in instance.start_domains):
        return strip(instance, "One way that it can go, as the adversary sees it", frames, full)
    return scenes.boards(instance, frames, full)


def _longest_play(instance: Instance, policy: Decisions, followed: int) -> Iterator[Frame]:
    """Among a sample of the plays."""
    plays = [_Play(state, policy.starts) for state in islice(instance.starts(), 5 * _FOLLOWED)]
    while plays:
        longest, going_on = plays[0], _going_on(instance, plays)
        plays = [
            _Play(outcome.state, decision.then, outcome.observed, decision.move, play)
            for number, play in going_on[:: len(going_on) // followed + 1]
            if (decision := policy.nodes[number])
            for outcome in instance.outcomes(play.state, decision.move, most=_DRAWS)
        ]
    states, moves = [longest.state], []
    while longest.before:
        moves.append(longest.move)
        longest = longest.before
        states.append(longest.state)
    yield from scenes.of_states(states[::-1], moves[::-1])


def _going_on(instance: Instance, plays: Iterable[_Play]) -> list[tuple[int, _Play]]:
    """One play for each decision and state, with the decision's number."""
    found = {}
    for play in plays:
        if not instance.holds("stop", play.state):
            sight = play.observed, instance.rule("see", play.state, default=0)
            found[decisions.number_after(play.cases, sight), play.state] = play
    return [(number, play) for (number, _), play in found.items()]

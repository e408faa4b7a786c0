"""Seeded samples, on which a compiled form is held against the reference evaluator.

`guard.py` does so for the terms, and each checker for what it lowers them to. That proves nothing
about the other states. But a fault in the compiler is seldom confined to a few, and where it shows,
the check gives no verdict. Samples are drawn from the domains, with no help from the compiler.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from verifier.kernel.evidence import Rejected
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance, Outcome, State
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Domain, Move

MOST_STATES, _FEWEST_STATES = 36, 6


def disagreement(form: str, instance: Instance, state: State, move: Move | None = None) -> Rejected:
    where = instance.situation(state, move)
    return Rejected(f"the compiled {form} and the evaluator differ {where}")


def sample_size(budget: int, cost_of_each: int) -> int:
    """The larger the compiled form, the fewer the states."""
    return max(_FEWEST_STATES, min(MOST_STATES, budget // (cost_of_each + 1)))


def any_state(domains: Sequence[Domain], rng: Random) -> State:
    return tuple(domain.sampled(rng) for domain in domains)


def any_choices(instance: Instance, domains: dict[str, Node], scope: Scope, rng: Random) -> State:
    """A move's picks or draws, which it binds. Where a domain is empty or fails, any will do."""
    for name, node in domains.items():
        value = 0
        with suppress(PuzzleError, OverLimit):
            domain = instance.domain(node, scope)
            value = domain.sampled(rng) if domain else 0
        scope[name] = value
    return tuple(scope[name] for name in domains)


def choices_about(instance: Instance, domains: dict[str, Node], scope: Scope) -> int:
    """How many ways there are to make some picks or draws, if all are like one that is sampled."""
    any_choices(instance, domains, scope, Random(0))
    try:
        return math.prod(instance.domain(node, scope).unweighted_size for node in domains.values())
    except (PuzzleError, OverLimit):
        return 1


def picks_about(instance: Instance, state: State, player: int) -> int:
    rules = instance.puzzle.moves.values()
    return sum(choices_about(instance, r.picks, instance.scope(state, player)) for r in rules)


def draws_about(instance: Instance, state: State, move: Move, player: int) -> int:
    scope = instance.scope_of_move(state, move, player)
    return choices_about(instance, instance.puzzle.moves[move.name].draws, scope)


def some_outcomes(instance: Instance, state: State, move: Move, player: int) -> Iterator[Outcome]:
    """Of a legal move."""
    from verifier.model.arguments.probe import Probe

    probe, rng = instance.derived(Probe.of), Random(str(move))
    for _ in range(_FEWEST_STATES):
        scope = probe.scope_of_move(state, move, player)
        draws = any_choices(probe, probe.puzzle.moves[move.name].draws, scope, rng)
        if outcome := probe.outcome(state, move, player, draws):
            yield outcome

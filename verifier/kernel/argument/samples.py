"""Seeded states and moves for an argument, drawn with no help from the compiler."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random

from verifier.kernel.guarding import any_state, any_value, state_near
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.setting import Scope
from verifier.language.solutions import Argument
from verifier.language.tree import Node
from verifier.language.values import Move
from verifier.model.arguments.induction import Obligations
from verifier.model.arguments.nearby import Nearby
from verifier.model.arguments.probe import Probe, Spot

_WALK = 200  # tries
_LOOKS = 12  # for a legal move


def sample(instance: Instance, argument: Argument, player: int) -> Iterator[Spot]:
    """Without end, and by turns: a state that play reaches, one beside it, and any state. Each has
    a move and draws, which are legal if a few looks find such."""
    induction, rng = instance.derived(Obligations, argument), Random(player)
    walk = instance.derived(Nearby, argument, _WALK)
    reached = [spot.state for spot in walk.came_by] or [any_state(instance.domains, rng)]
    for _ in count():
        known = rng.choice(reached)
        near, far = state_near(known, instance.domains, rng), any_state(instance.domains, rng)
        for state in (known, near, far):
            yield _with_a_move(induction, state, player, rng)


def _with_a_move(induction: Obligations, state: State, player: int, rng: Random) -> Spot:
    probe, named = induction.probe, list[Move]()
    with suppress(PuzzleError):
        named += induction.named(state) if induction.is_ruled(player) else ()
    for _ in range(_LOOKS):
        rule, scope = rng.choice(list(probe.puzzle.moves.values())), probe.scope(state, player)
        move = (
            rng.choice(named) if named else Move(rule.name, _drawn(probe, rule.picks, scope, rng))
        )
        rule = probe.puzzle.moves[move.name]
        scope.update(zip(rule.picks, move.picks))
        spot = Spot(state, player, move, _drawn(probe, rule.draws, scope, rng))
        with suppress(PuzzleError):
            if not probe.is_legal(state, move, player):
                continue
        break
    return spot


def _drawn(probe: Probe, domains: dict[str, Node], scope: Scope, rng: Random) -> State:
    """Where a domain is empty or fails, any value will do."""
    for name, node in domains.items():
        value = 0
        with suppress(PuzzleError):
            domain = probe.domain(node, scope)
            value = any_value(domain, rng) if domain else 0
        scope[name] = value
    return tuple(scope[name] for name in domains)

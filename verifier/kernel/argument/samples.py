"""Seeded states and moves for an argument, drawn with no help from the compiler."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random

from verifier.kernel.sampling import any_choices, any_state
from verifier.language.domains import row_near
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.solutions import Argument
from verifier.language.values import Move
from verifier.model.arguments.induction import Obligations
from verifier.model.arguments.nearby import Nearby
from verifier.model.arguments.probe import Spot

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
        near, far = row_near(known, instance.domains, rng), any_state(instance.domains, rng)
        for state in (known, near, far):
            yield _with_a_move(induction, state, player, rng)


def _with_a_move(induction: Obligations, state: State, player: int, rng: Random) -> Spot:
    probe, named = induction.probe, list[Move]()
    with suppress(PuzzleError, OverLimit):
        named += induction.named(state) if induction.is_ruled(player) else ()
    for _ in range(_LOOKS):
        rule, scope = rng.choice(list(probe.puzzle.moves.values())), probe.scope(state, player)
        move = (
            rng.choice(named)
            if named
            else Move(rule.name, any_choices(probe, rule.picks, scope, rng))
        )
        rule = probe.puzzle.moves[move.name]
        scope.update(zip(rule.picks, move.picks))
        spot = Spot(state, player, move, any_choices(probe, rule.draws, scope, rng))
        with suppress(PuzzleError, OverLimit):
            if not probe.is_legal(state, move, player):
                continue
        break
    return spot

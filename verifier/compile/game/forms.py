"""The compiled forms of a game, by the names that evidence uses. Each is built once.

packed   every state, as an integer
split    the same with `win` and `lose` turned into being stuck, so that parts can be added
live     each position as the set of its live moves
"""

from __future__ import annotations

from collections.abc import Callable

from verifier.compile.game.endings import without_endings
from verifier.compile.game.ground import Ground, ground_game
from verifier.compile.game.live import Live, live_game
from verifier.compile.game.packed import Packed
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.model.arena import Arena, Position

FORMS = ("live", "split", "packed")
Replay = Callable[[Position], object]


def arena(
    instance: Instance, form: str, state: State, player: int, replay: Replay
) -> tuple[Arena, Position]:
    """The form, and in it the position of this state and mover."""
    if form == "live":
        live = instance.derived(_live, state)
        return live, live.start(player)
    packed = instance.derived(_packed, state if form == "split" else None, replay)
    return packed, packed.position(state, player)


def _live(instance: Instance, state: State) -> Live:
    return live_game(instance.derived(_ground, state), state)


def _packed(instance: Instance, origin: State | None, replay: Replay) -> Packed:
    return Packed(instance.derived(_ground, origin), replay)


def _ground(instance: Instance, origin: State | None) -> Ground:
    game = instance.derived(_attempt)
    if isinstance(game, Unsupported):
        raise game
    return game if origin is None else without_endings(game, origin)


def _attempt(instance: Instance) -> Ground | Unsupported:
    try:
        return ground_game(instance)
    except Unsupported as refusal:
        return refusal

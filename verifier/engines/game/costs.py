"""Rough prices of work, in units of effort."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.compile.game_arena import Arena, Option
from verifier.kernel.game.literal import Literal

EVALUATED_MOVE = 30


def option_cost(arena: Arena) -> Callable[[Sequence[Option]], int]:
    """The price of listing a position's options, and of looking at each."""
    if isinstance(arena, Literal):
        return lambda options: 100 + EVALUATED_MOVE * len(options)
    return lambda options: 6 + len(options)

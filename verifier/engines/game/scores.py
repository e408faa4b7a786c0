"""Bounds on what the mover can force, in the scores of `compile.game.scores`."""

from __future__ import annotations

from verifier.engines.engine import Description, Effort
from verifier.model.arena import Arena, Choice, Position


class Scores:
    """Subclasses find the bounds, and keep them."""

    def __init__(self, arena: Arena, effort: Effort) -> None:
        self.arena, self.effort = arena, effort

    def bounds(self, position: Position) -> tuple[int, int]:
        """The lower and the upper."""
        raise NotImplementedError

    def best(self, position: Position) -> Choice | None:
        """The choice that secures the lower bound, if there is one."""
        raise NotImplementedError

    def settle(self, position: Position, target: int) -> None:
        raise NotImplementedError

    def describe(self) -> Description:
        raise NotImplementedError

    def reaches(self, position: Position, target: int) -> bool:
        lower, upper = self.bounds(position)
        if lower < target <= upper:
            self.settle(position, target)
            lower, _ = self.bounds(position)
        return lower >= target

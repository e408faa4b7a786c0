"""Bounds on what the mover can force, as chess programs keep them.

A win in d moves scores WIN - d, a loss in d moves the negative of that, and a draw 0. Every
question about winning comes down to "does the mover score at least this target?"
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.engines.engine import Description, Effort
from verifier.engines.game.costs import prices_in
from verifier.model.arena import OUTCOME, Alternative, Arena, Choice, Position

WIN = 1 << 60
ANY_WIN, DRAW = 1, 0


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


def later(score: int) -> int:
    """The same player's score one move on."""
    return score + sign(score)


def earlier(score: int) -> int:
    """The score of a move that leaves the opponent with this one."""
    return sign(score) - score


def rebuttal(target: int) -> int:
    """A move meets the target exactly if the opponent then falls short of this one."""
    if target in (ANY_WIN, DRAW):
        return 1 - target
    return -target if target > 0 else 2 - target


class Scores:
    """`best` has the choice that secures `lower`. Subclasses find the bounds."""

    def __init__(self, arena: Arena, effort: Effort) -> None:
        self.arena, self.effort = arena, effort
        self.lower: dict[Position, int] = {end: WIN * outcome for end, outcome in OUTCOME.items()}
        self.upper = self.lower.copy()
        self.best: dict[Position, Choice] = {}
        self.prices = prices_in(arena)

    def reaches(self, position: Position, target: int) -> bool:
        if not self.is_settled(position, target):
            self.settle(position, target)
        return self.lower.get(position, -WIN) >= target

    def is_settled(self, position: Position, target: int) -> bool:
        return not self.lower.get(position, -WIN) < target <= self.upper.get(position, WIN)

    def settle(self, position: Position, target: int) -> None:
        raise NotImplementedError

    def describe(self) -> Description:
        return {"positions": len(self.lower.keys() | self.upper.keys()) - len(OUTCOME)}

    def options(self, position: Position) -> Sequence[Alternative]:
        options = self.arena.options(position)
        self.effort.spend(self.prices.of(len(options)))
        if not options:
            self.get_stuck(position)
        return options

    def get_stuck(self, position: Position) -> None:
        self.lower[position] = self.upper[position] = WIN * OUTCOME[self.arena.stuck]

    def succeed(self, position: Position, choice: Choice, child: Position) -> None:
        score = earlier(self.upper.get(child, WIN))
        if score > self.lower.get(position, -WIN):
            self.lower[position], self.best[position] = score, choice

    def fail(self, position: Position, options: Sequence[Alternative]) -> None:
        lower = self.lower
        score = earlier(min([lower.get(child, -WIN) for _, child in options]))
        self.upper[position] = min(score, self.upper.get(position, WIN))

"""What the solvers that race on one question tell each other."""

from __future__ import annotations

from verifier.language.instance import State
from verifier.language.values import Number

NOTHING_MERGES = "every slot matters to the end, so no cases can be merged"


class Superseded(Exception):
    """A better state has been found than the one that a search set out to beat."""


class Blackboard:
    def __init__(self) -> None:
        self.sat_is_running = False
        self.terms, self.has_sums = 0, True  # of the question, once a solver has compiled it
        self.nothing_merges = (
            False  # every slot is weighed against the last, so none can be forgotten
        )
        self.best: State | None = None
        self.seems_optimal = False  # CP-SAT says so, which proves nothing
        self.cost: Number = 0

    def offer(self, state: State, cost: Number) -> bool:
        """Whether it is the new best."""
        if better := self.best is None or cost < self.cost:
            self.best, self.cost = state, cost
        return better

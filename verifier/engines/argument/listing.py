"""The evaluator looks for a flaw or an obstacle in every state of the domains."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort
from verifier.kernel.proofs.argument import (
    EveryState,
    FlawedStart,
    FlawedState,
)
from verifier.language.domains import combined
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.solutions import Argument
from verifier.model.arguments.conclusions import Conclusion, has_obstacle
from verifier.model.arguments.induction import Flaw, Obligations
from verifier.model.arguments.nearby import Nearby
from verifier.model.arguments.probe import Spot

_MOST_STATES = 10**7


class SpotSearch:
    def __init__(self, instance: Instance, effort: Effort) -> None:
        self._instance, self._effort = instance, effort
        self.sizes: Description = {"method": "a look at every state of the domains"}

    def validity(self, argument: Argument) -> FlawedStart | FlawedState | EveryState:
        induction = self._instance.derived(Obligations, argument)
        if spot := self._first(argument, induction.flaw):
            return FlawedState(*spot)
        for state in combined(self._instance.start_domains):
            if induction.flaw_of_start(state):
                return FlawedStart(state)
        return EveryState()

    def clearance(self, argument: Argument, conclusion: Conclusion) -> EveryState | None:
        induction = self._instance.derived(Obligations, argument)
        obstacle = self._first(argument, partial(has_obstacle, induction, conclusion))
        return None if obstacle else EveryState()

    def _first(self, argument: Argument, test: Callable[[Spot], Flaw | bool | None]) -> Spot | None:
        induction = self._instance.derived(Obligations, argument)
        price = tuning.TRIED_STEP * self._instance.derived(Nearby, argument).breadth
        self.sizes["states"] = induction.probe.space
        if induction.probe.space > _MOST_STATES:
            raise Unsupported(f"the domains have more than {_MOST_STATES:,} states")
        for spot in induction.every_spot():
            self._effort.spend(price)
            if test(spot):
                return spot
        return None

"""The moves on the states that evidence lists, by the evaluator or by the compiler as it asks."""

from __future__ import annotations

from verifier.kernel.proofs.strategy import CompiledStates, ListedStates
from verifier.kernel.strategy.transitions import Transitions
from verifier.language.instance import Instance


def tabulate(instance: Instance, listed: ListedStates) -> Transitions:
    if isinstance(listed, CompiledStates):
        # Imported here, since the level "rules" loads no compiler and no NumPy.
        from verifier.kernel.strategy.tabulated import CompiledTransitions

        return CompiledTransitions(instance, listed.states, listed.draws)
    return Transitions(instance, listed.states, listed.draws)

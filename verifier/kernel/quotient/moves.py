"""Where the moves of a merged process come from."""

from __future__ import annotations

from contextlib import suppress

from verifier.compile import thresholds
from verifier.kernel.sampling import draws_about
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.model.dynamics import SOLO, Dynamics


def dynamics_of(instance: Instance) -> Dynamics:
    """The evaluator's, unless a start has so many draws that they are better made by items."""
    plain = instance.derived(Dynamics)
    _, start = plain.starts[0]
    with suppress(PuzzleError, Unsupported):
        draws = (draws_about(instance, start[0], move, SOLO) for move in plain.moves(start))
        if sum(draws) > thresholds.EVALUATED_DRAWS:
            from verifier.compile.packed.dynamics import PackedDynamics  # loads NumPy

            packed = PackedDynamics(instance)
            return packed if packed.rules.goes_by_items else plain
    return plain

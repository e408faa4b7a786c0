"""Where the moves of a merged process come from."""

from __future__ import annotations

from contextlib import suppress

from verifier.compile import thresholds
from verifier.kernel.sampling import draws_about
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.model.dynamics import SOLO, Dynamics, Situation


def usual_start(dynamics: Dynamics) -> Situation:
    """The first at which play does not stop at once, if there is one."""
    starts = [situation for _, situation in dynamics.starts]
    return next((x for x in starts if not dynamics.instance.holds("stop", x[0])), starts[0])


def dynamics_of(instance: Instance) -> Dynamics:
    """The evaluator's, unless a start has so many draws that they are better made by items."""
    plain = instance.derived(Dynamics)
    with suppress(PuzzleError, Unsupported):
        start = usual_start(plain)
        draws = (draws_about(instance, start[0], move, SOLO) for move in plain.moves(start))
        if sum(draws) > thresholds.EVALUATED_DRAWS:
            from verifier.compile.packed.dynamics import PackedDynamics  # loads NumPy

            packed = PackedDynamics(instance)
            return packed if packed.rules.goes_by_items else plain
    return plain

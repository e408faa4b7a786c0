"""Guesses a symmetry, has SAT refute that it makes a difference, and solves the quotient."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution
from verifier.engines.play.solved import Solved
from verifier.engines.quotient.guessing import Guesser
from verifier.engines.size_probe import is_small
from verifier.kernel.proofs.bounds import Valuations
from verifier.kernel.proofs.quotient import Indifference, Quotient
from verifier.kernel.quotient import merged
from verifier.kernel.quotient.moves import dynamics_of, usual_start
from verifier.kernel.sampling import picks_about
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.questions import Question
from verifier.language.values import INF, Domain, Value
from verifier.model.answers import of_process
from verifier.model.dynamics import SOLO, Dynamics
from verifier.model.graph import Graph
from verifier.model.interchange import Casting, Interchange, levels, suits


def solve(question: Question, effort: Effort) -> Solution:
    if _packs_well(question.instance):
        effort.spend(tuning.QUOTIENT_TRIAL + 1)  # which lets packed states go first
    guesser, refused = Guesser(question, effort), list[Interchange]()
    while len(refused) < tuning.INTERCHANGE_GUESSES and (interchange := guesser.best(refused)):
        if not refused and is_small(question, effort, tuning.UNMERGED_DRAWS, tuning.UNMERGED_DRAWS):
            raise Unsupported("there are too few states to be worth merging")
        indifferences = []
        for rule in (None, *question.instance.puzzle.moves.values()):
            if not (found := _indifference(question, interchange, rule, guesser.known, effort)):
                break
            indifferences.append(found)
        else:
            return _solution(question, interchange, tuple(indifferences), effort)
        refused.append(interchange)
    raise Unsupported("no objects were found to be interchangeable")


def _packs_well(instance: Instance) -> bool:
    """Where picks or draws are many, each guess is dear. But compiled, they may be few."""
    with suppress(PuzzleError):
        state, _ = usual_start(instance.derived(Dynamics))
        if picks_about(instance, state, SOLO) > tuning.VAST_CHOICES:
            return True
    dynamics = instance.derived(dynamics_of)
    if type(dynamics) is Dynamics:
        return False
    from verifier.compile.packed.dynamics import PackedDynamics

    assert isinstance(dynamics, PackedDynamics)
    arcs = dynamics.arcs(usual_start(dynamics))
    return len(arcs.target) * instance.state_count <= tuning.UNMERGED_ARCS


def _indifference(
    question: Question,
    interchange: Interchange,
    rule: MoveRule | None,
    counterexamples: list[State],
    effort: Effort,
) -> Indifference | None:
    """Tries the castings of the picks and draws in turn, as an odometer does."""
    from verifier.compile.interchange import Differences
    from verifier.engines import sat

    wheels: list[int] = []  # how many castings each has

    def casting_of(domain: Domain, attempt: int) -> Casting:
        castings = _castings(domain, interchange.objects)
        chosen = castings[attempt // math.prod(wheels) % len(castings)]
        wheels.append(len(castings))
        return chosen

    for attempt in range(tuning.CASTINGS_TRIED):
        wheels.clear()
        differences = Differences(question, interchange, rule, partial(casting_of, attempt=attempt))
        with effort.unexhibited():
            found = "" if differences.condition is False else sat.decide(differences.cnf, effort)
        if isinstance(found, str):
            return Indifference(tuple(differences.castings), found)
        counterexamples.append(differences.state(found))
        if attempt + 1 >= math.prod(wheels):
            break
    return None


def _castings(domain: Domain, objects: Sequence[Value]) -> list[Casting]:
    """Those that are about the objects come first."""
    *roles, fixed = itertools.product((True, False), repeat=len(list(levels(domain))))
    shifts = (0, 1, -1) if all(type(x) is int for x in objects) else (0,)
    castings = (Casting(role, shift) for shift in shifts for role in roles)
    return [*(x for x in castings if suits(x.role, domain, x.spelling(objects))), Casting(fixed)]


def _solution(
    question: Question,
    interchange: Interchange,
    indifferences: tuple[Indifference, ...],
    effort: Effort,
) -> Solution:
    solved: list[Solved] = []

    def evaluate(graph: Graph) -> Solved:
        solved.append(Solved(graph, effort))
        return solved[-1]

    try:
        of_process(question, evaluate, merged(question.instance, interchange))
    except PuzzleError as error:
        # Its state is only like one that play reaches, so another engine should show the way there.
        raise Unsupported(f"with alike states merged: {error.message}") from None
    if solved[-1].low == INF:
        raise Unsupported("the gain has no bound, which is not shown on merged states")
    valuations = Valuations(tuple(each.valuation for each in solved))
    evidence = Quotient(*interchange, indifferences, valuations)
    return Solution(evidence, solved[-1].model | {"objects": len(interchange.objects)})

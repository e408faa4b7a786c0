"""Refutations of the problems that seek a flaw or an obstacle, each on a fresh compilation."""

from __future__ import annotations

from functools import partial

from verifier.compile.arguments.hunt import Hunt
from verifier.compile.arguments.problems import hunts, start_hunt
from verifier.compile.terms import Assignment
from verifier.kernel.argument.guard import ArgumentGuard, hold_starts
from verifier.kernel.constraints import check_no_other
from verifier.kernel.proofs.argument import NoFlaw, NoObstacle
from verifier.language.instance import Instance
from verifier.language.solutions import Argument
from verifier.model.arguments.conclusions import Conclusion, meets
from verifier.model.arguments.induction import Obligations


def check_no_flaw(instance: Instance, argument: Argument, proof: NoFlaw) -> None:
    induction = instance.derived(Obligations, argument)
    hunt = start_hunt(instance, argument)
    _refute(hunt, proof.starts, hold_starts(induction, hunt, proof.start))
    guard = ArgumentGuard(instance, argument, induction.mishap)
    for hunt, lrat in zip(hunts(instance, argument), proof.moves, strict=True):
        _refute(hunt, lrat, guard.hold(hunt))


def check_no_obstacle(
    instance: Instance, argument: Argument, conclusion: Conclusion, proof: NoObstacle
) -> None:
    is_sought = partial(meets, instance.derived(Obligations, argument), conclusion)
    guard = ArgumentGuard(instance, argument, is_sought)
    for hunt, lrat in zip(hunts(instance, argument, conclusion), proof.lrats, strict=True):
        _refute(hunt, lrat, guard.hold(hunt))


def _refute(hunt: Hunt, lrat: str, sample: list[Assignment]) -> None:
    check_no_other(hunt.problem, lrat, sample=[(assignment, False) for assignment in sample])

"""Refutations of the problems that seek a flaw or an obstacle, each on a fresh compilation."""

from __future__ import annotations

from functools import partial

from verifier.compile.arguments.problems import queries, start_query
from verifier.compile.arguments.query import InductionQuery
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
    query = start_query(instance, argument)
    _refute(query, proof.starts, hold_starts(induction, query, proof.start))
    guard = ArgumentGuard(instance, argument, induction.mishap)
    for query, lrat in zip(queries(instance, argument), proof.moves, strict=True):
        _refute(query, lrat, guard.hold(query))


def check_no_obstacle(
    instance: Instance, argument: Argument, conclusion: Conclusion, proof: NoObstacle
) -> None:
    is_sought = partial(meets, instance.derived(Obligations, argument), conclusion)
    guard = ArgumentGuard(instance, argument, is_sought)
    for query, lrat in zip(queries(instance, argument, conclusion), proof.lrats, strict=True):
        _refute(query, lrat, guard.hold(query))


def _refute(query: InductionQuery, lrat: str, sample: list[Assignment]) -> None:
    check_no_other(query.problem, lrat, sample=[(assignment, False) for assignment in sample])

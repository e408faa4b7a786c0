"""Checks the value of a process on its quotient by a symmetry.

The refutations show that each generator maps the moves of any state of the domains onto those of
its image: with the same chances, costs and gains, and to the images of the next states. It also
keeps where play stops, what fails, and what the question reads at the end. So does every product of
generators. A state and its image therefore have the same value, and a graph keeps its value if each
state is replaced by an image. That goes for the starts too, which need not be symmetric.
"""

from __future__ import annotations

from verifier.compile.interchange import Differences
from verifier.kernel.bound import checking
from verifier.kernel.constraints import check_none
from verifier.kernel.evidence import require
from verifier.kernel.proofs.quotient import Indifference, Quotient
from verifier.kernel.quotient.guard import hold_against_the_evaluator
from verifier.kernel.quotient.moves import dynamics_of
from verifier.language.instance import Instance
from verifier.language.intervals import undecided_past_a_limit
from verifier.language.puzzle import MoveRule
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.answers import of_process
from verifier.model.interchange import Interchange, Merged, suits
from verifier.model.varieties import may_be_merged


@undecided_past_a_limit()
def check(question: Question, proof: Quotient) -> Value:
    instance, interchange = question.instance, Interchange(proof.objects, proof.ring, proof.roles)
    require(may_be_merged(question), "the states of this question cannot be merged")
    require(len(set(proof.objects)) == len(proof.objects) > 1, "the objects are not distinct")
    require(any(map(any, proof.roles)), "no variable is about the objects")
    for role, domain in zip(proof.roles, instance.domains, strict=True):
        require(suits(role, domain, proof.objects), "a renaming leads out of a domain")
    rules = [None, *instance.puzzle.moves.values()]
    for rule, indifference in zip(rules, proof.indifferences, strict=True):
        _check_indifference(question, interchange, rule, indifference)
    hold_against_the_evaluator(question, interchange)
    return of_process(question, checking(proof.valuations), merged(instance, interchange))


def merged(instance: Instance, interchange: Interchange) -> Merged:
    return instance.derived(Merged, interchange, instance.derived(dynamics_of))


def _check_indifference(
    question: Question, interchange: Interchange, rule: MoveRule | None, proof: Indifference
) -> None:
    castings = iter(proof.castings)
    differences = Differences(question, interchange, rule, lambda domain: next(castings))
    if differences.condition is not False:
        check_none(differences.encoder, proof.lrat)

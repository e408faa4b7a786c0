"""Checks `valid(NAME)`, and the answers that follow from valid arguments.

`model.arguments` says what a flaw and an obstacle are, and why an answer follows where there are
none. Here the evaluator confirms one flaw, or goes through every state; or else a refutation shows
that the problems of `compile.arguments` have no solution.
"""

from __future__ import annotations

from verifier.kernel.evidence import Rejected, require
from verifier.kernel.proofs.argument import (
    Deduction,
    EveryState,
    Evidence,
    FlawedStart,
    FlawedState,
    Inference,
    NoFlaw,
    NoObstacle,
)
from verifier.language.domains import combined, lies_in
from verifier.language.instance import Instance
from verifier.language.intervals import undecided_past_a_limit
from verifier.language.questions import Question
from verifier.language.solutions import Argument
from verifier.language.values import Value
from verifier.model.arguments.conclusions import Need, has_obstacle, routes
from verifier.model.arguments.induction import Flaw, Obligations
from verifier.model.arguments.probe import Spot


@undecided_past_a_limit()
def check(question: Question, evidence: Evidence) -> Value:
    instance = question.instance
    if isinstance(evidence, Deduction):
        return _deduced(question, evidence)
    require(question.name == "valid", "this evidence is about an argument, and not from one")
    argument = question.arguments["argument"]
    if isinstance(evidence, FlawedStart | FlawedState):
        flaw_in(instance.derived(Obligations, argument), evidence)
        return False
    instance.derived(_check_validity, argument, evidence)
    return True


def flaw_in(induction: Obligations, evidence: FlawedStart | FlawedState) -> Flaw:
    probe = induction.probe
    if isinstance(evidence, FlawedStart):
        require(lies_in(probe.start_domains, evidence.state), "this is no start")
        flaw = induction.flaw_of_start(evidence.state)
    else:
        require(lies_in(probe.domains, evidence.state), "the state lies outside the domains")
        require(evidence.player in probe.players, "there is no such player")
        flaw = induction.flaw(Spot(evidence.state, evidence.player, evidence.move, evidence.draws))
    if flaw is None:
        raise Rejected("the argument has no flaw here")
    return flaw


def _check_validity(instance: Instance, argument: Argument, proof: EveryState | NoFlaw) -> None:
    """With no start, all would follow. That is an error in the puzzle, as it is elsewhere."""
    induction = instance.derived(Obligations, argument)
    if isinstance(proof, NoFlaw):
        from verifier.kernel.argument import refutations

        require(induction.probe.is_start(proof.start), "this is no start")
        refutations.check_no_flaw(instance, argument, proof)
        return
    require(isinstance(proof, EveryState), "this does not show that an argument is valid")
    starts = combined(instance.start_domains)
    require(not any(map(induction.flaw_of_start, starts)), "the argument fails at a start")
    next(instance.starts())
    require(not any(map(induction.flaw, induction.every_spot())), "the argument has a flaw")


def _deduced(question: Question, evidence: Deduction) -> Value:
    shown = [inference.conclusion for inference in evidence.inferences]
    for value, needs in routes(question):
        if shown == [conclusion.name for conclusion, _ in needs]:
            for need, inference in zip(needs, evidence.inferences):
                _check_inference(question.instance, need, inference)
            return value
    raise Rejected("these conclusions do not settle this question")


def _check_inference(instance: Instance, need: Need, inference: Inference) -> None:
    (conclusion, fitting), argument = need, instance.puzzle.arguments[inference.argument]
    require(argument in fitting, f"`{argument.name}` does not cover the play in this question")
    instance.derived(_check_validity, argument, inference.validity)
    if isinstance(inference.clearance, NoObstacle):
        from verifier.kernel.argument import refutations

        refutations.check_no_obstacle(instance, argument, conclusion, inference.clearance)
        return
    induction = instance.derived(Obligations, argument)
    blocked = (has_obstacle(induction, conclusion, spot) for spot in induction.every_spot())
    require(not any(blocked), "the invariant leaves the conclusion open")

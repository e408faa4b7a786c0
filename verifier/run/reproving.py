"""Settles a stored question again, and keeps the plan or the witness of its old evidence."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.formats import remains
from verifier.kernel.formats.envelope import Envelope
from verifier.kernel.proofs import RULES, Proof
from verifier.kernel.proofs.strategy import Bracket, Plan, Upper
from verifier.language.errors import PlacedError
from verifier.language.questions import Question
from verifier.language.values import Between
from verifier.solving import Settled, Solver, Unsettled

_UNFIT = (Rejected, PlacedError, Unsettled, *judge.MALFORMED)


def settle_again(
    question: Question, envelope: Envelope, require: str, to_beat: Between | None
) -> Settled:
    stored = envelope.entry(question)
    upper = None
    with suppress(*_UNFIT):
        upper = _strategy(question, envelope.version, stored["evidence"], require)
        if question.name == "solvable":  # a strategy that still works needs no search
            alone = Bracket(upper)
            return Settled(judge.check(question, alone), alone, ["search"])
    new = Solver(require=require, to_beat=to_beat).settle(question)
    with suppress(*_UNFIT):
        kept = _grafted(new.evidence, upper, stored["evidence"])
        if kept != new.evidence:
            finding = judge.check(question, kept)
            if finding.value == new.finding.value and finding.trust in (RULES, require):
                return replace(new, finding=finding, evidence=kept)
    return new


def _strategy(question: Question, version: int, stored: Any, require: str) -> Upper:
    upper, was_compiled = remains.strategy(version, question, stored)
    if not (was_compiled and isinstance(upper, Plan)):
        return upper
    works = Question(question.instance, "works", {"plan": upper.moves}, question.place)
    evidence: Any = Solver(require=require).settle(works).evidence
    return Plan(upper.moves, evidence)


def _grafted(new: Any, upper: Upper | None, stored: Any) -> Proof:
    kept: dict[str, object]
    if isinstance(new, Bracket):
        kept = {"upper": upper or new.upper}
    else:
        kept = {name: remains.witness(stored) for name in ("state", "example") if name in vars(new)}
    grafted: Proof = replace(new, **kept)
    return grafted

"""A certificate: a puzzle's text, a statement about it, and the evidence.

Nothing in it is believed. The puzzle is read afresh, the statement is evaluated, each question
that this asks has its evidence checked, and the outcome must be the one that is recorded.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeAlias

from verifier.kernel import judge
from verifier.kernel.evidence import Finding, Rejected, pick, require
from verifier.kernel.formats.envelope import VERSION, Envelope, Json, StatedValue, read
from verifier.language.errors import PlacedError
from verifier.language.instance import Instance
from verifier.language.intervals import Undecided
from verifier.language.puzzle import Claim, read_puzzle
from verifier.language.questions import Question
from verifier.language.values import Value, show

__all__ = ["VERSION", "LeftOpen", "Theorem", "read", "verify"]

Findings: TypeAlias = Callable[[Envelope, Question], Finding]  # each one from `judge.check`


class LeftOpen(Rejected):
    """The evidence gives bounds that are too wide."""


class Theorem(NamedTuple):
    """What a certificate has been found to prove."""

    name: str
    instance: Instance
    claim: Claim | None
    expression: str
    value: Value  # for a claim, whether it holds
    trust: str
    recomputed: bool
    cases: tuple[dict[str, Value], ...] = ()  # the `for` values, up to the first that fails


def _stored(envelope: Envelope, question: Question) -> Finding:
    return judge.check(question, envelope.evidence(question))


def verify(document: Json, finding_for: Findings = _stored) -> Theorem:
    try:
        return _verify(Envelope(document), finding_for)
    except PlacedError as error:
        raise Rejected(f"it leads to an error: {error}") from None
    except Undecided as why:
        raise LeftOpen(f"its evidence does not settle it: {why}") from None
    except judge.MALFORMED as problem:
        raise Rejected(f"it is malformed ({type(problem).__name__}: {problem})") from problem


def _verify(envelope: Envelope, finding_for: Findings) -> Theorem:
    name, stated = envelope.name, envelope.statement
    instance = Instance(read_puzzle(envelope.puzzle, name)).at(envelope.params)
    findings: dict[Hashable, Finding] = {}

    def find(question: Question) -> Finding:
        if question.identity not in findings:
            findings[question.identity] = finding_for(envelope, question)
        return findings[question.identity]

    court = judge.Judge(find)
    if isinstance(stated, StatedValue):
        value = court.value(instance, instance.puzzle.expression(stated.expression))
        require(show(value) == stated.value, "the evidence gives another value")
        return Theorem(
            name, instance, None, stated.expression, value, court.trust, court.recomputed
        )
    claim = pick(instance.puzzle.claims, stated.position)
    that = claim.that.place.source
    require((stated.text, stated.that) == (claim.text, that), "the puzzle has no such claim")
    holds, trust, _, cases = court.rule_on(instance, claim)
    verdict = "proved" if holds else "refuted"
    require(verdict == stated.verdict, f"the evidence shows that the claim is {verdict}")
    return Theorem(name, instance, claim, that, holds, trust, court.recomputed, cases)

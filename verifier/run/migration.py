"""Checks a certificate, and proves again what another compiler's evidence no longer shows.

Evidence in the puzzle's own terms is a permanent format. Evidence that refers to what the compiler
builds is good for that compiler. Nothing here is trusted: the kernel checks new evidence as it does
old, and requires the stored outcome. So to lie about the compiler gains a forger nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from verifier.kernel import certificate, judge
from verifier.kernel.evidence import Finding, Rejected
from verifier.kernel.formats.envelope import Envelope, Json, label
from verifier.kernel.proofs import RULES, Proof, is_permanent, trust_of
from verifier.language.errors import Failure, PlacedError
from verifier.language.questions import Question
from verifier.language.values import Between, Value
from verifier.run.tasks import Progress

EARLIER = "its evidence is from an earlier release"


class Unproved(Exception):
    """The stored evidence no longer serves, and no other was found."""

    def __init__(self, question: Question, why: object, fault: bool = False) -> None:
        super().__init__(f"{_in_hand(question)}: {why}")
        self.fault = fault


class Accepted(NamedTuple):
    question: Question
    evidence: Proof
    value: Value
    how: Json | None = None  # for new evidence, its `engines` and `model`


class Migration:
    def __init__(
        self, document: Json, require: str, tell: Callable[[Progress], None] = lambda _: None
    ) -> None:
        self._document, self._require, self._tell = document, require, tell
        self.accepted: dict[str, Accepted] = {}  # by the labels of the questions
        self._asking = self._proving = 0  # how many questions are in hand, one inside another

    @property
    def proved_again(self) -> bool:
        return any(accepted.how for accepted in self.accepted.values())

    def verify(self) -> certificate.Theorem:
        """Raises Rejected or Unproved."""
        while True:
            try:
                return certificate.verify(self._document, self._find)
            except certificate.LeftOpen:
                if not self._narrow():
                    raise

    def _is_of_another_compiler(self) -> bool:
        from verifier.run.packing import compiler_digest

        # Versions 1 and 2 name no compiler. Later ones give null if all of it is permanent.
        named = self._document.get("compiler", "")
        return named is not None and named != compiler_digest()

    def _find(self, envelope: Envelope, question: Question) -> Finding:
        # A question inside another is needed in every state, and so exactly.
        to_beat = None if self._asking else Between()
        self._asking += 1
        try:
            return self._stored_or_new(envelope, question, to_beat)
        finally:
            self._asking -= 1

    def _stored_or_new(
        self, envelope: Envelope, question: Question, to_beat: Between | None
    ) -> Finding:
        name, evidence = label(question), None
        earlier = self.accepted.get(name)
        try:
            evidence = earlier.evidence if earlier else envelope.evidence(question)
            finding = judge.check(question, evidence)
        except (Rejected, PlacedError, *judge.MALFORMED):
            # What cannot be read is taken for compiled, since no other record is ever dropped.
            is_lasting = evidence is not None and is_permanent(evidence)
            may_be_stale = envelope.entry(question) is not None and not is_lasting
            # New evidence may ask inner questions that the old did not.
            if not ((may_be_stale or self._proving) and self._is_of_another_compiler()):
                raise
        else:
            how = earlier.how if earlier else None
            self.accepted[name] = Accepted(question, evidence, finding.value, how)
            return finding
        was_by_rules = evidence is not None and trust_of(evidence) == RULES
        return self._prove_again(question, RULES if was_by_rules else self._require, to_beat)

    def _narrow(self) -> bool:
        """Whether compiled bounds that leave the statement open could be bettered."""
        loose = [
            accepted
            for accepted in self.accepted.values()
            if isinstance(accepted.value, Between)
            and (accepted.how or trust_of(accepted.evidence) != RULES)
        ]
        if not (loose and self._is_of_another_compiler()):
            return False
        failures = []
        for question, _, bounds, _ in loose:
            self._asking += 1
            try:
                self._prove_again(question, self._require, bounds)
            except Unproved as failure:
                failures.append(failure)
            except PlacedError as error:
                raise Rejected(f"it leads to an error: {error}") from None
            finally:
                self._asking -= 1
        if len(failures) == len(loose):
            raise failures[0]
        return True

    def _prove_again(self, question: Question, require: str, to_beat: Between | None) -> Finding:
        try:
            from verifier.run.reproving import settle_again
            from verifier.solving import EngineFault, Unsettled
        except ModuleNotFoundError as missing:
            raise Unproved(question, _needs(missing)) from None
        self._tell(Progress(_in_hand(question)))
        self._proving += 1
        try:
            settled = settle_again(question, Envelope(self._document), require, to_beat)
        except ModuleNotFoundError as missing:
            raise Unproved(question, _needs(missing)) from None
        except (Unsettled, EngineFault) as why:
            raise Unproved(question, why, fault=isinstance(why, EngineFault)) from None
        except Failure:
            raise
        except judge.MALFORMED as crash:  # an engine's, which must not pass for a rejection
            raise RuntimeError(f"{_in_hand(question)}: {crash!r}") from crash
        finally:
            self._proving -= 1
        how = {"engines": settled.engines, "model": settled.model}
        finding = settled.finding
        self.accepted[label(question)] = Accepted(question, settled.evidence, finding.value, how)
        return finding


def _in_hand(question: Question) -> str:
    return f"{EARLIER}, and {question} could not be proved again"


def _needs(missing: ModuleNotFoundError) -> str:
    return f"that needs `{missing.name}`, which is not installed"

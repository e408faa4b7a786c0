"""What an editor looks for: the answer that was published, the true one, and their source."""

from __future__ import annotations

import re
from urllib.parse import quote

from verifier.language.puzzle import Claim
from verifier.report import wording
from verifier.report.numbers import readable
from verifier.report.page import Link, Span
from verifier.results import ANSWER, UNKNOWN, Verdict

_WIDTH = 200  # characters of a value
_STATED = 3  # answers to questions
_ADDRESS = r"(?i)\b((?:https?://|www\.)[^\s<>\"]+)"


def as_published(verdict: Verdict) -> str:
    text = verdict.published
    return text if len(text) <= _WIDTH else text[:_WIDTH] + "…"


def true_value(claim: Claim, verdict: Verdict) -> str:
    """What the claim says that the answer equals. A claim of another form has no one such value,
    so it gets those of its questions, by name."""
    if verdict.verdict == UNKNOWN:
        return ""
    node = claim.that
    while node.op == "define":
        node = node.parts[-1]
    if node.op == "apply" and verdict.comparison and verdict.comparison[1] == "==":
        left, _, right = verdict.comparison
        for side, other in zip(node.parts, (right, left)):
            if (side.op, side.data) == ("param", ANSWER):
                return readable(other, _WIDTH) + _where(verdict)
    facts = wording.decisive(verdict)
    if len(facts) > _STATED:
        return ""
    return "; ".join(
        f"{fact.question}{wording.where(fact)} is {readable(fact.value, _WIDTH)}" for fact in facts
    )


def _where(verdict: Verdict) -> str:
    return f" at {wording.bindings(verdict.counterexample)}" if verdict.counterexample else ""


def linked(source: str, longest: int | None = None) -> list[Span]:
    """Its web addresses are links, whose text is cut to the `longest`."""
    spans: list[Span] = []
    for number, piece in enumerate(re.split(_ADDRESS, source)):
        if number % 2 == 0:
            spans.append(piece)
            continue
        address = _less_punctuation(piece)
        target = address if "://" in address[:8] else f"https://{address}"
        text = address
        if longest:
            text = re.sub(r"(?i)^(https?://)?(www\.)?", "", address)
            text = text if len(text) <= longest else text[:longest] + "…"
        target = quote(target, safe="%/:?#@!$&*+,;=~", errors="replace")
        spans += [Link(text, address=target), piece[len(address) :]]
    return [span for span in spans if span]


def _less_punctuation(address: str) -> str:
    """That of the sentence around it."""
    address = address.rstrip(".,;:!?'")
    if address.endswith(")") and address.count(")") > address.count("("):
        return address[:-1].rstrip(".,;:!?'")
    return address

"""The certificate that `check --update` puts in place of one that was proved again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from verifier.kernel import certificate
from verifier.kernel.evidence import Rejected
from verifier.kernel.formats.envelope import Envelope, Json, StatedClaim, label
from verifier.language.comments import expression_without_comments
from verifier.language.errors import Place, PuzzleError
from verifier.language.one_claim import with_one_claim
from verifier.language.puzzle import read_puzzle
from verifier.language.questions import Formula, Question
from verifier.results import Answer, Result
from verifier.run import packing
from verifier.run.migration import Accepted


def updated(result: Result, old: Json, accepted: Mapping[str, Accepted], gzipped: bool) -> bytes:
    """In today's format, and checked from its bytes."""
    envelope = Envelope(old)
    stated = envelope.statement
    number = stated.position + 1 if isinstance(stated, StatedClaim) else None
    text = with_one_claim(envelope.puzzle, number)
    that = read_puzzle(text).claims[0].that.place.source if number else ""
    questions = {}
    for question, evidence, _, how in accepted.values():
        how = how or envelope.entry(question)
        filed = packing.Filed(evidence, how.get("engines", []), how.get("model", {}))
        questions[_relabelled(question)] = filed
    origin = str(old.get("origin", ""))
    result = replace(result, params=envelope.params)
    if isinstance(result, Answer):
        result = replace(result, expression=expression_without_comments(result.expression))
    new = packing.document(result, text, that, origin, questions)
    data = packing.encoded(new, gzipped)
    try:
        certificate.verify(certificate.read(data))
    except Rejected as why:
        message = f"this is sound, but stays as it is, since its update fails: {why}"
        raise PuzzleError(message, Place(envelope.name)) from None
    return data


def _relabelled(question: Question) -> str:
    """Its label, once the puzzle has lost its comments."""
    name = label(question)
    for argument in question.arguments.values():
        if isinstance(argument, Formula):
            place = argument.node.place
            bare = expression_without_comments(place.source[place.start : place.end])
            name = name.replace(place.text, Place("", source=bare, end=len(bare)).text)
    return name

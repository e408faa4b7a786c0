"""A certificate: one JSON object with a puzzle's text, a statement about it, and the evidence.

Nothing in it is believed. The puzzle is read afresh, the statement is evaluated, each question
that this asks has its evidence checked, and the outcome must be the one that is recorded.
"""

from __future__ import annotations

import json
import zlib
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple, NoReturn

from verifier.kernel import formats, judge
from verifier.kernel.evidence import Evidence, Finding, Rejected, pick, read_value, require
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import Claim, read_puzzle
from verifier.language.questions import Question
from verifier.language.values import Value, show, show_bindings

FORMAT, VERSION = "puzzle-verifier certificate", formats.VERSIONS[-1]
SIZE_LIMIT = 500_000_000
_GZIP = 31  # zlib's name for that container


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


def label(question: Question) -> str:
    """The name under which a certificate files a question's evidence."""
    params = question.instance.params
    return f"{question} at {show_bindings(params, params.values())}" if params else str(question)


def unpacked_limit(packed_size: int) -> int:
    return min(SIZE_LIMIT, max(16_000_000, 100 * packed_size))


def read(data: bytes) -> dict[str, Any]:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = _unpacked(data)
        document = json.loads(
            data, object_pairs_hook=_object, parse_float=_inexact, parse_constant=_inexact
        )
    except (ValueError, zlib.error, RecursionError) as problem:
        raise Rejected(f"it is not valid JSON ({problem})") from None
    require(isinstance(document, dict) and document.get("format") == FORMAT, "it is no certificate")
    if document.get("version") not in formats.VERSIONS:
        raise Rejected(
            f"its format is none of versions 1 to {VERSION}; a later release may read it"
        )
    return dict(document)


def _unpacked(packed: bytes) -> bytes:
    """Measured first, in little memory, in case it is a bomb."""
    limit, inflater = unpacked_limit(len(packed)), zlib.decompressobj(_GZIP)
    size, rest = 0, packed
    while not inflater.eof and size <= limit and (chunk := inflater.decompress(rest, 1 << 22)):
        size, rest = size + len(chunk), inflater.unconsumed_tail
    require(inflater.eof and size <= limit, f"it is cut short, or unpacks to over {limit:,} bytes")
    return zlib.decompress(packed, _GZIP)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Of a key given twice, a person would read the first value and Python the last."""
    members = dict(pairs)
    if len(members) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise Rejected(f"it gives the key {key[:40]!r} twice")
    return members


def _inexact(text: str) -> NoReturn:
    raise ValueError(f"{text[:20]} is not an integer")


def verify(document: dict[str, Evidence]) -> Theorem:
    try:
        return _verify(document)
    except PuzzleError as error:
        raise Rejected(f"it leads to an error: {error}") from None
    except judge.MALFORMED as problem:
        raise Rejected(f"it is malformed ({type(problem).__name__}: {problem})") from problem


def _verify(document: dict[str, Evidence]) -> Theorem:
    name = str(document["name"])
    params = {key: read_value(value) for key, value in document["params"].items()}
    instance = Instance(read_puzzle(document["puzzle"], name)).at(params)
    findings: dict[Hashable, Finding] = {}

    def find(question: Question) -> Finding:
        if question.identity not in findings:
            entry = document["questions"].get(label(question))
            require(entry, f"it has no evidence for {label(question)}")
            proof = formats.read(document["version"], question, entry["evidence"])
            findings[question.identity] = judge.check(question, proof)
        return findings[question.identity]

    court = judge.Judge(find)
    if "claim" not in document:
        value = court.value(instance, instance.puzzle.expression(document["expression"]))
        require(show(value) == document["value"], "the evidence gives another value")
        return Theorem(
            name, instance, None, document["expression"], value, court.trust, court.recomputed
        )
    claim = pick(instance.puzzle.claims, document["claim"]["number"] - 1)
    recorded = document["claim"]["text"], document["claim"]["that"]
    require(recorded == (claim.text, claim.that.place.source), "the puzzle has no such claim")
    holds, trust, _, cases = court.rule_on(instance, claim)
    verdict = "proved" if holds else "refuted"
    require(verdict == document["verdict"], f"the evidence shows that the claim is {verdict}")
    return Theorem(
        name, instance, claim, claim.that.place.source, holds, trust, court.recomputed, cases
    )

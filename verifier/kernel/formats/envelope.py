"""The file of a certificate: one JSON object, gzipped if it is large.

Versions differ in how evidence is written. From version 3, the puzzle's text has only the claim
that is stated, whose number in its own file is a mere label; before, it had them all.
"""

from __future__ import annotations

import json
import zlib
from collections import Counter
from typing import Any, NamedTuple, NoReturn, TypeAlias

from verifier.kernel import formats
from verifier.kernel.evidence import Rejected, integer, require
from verifier.kernel.formats.values import read_value
from verifier.kernel.proofs import Proof
from verifier.language.questions import Question
from verifier.language.values import Value, show_bindings

FORMAT, VERSION = "puzzle-verifier certificate", formats.VERSIONS[-1]
SIZE_LIMIT = 500_000_000
_GZIP = 31  # zlib's name for that container
Json: TypeAlias = dict[str, Any]


class StatedClaim(NamedTuple):
    number: int
    text: str
    that: str
    verdict: str
    position: int  # among the claims of the certificate's own puzzle


class StatedValue(NamedTuple):
    expression: str
    value: str


class Envelope:
    """What a certificate says. A document of the wrong shape may raise any look-up error."""

    def __init__(self, document: Json) -> None:
        self._document, self.version = document, integer(document["version"])
        self.name, self.puzzle = str(document["name"]), str(document["puzzle"])
        self.params: dict[str, Value] = {k: read_value(v) for k, v in document["params"].items()}
        self.statement: StatedClaim | StatedValue
        if "claim" in document:
            claim = document["claim"]
            number = integer(claim["number"])
            require(number > 0, "claims are numbered from 1")
            position = number - 1 if self.version < 3 else 0
            self.statement = StatedClaim(
                number, claim["text"], claim["that"], document["verdict"], position
            )
        else:
            self.statement = StatedValue(document["expression"], document["value"])

    def entry(self, question: Question) -> Any:
        """What is filed under the question, as it was written, or None."""
        return self._document["questions"].get(label(question))

    def evidence(self, question: Question) -> Proof:
        entry = self.entry(question)
        require(entry, f"it has no evidence for {label(question)}")
        return formats.read(self.version, question, entry["evidence"])


def label(question: Question) -> str:
    """The name under which a certificate files a question's evidence."""
    params = question.instance.params
    return f"{question} at {show_bindings(params, params.values())}" if params else str(question)


def unpacked_limit(packed_size: int) -> int:
    return min(SIZE_LIMIT, max(16_000_000, 100 * packed_size))


def read(data: bytes) -> Json:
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

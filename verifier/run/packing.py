"""Writing a certificate: the rules, one statement about them, and the evidence."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from verifier import __version__
from verifier.kernel import formats
from verifier.kernel.formats import envelope
from verifier.kernel.formats.values import write_value
from verifier.kernel.proofs import Proof, is_permanent
from verifier.language.values import show
from verifier.results import Answer, Result, Verdict

_PLAIN_SIZE = 1_000_000
# What compiled evidence refers to: the compiler, what it reads, and the checkers that drive it.
_COMPILER = (
    "compile/**/*.py",
    "kernel/**/*.py",
    "language/**/*.py",
    "model/**/*.py",
    "bits.py",
    "engines/hints/*.py",  # a check that is given other hints may fail
)


class Filed(NamedTuple):
    """One question's evidence, and how it was found."""

    evidence: Proof
    engines: list[str]
    model: dict[str, int | str]


@cache
def compiler_digest() -> str:
    from hashlib import blake2b

    package, digest = Path(__file__).parent.parent, blake2b(digest_size=16)
    for path in sorted(path for pattern in _COMPILER for path in package.glob(pattern)):
        digest.update(f"{path.relative_to(package)}\0".encode() + path.read_bytes() + b"\0")
    return digest.hexdigest()


def document(
    result: Result, text: str, that: str, origin: str, questions: Mapping[str, Filed]
) -> dict[str, Any]:
    """`text` is the puzzle with no other claim than the result's, whose condition is `that`."""
    may_go_stale = not all(is_permanent(filed.evidence) for filed in questions.values())
    written: dict[str, Any] = {"format": envelope.FORMAT, "version": envelope.VERSION}
    written |= {"origin": origin, "release": __version__}
    written |= {"compiler": compiler_digest() if may_go_stale else None, "name": result.puzzle}
    if isinstance(result, Verdict):
        written["claim"] = {"number": result.number, "text": result.text, "that": that}
        written["verdict"] = result.verdict
    elif isinstance(result, Answer):
        written |= {"expression": result.expression, "value": show(result.value)}
    written["params"] = {name: write_value(value) for name, value in result.params.items()}
    written["puzzle"] = text
    written["questions"] = {
        label: {"engines": engines, "model": model, "evidence": formats.write(evidence)}
        for label, (evidence, engines, model) in questions.items()
    }
    return written


def encoded(document: dict[str, Any], gzipped: bool | None = None) -> bytes:
    """By default, it is gzipped if it is large."""
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in document.items()
    )
    plain = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    if not (len(plain) > _PLAIN_SIZE if gzipped is None else gzipped):
        return plain
    packed = zlib.compress(plain, level=3, wbits=31)
    return packed if len(plain) < envelope.unpacked_limit(len(packed)) else plain

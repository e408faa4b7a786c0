"""From each version of the certificate to records, and from records to the latest version.

Nothing else knows how evidence is written. A reader is not trusted to be faithful: whatever record
it gives is checked like any other.
"""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from verifier.kernel.formats import v2
from verifier.kernel.proofs import Proof
from verifier.language.questions import Question

VERSIONS = (1, 2)


def read(version: int, question: Question, data: Any) -> Any:
    """Data of the wrong shape raises Rejected, or any look-up error."""
    if not find_spec(f"{__name__}.v1.{question.kind}"):  # this kind has no records yet
        return data
    if version == 1:
        return import_module(f"{__name__}.v1.{question.kind}").read(question, data)
    return v2.read(question, data)


def write(proof: Any) -> Any:
    return v2.write(proof) if isinstance(proof, Proof) else proof

"""From each version of the certificate to records, and from records to the latest version.

Nothing else knows how evidence is written. A reader is not trusted to be faithful: whatever record
it gives is checked like any other.
"""

from __future__ import annotations

from importlib import import_module

from verifier.kernel.formats import v2
from verifier.kernel.proofs import Proof
from verifier.language.questions import Question

VERSIONS = (1, 2, 3)  # 3 writes evidence as 2 does


def read(version: int, question: Question, data: object) -> Proof:
    """Data of the wrong shape raises Rejected, or any look-up error."""
    if version == 2 and isinstance(data, dict):  # it numbered its ways of writing clauses
        data = {key: value for key, value in data.items() if key != "encoding"}
    if version > 1:
        return v2.read(question, data)
    proof: Proof = import_module(f"{__name__}.v1.{question.kind}").read(question, data)
    return proof


def write(proof: Proof) -> object:
    return v2.write(proof)

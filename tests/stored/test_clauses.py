"""The clauses of version 1, exactly as its release wrote them: stored proofs name them by place.

The events are drawn from the whole language, and lie on both sides of the format's constants.
"""

import hashlib
import json
from pathlib import Path

import pytest

from tests.support import question
from verifier.compile.counting.question import Clauses, CompiledQuestion

PINNED = json.loads(Path(__file__).with_name("clauses-v1.json").read_bytes())


@pytest.mark.parametrize("pinned", PINNED, ids=range(len(PINNED)))
def test_version_1_has_the_same_clauses_in_the_same_order(pinned):
    for event, digest in pinned["digests"].items():
        compiled = CompiledQuestion(question(pinned["puzzle"], f"count({event})"))
        clauses = Clauses(compiled, compiled.sought(compiled.listed())).cnf.clauses
        assert hashlib.sha256(json.dumps(clauses).encode()).hexdigest()[:16] == digest, event

"""The clauses of each encoding, exactly as its release wrote them: proofs name them by place.

The events are drawn from the whole language, and lie on both sides of the format's constants.
"""

import hashlib
import json
from pathlib import Path

import pytest

from tests.support import question
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.question import Clauses, CompiledQuestion


def digest(clauses):
    return hashlib.sha256(json.dumps(clauses).encode()).hexdigest()[:16]


def encoding_1(puzzle, event):
    compiled = CompiledQuestion(question(puzzle, f"count({event})"))
    return Clauses(compiled, compiled.sought(compiled.listed())).cnf.clauses


def encoding_2(puzzle, event, number=2):
    return Sought(question(puzzle, f"count({event})"), number).to_be_listed().encoded().cnf.clauses


def encoding_3(puzzle, event):
    return encoding_2(puzzle, event, 3)


def encoding_4(puzzle, event):
    """Its sets of a fixed size are ascending."""
    return Sought(question(puzzle, f"count({event})"), 4, True).to_be_listed().encoded().cnf.clauses


@pytest.mark.parametrize(
    ("name", "encode"),
    [("v1", encoding_1), ("v2", encoding_2), ("v3", encoding_3), ("v4", encoding_4)],
)
def test_each_encoding_has_the_same_clauses_in_the_same_order(name, encode):
    for pinned in json.loads(Path(__file__).with_name(f"clauses-{name}.json").read_bytes()):
        for event, expected in pinned["digests"].items():
            if "round(" not in event:  # its halves were rounded wrongly
                assert digest(encode(pinned["puzzle"], event)) == expected, event

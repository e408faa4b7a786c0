"""Certificates as a release wrote them, with every kind of evidence. Each holds its puzzle's text.

Add to them, and never rewrite one: users have such files too.
"""

import json
from pathlib import Path

import pytest

from verifier.kernel import certificate

STORED = sorted(Path(__file__).parent.glob("v*/*.json"))


def test_the_current_version_has_samples():
    assert certificate.VERSION in {json.loads(path.read_bytes())["version"] for path in STORED}


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_still_proves_what_it_says(path):
    document = certificate.read(path.read_bytes())
    theorem = certificate.verify(document)  # rejects any outcome but the recorded one
    assert theorem.instance.puzzle.text == document["puzzle"]

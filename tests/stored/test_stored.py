"""Certificates as a release wrote them, with every kind of evidence. Each holds its puzzle's text.

Add to them, and never rewrite one: users have such files too. `v2/bundled` has those of the bundled
claims, some gzipped since. `level-rules.txt` lists those that their release put at that level.
"""

import json
from pathlib import Path

import pytest

from verifier.kernel import certificate
from verifier.kernel.proofs import COMPILED, RULES
from verifier.run.migration import Migration

HERE = Path(__file__).parent
STORED = sorted(str(path.relative_to(HERE)) for path in HERE.glob("v*/**/*.json*"))
PERMANENT = set((HERE / "level-rules.txt").read_text().split())


def test_the_current_version_has_samples():
    versions = {json.loads(path.read_bytes())["version"] for path in HERE.glob("v*/*.json")}
    assert certificate.VERSION in versions
    assert set(STORED) > PERMANENT


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.slow) if "/slow/" in n else n for n in STORED]
)
def test_still_proves_what_it_says(name):
    document = certificate.read((HERE / name).read_bytes())
    migration = Migration(document, COMPILED)
    theorem = migration.verify()  # rejects any outcome but the recorded one
    assert theorem.instance.puzzle.text == document["puzzle"]
    if name in PERMANENT:
        assert (theorem.trust, migration.proved_again) == (RULES, False)

"""A slice of the campaign, and proof that it would notice a fault."""

import pytest

from tests.soundness import campaign
from tests.soundness.puzzles import KINDS
from verifier.kernel import bound, certificate
from verifier.language import operations

SLICES = {
    "agreement": (40, "questions"),
    "forgery": (15, "forgeries rejected"),
    "certificates": (10, "forged certificates rejected"),
    "sabotage": (5, "faults"),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("part", SLICES)
def test_finds_nothing(part, kind):
    seeds, work = SLICES[part]
    finds, tally = campaign.run(part, kind, range(seeds))
    assert not finds, "seed {}: {}".format(*finds[0])
    assert tally[work] > 0


def problems(part, seeds):
    return {find.problem for _, find in campaign.run(part, "process", range(seeds))[0]}


def test_notices_a_fault_in_the_evaluator(monkeypatch):
    monkeypatch.setitem(operations.OPERATIONS, "==", operations.OPERATIONS["!="])
    assert "wrong verdict" in problems("agreement", 10)


def test_notices_a_checker_that_checks_nothing(monkeypatch):
    monkeypatch.setattr(bound, "require", lambda condition, otherwise: None)
    assert "forgery accepted" in problems("forgery", 20)
    assert 'a wrong answer at "rules"' in problems("sabotage", 15)


def test_notices_a_certificate_reader_that_crashes(monkeypatch):
    monkeypatch.setattr(certificate.judge, "MALFORMED", ())
    assert any("crashed" in problem for problem in problems("certificates", 10))

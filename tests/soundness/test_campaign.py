"""A slice of the campaign, and proof that it would notice a fault."""

from collections import Counter
from dataclasses import make_dataclass

import pytest

from tests.soundness import campaign
from tests.soundness.puzzles import AIMS, KINDS
from verifier.kernel import bound, certificate
from verifier.kernel.proofs import Proof, bounds
from verifier.language import operations

# For each part: the seeds of each general aim and of each other, and the work that it must do.
SLICES = {
    "agreement": (20, 6, "questions"),
    "forgery": (8, 2, "forgeries rejected"),
    "certificates": (5, 1, "forged certificates rejected"),
    "sabotage": (4, 0, "faults"),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("part", SLICES)
def test_finds_nothing(part, kind):
    general, aimed, work = SLICES[part]
    total = Counter()
    for name in (name for name, aim in AIMS.items() if aim.kind == kind):
        finds, tally = campaign.run(part, name, range(general if name == kind else aimed))
        assert not finds, "{}, seed {}: {}".format(name, *finds[0])
        total += tally
    assert total[work] > 0


def test_a_route_is_short_until_an_aim_takes_it():
    route = "record ProposedPlan with sieve"
    assert route in campaign.short_routes(campaign.run("agreement", "mixes", range(2))[1], 1)
    assert route not in campaign.short_routes(campaign.run("agreement", "sieves", range(2))[1], 1)


def test_a_new_record_is_a_route(monkeypatch):
    fields = [("shortcut", bool, False)]
    record = make_dataclass("Novel", fields, bases=(Proof,), frozen=True)
    record.__module__ = bounds.__name__
    monkeypatch.setattr(bounds, "Novel", record, raising=False)
    assert {"record Novel", "record Novel with shortcut"} <= set(campaign.short_routes(Counter()))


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

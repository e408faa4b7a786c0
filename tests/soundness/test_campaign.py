"""A slice of the campaign, and proof that it would notice a fault."""

import itertools
import threading
from collections import Counter

import pytest

from tests.soundness import campaign, sabotage, settings
from tests.soundness.puzzles import AIMS, KINDS
from verifier.kernel import bound, certificate
from verifier.kernel.proofs import Proof, bounds
from verifier.language import operations

# For each part: the seeds of each general aim and of each other, and the work that it must do.
SLICES = {
    "agreement": (12, 3, "questions"),
    "forgery": (6, 1, "forgeries rejected"),
    "certificates": (4, 0, "forged certificates rejected"),
    "sabotage": (3, 0, "faults"),
    "regions": (2, 0, "forgeries rejected"),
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


def test_the_aim_that_takes_a_short_route_is_repeated():
    tallies = {aim: campaign.run("agreement", aim, range(2))[1] for aim in ("mixes", "sieves")}
    assert "record ProposedPlan with sieve" in campaign.short_routes(tallies["mixes"], 1)
    assert "record ProposedPlan with sieve" not in campaign.short_routes(tallies["sieves"], 1)
    assert not campaign.aims_to_repeat(tallies, 1)
    tallies["mixes"]["puzzles"] = 10**6
    assert list(campaign.aims_to_repeat(tallies, 100)) == ["sieves"]


def test_a_new_record_is_a_route(monkeypatch):
    class Novel(Proof):
        shortcut: bool = False

    Novel.__module__ = bounds.__name__
    monkeypatch.setattr(bounds, "Novel", Novel, raising=False)
    assert {"record Novel", "record Novel with shortcut"} <= set(campaign.short_routes(Counter()))


def problems(part, seeds):
    return {find.problem for _, find in campaign.run(part, "process", range(seeds))[0]}


def test_notices_a_fault_in_the_evaluator(monkeypatch):
    monkeypatch.setitem(operations.OPERATIONS, "==", operations.OPERATIONS["!="])
    assert "wrong verdict" in problems("agreement", 10)


def test_notices_a_checker_that_checks_nothing(monkeypatch):
    monkeypatch.setattr(bound, "require", lambda condition, otherwise: None)
    assert "forgery accepted" in problems("forgery", 20)
    # Which seed shows it changes with any code that a run goes through, so stop at the first.
    finds = (campaign.run("sabotage", "process", [seed])[0] for seed in range(200))
    assert any(find.problem == 'a wrong answer at "rules"' for found in finds for _, find in found)


@pytest.mark.parametrize("work", [lambda: sum(itertools.count()), threading.Event().wait])
def test_a_sabotaged_run_that_never_ends_is_stopped(monkeypatch, work):
    monkeypatch.setattr(sabotage, "_SECONDS", 0.1)
    assert sabotage._in_a_child(work) is None


def test_notices_a_certificate_reader_that_crashes(monkeypatch):
    monkeypatch.setattr(certificate.judge, "MALFORMED", ())
    assert any("crashed" in problem for problem in problems("certificates", 10))


def test_the_tried_values_come_from_both_tables_and_take_effect():
    one, other = (set(filter(str.isupper, vars(table))) for table in settings.TABLES)
    assert not one & other
    for table in settings.TABLES:
        names = settings.TRIED.keys() & vars(table).keys()
        assert len(names) > 20
        for name in names:
            default = getattr(table, name)
            for value in settings.TRIED[name]:
                with settings.changed([(name, value)]):
                    assert getattr(table, name) == value != default

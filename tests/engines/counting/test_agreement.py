"""Every method, and every plan for a sweep, against plain enumeration."""

import random

import pytest

from tests.compile import expressions
from tests.engines.counting.questions import random_question, value_or_failure
from tests.support import question, read, written
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.engines.counting import arrangements, enumeration, sweeping, tables
from verifier.engines.counting.examples import state_with
from verifier.engines.counting.shared import dealt_of
from verifier.engines.counting.symmetry import classes_of, zones_of
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.language.domains import combined
from verifier.language.errors import PuzzleError, Unsupported
from verifier.model import tallies
from verifier.report.explain.counting import explain

METHODS = {
    "enumeration": enumeration.solve,
    "cells": tables.solve,
    "sweep": sweeping.solve,
    "sat": arrangements.by_sat,
    "cpsat": arrangements.by_cpsat,
}


def method_agrees(method, seed):
    puzzle, source, expected = random_question(seed)
    try:
        solution = METHODS[method](question(puzzle, source), Effort())
        asked = question(puzzle, source)
        evidence = read(asked, written(solution.evidence))
        value = judge.check(asked, evidence).value
    except PuzzleError:
        value = None
    except Unsupported:
        return False
    else:
        assert explain(asked, evidence, value, full=True)
    # One witness is enough, even where some other state fails.
    lucky = value is True and expected is None and source.startswith("possible")
    assert value == expected or lucky, (puzzle, source)
    return True


@pytest.mark.parametrize("method", METHODS)
def test_random_questions_agree_with_plain_python(method):
    seeds = 25 if method in ("sat", "cpsat") else 40
    assert sum(method_agrees(method, seed) for seed in range(seeds)) >= 0.9 * seeds


def random_plans(dealt, rng):
    def shuffled(things):
        return rng.sample(things, len(things))

    zones = zones_of(dealt, dealt.root)
    slots = [[slot] for slot in dealt.deal_of]
    yield SweepPlan(shuffled(slots))
    yield SweepPlan(shuffled(slots), sieve=True)
    yield SweepPlan(shuffled(slots), sieve=rng.random() < 0.3, relabel=True)
    yield SweepPlan(shuffled(zones), relabel=rng.random() < 0.5)
    for least in (1, 2):
        wide = [zone for zone in zones if len(zone) >= least]
        columns = classes_of(dealt, dealt.root, {dealt.deal_of[zone[0]] for zone in wide})
        yield SweepPlan(
            shuffled([z for z in zones if z not in wide]), shuffled(wide), shuffled(columns)
        )


def plans_agree(puzzle, source):
    asked = question(puzzle, source)
    try:
        dealt = dealt_of(asked)
    except Unsupported:
        return 0
    states = combined(asked.instance.start_domains)
    expected = tallies.tally_of((value_or_failure(asked, state), 1) for state in states)
    checked = 0
    for plan in random_plans(dealt, random.Random(source)):
        sweep = Sweep(dealt, dealt.root, plan)
        try:
            assert sweep.count() == expected, (puzzle, source, plan)
        except Unsupported:
            continue
        for value in list(expected)[:3] if plan.literal else []:
            state = state_with(sweep, value)
            assert all(x in domain for x, domain in zip(state, asked.instance.start_domains))
            assert value_or_failure(asked, state) == value, (puzzle, source, plan)
        checked += 1
    return checked


def test_every_plan_gives_the_true_tally():
    assert sum(plans_agree(*random_question(seed)[:2]) for seed in range(100, 170)) > 380


# The variables that the compiler's random expressions use, over fewer states.
WHOLE_LANGUAGE = """
kind = "counting"
[define]
twice = "lambda z: z + z"
risky = "6 // a"
shifted = "lambda z: z - b"
b = "row[0] - 1"
flag = "0 in hand"
word = "['x', 'y', 'xy'][a]"
pair = "(row[1], word)"
order = "[a, *sorted(hand)]"
cards = "{(x % 2, 'x') for x in hand}"
[state]
a = "range(3)"
row = "array(3, range(3))"
hand = "subsets(range(3), size=2)"
"""


def test_every_plan_gives_the_true_tally_over_the_whole_language():
    sources = (f"distribution({expressions.expression(seed, depth=2)})" for seed in range(70))
    assert sum(plans_agree(WHOLE_LANGUAGE, source) for source in sources) > 330

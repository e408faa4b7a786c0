"""Puzzles with published answers, and a broken variant of each."""

from itertools import islice
from pathlib import Path

import pytest

from tests import support
from tests.soundness.regions import proof_of
from verifier.engines.engine import Effort
from verifier.engines.regions.cases import Cases
from verifier.kernel import judge
from verifier.language.questions import ForEvery
from verifier.solving import Unsettled

FOLDER = Path(__file__).with_name("puzzles")
NAMES = sorted(path.stem for path in FOLDER.glob("*.toml"))
NEVER_PROVED = {
    "false-cliff-certain": "refuted",
    "false-doubling": "unknown",
    "false-no-mean": "unknown",
}


def text_of(name):
    return (FOLDER / f"{name}.toml").read_text(encoding="utf-8")


def verdict(instance, claim):
    try:
        ruling = support._judge("auto").rule_on(instance, claim)
    except Unsettled:
        return "unknown"
    return "proved" if ruling.holds else "refuted"


def for_every(instance, claim):
    """None if its lists are finite."""
    oracle = support._judge("auto")._oracle
    case, lists = next(judge.cases(instance, list(claim.sweep.items()), oracle))
    return ForEvery(case, lists, claim.that, oracle) if lists else None


@pytest.mark.parametrize("name", NAMES)
def test_each_claim_is_settled_and_agrees_with_the_finite_engines(name):
    instance = support.instance(text_of(name))
    for claim in instance.puzzle.claims:
        assert verdict(instance, claim) == NEVER_PROVED.get(name, claim.expect)
        every = for_every(instance, claim)
        if every and claim.expect == "proved" and not instance.is_boundless:
            cases = Cases(every, Effort())
            assert all(map(cases.holds, islice(cases.small_first(), 0, 27, 3)))


# Each change makes the first claim false, or puts a failing expression in reach.
BROKEN = [
    ("bachet-any-limit", "min(most, pile) + 1", "min(most + (pile == 500), pile) + 1"),
    ("best-bias", "p == 1/3 or ", ""),
    ("broken-stick", "< 1/2) == 1/4", "< 1/2 + 1/10**9) == 1/4"),
    ("chameleons", "n + 2 if", "n + 2 - (n == 900) if"),
    ("cliff", '"x + by"', '"x + by * (x != 700)"'),
    ("coin-of-unknown-bias", "heads[:3]", "heads[:2]"),
    ("coupons", "0: have}", "0: have + (have == 90)}"),
    ("drift-home", '"x + by"', '"x + by + (x == 1000)"'),
    ("first-ace", "True: 4,", "True: 4 + (others == 777),"),
    ("hanoi-recurrence", '+ 1"', '+ (m != 300)"'),
    ("heads-in-a-row", "else 0", "else run == 50"),
    ("king-walks-home", '"x + dx"', '"x + dx * (x != 400)"'),
    ("lines-in-a-plane", '+ m"', '+ min(m, 999)"'),
    ("meeting", 'b = "reals(0, 60)"', 'b = "reals(0, 61)"'),
    ("lost-boarding-pass", '"seat == left"', '"seat == left and left != 800"'),
    ("misere-pile", "amount <= pile", "amount <= pile and (amount, pile) != (1, 802)"),
    ("nim-three-heaps", 'pick.heap = "range(3)"', 'pick.heap = "range(3 - (heaps[2] == 99))"'),
    ("one-three-four", "(1, 3, 4)", "(1, 3, 4, 700)"),
    ("one-two-or-half", "[1, 2, pile // 2]", "[1, 2, pile // 2 + (pile == 1000) * 100]"),
    ("polya-urn", "True: r,", "True: r + (r == 700),"),
    ("race-to-n", '"range(1, 11)"', '"range(1, 4)"'),
    ("ratio-of-two", "< 1/2)", "< 1/3)"),
    ("redraw", "first > bar", "first > bar + 1/1000"),
    ("reflecting-walk", "abs(x + by)", "abs(x + by * (x != 600))"),
    ("ruin-fair", '"purse + step"', '"purse + step * (purse != 123)"'),  # it solves the equations
    ("ruin-fair", '"purse + step"', '"purse + step + 0 / (purse - 55)"'),
    ("stairs", "ceil(n / 3)", "ceil(n / 3) + (n == 1000)"),
    ("sum-of-uniforms", "floor(", "ceil("),
    ("take-three", "min(3, pile)", "min(3 - (pile == 403), pile)"),
    (
        "take-three",
        'next.pile = "pile - amount"',
        'next.pile = "pile - amount"\nagain = "pile == 80"',
    ),
    ("triangle-on-a-circle", "[1 + ring[0] - ring[-1]]", "[1 - ring[-1]]"),
    ("two-buses", "True: 2", "True: 3"),
    ("two-heaps-by-mirror", "max(heaps) - min(heaps))", "min(max(heaps) - min(heaps), 70))"),
    ("unfair-coin-twice", ">= 1/2", "> 1/2"),
    ("unfair-ruin", "purse - 1: 2", "purse - 1: 2 + (purse == 64)"),
]


@pytest.mark.parametrize(("name", "old", "new"), BROKEN)
def test_a_broken_variant_is_not_proved(name, old, new):
    """Most hold in every small case, so the prover meets them."""
    assert old in text_of(name)
    instance = support.instance(text_of(name).replace(old, new))
    claim = instance.puzzle.claims[0]
    if every := for_every(instance, claim):
        assert (
            proof_of(every, may_guess=not (instance.puzzle.valuings or instance.puzzle.arguments))
            is None
        )
    else:
        assert verdict(instance, claim) != "proved"


def test_every_true_example_has_a_broken_variant():
    left_out = set(NAMES) - {name for name, _, _ in BROKEN} - set(NEVER_PROVED)
    assert left_out == {"euler-primes", "false-stuck-walk", "late-exception"}  # which begin false

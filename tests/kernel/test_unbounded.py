"""`expected_gain()` where play need not end: loops that gain, lose and break even."""

from dataclasses import replace
from fractions import Fraction
from math import inf

import pytest

from tests import support
from tests.engines.packed import puzzles
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.bounds import Promise, Valuation, Valuations
from verifier.language.errors import PuzzleError
from verifier.language.values import Between, Move

# The casino is behind a door. A bet pays `win` or `loss`, and the way out costs 5.
CASINO = """
kind = "process"
params = {win = 2, loss = -1, doors = ["casino"], exits = ["home"]}
state.at = ["street", "casino", "pit", "home"]
start.at = "'street'"
rules = {stop = "at == 'home'", stuck = "fails"}
moves.enter = {when = "at == 'street'", random.to = "doors", next.at = "to", gain = 7}
moves.bet = {when = "at == 'casino'", random.pay = "[win, loss]", gain = "pay"}
moves.leave = {when = "at != 'pit'", random.to = "exits", next.at = "to", gain = -5}
"""
REDRAW = """
kind = "process"
state = {last = "range(101)", done = "bool"}
start = {last = 0, done = false}
rules.stop = "done"
moves.draw = {random.d = "range(1, 101)", gain = -1, next.last = "d"}
moves.keep = {gain = "last", next.done = true}
"""
GAIN, RISKY = "expected_gain()", ("casino", "pit")


@pytest.mark.parametrize(
    ("params", "value"),
    [
        ({}, inf),
        ({"win": 1}, 2),
        ({"win": 0}, 2),
        ({"win": 0, "loss": 0}, 2),
        ({"doors": RISKY}, -5),
    ],
)
@pytest.mark.parametrize("is_packed", [False, True])
def test_only_a_loop_that_gains_and_is_safe_to_reach_has_no_bound(params, value, is_packed):
    if is_packed:
        with puzzles.forced():
            assert support.ask(CASINO, GAIN, **params) == value
    else:
        settled = support.settle(CASINO, GAIN, **params)
        assert judge.check(support.question(CASINO, GAIN, **params), settled.evidence)[:2] == (
            value,
            "rules",
        )


def test_it_is_an_error_if_no_way_ends():
    with pytest.raises(PuzzleError, match="some way of playing that ends"):
        support.ask(CASINO, GAIN, exits=("home", "pit"))


def test_a_dollar_to_draw_again():
    """One keeps 87 or more: the mean of those, less 100/14 draws."""
    value = Fraction(187, 2) - Fraction(100, 14)
    assert support.ask(REDRAW, GAIN) == value
    asked = support.question(REDRAW.replace("101", "701"), GAIN)
    low, high = judge.check(asked, puzzles.evidence(asked, Between())).value
    assert low <= max(Fraction(1401 - k, 2) - Fraction(700, k) for k in range(1, 701)) <= high


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"win": 1}, "may not gain"),
        ({"doors": RISKY}, "may not end after"),
        ({"doors": ("home",)}, "does not reach the loop"),
        ({"exits": ("home", "pit")}, "more than the moves there can keep"),
    ],
)
def test_the_evidence_fits_no_other_casino(params, reason):
    honest = support.settle(CASINO, GAIN).evidence
    street = Promise((("street",), 0, ()), 0, 9, Move("leave"))
    with pytest.raises(Rejected, match=reason):
        judge.check(
            support.question(CASINO, GAIN, **params),
            replace(honest, ending=(*honest.ending, street)),
        )


def test_forged_loops_and_approaches_are_rejected():
    honest = support.settle(CASINO, GAIN).evidence
    (bet,) = honest.loop
    for forged, reason in [
        (replace(honest, approach=()), "does not reach the loop"),
        (replace(honest, approach=((bet.node, bet.choice),)), "is no play"),
        (replace(honest, loop=(bet._replace(choice=Move("leave")),)), "may leave the loop"),
        (replace(honest, loop=(bet._replace(choice=Move("enter")),)), "illegal"),
        (replace(honest, loop=(bet._replace(bound=-inf),)), "not exact"),
        (replace(honest, ending=()), "may not end from the start"),
    ]:
        with pytest.raises(Rejected, match=reason):
            judge.check(support.question(CASINO, GAIN), forged)
    with pytest.raises(Rejected, match="follows no rule"):
        judge.check(support.question(CASINO, "expected_cost()"), honest)


def test_an_upper_bound_alone_does_not_hide_that_no_way_ends():
    upper = support.settle(CASINO, GAIN, win=0).evidence.graphs[0].lower
    trapped = support.question(CASINO, GAIN, win=0, exits=("home", "pit"))
    with pytest.raises(Rejected, match="no way of playing is shown to end"):
        judge.check(
            trapped, Valuations((Valuation((), (*upper, Promise((("pit",), 0, ()), 0, 0))),))
        )

"""Each forgery here meets every condition of the checker but one."""

from fractions import Fraction
from math import inf

import pytest

from tests.support import question
from verifier.kernel import formats
from verifier.kernel.evidence import Finding, Rejected
from verifier.kernel.formats.values import write_value
from verifier.kernel.judge import check
from verifier.language.values import Move

# From 0, `leap` ends at 1 or 2 with equal chances, or stays; `wait` is free.
LEAP = """
    kind = "process"
    params.patient = true
    state.s = "range(3)"
    start.s = 0
    rules.stop = "s > 0"
    [moves.wait]
    when = "patient"
    cost = 0
    [moves.leap]
    random.to = "range(3)"
    next.s = "to"
    gain = "to"
"""
# Nothing leaves 1, and 2 is the end.
PIT = """
    kind = "process"
    params.risky = true
    state.s = "range(3)"
    start.s = 0
    rules.stop = "s == 2"
    [moves.leap]
    random.to = "[1] if s else [1 if risky else 0, 2]"
    next.s = "to"
"""
HALF = Fraction(1, 2)
UNKEPT, ENDLESS = "more than the moves there can keep", "may not end as promised"


def rows(*entries):
    return [
        [[s], write_value(value), move and write_value(Move(move)), rank]
        for s, (value, move, rank) in enumerate(entries)
    ]


def checked(puzzle, expression, *entries, **params):
    return read_and_check(question(puzzle, expression, **params), {"values": rows(*entries)})


def read_and_check(asked, data):
    """The evidence is written as version 1 has it."""
    return check(asked, formats.read(1, asked, data))


def test_accepts_evidence_worked_out_by_hand():
    assert checked(LEAP, "P(s == 1)", (HALF, "leap", 0)) == Finding(HALF, "rules")
    assert checked(LEAP, "expected_cost()", (3 * HALF, "leap", 0)).value == 3 * HALF
    assert checked(LEAP, "expected_gain()", (3 * HALF, "leap", 0), patient=False).value == 3 * HALF
    assert checked(PIT, "P(True)", (HALF, "leap", 1), (0, None, 0)).value == HALF
    assert checked(PIT, "expected_cost()", (inf, None, 1), (inf, None, 0)).value == inf


@pytest.mark.parametrize(
    ("puzzle", "expression", "entries", "reason"),
    [
        (LEAP, "P(s == 1)", [(0, None, 0)], UNKEPT),
        (LEAP, "P(s == 1)", [(1, "leap", 0)], UNKEPT),
        (LEAP, "P(s == 1)", [(1, "wait", 0)], ENDLESS),
        (LEAP, "P(s == 1)", [(HALF, "fly", 0)], "illegal"),
        (LEAP, "P(s == 1)", [(inf, None, 0)], "an infinite bound"),
        (LEAP, "P(s == 1)", [], "round for ever"),
        (LEAP, "expected_cost()", [(0, "wait", 0)], ENDLESS),
        (LEAP, "expected_cost()", [(2, "leap", 0)], UNKEPT),
        (LEAP, "expected_cost()", [(inf, None, 0)], ENDLESS),
        (LEAP, "expected_cost()", [(-inf, None, 0)], "an infinite bound"),
        (LEAP, "expected_gain()", [(3 * HALF, "wait", 0)], ENDLESS),
        (LEAP, "expected_gain()", [(inf, "wait", 0)], "an infinite bound"),
        (PIT, "P(True)", [(1, "leap", 1), (1, "leap", 0)], ENDLESS),
        (PIT, "P(True)", [(0, None, 1), (-1, None, 0)], ENDLESS),
        (PIT, "expected_cost()", [(1, "leap", 1), (inf, None, 0)], UNKEPT),
    ],
)
def test_rejects(puzzle, expression, entries, reason):
    with pytest.raises(Rejected, match=reason):
        checked(puzzle, expression, *entries)


def test_a_loop_that_leaks_is_no_trap():
    with pytest.raises(Rejected, match=ENDLESS):
        checked(PIT, "expected_cost()", (inf, None, 0), risky=False)


def test_the_chances_of_a_condition_are_checked_too():
    asked = question(LEAP, "P(s == 1, given=s > 0)", patient=False)
    values = rows((HALF, "leap", 0))
    assert read_and_check(asked, {"given": rows((1, "leap", 0)), "values": values}).value == HALF
    with pytest.raises(Rejected, match=UNKEPT):
        read_and_check(asked, {"given": rows((2, "leap", 0)), "values": values})

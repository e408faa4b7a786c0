"""What is said of a number known by bounds must hold of every number between them."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from tests.language.support import _BLANK, value
from verifier.language.errors import PuzzleError
from verifier.language.intervals import Interval, Undecided
from verifier.language.values import Between, show

NUMBERS = [
    "x + y", "x - y", "x * y", "x / y", "1 / x", "-x", "abs(x)", "x ** 2", "x ** 3", "x ** -2",
    "round(x)", "round(x * y, 1)", "int(x)", "min(x, y)", "max(x, 0)", "sum([x, y, 1])", "x // 2",
    "mean([x, y])", "prod([x, y])", "x + inf", "x * inf", "x / inf", "sorted([x, y])[0]", "x % 2",
]  # fmt: skip
CONDITIONS = [
    "x < y", "x <= 1", "1 < x", "x >= y", "x == y", "x != 1", "x == x", "not x", "x in [1, y]",
    "[x, 1] < [y, 2]", "x in {1, 2}", "x in range(10**9)", "0 < x < 2", "x and 1 or 0",
]  # fmt: skip
NEVER_SETTLED = ("x // 2", "x % 2", "x in {1, 2}", "x in range(10**9)")


def outcome(source, x, y):
    node = _BLANK.puzzle.names.resolve(
        _BLANK.puzzle.expression("0").place._replace(source=source), "xy"
    )
    return _BLANK.value(node, _BLANK.scope() | {"x": x, "y": y})


@pytest.mark.parametrize("source", NUMBERS + CONDITIONS)
def test_encloses_every_number_between_its_bounds(source):
    rng, seen = random.Random(source), Counter()
    for _ in range(40):
        ends = [sorted(rng.sample(range(-12, 13), 2)) for _ in "xy"]
        bounded = [Interval(Fraction(low, 4), Fraction(high, 4)) for low, high in ends]
        try:
            said = outcome(source, *bounded)
        except Undecided:
            seen["open"] += 1
            continue
        for _ in range(6):
            points = (value(f"{rng.randint(low, high)} / 4") for low, high in ends)
            true = outcome(source, *points)
            assert said.low <= true <= said.high if isinstance(said, Interval) else said == true
        seen["settled"] += 1
    assert seen["settled"] or source in NEVER_SETTLED


def test_square_roots():
    assert value("sqrt(9 / 4), sqrt(0), sqrt(10**40)") == (Fraction(3, 2), 0, 10**20)
    assert value("round(sqrt(2), 20) == 1.41421356237309504880")
    assert value("round((1 + sqrt(5)) / 2, 9) == 1.618033989 and sqrt(sqrt(17)) > 2")
    with pytest.raises(Undecided):
        value("sqrt(2) ** 2 == 2")
    with pytest.raises(PuzzleError, match="below zero"):
        value("sqrt(-1)")


def test_bounds_are_written_as_bounds_and_rounded_outwards():
    assert (
        show(Between(Fraction(1, 3), Fraction(2, 3))) == "between 0.333333333333 and 0.666666666667"
    )

"""A fault that shows in a part, but in hardly any state of the whole, must give no verdict."""

from fractions import Fraction
from unittest import mock

import pytest

from tests.support import settle
from verifier.compile import lifted
from verifier.solving import EngineFault

# Eleven sixes in a row, which no sample will hold.
RARE = " and ".join(f"d[{i}] == 6" for i in range(11))
DICE = 'kind = "counting"\nstate.d = "array(13, range(1, 7))"'
CLIMB = """
kind = "process"
state = {x = "range(40)", y = "range(40)", t = "range(60)"}
start = {x = 0, y = 0, t = 0}
rules.stop = "t == 59 or (t == 7 and x == 7 and max(x, y) == 7 and y == 0)"
[moves.go]
random = {a = [0, 1], b = [0, 1]}
next = {x = "(x + a) % 40", y = "(y + b) % 40", t = "t + 1"}
"""


@pytest.mark.parametrize(
    ("puzzle", "source", "truth"),
    [
        (DICE, f"P({RARE} and max(d[11], d[12]) == 6)", Fraction(11, 6**13)),
        (CLIMB, "P(t < 59)", Fraction(1, 4**7)),
    ],
)
def test_the_parts_of_a_rare_event_are_compared(puzzle, source, truth):
    with mock.patch.dict(lifted._RULES, max=lifted._RULES["min"]):
        with mock.patch("verifier.kernel.guard._Guard.hold"):
            assert settle(puzzle, source).finding.value != truth
        with pytest.raises(EngineFault, match="differ on `max"):
            settle(puzzle, source)

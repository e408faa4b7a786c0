"""What an author is told where a counting question has no answer, or no clauses."""

import pytest

from tests.support import ask
from verifier.language.errors import PuzzleError
from verifier.solving import Unsettled

SMALL = 'kind = "counting"\nstate.x = "range(3)"\n'
WIDE = """kind = "counting"
state.x = "range(1, 10 ** 7)"
state.y = "range(1, 10 ** 7)"
state.r = "range(4000)"
"""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("distribution(weighted({x: 1, 5: 2}))", "only drawn from"),
        ("distribution([x, weighted({1: 1, 5: 2})])", "only drawn from"),
        ("E(weighted({1: 1, 5: 2}))", "only drawn from"),
        ("distribution(array(40, bool))", "would list"),
    ],
)
def test_a_value_that_cannot_be_tallied_is_the_authors_error(source, message):
    with pytest.raises(PuzzleError, match=message) as raised:
        ask(SMALL, source)
    assert raised.value.context == "in the state x = 0"


@pytest.mark.parametrize(
    ("operation", "event", "reworded"),
    [
        ("gcd", "gcd(x, y) == 1234567", "x % 1234567 == 0 and y % 1234567 == 0"),
        ("isqrt", "isqrt(x) == 3000", "r * r <= x < (r + 1) ** 2 and r == 3000"),
        ("/", "x / y == 22 / 7", "7 * x == 22 * y"),
    ],
)
def test_an_operation_with_no_circuit_is_named_with_a_way_round_it(operation, event, reworded):
    with pytest.raises(Unsettled, match=rf"`{operation}` has too many cases here [^;]*\("):
        ask(WIDE, f"possible({event})", "sat")
    assert ask(WIDE, f"possible({reworded})", "sat") is True

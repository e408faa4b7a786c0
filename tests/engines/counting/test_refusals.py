"""What an author is told where a counting question has no answer, or no clauses."""

import pytest

from tests.support import ask
from verifier.language.errors import PlacedError
from verifier.solving import Unsettled

SMALL = 'kind = "counting"\nstate.x = "range(3)"\n'
WIDE = """kind = "counting"
state.x = "range(1, 10 ** 7)"
state.y = "range(1, 10 ** 7)"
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
    with pytest.raises(PlacedError, match=message) as raised:
        ask(SMALL, source)
    assert raised.value.context == "in the state x = 0"


def test_an_operation_with_no_circuit_is_named():
    with pytest.raises(Unsettled, match=r"`\*\*` has too many cases"):
        ask(WIDE, "possible(x ** y == y + 7)", "sat")

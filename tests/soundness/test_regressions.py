"""What the campaign has found, shrunk."""

import pytest

from tests.soundness.agreement import compare


def counting(**state):
    return {"kind": "counting", "state": state}


FINDS = {
    "a sweep leaves a minimum with one variable": (
        counting(dice="array(3, [0, 1, 1, 4])"),
        ("minimum", {"value": "min(dice)", "given": "sum(c < d for c, d in zip(dice, dice[1:]))"}),
    ),
    "a sweep leaves a choice with one variable": (
        counting(hand="subsets(range(3))"),
        ("count", {"given": "min(sum(hand), len(hand)) | len(hand)"}),
    ),
}


@pytest.mark.parametrize("name", FINDS)
def test_stays_mended(name):
    assert not [str(find) for find in compare(*FINDS[name])]

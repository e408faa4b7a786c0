"""What the campaign has found, shrunk."""

import pytest

from tests.soundness.agreement import compare


def counting(**state):
    return {"kind": "counting", "state": state}


FINDS = {
    "a set of plans has no bounds to show on the way": (
        {
            "kind": "strategy",
            "state": {"x": "range(9)"},
            "start": {"x": "0"},
            "rules": {"goal": "x == 8"},
            "moves": {"go": {"next": {"x": "min(x + 1, 8)"}}},
        },
        ("shortest_plans", {}),
        (("engines.strategy.search._FIRST_LISTING", 2),),
    ),
    "a mask in brackets may stand in a chain": (
        counting(x="range(8)"),
        ("count", {"event": "0 < (3 & x) <= 2"}),
    ),
    "a sum of packed parts is checked with no engine's help": (
        {
            "kind": "game",
            "state": {"heaps": "array(3, range(40))"},
            "start": {"heaps": "[3, 2, 2]"},
            "moves": {
                "go": {
                    "pick": {"i": "range(3)", "k": "range(1, heaps[i] + 1)"},
                    "next": {"heaps": "put(heaps, i, heaps[i] - k)"},
                }
            },
        },
        ("nimber", {}),
    ),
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

"""What the campaign has found, shrunk."""

import pytest

from tests.soundness import harness
from tests.soundness.agreement import compare
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.bounds import Valuation, Valuations
from verifier.language.values import Between


def counting(**state):
    return {"kind": "counting", "state": state}


def unseen_coin(kind, **keys):
    """A hidden coin, and one move."""
    state, start = {"coin": "range(2)", "over": "bool"}, {"over": "False"}
    rules = {"see": "0"} | ({"stop": "over"} if kind == "process" else {"win": "over"})
    return {"kind": kind, "state": state, "start": start, "rules": rules, "moves": {"go": keys}}


FINDS = {
    **{
        f"`{name}` in a {kind} whose player cannot tell which moves are legal": (
            unseen_coin(kind, pick={"i": "range(coin + 1)"}, next={"over": "i == 1"}),
            (name, {"condition": "coin >= 0"}),
        )
        for kind in ("process", "game")
        for name in ("always", "reachable")
    },
    "a rule that reads its history is not followed for thousands of moves": (
        {
            "kind": "strategy",
            "state": {"x": "range(3)"},
            "rules": {"know": "x"},
            "moves": {"go": {"pick": {"i": "range(2)"}, "observe": "x == 0"}},
            "strategies": {"mine": {"play": "go(len(history) % 2)"}},
        },
        ("solvable", {"within": 2, "following": ["mine"]}),
    ),
    "a set of plans has no bounds to show on the way": (
        {
            "kind": "strategy",
            "state": {"x": "range(9)"},
            "start": {"x": "0"},
            "rules": {"goal": "x == 8"},
            "moves": {"go": {"next": {"x": "min(x + 1, 8)"}}},
        },
        ("shortest_plans", {}),
        (("FIRST_LISTING", 2),),
    ),
    "outside a game, `player` is a variable like any other": (
        {
            "kind": "process",
            "state": {"s": "range(4)", "player": "range(2)", "hit": "bool"},
            "start": {"s": "0", "player": "0", "hit": "False"},
            "rules": {"stop": "s == 3"},
            "moves": {
                "step": {
                    "random": {"d": "[1] if player == 1 else [0]"},
                    "next": {"s": "s + 1", "player": "s == 1", "hit": "hit or d == 1"},
                }
            },
        },
        ("P", {"event": "hit"}),
        (("SMALL_PLAY", 0),),
    ),
    "the packed engine declines a condition that does not compile": (
        {
            "kind": "process",
            "state": {"x": "range(3)"},
            "start": {"x": "0"},
            "rules": {"stop": "x == 2"},
            "moves": {"go": {"next": {"x": "x + 1"}}},
        },
        ("reachable", {"condition": "max(0, 0, *range(x)) == 0"}),
        (("SMALL_PLAY", 0),),
    ),
    "a packed term with one value for all states": (
        {
            "kind": "game",
            "params": {"n": 3},
            "state": {"hand": "subsets(range(n))", "left": "range(5)"},
            "start": {"hand": "{0}", "left": "4"},
            "moves": {
                "go": {"when": "sum(len(hand) for k in [2, 0, 2] if sum(hand) == 2)"},
                "hop": {"again": "sum(sum(hand) for k in hand)"},
            },
        },
        ("win_chance", {"p": 1}),
        (("SMALL_PLAY", 0),),
    ),
    "a draw keeps its repeats where its domain is a list or a set": (
        {
            "kind": "process",
            "state": {"x": "range(4)"},
            "start": {"x": "0"},
            "rules": {"stop": "x == 3"},
            "moves": {
                "go": {
                    "random": {"a": "[0, 1]", "b": "[0, 1, x] if a else {0, 1, 2 + x % 2}"},
                    "gain": "b == 1",
                    "next": {"x": "x + 1"},
                }
            },
        },
        ("expected_gain", {}),
        (("SMALL_PLAY", 0),),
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


def test_an_empty_table_does_not_send_the_kernel_through_endless_beliefs():
    tables = unseen_coin("process", random={"r": "range(3)"}, next={"over": "r <= coin"})
    tables["moves"]["go"]["pick"] = {"i": "range(2)"}
    nothing = Valuations((Valuation(()),))
    with harness.deadline(2):
        chance = judge.check(harness.pose(tables, ("P", {"event": "coin == 1"})), nothing)
        assert chance.value == Between(0, 1)
        with pytest.raises(Rejected):
            judge.check(harness.pose(tables, ("expected_gain", {})), nothing)

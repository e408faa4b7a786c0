"""Picks and draws that are made item by item, and chance nodes: against the evaluator, and on
puzzles that it could not go through."""

import random
from collections import Counter
from fractions import Fraction
from math import comb
from unittest import mock

import pytest

from tests import support
from tests.engines.packed import puzzles, test_twins
from tests.soundness import routes
from tests.soundness.settings import BY_ITEMS
from verifier.compile.packed import items
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.packed import PackedExploration

# Each domain of `d`, with some numbers that read it.
_DRAWS = {
    "array(3, [0, 1, 1])": ["sum(d)", "d[x % 3]", "sum(d[:x])", "max(d)", "d[0] + (d == row)"],
    "array(x, range(3))": ["sum(d)", "len(set(d))", "max(d)", "d[1]", "len(tally(d))"],
    "array(x - 1, bool)": ["sum(d)", "any(d) + 0"],
    "array(4, bool)": ["next((i for i in range(4) if d[i]), x)", "index(d, True)"],
    "array(2, range(x))": ["sum(d)", "sorted(d)[0]"],
    "array(e, range(e + 1))": ["sum(d)", "len(d) + max(d, default=1)"],
    "array(2, range(e))": ["sum(d)"],
    "array(3, weighted({0: x, 1: 1/3, 2: e}))": ["sum(d)", "d[2]"],
    "array(2, weighted({0: 2, 3: 5}))": ["sum(d)", "min(d)"],
    "array(2, ['a', 'b', 'b'])": ["sum(c == 'a' for c in d)", "(d[0] == d[1]) + 0"],
    "array(len(p), range(2))": ["sum(d)", "sum(a * b for a, b in zip(p, d))"],
    "array(2, array(2, bool))": ["sum(sum(r) for r in d)"],
    "product([x, 1], range(2), repeat=2)": ["sum(d)", "d[0] * d[3]"],
    "product(*[range(k + 1) for k in row])": ["sum(d)", "d[1]"],
    "product(weighted({0: 1, 1: 2}), [x])": ["sum(d)"],
    "subsets(range(3))": ["len(d)", "sum(d & bag)", "min(d)"],
    "subsets(bag)": ["len(d)", "sum(d)"],
    "[0, 1, 1, 5]": ["d", "d * e"],
}
_PICKS = {
    "[[1]]": ["True"],
    "subsets(range(3))": ["sum(p) == x", "p <= bag and len(p) < 2", "not p or min(p) == x"],
    "subsets(bag)": ["True", "len(p) != 1"],
    "subsets(range(4), size=2)": ["sum(p) <= x + 1", "x in p"],
    "array(2, range(2))": ["sum(p) <= x", "p[0] != p[1]"],
    "product(*[range(k + 1) for k in row])": ["sum(p) < 2"],
    "permutations(range(3), size=2)": ["p[0] == x % 3 and p[1] < 2", "2 // p[0] > x"],
}
_QUESTIONS = {
    "process": ["P(x == 1)", "expected_cost()", "expected_gain()", "reachable()", "always(x < 3)"],
    "game": ["win_chance(1)", "margin()", "reachable(x > 0)"],
}


def _puzzle(seed):
    rng, kind = random.Random(seed), "game" if seed % 3 == 0 else "process"
    draws, picks = rng.choice(list(_DRAWS)), rng.choice(list(_PICKS))

    def read():
        return rng.choice(_DRAWS[draws])

    lines = [f'kind = "{kind}"', 'state.x = "range(4)"', 'state.bag = "subsets(range(3))"']
    lines += ['state.row = "array(3, range(2))"', 'state.clock = "range(4)"']
    lines += ['start = {x = 2, bag = "{0, 2}", row = [1, 0, 1], clock = 0}']
    lines += [f'rules.{"win" if kind == "game" else "stop"} = "x == 0 or clock == 2"', "[moves.go]"]
    lines += [f'pick.p = "{picks}"', f'when = "{rng.choice(_PICKS[picks])}"']
    lines += [f'random.e = "{rng.choice(["[1]", "range(1, 3)", "range(x)"])}"']
    lines += [f'random.d = "{draws}"', f'next.x = "({read()} + sum(p)) % 4"']
    options = {
        "next.clock": "clock + 1",
        "next.bag": f"{{{read()} % 3, e % 3}}",
        "next.row": f"[{read()} % 2, row[1], 0]",
        "gain": f"{read()} / 2 - 1",
        "weight": f"1 / (1 + {read()})",
        "given": f"{read()} != 1",
        "again" if kind == "game" else "cost": read(),
    }
    lines += [f'{key} = "{text}"' for key, text in options.items() if rng.random() < 0.5]
    return "\n".join(lines), rng.sample(_QUESTIONS[kind], 2)


def test_small_puzzles_have_the_evaluators_answers_and_errors(seeds=range(20)):
    outcomes, taken = Counter(), Counter()
    for seed in seeds:
        text, expressions = _puzzle(seed)
        with mock.patch.dict(puzzles._ALWAYS, BY_ITEMS), routes.watched() as seen:
            outcomes.update(test_twins.compare(text, each, seed) for each in expressions)
        taken.update(seen)
    assert outcomes["exact"] >= len(seeds) > 2 * outcomes["declined"] and outcomes["error"]
    for route in ("a draw made item by item", "a pick made item by item", "a chance node"):
        assert taken[route] >= 4


COINS = """
kind = "process"
state.left = "range(61)"
start.left = 60
rules.stop = "left == 0"
moves.toss.random.coins = "{}"
moves.toss.next.left = "{}"
"""


@pytest.mark.parametrize(
    "wording",
    [
        ("array(left, bool)", "sum(coins)"),
        ("array(60, 'HT')", "sum(coin == 'T' for coin in coins[:left])"),
        ("subsets(range(left))", "left - len(coins)"),
    ],
)
def test_the_time_until_all_coins_have_shown_heads_is_that_of_the_slowest(wording):
    """By inclusion and exclusion, since the first of k comes after 1 / (1 - 2 ** -k) tosses."""
    mean = sum((-1) ** (k + 1) * comb(60, k) * Fraction(2**k, 2**k - 1) for k in range(1, 61))
    assert support.ask(COINS.format(*wording), "expected_cost()") == mean


@pytest.mark.parametrize("name", ["yahtzee-literal", "yahtzee-counts", "coupons-in-packets"])
def test_published_answers(name):
    text = (support.ROOT / f"benchmarks/puzzles/{name}.toml").read_text(encoding="utf-8")
    (claim,) = support.instance(text).puzzle.claims
    assert support.ask(text, claim.that.place.text) is True


def test_of_a_million_subsets_only_the_legal_ones_are_made():
    """There are 10 ways to write 10 as a sum of different parts."""
    text = """kind = "process"
        state.shut = "subsets(range(1, 21))"
        start.shut = "set()"
        rules.stop = "shut"
        moves.go.pick.tiles = "subsets(range(1, 21))"
        moves.go.when = "sum(tiles) == 10"
        moves.go.next.shut = "tiles"
    """
    assert support.ask(text, "reachable(shut)") == 10


def test_the_guard_catches_a_wrong_draw_among_too_many_to_compare():
    honest = items.running_value
    with mock.patch.object(items, "running_value", lambda *given: honest(*given) // 2 * 2):
        asked = support.question(COINS.format("array(left, bool)", "sum(coins)"), "reachable()")
        with pytest.raises(Rejected, match="compiled rules and the evaluator differ"):
            judge.check(asked, PackedExploration())


ONE_TOSS = """
kind = "process"
state.heads = "range(-1, 41)"
start.heads = -1
rules.stop = "heads >= 0"
moves.toss.random.many = "weighted({1: 1, 0: 2})"
moves.toss.random.coins = "array(20 + 20 * many, weighted({0: 1 + 3 * many, 1: 1}))"
moves.toss.given = "coins[0] or coins[1]"
"""


@pytest.mark.parametrize(
    "effect", ['next.heads = "sum(coins)"', 'next.heads = 0\nmoves.toss.gain = "sum(coins)"']
)
def test_the_guard_catches_wrong_chances_among_too_many_to_compare(effect):
    """Merged draws that count as one lead to all the right places."""
    honest = items._merged

    def uncounted(rows):
        merged = honest(rows)
        return merged._replace(ways=merged.ways * 0 + 1)

    text = f"{ONE_TOSS}moves.toss.{effect}"
    assert judge.check(support.question(text, "always(heads < 41)"), PackedExploration()).value
    with mock.patch.object(items, "_merged", uncounted), pytest.raises(Rejected, match="differ"):
        judge.check(support.question(text, "always(heads < 41)"), PackedExploration())


def test_a_pick_from_many_lists_that_are_all_the_same():
    """Three coins, for a mean of 1/2 each, by a move that is written 256 times."""
    text = """kind = "process"
        state = {heads = "range(4)", tossed = "range(4)"}
        start = {heads = 0, tossed = 0}
        rules.stop = "tossed == 3"
        moves.go.pick.p = "array(8, [1, 1])"
        moves.go.random.d = "bool"
        moves.go.gain = "d * p[0]"
        moves.go.next = {heads = "heads + d", tossed = "tossed + 1"}
    """
    asked = support.question(text, "expected_gain()")
    with puzzles.forced():
        assert judge.check(asked, puzzles.evidence(asked)).value == Fraction(3, 2)


@pytest.mark.parametrize(
    "domain",
    ["subsets(bag, size=e)", "subsets(bag - {e})", "product(range(e + 1), sorted(bag), repeat=2)"],
)
def test_a_draw_that_reads_the_state_and_an_earlier_draw_is_divided_by_its_size(domain):
    text = f"""kind = "process"
        state = {{bag = "subsets(range(3))", score = "range(9)", clock = "range(3)"}}
        start = {{bag = "{{0, 1, 2}}", score = 0, clock = 0}}
        rules.stop = "clock == 2"
        moves.go.random = {{e = "range(1, 3)", d = "{domain}", last = "[sum(d), 0]"}}
        moves.go.next = {{bag = "bag - {{2}}", score = "last", clock = "clock + 1"}}
        moves.go.gain = "score + sum(d)"
    """
    with mock.patch.dict(puzzles._ALWAYS, {"NARROW": 5, "compile.packed.choices._WAY_LIMIT": 999}):
        assert test_twins.compare(text, "expected_gain()", 0) == "exact"

"""Known games as users word them, at sizes that only the right reduction can reach."""

from functools import reduce
from operator import xor

import pytest

from tests.support import ask, settle
from verifier.language.errors import PuzzleError
from verifier.language.values import Move
from verifier.solving import Unsettled


def game(state, start, move, rules=""):
    return (
        f'kind = "game"\n[state]\n{state}\n[start]\n{start}\n[rules]\n{rules}\n[moves.go]\n{move}'
    )


def row_game(domain, start, when, update, rules=""):
    move = f'pick.i = "range(42)"\nwhen = "{when}"\nnext.x = "{update}"'
    return game(f'x = "{domain}"', f'x = "{start}"', move, rules)


DAWSON = {
    "set": row_game("subsets(range(42))", "set()", "not x & {i - 1, i, i + 1}", "x | {i}"),
    "strings in a slice": row_game(
        "array(42, ['.', 'x'])",
        "['.'] * 42",
        "'x' not in x[max(i - 1, 0) : i + 2]",
        "x[:i] + ['x'] + x[i + 1 :]",
    ),
    "owners, in a chain of comparisons": row_game(
        "array(44, [0, 1, 2])",
        "[0] * 44",
        "x[i] == x[i + 1] == x[i + 2] == 0",
        "put(x, i + 1, player)",
    ),
    "a set each, from a table": row_game(
        "array(2, subsets(range(42)))",
        "[set(), set()]",
        "not ({1: x[0], 2: x[1]}[player] | {1: x[1], 2: x[0]}[player]) & {i - 1, i, i + 1}",
        "put(x, player - 1, x[player - 1] | {i})",
    ),
    "neighbours lose": row_game(
        "subsets(range(42))",
        "set()",
        "i not in x",
        "x | {i}",
        'lose = "any(a + 1 in x for a in x)"',
    ),
}


@pytest.mark.parametrize("wording", DAWSON)
def test_dawsons_chess_is_a_game_of_live_moves(wording):
    # Guy and Smith: the second player wins at 0, 4, 8, 14, 20, 24, 28, 34, 38, 42, ...
    settled = settle(DAWSON[wording], "winner()")
    assert (settled.finding.value, settled.evidence.form) == (2, "live")


HEAPS = [40, 37, 29, 22, 14]


@pytest.mark.parametrize(
    ("amounts", "rules"),
    [
        ("range(1, h[i] + 1)", 'win = "not any(h)"'),
        ("range(1, 41)", 'win = "h == [0] * 5"'),
        ("range(1, max(h) + 1)", 'win = "max(h) == 0"'),
    ],
)
def test_nim_falls_into_its_heaps(amounts, rules):
    move = f'pick.i = "range(5)"\npick.k = "{amounts}"\nwhen = "k <= h[i]"\n'
    move += 'next.h = "put(h, i, h[i] - k)"'
    nim = game('h = "array(5, range(41))"', f"h = {HEAPS}", move, rules)
    total = reduce(xor, HEAPS)
    assert ask(nim, "winning_moves()") == {
        Move("go", (i, heap - (heap ^ total)))
        for i, heap in enumerate(HEAPS)
        if heap ^ total < heap
    }
    with pytest.raises(PuzzleError, match="leave it out"):
        ask(nim.replace(str(HEAPS), "[1, 0, 0, 0, 0]"), "nimber()")


@pytest.mark.parametrize(("x", "y", "winner"), [(15_000, 7, 1), (987, 610, 2), (1597, 987, 1)])
def test_euclids_game_is_won_above_the_golden_ratio(x, y, winner):
    move = 'pick.k = "range(1, x // y + 1)"\nnext.x = "max(x - k * y, y)"\n'
    move += 'next.y = "min(x - k * y, y)"'
    state = 'x = "range(15001)"\ny = "range(15001)"'
    settled = settle(game(state, f"x = {x}\ny = {y}", move, 'win = "y == 0"'), "winner()")
    assert settled.finding.value == winner
    assert settled.model["positions"] < 50


def test_wythoffs_game_has_its_cold_positions():
    move = 'pick.d = [[1, 0], [0, 1], [1, 1]]\npick.k = "range(1, 35)"\n'
    move += 'when = "k <= (min(x, y) if d == [1, 1] else x if d[0] else y)"\n'
    move += 'next.x = "x - k * d[0]"\nnext.y = "y - k * d[1]"'
    wythoff = game('x = "range(22)"\ny = "range(35)"', "x = 21\ny = 34", move)
    assert ask(wythoff, "nimber()") == 0  # two Fibonacci numbers
    assert ask(wythoff, "winner(after=[go([1, 1], 2), go([0, 1], 1)])") == 2  # (19, 31)


def test_misere_nim_with_heaps_kept_sorted():
    move = 'pick.i = "range(5)"\npick.k = "range(1, h[i] + 1)"\n'
    move += 'next.h = "sorted(put(h, i, h[i] - k))"'
    misere = game('h = "array(5, range(13))"', "h = [5, 6, 7, 8, 12]", move, 'stuck = "wins"')
    assert ask(misere, "winner()") == 2  # Bouton: as in normal play while some heap exceeds 1


def test_sat_needs_a_bound_where_play_can_be_endless():
    move = 'pick.d = [-1, 1]\nnext.x = "(x + d) % 7"'
    ring = game('x = "range(7)"', "x = 3", move, 'win = "x == 0"')
    assert ask(ring, "winner()") == 0
    assert ask(ring, "wins(1, within=9)", engine="sat") is False
    with pytest.raises(Unsettled, match="needs a bound"):
        ask(ring, "winner()", engine="sat")

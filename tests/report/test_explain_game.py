import re
from functools import partial
from math import gcd

import pytest

from tests.report.explaining import explained_by, only
from tests.support import ask
from verifier.report.blocks import Rows, Steps, Text, Tree
from verifier.report.explain.game import explain

explained = partial(explained_by, explain)

SHUTTLE = """
    kind = "game"
    state.here = "bool"
    start.here = true
    moves.cross.next.here = "not here"
"""


def told(puzzle, expression, **params):
    texts = (block for block in explained(puzzle, expression, **params) if isinstance(block, Text))
    return [" ".join(block.text.split()) for block in texts]


def test_each_losing_opening_gets_the_reply_that_completes_nine():
    line, replies = told("race-to-200", "winning_moves()", target=20)
    assert line.startswith("A line of player 1's strategy: add(2), ")
    assert line.endswith("; then player 1 has won.")
    pairs = [f"add({k}) → add({(2 - k) % 9})" for k in (1, 3, 4, 5, 6, 7, 8)]
    assert replies == f"Player 2's reply to each other first move: {', '.join(pairs)}."


@pytest.mark.parametrize("n", [30, 60, 197])
def test_a_line_is_legal_to_its_end_in_whatever_form_it_was_found(n):
    steps = only(Steps, explained("coprime", "winner()", full=True, n=n)).steps
    named = [int(re.fullmatch(r"player \d: take\((\d+)\)", step)[1]) for step in steps]
    assert all(gcd(u, v) == 1 for i, u in enumerate(named) for v in named[:i])
    assert all(any(gcd(u, v) > 1 for u in named) for v in range(2, n + 1))
    assert steps[-1].startswith("player 2" if n == 197 else "player 1")


def test_a_sum_is_told_part_by_part():
    assert told("nim", "nimber()", largest=100)[0] == (
        "The game is a sum of 5 independent parts, with the nimbers 100, 98, 96, 50, 1; "
        f"their xor is {100 ^ 98 ^ 96 ^ 50 ^ 1}."
    )


def test_a_bounded_line_stops_at_the_bound():
    (line,) = told("race-to-200", "wins(1, within=4)")
    assert line.count("add(") == 4
    assert line.endswith("; player 1 has not won by then.")


def test_endless_play_is_shown_until_it_repeats():
    assert told(SHUTTLE, "winner()") == [
        "A line of best play: cross(), cross(); then play repeats."
    ]


def test_a_finished_game_leaves_nothing_to_choose():
    assert explained("race-to-200", "winner(after=[add(5)])", target=5) == [
        Text("There is nothing to choose: player 1 has won.")
    ]


def test_each_first_move_has_its_margin():
    rows = only(Rows, explained("coin-row", "margin()", full=True)).rows
    after_left = 18 + ask("coin-row", "margin(after=[left()])")
    assert [row[:2] for row in rows] == [
        ["left()", f"the margin is {after_left}"],
        ["right()", f"the margin is {64 - 43}"],
    ]


def test_the_tree_pairs_each_move_with_its_answer():
    (opening,) = only(Tree, explained("race-to-200", "winner()", full=True, target=11)).branches
    assert opening.label == "add(2)"
    assert [branch.label for branch in opening.children] == [
        f"if add({k}), then add({9 - k})" for k in range(1, 9)
    ]

"""What is called best, or worst, against published answers and a plain minimax."""

import re
from functools import cache, reduce
from operator import xor
from random import Random

import pytest

from tests.engines.packed.puzzles import forced
from tests.playing.talk import Talk
from tests.support import ROOT, settle
from verifier.kernel.proofs.packed import PackedValuations

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
# Of the two answers to the first move, the one with fewer states takes longer.
LOPSIDED = """
    kind = "strategy"
    state = {x = "range(5)", asked = "bool"}
    start.asked = false
    rules.know = "x"
    moves.split = {when = "not asked", observe = "x < 3", next.asked = true}
    moves.low = {when = "asked", observe = "min(x, 3)"}
    moves.warm = {when = "asked and x >= 3", next.asked = false}
    moves.high = {when = "not asked and x >= 3", observe = "x"}
"""
# Waiting keeps the win, and never takes it.
DAWDLE = """
    kind = "game"
    state.far = "range(4)"
    start.far = 3
    rules.win = "far == 0"
    moves.wait = {}
    moves.step = {when = "player == 1", next.far = "far - 1"}
"""
BOXES = """
    kind = "game"
    state.left = "range(4)"
    start.left = 3
    [moves.take]
    pick.k = "range(1, min(left, 2) + 1)"
    next.left = "left - k"
    gain = "k"
    again = "k == 1"
"""
TOSS = """
    kind = "game"
    state.won = "bool"
    start.won = false
    rules = {win = "won", lose = "not won"}
    moves.coin = {random.side = "bool", next.won = "side"}
    moves.die = {random.face = "range(6)", next.won = "face < 4"}
"""


@cache
def minimax(board, mover):
    """For the mover: 10 less the moves to a win, its negative for a loss, and 0 for a draw."""
    if any(board[a] == board[b] == board[c] != 0 for a, b, c in LINES):
        return -10
    return max((worth(board, mover, cell) for cell in range(9) if not board[cell]), default=0)


def worth(board, mover, cell):
    later = -minimax((*board[:cell], mover, *board[cell + 1 :]), 3 - mover)
    return later - (later > 0) + (later < 0)


def test_replies_at_tic_tac_toe_are_those_of_minimax():
    random, wins = Random(1), 0
    for _ in range(4):
        talk = Talk("tic-tac-toe")
        while not talk.dialogue.is_over:
            (board,) = talk.state
            cell = random.choice([cell for cell in range(9) if not board[cell]])
            board = (*board[:cell], 1, *board[cell + 1 :])
            if reply := re.match(r"Player 2 plays mark\((\d)\) \(best: ", talk(f"mark({cell})")):
                assert worth(board, 2, int(reply[1])) == minimax(board, 2)
                wins += "player 2 wins in" in talk.last
    assert wins


def test_the_reply_at_nim_leaves_a_sum_of_zero():
    talk = Talk("nim", own=[2], largest=6)
    while not talk.dialogue.is_over:
        (heaps,) = talk.state
        assert reduce(xor, heaps) == 0
        talk(f"take({heaps.index(max(heaps))}, 2)" if max(heaps) > 1 else f"{heaps.index(1)} 1")
    assert "Player 1 has won." in talk.last


def test_a_winner_does_not_dawdle():
    assert "after 5 moves. Player 1 has won." in Talk(DAWDLE).by_hints()


@pytest.mark.parametrize(
    ("puzzle", "params", "ending"),
    [
        ("switches", {}, "Solved in 7 moves"),
        ("twenty-questions", {"n": 9}, "Solved in 4 moves"),
        ("bridge-and-torch", {}, "at a cost of 17"),
        ("fox-by-sweeping", {"holes": 5}, "Solved in 6 moves"),
        ("hanoi", {"discs": 3}, "Solved in 7 moves"),
    ],
)
def test_hints_against_the_worst_adversary_take_the_published_optimum(puzzle, params, ending):
    assert ending in Talk(puzzle, **params).by_hints()


def test_the_worst_answer_need_not_leave_the_most_states():
    assert "a worst one. You observe False. 2 states" in Talk(LOPSIDED)("split")


def test_a_fixed_plan_is_shown_nothing_and_still_gets_hints():
    talk = Talk(
        """
        kind = "strategy"
        state.x = "range(4)"
        rules = {know = "x", adaptive = false}
        moves.above = {pick.k = "range(3)", observe = "x > k"}
        """
    )
    assert "observe" not in talk("above(1)")
    assert "in 2 moves" in talk("hint")
    assert "Solved in 3 moves" in talk.by_hints()


def test_the_adversary_of_a_rule_is_worst_for_that_rule():
    assert "Solved in 7 moves" in Talk("twenty-questions", follow=["count_up"], n=8).opening
    assert "the rule has lost" in Talk("always-the-centre", own=[2], follow=["centre"]).opening


def test_games_with_extra_turns_and_with_chance():
    assert "Points: 3 to player 1, 0 to player 2." in Talk(BOXES).by_hints()
    assert "die() (best: player 1 wins with chance 2/3" in Talk(TOSS)("hint")


def test_monty_hall_is_advised_from_what_the_player_knows():
    for seed in range(4):
        talk = Talk("monty-hall", seed=seed)
        talk("choose(0)")
        assert "decide(True) (best: the chance is 2/3" in talk("hint")
    talk = Talk("monty-hall", aim="P(chosen != car)")
    talk("choose(0)")
    assert "decide(False) (best: the chance is 2/3" in talk("hint")


def test_kuhn_pokers_second_player_calls_with_a_queen_one_time_in_three():
    talks = (Talk("kuhn-poker", own=[1, 2], seed=seed) for seed in range(30))
    talk = next(talk for talk in talks if talk.state[0][1] == 1)
    talk("bet")
    assert "bet() with chance 1/3" in talk("hint")


@pytest.mark.parametrize(("slip", "needed"), [("", 3), (", adversary.slip = [0, 1]", 4)])
def test_hints_from_packed_tables_take_the_fewest_moves(slip, needed):
    """To climb 7 rungs, by leaps of 3, or of 2 where the adversary can make them slip."""
    leap = "rung + 3 - slip" if slip else "rung + 3"
    ladder = f"""
        kind = "strategy"
        state.rung = "range(10)"
        start.rung = 0
        rules = {{goal = "rung >= 7", see = "rung"}}
        moves.rest = {{}}
        moves.step = {{when = "rung < 9", next.rung = "rung + 1"}}
        moves.leap = {{next.rung = "min({leap}, 9)"{slip}}}
    """
    with forced():
        assert isinstance(settle(ladder, "fewest_moves()").evidence, PackedValuations)
        assert f"Solved in {needed} moves" in Talk(ladder).by_hints()


def test_hints_about_chance_come_from_packed_tables_where_draws_are_many():
    """Three sixes become five in two throws with chance (11/36) ** 2."""
    text = (ROOT / "benchmarks/puzzles/yahtzee-literal.toml").read_text(encoding="utf-8")
    talk = Talk(text.replace("start.throws = 2", "start = {throws = 2, dice = [6, 1, 6, 2, 6]}"))
    assert "reroll({0, 2, 4}) (best: the chance is 121/1296" in talk("hint")


def test_the_adversary_counts_what_its_answer_costs():
    talk = Talk("""
        kind = "strategy"
        state.x = "range(4)"
        rules.stop = "x == 0"
        moves.go = {adversary.d = [1, 2], next.x = "max(x - d, 0)", cost = "d * d", observe = "d"}
    """)
    assert "in 2 moves, at a cost of 8" in talk.by_hints()  # from 3, by 2 and by 2


def test_a_fixed_plan_costs_what_its_dearest_play_does():
    talk = Talk("""
        kind = "strategy"
        state = {x = "range(2)", t = "range(3)"}
        start.t = 0
        rules = {stop = "t == 2", adaptive = false}
        moves.go = {next.t = "t + 1", cost = "5 if x == t else 1", observe = "x"}
    """)
    talk("go")
    assert "in 2 moves, at a cost of 6" in talk("go")

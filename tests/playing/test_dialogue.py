from collections import Counter
from contextlib import nullcontext
from random import Random

import pytest

from tests.engines.packed import puzzles
from tests.playing.talk import Talk
from tests.support import instance
from verifier.language.values import Move
from verifier.playing import chance, moves, timing

PILE = """
    kind = "game"
    state.pile = "range(11)"
    start.pile = 10
    moves.take = {pick.k = "range(1, 4)", when = "k <= pile", next.pile = "pile - k"}
    strategies.ones = {player = 1, play = "take(1)"}
    strategies.copy = {player = 2, play = "last"}
"""
DECK = """
    kind = "process"
    picture = "[deck[:5]]"
    state = {deck = "permutations(range(52))", n = "range(53)"}
    start.n = 0
    rules = {see = "deck[:n]", stop = "n == 2"}
    moves.turn = {pick.guess = "range(10**12)", next.n = "n + 1", gain = "guess == deck[n]"}
"""
SHELLS = """
    kind = "process"
    picture = "[[cup == pea for cup in range(3)]]"
    state.pea = "range(3)"
    moves.lift = {pick.cup = "range(3)", observe = "cup == pea", cost = "pea"}
"""


@pytest.mark.parametrize("line", ["take(2)", "take 2", "2", "take(k=2)", "take(1 + 1)"])
def test_ways_to_write_a_move(line):
    assert "pile = 8" in Talk(PILE, own=[1, 2])(line)


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ("tkae(2)", "did you mean `take`?"),
        ("hnit", "did you mean `hint`?"),
        ("take(", "Write take(k)"),
        ("take()", "Write take(k)"),
        ("take(pile)", "`k` is picked from"),
        ("take(winner())", "cannot ask a question"),
        ("take(4)", "`k` is picked from `range(1, 4)`"),
        ("take([1])", "`k` is picked from"),
        ("undo", "no move to take back"),
        ("undo 2", "Type `undo` alone"),
        ("take 1 2", "`k` is picked from"),
        ("follow twos", "one of ones"),
        ("(3)", "the number 3, and no move"),
    ],
)
def test_a_mistake_gets_help_and_changes_nothing(line, help):
    talk = Talk(PILE)
    assert help in talk(line)
    assert talk.state == (10,)


@pytest.mark.parametrize("line", ["call x 2", "call(x, two)", "call('x', 2)", "call('x', (1) + 1)"])
def test_a_word_needs_no_quotes(line):
    puzzle = """
        kind = "process"
        params.two = 2
        state.x = "range(3)"
        start.x = 0
        moves.call = {pick.side = ["x", "y"], pick.n = [1, 2], next.x = "n * (side == 'x')"}"""
    assert "x = 2" in Talk(puzzle)(line)


BOARD = """
    kind = "process"
    define.cells = "product(range(3), range(3))"
    define.corners = "{0, 2}"
    state.x = "bool"
    moves.mark = {pick.cell = "cells"}
    moves.slide = {pick.cell = "cells", pick.by = "[(0, 1), (-1, 0)]"}
    moves.press = {pick.some = "subsets(range(3))"}
    moves.carry = {pick.some = "subsets(['fox', 'a hen'])"}
    moves.bet = {pick.part = "[1/2, 1]", pick.on = "[-1, 1]"}
"""


@pytest.mark.parametrize(
    ("move", "lines"),
    [
        ("mark([1, 2])", ["mark 1 2", "mark(1, 2)", "mark (1,2)", "mark [1, 2]", "mark((1, 2))"]),
        (
            "slide([1, 2], [-1, 0])",
            ["slide (1,2) (-1,0)", "slide (1, 2), (-1, 0)", "slide [1, 2] [-1, 0]"],
        ),
        ("press({0, 2})", ["press 0 2", "press(2, 0)", "press {0, 2}", "press corners"]),
        ("press({1})", ["press 1", "press({1})", "press({0, 1} - corners)", "press(some={1})"]),
        ("press(set())", ["press", "press()", "press(set())"]),
        ("carry({'a hen', 'fox'})", ["carry fox 'a hen'"]),
        ("bet(1/2, -1)", ["bet 1/2 -1", "bet 0.5, -1", "bet(1 / 2, -1)"]),
    ],
)
def test_picks_that_are_lists_or_sets_may_be_typed_plainly(move, lines):
    assert {str(moves.read(instance(BOARD), line, [])) for line in lines} == {move}


def test_a_hint_gets_longer_than_a_reply(monkeypatch):
    limits = []
    monkeypatch.setattr(timing, "processor_limit", lambda s: nullcontext(limits.append(s)))
    thinker = timing.Thinker(instance(PILE), 3)
    thinker.attempt(id), thinker.attempt(id, insist=True)
    assert limits == [3, 12]


def test_hints_from_packed_states_solve_a_puzzle_in_the_fewest_moves():
    with puzzles.forced():
        assert "Solved in 7 moves" in Talk("wolf-goat-cabbage").by_hints()


def test_undo_takes_back_the_reply_too_and_works_after_the_end():
    talk = Talk(PILE)
    talk("3"), talk("3")
    assert "Player 2 has won." in talk.last
    assert "Play is over" in talk("1")
    assert "pile = 4" in talk("undo")
    assert "pile = 10" in talk("undo")


def test_either_side_may_follow_a_rule():
    assert "Player 2 plays take(3) (by `copy`). pile = 4" in Talk(PILE, follow=["copy"])("3")
    assert "`ones` plays take(1)." in Talk(PILE)("follow")
    both = Talk(PILE, own=[1, 2], follow=["ones", "copy"])
    assert "after 10 moves. Player 1 has no move. Player 2 has won." in both.opening


def test_rules_that_never_end_pause():
    loop = 'kind = "process"\nstate.x = [0]\nmoves.wait = {}\nstrategies.idle.play = "wait()"'
    talk = Talk(loop, follow=["idle"])
    assert "Press Enter" in talk.opening
    assert talk("").count("wait()") == 200


def test_a_failing_rule_is_an_error_and_play_goes_on():
    talk = Talk(PILE.replace('when = "k <= pile", ', "").replace("= 10", "= 2"), own=[1, 2])
    talk("3")
    assert "`pile` cannot be -1" in talk.errors[0].message
    assert "pile = 1" in talk("1")


@pytest.mark.parametrize(
    ("puzzle", "lines", "least"),
    [("kuhn-poker", ["hint", "take(9)"], 6), (SHELLS, ["lift(0)", "moves"], 3)],
)
def test_deals_that_look_alike_are_told_alike(puzzle, lines, least):
    told, deals = {}, set()
    for seed in range(20):
        talk = Talk(puzzle, seed=seed)
        deals.add(talk.state)
        sight = talk.state[0][0] if puzzle == "kuhn-poker" else talk.state[0] == 0
        text = [talk.opening, *map(talk, lines)]
        assert told.setdefault(sight, text) == text
    assert len(deals) == least > len(told)


def test_a_picture_shows_only_what_the_player_can_tell():
    talk = next(t for seed in range(9) if (t := Talk(SHELLS, seed=seed)).state != (0,))
    assert "| ? ? ? |" in talk.opening
    assert "| . ? ? |" in talk("lift(0)")


def test_the_other_players_move_stays_hidden():
    assert "Player 1 moves (by an optimal strategy)." in Talk("morra", own=[2]).opening


def test_a_huge_deal_with_endless_moves_can_be_played():
    talk = Talk(DECK, seconds=0.05)
    assert "too many to count" in talk.opening
    assert "too large to solve" in talk("hint")
    assert f"You see [{talk.state[0][0]}]." in talk("turn(999999999)")
    assert "Play is over after 2 moves." in talk("5")


def test_a_large_game_says_so_once_and_calls_no_reply_best():
    talk = Talk("domineering", seconds=0.05, rows=9, columns=9)
    first, second = talk("0 0"), talk(talk.last.split("player 1: ")[1].split("), ")[0] + ")")
    assert "too large to solve quickly" in first
    assert "too large" not in second
    assert "(at random)" in second


def test_a_strategy_with_too_many_states_is_played_against_one():
    talk = Talk("twenty-questions", n=10**12)
    assert "draws one and plays at random" in talk.opening
    assert "You observe False." in talk("ask(2)")
    assert "secret" not in talk.opening + talk.last
    assert "too many to follow" in talk("hint")
    assert "too many to follow" not in talk("ask(3)")


@pytest.mark.parametrize(
    ("keys", "share"),
    [
        ('random.a = [1, 2], random.b = "range(a)"', 3 / 4),
        ('random.b = "weighted({0: 1, 1: 4})"', 1 / 5),
        ('random.b = "range(3)", weight = "3 - b"', 1 / 2),
        ('random.s = "subsets(range(3))", random.b = "[len(s)]"', 1 / 8),
    ],
)
def test_draws_have_the_chances_that_the_format_gives(keys, share):
    found = instance(f'kind = "process"\nstate.x = "range(4)"\nmoves.m = {{{keys}, next.x = "b"}}')
    random = Random(0)
    ends = Counter(chance.outcome(found, (0,), Move("m"), 0, random).state for _ in range(2000))
    assert ends[0,] / 2000 == pytest.approx(share, abs=0.03)

"""Rules that can be read two ways: refused at any size, with an answer for each spelling."""

from fractions import Fraction
from math import inf

import pytest

from tests.clarity.support import refusal, result, value
from verifier.clarity import rules


@pytest.fixture
def unsampled(monkeypatch):
    """Only the evidence can then show what play reaches."""
    monkeypatch.setattr(rules.Watch, "_sample", lambda self, tries: None)


def one_move(keys, state='{won = "bool", done = "bool"}'):
    head = f'kind = "process"\nstate = {state}\nstart = {{won = false, done = false}}\n'
    return f'{head}rules.stop = "done"\n[moves.go]\nnext.done = true\n{keys}\n'


MONTY = 'random.car = "range(3)"\nrandom.opened = {}\n{}\nnext.won = "car == 3 - opened"'
THREE = 'random.a = "range(3)"\nrandom.b = "range(3)"\nrandom.c = "range(3)"\nnext.won = "a == b"\n'


@pytest.mark.parametrize(
    "keys",
    [
        MONTY.format('"range(3)"', 'weight = "opened not in (0, car)"'),
        MONTY.format('"range(3)"', 'weight = "0 if opened in (0, car) else 1"'),
        MONTY.format('"{0, 1, 2} - {car}"', 'weight = "opened != 0"'),
        THREE + 'weight = "c != a and c != b"',  # each keeps its chances, but not the pair
        THREE + 'weight = "a < b"',
        MONTY.format('"range(3)"', 'weight = "0 if opened in (0, car) else 1/2"'),
        MONTY.format('"range(3)"', 'given = "opened != 0"\nweight = "opened != car"'),
        THREE.replace("range(3)", "range(60)") + 'weight = "c > a"',  # too many to go through
    ],
)
def test_a_condition_that_bends_an_earlier_draw(keys):
    error = refusal(one_move(keys), "P(won)")
    assert error.place.key == "moves.go.weight" and "`given`" in error.message


@pytest.mark.parametrize(
    ("keys", "chance"),
    [
        (MONTY.format('"{1, 2} - {car}"', ""), Fraction(2, 3)),
        (MONTY.format('"range(3)"', 'given = "opened not in (0, car)"'), Fraction(1, 2)),
        (THREE + 'weight = "len({a, b, c}) == 3"', 0),
        (THREE + 'given = "b > 0"\nweight = "b > 0 or a == 1"', Fraction(1, 3)),
        (THREE + 'weight = "a != 0"', Fraction(1, 3)),
        (THREE + 'weight = "c != 0"', Fraction(1, 3)),
        (THREE + 'weight = "1 + (a < b)"', Fraction(1, 4)),
    ],
)
def test_other_weights_and_conditions(keys, chance):
    assert value(one_move(keys), "P(won)") == chance


LATE_HOST = """
kind = "process"
state = {{x = "range({size} + 2)", won = "bool"}}
start = {{x = 0, won = false}}
rules.stop = "x > {size}"
[moves.step]
random.car = "range(3)"
random.opened = "range(3)"
weight = "x < {size} or opened not in (0, car)"
next = {{x = "x + 1", won = "car == 3 - opened"}}
"""


@pytest.mark.parametrize("size", [50, 20_000])
def test_a_draw_that_is_bent_only_at_the_end(unsampled, size):
    assert f"x = {size}," in refusal(LATE_HOST.format(size=size), "P(won)").context


@pytest.mark.parametrize(
    "move",
    [
        "[moves.go]\nrandom.die = [1, 2]\npick.keep = [0, 1]",
        "[moves.go]\npick.a = [0]\nrandom.die = [1, 2]\npick.keep = [0, 1]",
        "[moves.go.random]\ndie = [1, 2]\n[moves.go.pick]\nkeep = [0, 1]",
        "moves.go = {random.die = [1, 2], pick.keep = [0, 1]}",
        "moves.go = {pick.a = [0], random.die = [1, 2], pick.keep = [0, 1]}",
        "moves = {a = {pick.keep = [0]}, go = {random = {die = [1]}, pick = {keep = [0, 1]}}}",
        '"moves" = {"go" = {"random" = {"die" = [1, 2]}, "pick" = {"keep" = [0, 1]}}}',
    ],
)
def test_a_pick_written_after_a_draw(move):
    text = f'kind = "process"\nstate.x = "bool"\n{move}'
    assert refusal(text, "reachable()").place.key == "moves.go.pick.keep"
    swapped = text.replace("random", "#").replace("pick", "random").replace("#", "pick")
    if "pick.a" not in move:
        assert value(swapped, "reachable()") == 2


COINS = """
kind = "process"
params.owed = {}
state.left = "range(owed + 1)"
start.left = "owed"
rules.stop = "left == 0"
moves.pay = {{pick.coin = [3, 5], when = "coin <= left", next.left = "left - coin"}}
strategies.threes.play = "pay(3)"
"""


@pytest.mark.parametrize(("owed", "fewest", "blocked"), [(11, 3, 2), (100_001, 20_001, 20_000)])
def test_a_dead_end(unsampled, owed, fewest, blocked):
    text = COINS.format(owed)
    assert 'stuck = "fails"' in refusal(text, "expected_cost()").message
    assert value(text + 'rules.stuck = "fails"', "expected_cost()") == fewest
    assert value(text + 'rules.stuck = "ends"', "expected_cost()") == blocked


def test_only_the_play_in_the_question_counts():
    assert value(COINS.format(12), "expected_cost(following=threes)") == 4
    assert value(COINS.format(11), "P(left == 0)") == 1
    assert "left = 2" in refusal(COINS.format(11), "expected_cost(following=threes)").context


def test_a_dead_end_that_fails_is_as_if_play_never_ended():
    text = COINS.format(11) + 'rules.stuck = "fails"'
    assert value(text, "[P(left == 1), P(True), expected_cost(following=threes)]") == (0, 1, inf)
    assert value(text, "expected_gain()") == 0
    assert "every way of playing" in refusal(text, "expected_gain(following=threes)").message


HUGE = """
kind = "{}"
state = {{junk = "array(60, range(9))", x = "range(4)"}}
start.x = 1
{}
"""


@pytest.mark.parametrize(
    ("kind", "keys", "source", "remedy"),
    [
        (
            "process",
            'rules.stop = "x == 0"\n'
            'moves.go = {when = "x < 3", random.d = [-1, 1], next.x = "x+d"}',
            "expected_cost()",
            '`stuck = "ends"`',
        ),
        (
            "process",
            'moves.go = {random.d = [-1, 1], next.x = "x if x in (0, 3) else x + d"}',
            "P(x == 3)",
            "`rules.stop`",
        ),
        (
            "game",
            'rules.win = "x == 0"\nmoves.go = {when = "x < 3", pick.d = [-1, 1], next.x = "x + d"}',
            "win_chance(1)",
            '`stuck = "draws"`',
        ),
        (
            "strategy",
            'rules.goal = "x == 0"\nmoves.go = {when = "junk[0] > 3", next.x = "0"}',
            "always(x == 1)",
            "`adaptive = false`",
        ),
    ],
)
def test_a_sample_finds_it_where_nothing_could_be_solved(kind, keys, source, remedy):
    assert remedy in refusal(HUGE.format(kind, keys), source).message


RUIN = """
kind = "process"
state.money = "range({0} + 1)"
start.money = 1
rules.stop = "money == 0"
moves.bet = {{random.step = [-1, 1], next.money = "money if money == {0} else money + step"}}
"""


@pytest.mark.parametrize("top", [4, 4000])
def test_an_absorbing_state(unsampled, top):
    text = RUIN.format(top)
    assert f"money = {top}" in refusal(text, f"P(money == {top})").context
    assert value(text, "P(money == 0)") == Fraction(top - 1, top)
    assert value(text, "P(money >= 0, given=money < 2)") == 1
    stopped = text.replace('"money == 0"', f'"money in (0, {top})"')
    assert value(stopped, f"P(money == {top})") == Fraction(1, top)


PILE = """
kind = "game"
state.pile = "range({0} + 1)"
start.pile = {0}
rules.win = "pile == 0"
moves.take = {{pick.k = {1}, when = "k <= pile", next.pile = "pile - k"}}
"""


@pytest.mark.parametrize("source", ["winner()", "game_length()", "winning_moves()"])
@pytest.mark.parametrize("size", [13, 5003])
def test_a_player_who_gets_stuck(unsampled, size, source):
    assert "pile = 1" in refusal(PILE.format(size, [2, 3]), source).context


def test_a_game_in_which_nobody_does():
    assert value(PILE.format(12, [1, 2, 3]), "winner()") == 2
    assert value(PILE.format(3, [2, 3]), "winner(after=[take(3)])") == 1
    assert value(PILE.format(11, [2, 3]) + 'rules.stuck = "loses"', "winner()") == 2


POINTS = """
kind = "game"
state.left = "range(3)"
start.left = 2
moves.take = {when = "left > 0", gain = "left", next.left = "left - 1"}
"""


@pytest.mark.parametrize("source", ["winner()", "wins(1)", "win_chance(1)"])
def test_a_winner_where_there_are_points(source):
    assert "`margin()`" in refusal(POINTS, source).message
    assert value(POINTS + 'rules.stuck = "loses"', "[winner(), margin()]") == (2, 1)


@pytest.mark.parametrize(
    ("keys", "source", "is_refused"),
    [
        ('cost = "1 + won"', "expected_gain()", True),
        ("cost = 0", "expected_gain()", False),
        ("cost = 2", "expected_gain() + 0 * expected_cost()", False),
        ('cost = 2\n[[claims]]\nthat = "cost_variance() == 0"', "expected_gain()", False),
    ],
)
def test_a_cost_that_nothing_asks_about(keys, source, is_refused):
    text = one_move(f"gain = 5\n{keys}")
    if is_refused:
        assert refusal(text, source).place.key == "moves.go.cost"
    else:
        assert value(text, source) == 5


DRIFT = """
kind = "strategy"
state.x = "range(40)"
start.x = 0
rules.goal = "x == 39"
moves.drift = {when = "x < 38", adversary.by = "[1, 2] if x == 30 else [1]", next.x = "x + by"}
"""


def test_a_move_that_only_some_possible_states_allow(unsampled):
    assert "drift()" in refusal(DRIFT, "reachable()").message
    assert value(DRIFT + 'rules.see = "x"', "reachable()") == 39
    assert value(DRIFT.replace("[1, 2]", "[1]"), "reachable()") == 39
    ruled = DRIFT.replace("x == 39", "x >= 31") + 'strategies.on.play = "drift()"'
    assert value(ruled, "always(x < 33, following=on)") is True
    assert result(DRIFT + "rules.adaptive = false", "reachable()").known

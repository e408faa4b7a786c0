"""Wide numbers where they meet tables, sweeps, plans, arguments and the guard."""

from fractions import Fraction

import pytest

from tests.support import instance, settle
from verifier.compile.game.ground import ground_game


def value(text, source, engine="auto"):
    return settle(text, source, engine).finding.value


def test_a_state_that_the_conditions_exclude_may_be_past_a_limit():
    text = """kind = "counting"
state = {n = "range(10**12)", m = "range(10**12)"}
rules.given = "n < 30 and m < 80"
"""
    assert value(text, "count(factorial(n) + 1 == m * m)", "sat") == 3  # Brocard's: 4, 5 and 7


def test_the_remainder_of_a_multiple_of_very_many_values():
    text = 'kind = "counting"\nstate = {p = "[n * n for n in range(21_000)]", d = "array(3, bool)"}'
    hits = sum(w * ((3 * n * n + k) % 7 == 0) for n in range(7) for k, w in enumerate([1, 3, 3, 1]))
    assert value(text, "P((3 * p + sum(d)) % 7 == 0)") == Fraction(hits, 7 * 8)


def test_the_mean_of_a_mean_is_found_by_linearity():
    text = 'kind = "counting"\nstate.d = "permutations(range(1, 101), size=20)"'
    assert value(text, "E(mean(d))") == Fraction(101, 2)


@pytest.mark.parametrize("half", ["x / 2", "x >> 1", "(x << row[0]) >> (1 + row[0])"])
def test_a_plan_on_a_wide_variable(half):
    text = f"""kind = "strategy"
state = {{x = "range(1100)", row = "array(20, bool)"}}
rules = {{given = "x % 4 == 0", goal = "x < 275"}}
moves.halve = {{when = "x % 2 == 0", next.x = "{half}"}}
"""
    assert value(text, "works([halve(), halve()])", "sat") is True
    assert value(text, "works([halve()])", "sat") is False


@pytest.mark.parametrize(
    ("move", "invariant"),
    [
        ('when = "b > 1", next = {a = "b - 1", b = "b - 1"}', "a % b == 0"),
        ('when = "a % 2 == 0", next.a = "a / 2"', "a % 3 == 0"),
    ],
)
def test_an_argument_about_a_next_value_that_is_right_only_behind_its_guard(move, invariant):
    text = f"""kind = "strategy"
state = {{a = "range(100)", b = "range(1, 12)", row = "array(30, bool)"}}
start = {{a = 66, b = 11}}
rules = {{see = "[a, b]", goal = "a == 100"}}
moves.down = {{{move}}}
arguments.why.invariant = "{invariant}"
"""
    assert value(text, "valid(why)", "sat") is True


def test_a_weighted_pick_in_a_compiled_game():
    text = """kind = "game"
state.a = "range(300)"
start.a = 299
moves.take = {pick.k = "weighted({1: 1, 2: 3})", when = "a >= k", next.a = "a - k"}
"""
    assert len(ground_game(instance(text)).sides[0].moves) == 2

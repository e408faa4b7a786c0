"""Functions that call themselves, and results that are remembered."""

import pytest

from tests.language.support import error_of
from verifier.language import limits, remembering
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle
from verifier.language.values import show

TEXT = """
kind = "game"
params.n = 2
state.x = "range(5)"
moves.wait = {}

[define]
fibonacci = "lambda k: k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)"
even = "lambda k: k == 0 or odd(k - 1)"
odd = "lambda k: k != 0 and even(k - 1)"
heavy = "lambda k: k and 1 + heavy(max([k - 1], key=lambda j: sum(heavy(i) for i in [j])))"
same = "lambda v, k: v if k == 0 else same(v, k - 1)"
power = "lambda k: 1 if k == 0 else n * power(k - 1)"
falling = "lambda: 1 if n == 0 else n * at(falling(), n=n - 1)"
here = "lambda k: there(k - 1) if k else 0"
there = "lambda k: here(k) + 10 * x + player"
endless = "lambda k: endless(k + 1)"
largest = "lambda row, v: max([v, *(n * y for y in row)])"
"""


def value(source):
    instance = Instance(read_puzzle(TEXT))
    return instance.value(instance.puzzle.expression(source))


def test_results_are_remembered():
    assert value("fibonacci(90)") == 2880067194370816120


def test_calls_nest_to_the_limit_and_no_further():
    assert value(f"odd({limits.RECURSION - 1})") is True
    assert "nest more than 5,000 deep" in error_of(value, f"odd({limits.RECURSION})").message
    assert "nest more than" in error_of(value, "endless(0)").message
    assert value("heavy(1200)") == 1200  # through generators and keys, which use the C stack


def test_true_is_not_taken_for_1():
    values = "[1, True, [1], [True], [[1]], [[True]], {1: 1}, {1: True}, 1]"
    assert show(value(f"[same(v, 2) for v in {values}]")) == values
    assert show(value("[largest([0], v) for v in [1, True, 1]]")) == "[1, True, 1]"
    assert value("[same({1: 1}, 1), same(tally([1]), 1)][1][7]") == 0


def test_functions_and_bounds_are_arguments_too():
    assert value("[same(lambda: k, 3)() for k in range(3)]") == (0, 1, 2)
    assert value("floor(same(sqrt(5), 3))") == 2


def test_at_reaches_them():
    assert value("[power(3), at(power(3), n=3), power(3)]") == (8, 27, 8)
    assert value("[[f(3), at(f(3), n=3), f(3)] for f in [power]]") == ((8, 27, 8),)
    assert value("[[f([1], 0), at(f([1], 0), n=3)] for f in [largest]]") == ((2, 3),)
    assert value("at(at(power, n=3)(2), n=5)") == 9
    assert value("at(falling(), n=5)") == 120


def test_each_state_and_player_has_its_own_results():
    instance = Instance(read_puzzle(TEXT))
    node = instance.puzzle.names.resolve(
        instance.puzzle.state["x"].place._replace(source="here(2)")
    )
    assert node.reads == {"x", "player"}
    for x, player in [(1, 1), (1, 2), (3, 2), (1, 1)]:
        assert instance.value(node, instance.scope((x,), player)) == 2 * (10 * x + player)


@pytest.mark.parametrize("called", "fgh")
def test_a_rule_cannot_peek_through_recursion(called):
    text = f"""
        kind = "strategy"
        state.secret = "range(3)"
        define.f = "lambda k: g(k - 1) if k else secret"
        define.g = "lambda k: h(k)"
        define.h = "lambda k: f(k)"
        moves.say.pick.k = "range(3)"
        strategies.cheat.play = "say({called}(1))"
    """
    assert "cannot read `secret`" in error_of(read_puzzle, text).message


def test_the_rules_cannot_ask_through_recursion():
    text = (
        TEXT + """f = "lambda k: g(k) + winner()"\ng = "lambda k: f(k)"\n[rules]\nwin = "g(1)" """
    )
    assert "cannot ask a question" in error_of(read_puzzle, text).message


def test_only_functions_may_lie_on_a_cycle():
    text = TEXT + 'f = "lambda: g() + t"\ng = "lambda: f()"\nt = "g()"'
    assert "t -> g -> f -> t" in error_of(read_puzzle, text).message


def test_remembering_stops_where_arguments_never_come_again(monkeypatch):
    monkeypatch.setattr(remembering, "_TRIAL_CALLS", 10)
    for period, pays in ((1000, False), (11, True)):
        results = remembering.Results()
        for k in [0, 0, 0, 0, *range(30)]:
            if results.pays and results.recall((k % period,)) is None:
                results.keep((k % period,), k)
        assert results.pays is pays

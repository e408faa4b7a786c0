"""Arguments that come near to showing what is false, and honest ones that are easily lost."""

from functools import partial

import pytest

from tests import support
from tests.regions.test_claims import ARITHMETIC, NATURAL, claimed, rules_of, ruling
from tests.regions.test_puzzles import for_every
from tests.soundness.regions import proof_of
from verifier.engines.engine import Engine
from verifier.kernel.regions import flaw_at
from verifier.language.errors import PuzzleError


def is_proved(rules, that):
    """For every n, with no look at small cases, as if by a certificate."""
    instance = support.instance(claimed(rules, that, n=NATURAL))
    return proof_of(for_every(instance, instance.puzzle.claims[0]), may_guess=False) is not None


def constant(first, value, later="f(k - 1)"):
    argument = f'{{answers = "f(n)", value = "{value}", decreasing = "n"}}'
    definition = f'define.f = "lambda k: {first} if k == 0 else {later}"'
    return f"{ARITHMETIC}{definition}\narguments.closed = {argument}\n"


@pytest.mark.parametrize(
    ("first", "value", "that"),
    [
        ("{1: 1, 2: 0}", "tally([1])", "len(f(n)) == 1"),
        ("[{1: 1, 2: 0}]", "[tally([1])]", "len(f(n)[0]) == 1"),
        ("array(1, [{1: 1, 2: 0}])", "[[tally([1])]]", "len(f(n)[0][0]) == 1"),
        ("{1: 1, 1: 1, 2: 1}", "{1: 1, 2: 1}", "at(P(a == 1), m=n) == 1/2"),
    ],
)
def test_a_table_does_not_stand_in_for_an_equal_one(first, value, that):
    rules = constant(first, value) + ('state.a = "weighted(f(m))"' if "P(" in that else "")
    assert support.ask(rules, that) is False
    assert not is_proved(rules, that)


def test_a_definition_may_give_a_list():
    assert is_proved(constant("[1, 'a', {2}]", "[1, 'a', {2}]"), "f(n)[1] == 'a'")


def test_an_induction_through_at_does_not_assume_itself():
    rules = constant("m", "m", later="at(f(k - 1), m=m + 1)")
    assert support.ask(rules, "f(3)") == 4
    assert not is_proved(rules, "f(n) == m")


TOLLS = """kind = "strategy"
params.n = 3
state.x = "range(n + 1)"
start.x = "n"
rules = {stop = "x == 0", see = "x"}
arguments.dearest = {answers = "least_cost()", value = "2 * x"}
[moves.go]
adversary.toll = [1, 2]
cost = "toll"
next.x = "x - 1"
"""


def test_a_cost_that_the_player_cannot_tell_gives_no_verdict():
    with pytest.raises(PuzzleError, match="sees no difference"):
        support.ask(TOLLS, "least_cost()")
    assert not is_proved(TOLLS, "least_cost() == 2 * n")
    assert is_proved(TOLLS + 'observe = "toll"', "least_cost() == 2 * n")
    assert support.ask(TOLLS, "valid(dearest)") is False
    assert support.ask(TOLLS, "valid(dearest) and least_cost() == 2", n=1) is True


def test_whether_an_argument_is_valid_does_not_depend_on_the_moves_that_are_tried():
    rules = """kind = "strategy"
    params.n = 3
    state = {x = "range(n + 1)", y = [0, 1]}
    start = {x = "n", y = 0}
    rules.stop = "x == 0"
    moves.aside = {when = "x == 2", next = {x = 1, y = 1}}
    moves.ahead.next = {x = "x - 1", y = 0}
    [arguments.steps]
    answers = "fewest_moves()"
    value = "x"
    decreasing = "-1 if [x, y] == [1, 1] else x"
    best = "ahead()"
    """
    instance, chosen = support.instance(rules), {"the part": "state", "the mover": 0}
    assert flaw_at(instance, instance.puzzle.valuings["steps"], chosen | {"x": 2, "y": 0})
    assert support.ask(rules, "valid(steps)") is False


def test_a_walk_needs_a_start_for_every_n_too():
    rules = """kind = "process"
    params.n = 3
    state.x = "range(0, inf)"
    moves.step.next.x = "x + n"
    arguments.rises.invariant = "x >= 0"
    """
    assert is_proved(rules + "start.x = 0", "always(x >= 0)")
    assert not is_proved(rules, "always(x >= 0)")


def test_the_player_may_be_an_unknown_number():
    that = "not 1 <= n <= 2 or wins(n) == (n == 1)"  # the first player takes all
    assert is_proved(rules_of("take-three"), that)
    assert not is_proved(rules_of("take-three"), that.replace("(n == 1)", "True"))


def test_a_proof_may_be_paused_in_a_deep_recursion(monkeypatch):
    monkeypatch.setattr("verifier.engines.tuning.TURN", 1)
    monkeypatch.setattr("verifier.engines.regions.Engine", partial(Engine, trial=1))
    rules = ARITHMETIC + 'define.g = "lambda k: n * n >= n if k == 0 else g(k - 1)"'
    assert ruling(rules, "g(300)", n=NATURAL).holds


@pytest.mark.parametrize(
    ("body", "that", "failing"),
    [
        ("2 + 3 * k if k < 2 else 5 * f(k - 1) - 6 * f(k - 2)", "f(n) == 2**n + 3**n", {}),
        ("k and f(k - 1) + k * factorial(k)", "factorial(n + 1) - 1 == f(n)", {}),
        ("k == 0 or not f(k - 1)", "f(2 * n)", {}),
        ("k and f(k - 1) + min(k, 40) * factorial(k)", "f(n) == factorial(n + 1) - 1", {"n": 41}),
    ],
)
def test_a_recurrence_needs_no_argument(body, that, failing):
    found = ruling(f'{ARITHMETIC}define.f = "lambda k: {body}"', that, n=NATURAL)
    assert (found.holds, found.failing) == (not failing, failing)


def test_a_geometric_series_is_summed_for_every_ratio():
    rules = ARITHMETIC + 'define.f = "lambda k: 1 if k == 0 else x**k + f(k - 1)"'
    assert ruling(rules, "f(n) == (1 - x**(n + 1)) / (1 - x)", n=NATURAL, x="reals(0, 1)").holds

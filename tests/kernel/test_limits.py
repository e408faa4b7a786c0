"""A limit of ours is no fact about a puzzle, so no argument or symmetry may rest on it."""

import re

import pytest

from tests.support import ROOT, ask, instance, question
from verifier.compile.arguments.problems import queries
from verifier.compile.interchange import Differences
from verifier.kernel import judge
from verifier.kernel.proofs.argument import Deduction, EveryState, FlawedState, Inference
from verifier.language import limits
from verifier.language.errors import OverLimit, Unsupported
from verifier.language.intervals import Undecided
from verifier.model.interchange import Interchange
from verifier.solving import Unsettled

COUNTER = """kind = "process"
define.depth = "lambda k: 0 if k == 0 else 1 + depth(k - 1)"
define.stuck = "lambda k: stuck(1 - k)"
state.n = "[1, 2, 0]"
start.n = 0
rules.stop = "n == 2"
moves.go = {{next.n = "n + 1", gain = "{}"}}
arguments.a.invariant = "{}"
"""


@pytest.fixture(autouse=True)
def shallow(monkeypatch):
    monkeypatch.setattr(limits, "RECURSION", 50)


def test_an_invariant_cannot_fail_in_a_state_and_then_hold_there():
    text = COUNTER.format("depth(30)", "n == 0 or (n == 1 and depth(60) > 0)")
    forged = Deduction((Inference("a", "always", EveryState(), EveryState()),))
    with pytest.raises(Undecided, match="nest more than 50 deep"):  # play does reach n = 2
        judge.check(question(text, "always(n < 2)"), forged)


def test_a_deep_call_is_no_flaw():
    text = COUNTER.format("depth(60 - 30 * n)", "True")
    assert judge.check(question(text, "valid(a)"), EveryState()).value is True
    with pytest.raises(Undecided, match="nest more than 50 deep"):
        judge.check(question(text, "valid(a)"), FlawedState((0,)))


def test_a_call_that_waits_for_itself_is_one():
    assert ask(COUNTER.format("stuck(n)", "True"), "valid(a)") is False


TOO_LARGE = [
    "len(set(range(10 ** 7))) > 0",
    "len([k for k in range(10 ** 7)]) > 0",
    "2 ** 10 ** 7 > 0",
    "factorial(10 ** 6) > 0",
    "len([0] * 10 ** 7) > 0",
    "int('1' * 5000) > 0",
    "depth(60) > 0",
]


@pytest.mark.parametrize("truth", TOO_LARGE)
@pytest.mark.parametrize("engine", ["sat", "search"])
def test_no_limit_makes_a_valid_argument_invalid(truth, engine):
    for text in (COUNTER.format(0, f"n < 1 or {truth}"), COUNTER.format(f"n and {truth}", "True")):
        with pytest.raises(Unsettled, match=r"limit|at most|nest more"):
            ask(text, "valid(a)", engine)


@pytest.mark.parametrize("truth", TOO_LARGE)
def test_none_is_compiled_as_a_failure_where_that_is_a_fact(truth):
    text = COUNTER.format(0, f"n < 1 or {truth}").replace('"n == 2"', f'"n == 2 and {truth}"')
    found = instance(text)
    with pytest.raises(Unsupported):
        list(queries(found, found.puzzle.arguments["a"]))
    with pytest.raises(Unsupported):
        swap = Interchange((0, 1), False, ((True,),))
        Differences(question(text, "expected_cost()"), swap, None, None)


def test_one_behind_a_guard_is_no_matter_in_a_count():
    text = COUNTER[: COUNTER.index("state")].replace("process", "counting")
    text += 'state.x = "array(30, range(4))"'
    assert ask(text, "possible(x[0] >= x[1] and depth(x[0] - x[1]) == 3)", "sat") is True
    with pytest.raises(OverLimit, match="nest more"):
        ask(text, "P(depth(x[0] - x[1]) == 3)")


def test_no_checker_catches_more_than_it_names():
    for path in (*ROOT.glob("verifier/kernel/**/*.py"), *ROOT.glob("verifier/model/**/*.py")):
        assert not re.search(r"(except|suppress)\W*(Base)?Exception|except:", path.read_text()), (
            path
        )

"""A call that nests too deeply may succeed later, so no argument may rest on its failing."""

import pytest

from tests.support import ask, question
from verifier.kernel import judge
from verifier.kernel.proofs.argument import Deduction, EveryState, FlawedState, Inference
from verifier.language import limits
from verifier.language.intervals import Undecided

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
    with pytest.raises(Undecided, match="nest too deeply"):  # play does reach n = 2
        judge.check(question(text, "always(n < 2)"), forged)


def test_a_deep_call_is_no_flaw():
    text = COUNTER.format("depth(60 - 30 * n)", "True")
    assert judge.check(question(text, "valid(a)"), EveryState()).value is True
    with pytest.raises(Undecided, match="nest too deeply"):
        judge.check(question(text, "valid(a)"), FlawedState((0,)))


def test_a_call_that_waits_for_itself_is_one():
    assert ask(COUNTER.format("stuck(n)", "True"), "valid(a)") is False

"""A `next` value may leave its range behind a guard; and if a compiled form is wrong even so,
the kernel's look at the rules themselves must notice."""

import pytest

from tests.support import ask, question, settle
from verifier.compile.game import conditions, live
from verifier.compile.graph import TermGraph
from verifier.kernel.evidence import Rejected
from verifier.kernel.game.forms import build
from verifier.kernel.judge import check
from verifier.kernel.proofs.game import InForm, Replies
from verifier.model.worlds import true_world
from verifier.solving import EngineFault

# The heaps balance, so whoever can pass wins. `a - b` is 0 or 1 only behind its guard.
NIM_WITH_A_PASS = """
    kind = "game"
    params = {b_starts = 0, heaps_start = [21, 42, 63]}
    state = {heaps = "array(3, range(64))", a = "range(2)", b = "range(2)", gap = "range(2)", token = "bool"}
    start = {heaps = "heaps_start", a = 0, b = "b_starts", gap = 0, token = true}
    rules.lose = "gap == 1 if b_starts == 0 else gap == 1 and a == 0"
    [moves.take]
    pick.h = "range(3)"
    pick.k = "range(1, heaps[h] + 1)"
    next.heaps = "put(heaps, h, heaps[h] - k)"
    [moves.spend]
    when = "token and a >= b"
    next = {gap = "a - b", token = false}
"""  # noqa: E501
ONLY_A_PASS = {"heaps_start": (0, 0, 0)}


def test_a_value_that_is_in_range_only_behind_its_guard():
    assert ask(NIM_WITH_A_PASS, "[winner(), at(winner(), b_starts=1)]") == (1, 2)
    with pytest.raises(Rejected):
        check(question(NIM_WITH_A_PASS, "winner()", **ONLY_A_PASS), InForm("split", Replies(2, ())))


def test_the_guard_alone_stops_a_verdict_on_an_unconfined_value(monkeypatch):
    monkeypatch.setattr(conditions, "confined", lambda graph, variable, new: new)
    monkeypatch.setattr(TermGraph, "truth", lambda graph, x: x)  # takes it for 0 or 1
    with pytest.raises(EngineFault, match=r"the evaluator differ .* spend\(\)"):
        settle(NIM_WITH_A_PASS, "winner()")
    with pytest.raises(Rejected, match="the evaluator differ"):
        check(question(NIM_WITH_A_PASS, "winner()", **ONLY_A_PASS), InForm("split", Replies(2, ())))


def test_the_guard_looks_past_the_start(monkeypatch):
    honest = live._kills

    def forgetful(*arguments):
        kills, alive = honest(*arguments)
        return [1 << move for move in range(len(kills))], alive

    monkeypatch.setattr(live, "_kills", forgetful)
    with pytest.raises(EngineFault, match="the evaluator differ"):
        settle("kayles", "nimber()", n=30)


@pytest.mark.parametrize("form", ["literal", "live", "packed"])
def test_an_engine_cannot_change_the_form_that_the_kernel_sees(form):
    arena = build(question("kayles", "winner()", n=5), form).arena
    for name, value in vars(arena).items():
        with pytest.raises(AttributeError):
            setattr(arena, name, None)
        assert name.startswith("_") or not isinstance(value, list | dict | set), name


def test_nor_the_moves_of_a_process():
    world = true_world(question("gamblers-ruin", "expected_cost()"))
    assert hash(world.options(world.start.children[0]))  # so nothing in them is mutable
    with pytest.raises(AttributeError):
        world.start = None

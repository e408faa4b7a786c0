"""A walk that is worked out by hand is accepted, and each forgery of it breaks one condition."""

import pytest

from tests.kernel.test_game import PILE, with_rule
from tests.soundness.settings import NATIVE, WALKS, changed
from tests.support import question
from verifier.engines.engine import Effort
from verifier.engines.game import routes
from verifier.kernel.evidence import Rejected
from verifier.kernel.game import walk
from verifier.kernel.game.forms import build
from verifier.kernel.judge import check
from verifier.kernel.proofs.game import InForm, Walk

ONE, TWO = 0, 1  # the choices, where at least one must be taken


def walking(answer, *promises, form="packed"):
    """Each is a choice and a length: 2d + 1 for a win in d, 2d for a loss in d, or 0 for a draw."""
    choices, lengths = zip(*promises)
    return InForm(form, Walk(answer, (bytes(choices),), (bytes(lengths),)))


# From 4, take one. The other leaves 2 or 1, all of which is then taken.
WINNING = (ONE, 7), (TWO, 3), (ONE, 3)


def test_a_true_walk_passes():
    assert check(question(PILE, "winner()"), walking(1, *WINNING)).value == 1
    assert check(question(PILE, "wins(1, within=3)"), walking(True, *WINNING)).value is True


@pytest.mark.parametrize(
    ("source", "forged"),
    [
        ("winner()", walking(2, *WINNING)),
        ("winner()", walking(0, *WINNING)),
        ("winner()", walking(1, *WINNING[:2])),  # a reply is missing
        ("winner()", walking(1, (TWO, 7), *WINNING[1:])),  # a losing move
        ("winner()", walking(1, *WINNING[:2], (TWO, 3))),  # an illegal one
        ("winner()", walking(1, *WINNING[:2], (200, 3))),  # and none at all
        ("winner()", walking(1, (ONE, 7), (TWO, 7), (ONE, 3))),  # the win comes no nearer
        ("winner()", walking(1, (ONE, 0), (TWO, 0), (ONE, 0))),  # only a draw is promised
        ("wins(1, within=2)", walking(True, *WINNING)),
        ("wins(1, within=2)", walking(True, (ONE, 5), (TWO, 1), (ONE, 1))),
        ("winner()", InForm("packed", Walk(1, ()))),
        ("winner()", InForm("packed", Walk(1, (bytes([ONE, TWO, ONE]),), (bytes([7, 3]),)))),
        ("winner()", InForm("packed", Walk(1, (bytes([ONE, TWO, ONE]),), (b"\xff" * 3,) * 8))),
        ("winner()", InForm("packed", Walk(1, (bytes([ONE, TWO, ONE]),), (b"\x7f" * 3,) * 8))),
        ("winner()", InForm("packed", Walk(1, (bytes([ONE, TWO, ONE]),), (bytes(3),) * 9))),
    ],
)
def test_a_forged_walk_is_rejected(source, forged):
    with pytest.raises(Rejected):
        check(question(PILE, source), forged)


def test_going_round_in_a_loop_holds_a_draw_but_wins_nothing():
    asked = question(PILE, "wins(1)", n=1, least=0)
    with pytest.raises(Rejected):
        check(asked, walking(True, (0, 9), (0, 5), (0, 1)))
    passing = question(PILE, "winner()", n=0, least=0)
    assert check(passing, walking(0, (0, 0))).value == 0


@pytest.mark.parametrize("settings", [WALKS, WALKS | NATIVE])
@pytest.mark.parametrize("within", [2**39, 10**13, 2**59 - 1, 2**59])
def test_a_walk_may_hold_out_for_any_number_of_moves(within, settings):
    asked = question(PILE, f"wins(2, within={within})")
    with changed(settings.items()):
        evidence = routes.search(build(asked, "packed"), Effort()).evidence
        assert isinstance(evidence.proof, Walk)
        assert check(asked, evidence).value is False


def test_an_ending_counts_for_whoever_it_favours():
    misere = question(with_rule(PILE, 'lose = "pile == 0"'), "winner()")
    with pytest.raises(Rejected):
        check(misere, walking(1, *WINNING))


def test_the_guard_notices_code_that_differs_from_the_form(monkeypatch):
    honest = walk.CheckedWalk.options
    monkeypatch.setattr(walk.CheckedWalk, "options", lambda *given: honest(*given)[1:])
    with pytest.raises(Rejected, match="machine code"):
        check(question(PILE, "winner()"), walking(1, *WINNING))

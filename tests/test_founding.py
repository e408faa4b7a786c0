"""The founding claims on the constraint engines alone, at their published sizes."""

from fractions import Fraction
from math import comb

import pytest

from tests.support import ask, settle
from verifier.kernel.proofs import RULES

KING_NEXT = "P(next_card == ('K', 'H'), given=first_ace_there)"


def test_sat_finds_seven_presses_and_refutes_six():
    enough, too_few = (settle("switches", f"sees_light({k})", engine="sat") for k in (8, 7))
    assert (enough.finding[:2], too_few.finding[:2]) == ((True, RULES), (False, RULES))
    assert len(enough.evidence.upper.moves) == 7
    assert too_few.evidence.lower.lrat


def test_sat_wins_the_coprime_game_in_nine_moves_and_not_in_eight():
    findings = [settle("coprime", f"wins(1, within={k})", engine="sat").finding for k in (9, 8)]
    assert [finding[:2] for finding in findings] == [(True, RULES), (False, RULES)]


def test_sat_finds_the_six_openings():
    openings = settle("coprime", "winning_moves()", engine="sat").finding
    assert {move.picks[0] for move in openings.value} == {5, 6, 12, 18, 24, 25}
    assert openings.trust == RULES


def test_cp_sat_counts_the_real_deck():
    assert ask("first-ace", KING_NEXT, engine="cpsat") == Fraction(35, 1824)


@pytest.mark.parametrize("position", [1, 2, 27, 48, 49])
def test_cp_sat_counts_any_position_and_card(position):
    later = 52 - position
    an_ace = Fraction(comb(later - 1, 2), comb(later, 3))
    other = "P(next_card == ('2', 'C'), given=first_ace_there)"
    ace = "P(next_card == ('A', 'S'), given=first_ace_there)"
    assert ask("first-ace", other, engine="cpsat", position=position) == (1 - an_ace) / 48
    assert ask("first-ace", ace, engine="cpsat", position=position) == an_ace / 4


@pytest.mark.parametrize(
    ("puzzle", "question", "engine"),
    [
        ("switches", "sees_light(7)", "search"),
        ("coprime", "wins(1, within=9)", "sat"),
        ("first-ace", KING_NEXT, "cpsat"),
    ],
)
def test_auto_gives_each_founding_question_to_the_quickest_engine(puzzle, question, engine):
    assert settle(puzzle, question).engines == [engine]

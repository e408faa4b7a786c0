"""Evidence worked out by hand is accepted, and each forgery of it breaks one condition."""

import pytest

from tests.support import question, settle
from verifier.kernel import formats
from verifier.kernel.evidence import Finding, Rejected
from verifier.kernel.formats.values import write_value
from verifier.kernel.judge import check
from verifier.language.errors import PuzzleError
from verifier.language.values import Move

# Take one or two, for as many points. The mover loses at 0 and 3; with `least = 0`, nobody does.
PILE = """
    kind = "game"
    params = {n = 4, least = 1}
    state.pile = "range(5)"
    start.pile = "n"
    [moves.take]
    pick.k = "range(least, 3)"
    when = "k <= pile"
    next.pile = "pile - k"
    gain = "k"
"""
# Mark a cell that has no marked neighbour. Rows of 1, 2 and 3 have the nimbers 1, 1 and 2.
ROW = """
    kind = "game"
    params.n = 3
    state.marked = "subsets(range(n))"
    start.marked = "set()"
    [moves.mark]
    pick.i = "range(n)"
    when = "not marked & {i - 1, i, i + 1}"
    next.marked = "marked | {i}"
"""


def with_rule(puzzle, rule):
    return puzzle.replace("[moves", f"rules.{rule}\n[moves")


def take(k):
    return write_value(Move("take", (k,)))


def strategy(answer, *entries):
    """Each entry is (pile, how many to take, sign, moves)."""
    rows = [[[[pile], 1], take(k), sign, moves] for pile, k, sign, moves in entries]
    return {"form": "literal", "answer": answer, "strategy": rows}


def table(key, *values):
    return {"form": "literal", key: [[[[pile], 1], value] for pile, value in values]}


def live(*entries, **more):
    """Each entry is (the live moves as bits, nimber) or (the same, a nimber it lacks, a reply)."""
    rows = [[f"{part:x}", k, *(f"{x:x}" for x in reply)] for part, k, *reply in entries]
    return {"form": "live", "nimbers": rows, **more}


def checked(puzzle, expression, evidence, **params):
    """The evidence is written as version 1 has it."""
    asked = question(puzzle, expression, **params)
    return check(asked, formats.read(1, asked, evidence))


UNKEPT, LATE, BRIEF = "more than the moves there can keep", "win in time", "hold out long enough"
WINNING = (4, 1, 1, 3), (2, 2, 1, 1), (1, 1, 1, 1)
LASTING = (3, 1, -1, 2), (2, 2, 1, 1)  # player 2 answers either opening, and lasts three moves
WAITING = [(pile, 0, 0, 0) for pile in range(5)]
ONLY_ONE = write_value(frozenset([Move("take", (1,))]))
NIMBERS = (0, 0), (1, 1), (2, 2), (3, 0), (4, 1)
MARGINS = (0, 0), (1, 1), (2, 2), (3, 1), (4, 0)
THREE = (0, 0), (0b1, 1), (0b111, 2)


def test_accepts_strategies():
    assert checked(PILE, "winner()", strategy(1, *WINNING)) == Finding(1, "rules")
    assert checked(PILE, "wins(1, within=3)", strategy(True, *WINNING)).value is True
    assert checked(PILE, "wins(1, within=2)", strategy(False, *LASTING)).value is False
    assert checked(PILE, "game_length()", strategy([1, 3], *WINNING, *LASTING)).value == 3
    assert checked(PILE, "winning_moves()", strategy(ONLY_ONE, *WINNING)).value == {
        Move("take", (1,))
    }
    assert checked(PILE, "winner()", strategy(0, *WAITING), least=0).value == 0


@pytest.mark.parametrize(
    ("expression", "evidence", "params", "reason"),
    [
        ("winner()", strategy(1), {}, LATE),
        ("winner()", strategy(1, *WINNING[:2]), {}, UNKEPT),
        ("winner()", strategy(2, *WINNING), {}, LATE),
        ("winner()", strategy(1, (4, 4, 1, 1)), {}, "illegal"),
        ("winner()", strategy(1, (4, 2, 1, 3), *WINNING[1:]), {}, UNKEPT),
        ("winner()", strategy(1, (4, 1, 1, 3), (2, 2, 0, 0), (1, 1, 1, 1)), {}, UNKEPT),
        ("wins(1, within=2)", strategy(True, *WINNING), {}, LATE),
        ("wins(1, within=2)", strategy(True, (4, 1, 1, 2), *WINNING[1:]), {}, UNKEPT),
        ("wins(1, within=0)", strategy(True, (1, 1, 1, 0)), {"n": 1}, UNKEPT),
        ("wins(1, within=3)", strategy(False, *LASTING), {}, BRIEF),
        ("wins(1, within=3)", strategy(False, (3, 1, -1, 3), (2, 2, 1, 1)), {}, UNKEPT),
        ("game_length()", strategy([1, 5], *WINNING, *LASTING), {}, BRIEF),
        ("game_length()", strategy([1, 1], *WINNING, *LASTING), {}, LATE),
        ("winning_moves()", strategy({"set": []}, *WINNING), {}, BRIEF),
        ("winning_moves()", strategy({"set": [take(1), take(2)]}, *WINNING), {}, LATE),
        # Waiting for ever is no win, and a draw needs a strategy for each player.
        ("winner()", strategy(1, *((p, 0, 1, 9) for p in range(5))), {"least": 0}, UNKEPT),
        ("winner()", strategy(0, *WINNING), {}, BRIEF),
        ("nimber()", strategy(1, *WINNING), {}, "does not answer"),
    ],
)
def test_rejects_forged_strategies(expression, evidence, params, reason):
    with pytest.raises(Rejected, match=reason):
        checked(PILE, expression, evidence, **params)


def test_accepts_tables():
    assert checked(PILE, "nimber()", table("nimbers", *NIMBERS)) == Finding(1, "rules")
    assert checked(PILE, "margin()", table("margins", *MARGINS)).value == 0
    assert checked(PILE, "margin(after=[take(2)])", table("margins", *MARGINS)).value == -2
    assert checked(ROW, "nimber()", live(*THREE)) == Finding(2, "compiled")
    assert checked(ROW, "nimber()", live(*THREE, symmetries=[[2, 1, 0]])).value == 2
    assert checked(ROW, "winner()", live((0, 0), (0b111, 0, 1))).value == 1


@pytest.mark.parametrize(
    ("puzzle", "expression", "evidence", "reason"),
    [
        (PILE, "nimber()", table("nimbers", *NIMBERS[:4], (4, 0)), "same nimber"),
        (PILE, "nimber()", table("nimbers", *NIMBERS[:4], (4, 3)), "out of reach"),
        (PILE, "nimber()", table("nimbers", *NIMBERS[:4], (4, -1)), "same nimber"),
        (PILE, "nimber()", table("nimbers", *NIMBERS[::-1]), "no nimber in the table"),
        (PILE, "wins(1, within=1)", table("nimbers", *NIMBERS), "do not answer"),
        (with_rule(PILE, 'stuck = "wins"'), "winner()", table("nimbers", *NIMBERS), "normal"),
        (with_rule(PILE, 'lose = "pile == 1"'), "winner()", table("nimbers", *NIMBERS), "normal"),
        (PILE.replace("3)", "player + 2)"), "winner()", table("nimbers", *NIMBERS), "normal"),
        (PILE, "margin()", table("margins", *MARGINS[:4], (4, 2)), UNKEPT),
        (PILE, "margin()", table("margins", *MARGINS[:3], (3, -1), (4, 2)), UNKEPT),
        (PILE, "margin()", table("margins", *MARGINS[3:]), UNKEPT),
        (ROW, "margin()", {"form": "live", "margins": []}, "no points"),
        (ROW, "winner()", live(*THREE[:2], (0b111, 0, 0)), "does not reach"),
        (ROW, "winner()", live((0, 0), (0b111, 0, 3)), "cannot be used"),
        (ROW, "nimber()", live((0, 0), (0b111, 0, 1)), "no nimber in the table"),
        (ROW, "nimber()", live(*THREE, symmetries=[[1, 0, 2]]), "not a symmetry"),
        (ROW, "nimber()", live(*THREE, symmetries=[[1, 1, 1]]), "must permute"),
        (ROW, "nimber()", live(*THREE, symmetries=[[0, 1]]), "must permute"),
        (ROW, "nimber()", live(*THREE, pieces=[[1, 0], [0, 0], [1, 0]]), "its own label"),
        (ROW, "nimber()", live(*THREE, pieces=[[1, 0], [2, 0], [3, 0]]), "not alike"),
        (with_rule(ROW, 'stuck = "wins"'), "winner()", live(*THREE), "normal"),
        (with_rule(ROW, 'lose = "1 in marked"'), "nimber()", live(*THREE), "only who wins"),
        (with_rule(ROW, 'win = "0 in marked"'), "winner()", live(*THREE), "before the other"),
        (PILE, "winner()", live((0, 0)), "does more than kill"),
    ],
)
def test_rejects_forged_tables(puzzle, expression, evidence, reason):
    with pytest.raises(Rejected, match=reason):
        checked(puzzle, expression, evidence)


def test_one_reply_is_no_proof_where_play_may_be_endless():
    evidence = table("nimbers", (0, 0))
    evidence["nimbers"].append([[[1], 1], 0, take(1)])
    with pytest.raises(Rejected, match="cannot be used"):
        checked(PILE, "winner()", evidence, n=1)


def test_two_unlike_pieces_are_not_both_given_the_first_one_s_value():
    # With the ends as pieces, each is worth 1; the middle must not pass for a third.
    ends = [[1, 0], [0, 0], [2, 0]]
    evidence = live((0, 0), (0b1, 1), (0b10_0000_0011, 2), pieces=ends)
    assert checked(ROW, "nimber()", evidence).value == 2
    with pytest.raises(Rejected, match="not alike"):
        checked(ROW, "nimber()", evidence | {"pieces": [[0, 0], [1, 0], [2, 0]]})


def test_evidence_for_one_size_proves_nothing_about_another():
    evidence = settle("coprime", "winner()", n=196).evidence
    assert evidence.pieces
    with pytest.raises(Rejected):
        check(question("coprime", "winner()", n=197), evidence)


@pytest.mark.parametrize("form", ["literal", "packed"])
def test_a_failing_reply_is_an_error_and_not_a_missing_move(form):
    careless = PILE.replace('when = "k <= pile"', 'when = "pile > 0"')
    evidence = {"form": form, "answer": False, "strategy": []}
    with pytest.raises(PuzzleError, match="cannot be -1"):
        checked(careless, "wins(1)", evidence, n=1)

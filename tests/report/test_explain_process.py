from functools import partial

from tests.report.explaining import explained_by
from verifier.report.blocks import Rows, Steps, Text
from verifier.report.explain.play import explain

explained = partial(explained_by, explain)

REROLL = """
    kind = "process"
    params = {rolls = 3, faces = 6}
    state = {left = "range(rolls)", face = "range(1, faces + 1)", kept = "bool"}
    start = {left = "rolls - 1", kept = false}
    rules.stop = "kept"
    [moves.keep]
    next.kept = true
    gain = "face"
    [moves.roll]
    when = "left > 0"
    random.shows = "range(1, faces + 1)"
    next = {left = "left - 1", face = "shows"}
"""


def test_the_textbook_thresholds_for_three_rolls_of_a_die():
    (table,) = explained(REROLL, "expected_gain()")
    assert table.rows == [
        ["left = 1", "keep() if face ≥ 4, else roll()"],
        ["left ≥ 2", "keep() if face ≥ 5, else roll()"],
    ]


def test_a_long_policy_is_cut_short_and_says_so():
    table, rest = explained("red-and-black", "expected_gain()")
    assert len(table.rows) == 15
    assert "more rows" in rest.text


def test_a_solitaire_is_shown_as_a_line_of_play():
    text = """
        kind = "process"
        state.n = "range(1, 11)"
        start.n = 1
        rules.stop = "n == 10"
        moves.add = {next.n = "n + 1"}
        moves.triple = {when = "3 * n <= 10", next.n = "3 * n"}
    """
    line = ["triple()", "triple()", "add()"]
    assert explained(text, "expected_cost()") == [Steps("A best line of play", line)]


def test_a_report_also_has_the_value_of_each_state():
    small = {"chips": 1, "target": 3, "bad": 18}
    assert explained("gamblers-ruin", "P(purse == 3)", **small) == []
    assert explained("gamblers-ruin", "P(purse == 3)", full=True, **small) == [
        Rows("From each state on", ["purse", "Chance"], [["1", "1/3"], ["2", "2/3"]])
    ]


def test_a_hopeless_event_has_no_policy():
    assert explained(REROLL, "P(face == 7)") == [
        Text("However it is played, it never ends in this event.")
    ]


def test_a_gain_with_no_bound_shows_its_loop():
    text = REROLL.replace('left = "left - 1", ', "") + '    gain = "1"\n'
    reason, loop = explained(text, "expected_gain()")
    assert "There is no greatest gain" in str(reason) and "roll()" in str(loop)

from fractions import Fraction

import pytest

import verifier
from tests.shell import DIE, with_claims
from tests.support import ROOT
from verifier.report.blocks import Rows, Steps, Text
from verifier.report.numbers import readable
from verifier.report.terminal import Terminal, table
from verifier.results import Fact, Verdict


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(1, 8), "1/8 = 0.125"),
        (Fraction(-2, 3), "-2/3 ≈ -0.6666666667"),
        (Fraction(1, 3 * 10**400), "about 3.333333333e-401 (a fraction of 1 digit over 401)"),
        (10**20, "100000000000000000000"),
    ],
)
def test_a_decimal_says_whether_it_is_exact(value, text):
    assert readable(value) == text


def test_columns_line_up_in_any_script():
    assert table(["名字", "n"], [["a", "1"], ["e\u0301", "two\nlines"]]) == [
        "名字  n",
        "----  ---------",
        "a     1",
        "e\u0301     two lines",
    ]


def test_a_verdict_says_what_was_compared():
    wanted = {
        "expected_cost() == 5": ["expected_cost() is 6", "That is not 5."],
        "2 * expected_cost() < 12": ["The left side is 12, which is not below 12."],
        "round(1 / expected_cost(), 2) == 0.17": ["Both sides are 0.17."],
        "sides > 1 and sides < 3 and 1 / 0 == 1": ["The part that fails is `sides < 3`."],
        "reduce(lambda a, b: a | b, [{sides}]) == [6]": ["A set never equals a list."],
    }
    for verdict, lines in zip(verifier.prove(with_claims(*wanted)), wanted.values(), strict=True):
        assert set(lines) <= {line.strip() for line in Terminal().verdict(verdict)}


def printed(puzzle):
    terminal = Terminal()
    return "\n".join(line for v in verifier.prove(puzzle) for line in terminal.verdict(v))


def test_a_plan_is_given_once_and_then_goes_by_its_name():
    rules = (ROOT / "encodings" / "switches.toml").read_text().partition("[[claims]]")[0]
    claims = "fewest_moves() == 7", "fewest_moves() > 6", "works(published)"
    shortened = "not any(works(published[i:]) for i in (1, 2))"
    text = printed(with_claims(*claims, shortened, "works(published[1:])", rules=rules))
    assert text.partition("REFUTED")[0].count("7. press(") == 1
    assert "works(published) is True" in text
    assert "works(published[i:]) is False in 2 cases" in text
    assert "works([press({0, 1}), press({0, 2}), press({0})," in text.partition("REFUTED")[2]


def explained(terminal, text, *blocks, verdict="proved"):
    facts = (Fact("q()", {}, 1, "rules", explanation=blocks),)
    shared = {"puzzle": "a", "params": {}, "number": 1, "that": "", "trust": "rules"}
    found = Verdict(text=text, facts=facts, verdict=verdict, expected="proved", **shared)
    return [line.strip() for line in terminal.verdict(found)[2:-1]]


def test_a_figure_is_drawn_again_only_for_a_surprise():
    plan, terminal = Steps("A plan", ["left", "right"]), Terminal()
    assert explained(terminal, "one", plan) == ["A plan:", "1. left", "2. right"]
    assert explained(terminal, "two", plan, Text("So.")) == ['A plan: as under "one".', "So."]
    assert "1. left" in explained(terminal, "three", plan, verdict="refuted")


def test_a_wide_table_is_drawn_only_for_a_surprise():
    wide = Rows("Cases", ["case"], [["x" * 200]])
    assert "x" * 200 not in explained(Terminal(), "one", wide)
    assert "x" * 200 in explained(Terminal(), "one", wide, verdict="refuted")


def test_a_sweep_with_few_values_is_told_by_value():
    claim = {"that": "P(done) == (sides != 5)", "for.sides": "[1, 2, 3, 4, 5, 6, 8]"}
    text = printed(with_claims(claim, rules=DIE.replace("face == sides", "face == sides != 5")))
    assert "P(done) is 1 at sides = 1..4, 6, 8\n  P(done) is 0 at sides = 5\n" in text

from fractions import Fraction

import pytest

import verifier
from tests.shell import with_claims
from verifier.report.numbers import readable
from verifier.report.terminal import Terminal, table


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
        "{sides} == [6]": ["A set never equals a list."],
    }
    for verdict, lines in zip(verifier.prove(with_claims(*wanted)), wanted.values(), strict=True):
        assert set(lines) <= {line.strip() for line in Terminal().verdict(verdict)}

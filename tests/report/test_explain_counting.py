"""A count is explained in the file's own words, with numbers that a reader can check."""

from functools import partial
from math import comb, factorial

from tests.report.explaining import explained_by
from verifier.report.blocks import Chart, Rows, Steps, Text
from verifier.report.explain.counting import explain

explained = partial(explained_by, explain)

HAND = """
kind = "counting"
[state]
hand = "subsets([rank + suit for rank in 'A23456789TJQK' for suit in 'SHDC'], size=5)"
"""


def words(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Text))


def test_the_first_ace_is_a_table_of_binomials_that_fits_a_terminal():
    table, conclusion = explained("first-ace", "P(next_card == ('K', 'H'), given=first_ace_there)")
    assert table.headers == ["deck[0:13]", "deck[13]", "deck[14]", "ways", "event"]
    assert table.rows[0] == ["13 × other", "['A', *]", "['K', 'H']", "C(47, 13) × 4", "yes"]
    assert sum(max(map(len, column)) + 4 for column in zip(table.headers, *table.rows)) <= 100
    assert f"{comb(47, 13) * 4:,} of" in conclusion.text
    assert "35/1824 ≈ 0.0191885" in conclusion.text


def test_a_hand_is_split_by_what_the_question_asks_of_it():
    table, _ = explained(HAND, "count(sum(card[0] == 'A' for card in hand) == 2)")
    assert table.headers[0] == "'A*' in hand"
    assert table.rows == [["2", f"C(4, 2) × C(48, 3) = {comb(4, 2) * comb(48, 3):,}", "yes"]]


def test_cases_too_wide_for_a_terminal_become_a_list():
    source = "P(all(sum(r == 'A' for r, s in hand) == 1 for hand in hands))"
    (case,) = next(b for b in explained("bridge-hands", source) if isinstance(b, Steps)).steps
    assert "deck[39:52]: 1 × ['A', *], 12 × other" in case
    assert "4 × C(48, 12) × 3 × C(36, 12) × 2 × C(24, 12) ways" in case
    assert isinstance(explained("bridge-hands", source, full=True)[0], Rows)


def test_a_full_house_is_counted_by_its_pattern_however_the_hand_is_written():
    house = "sorted(sum(a[0] == b[0] for a in hand) for b in hand) == [2, 2, 3, 3, 3]"
    ordered = HAND.replace("subsets", "permutations")
    for puzzle in (HAND, ordered):
        table, conclusion = explained(puzzle, f"count({house})")[:2]
        assert table.rows == [["3-2", "13 × C(4, 3) × 12 × C(4, 2) = 3,744", "yes"]]
        assert "3,744 of 2,598,960 ways" in conclusion.text
    assert "120 orders, which makes 449,280" in conclusion.text


def test_dice_are_counted_by_their_pattern_too():
    table, conclusion = explained("dice", "P(len(set(dice)) == 6)", engine="search", n=7)
    ways = 6 * factorial(7) // 2
    assert table.rows == [["2-1-1-1-1-1", f"6 × C(7; 2, 1, 1, 1, 1, 1) = {ways:,}", "yes"]]
    assert f"{ways:,} of {6**7:,} ways" in conclusion.text


def test_a_mean_shows_its_summands():
    same = "E(sum(red(a) == red(b) for a, b in neighbours))"
    assert "51 × 25/51 = 25" in words(explained("neighbours", same))
    square = words(explained("dice", "E(sum(dice) ** 2)", n=10))
    assert "independence" in square
    assert "10 × 91/6 + 90 × (7/2)^2" in square


def test_a_lone_solution_is_shown_whoever_finds_it():
    source = "count(len({s, e, n, d, m, o, r, y}) == 8 and adds_up)"
    for engine in ("search", "sat"):
        text = words(explained("send-more-money", source, engine=engine))
        assert "The only solution is s = 9, e = 5, n = 6, d = 7, m = 1, o = 0, r = 8, y = 2" in text
    assert "is dice = [6, 6]" in words(explained("dice", "count(sum(dice) == 12)", n=2))


def test_an_extreme_shows_where_it_is_reached():
    text = words(explained("dice", "minimum(sum(dice))", engine="sat", n=3))
    assert "3 is reached at dice = [1, 1, 1]" in text
    assert "no state gives less" in text


def test_a_distribution_lists_its_likeliest_values_and_a_report_draws_it():
    *_, table, rest = explained("dice", "totals", n=2)
    assert table.rows[0] == ["7", "1/6 ≈ 0.1666666667"]
    assert rest.text == "... and 5 more rows."
    chart = explained("dice", "totals", full=True, n=2)[-1]
    assert isinstance(chart, Chart)
    assert [36 * p for _, p in chart.bars] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]


def test_a_sweep_says_how_it_went():
    text = words(explained("derangements", "count(own == 0)"))
    assert "in 12 steps: hat[0], then hat[1], and so on" in text
    assert "176,214,841 of 479,001,600 states" in text


def test_weights_are_not_called_states():
    bent = 'kind = "counting"\nstate.t = "array(2, weighted({0: 2/3, 1: 1/3}))"'
    assert "5 of a total weight of 9" in words(explained(bent, "P(t[0] == t[1])"))
    heavy = bent.replace("2/3", "10**6")
    assert "Went through every state." in words(explained(heavy, "P(t[0] == t[1])"))

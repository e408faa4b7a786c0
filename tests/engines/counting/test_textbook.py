"""Questions at full size, against the formulas of the textbooks."""

import itertools
from fractions import Fraction
from math import comb, factorial, perm, prod

import pytest

from tests.support import ask, settle


def puzzle(**state):
    domains = "".join(f'{name} = "{domain}"\n' for name, domain in state.items())
    return f'kind = "counting"\n[state]\n{domains}'


def harmonic(n):
    return sum(Fraction(1, k) for k in range(1, n + 1))


def test_the_ten_kinds_of_poker_hand():
    kinds = {
        "straight and flush and royal": 4,
        "straight and flush and not royal": 9 * 4,
        "shape == [1, 4]": 13 * 48,
        "shape == [2, 3]": 13 * comb(4, 3) * 12 * comb(4, 2),
        "flush and not straight": 4 * (comb(13, 5) - 10),
        "straight and not flush": 10 * (4**5 - 4),
        "shape == [1, 1, 3]": 13 * comb(4, 3) * comb(12, 2) * 4**2,
        "shape == [1, 2, 2]": comb(13, 2) * comb(4, 2) ** 2 * 44,
        "shape == [1, 1, 1, 2]": 13 * comb(4, 2) * comb(12, 3) * 4**3,
        "len(ranks) == 5 and not straight and not flush": (comb(13, 5) - 10) * (4**5 - 4),
    }
    assert sum(kinds.values()) == comb(52, 5)
    assert {kind: ask("poker-hands", f"count({kind})") for kind in kinds} == kinds


@pytest.mark.parametrize("size", [7, 13])
def test_a_straight_among_more_cards(size):
    def onto(k):  # hands that show each of k given ranks, and no other
        return sum((-1) ** j * comb(k, j) * comb(4 * (k - j), size) for j in range(k + 1))

    shown = ("".join(bits) for bits in itertools.product("01", repeat=13))
    hands = sum(onto(ranks.count("1")) for ranks in shown if "11111" in ranks[-1] + ranks)
    assert ask("poker-hands", "count(straight)", size=size) == hands
    assert ask("poker", "count(five_in_a_row)", size=size) == hands


def test_the_suit_patterns_of_a_bridge_hand():
    expected = {}
    for lengths in itertools.product(range(14), repeat=4):
        if sum(lengths) == 13:
            pattern = tuple(sorted(lengths, reverse=True))
            chance = Fraction(prod(comb(13, n) for n in lengths), comb(52, 13))
            expected[pattern] = expected.get(pattern, 0) + chance
    found = ask("bridge-hands", "patterns")
    assert found == expected
    assert {type(length) for pattern in found for length in pattern} == {int}


def test_the_total_of_a_hundred_dice():
    def ways(total):
        signs = range((total - 100) // 6 + 1)
        return sum((-1) ** j * comb(100, j) * comb(total - 6 * j - 1, 99) for j in signs)

    assert ask("dice", "totals") == {t: Fraction(ways(t), 6**100) for t in range(100, 601)}


def test_send_more_money_has_its_one_solution():
    solved = "len({s, e, n, d, m, o, r, y}) == 8 and adds_up"
    assert 9567 + 1085 == 10652
    assert ask("send-more-money", f"count({solved})") == 1
    money = f"distribution(number([m, o, n, e, y]), given={solved})"
    assert ask("send-more-money", money, engine="sat") == {10652: 1}


@pytest.mark.parametrize("position", [1, 14, 27, 49])
@pytest.mark.parametrize("card", [("K", "H"), ("2", "C"), ("A", "S")])
def test_cpsat_finds_the_card_after_the_first_ace(position, card):
    left = 52 - position  # of which three are aces
    chance = Fraction(3, left) / 4 if card[0] == "A" else Fraction(left - 3, left) / 48
    source = f"P(next_card == {card}, given=first_ace_there)"
    assert ask("first-ace", source, engine="cpsat", position=position) == chance


def test_the_first_ace_goes_to_cpsat_by_itself():
    source = "P(next_card == ('K', 'H'), given=first_ace_there)"
    assert settle("first-ace", source).engines == ["cpsat"]


def test_the_two_of_hearts_follows_eleven_times_in_six_hundred():
    assert ask("two-of-hearts", "P(deck[27] == '2H', given=first_ace == 27)") == Fraction(11, 600)


ORDER = puzzle(p="permutations(range(14))")
DICE = puzzle(d="array(20, range(1, 7))")
RISES = "sum(a < b for a, b in zip(p, p[1:]))"
QUESTIONS = {
    "an ace in each hand": (
        "bridge-hands",
        "P(all(sum(r == 'A' for r, s in hand) == 1 for hand in hands))",
        Fraction(39 * 26 * 13, 51 * 50 * 49),
    ),
    "neighbours of one colour": (
        "neighbours",
        "E(sum(red(a) == red(b) for a, b in neighbours))",
        51 * Fraction(25, 51),
    ),
    "a shared birthday": ("birthday", "P(shared)", 1 - Fraction(perm(365, 23), 365**23)),
    "derangements": (
        "derangements",
        "count(own == 0)",
        sum((-1) ** k * perm(12, 12 - k) for k in range(13)),
    ),
    "the best three of four dice": (
        "dice",
        "at(E(sum(sorted(dice)[1:])), n=4)",
        14 - sum(Fraction(k, 6) ** 4 for k in range(1, 7)),
    ),
    "the secretary": ("secretary", "P(success)", Fraction(3, 10) * (harmonic(9) - harmonic(2))),
    "Eulerian numbers": (ORDER, f"count({RISES} == 1)", 2**14 - 15),
    "the variance of the rises": (ORDER, f"E(({RISES} - 13/2) ** 2)", Fraction(15, 12)),
    "records": (ORDER, "E(sum(p[i] == max(p[:i + 1]) for i in range(14)))", harmonic(14)),
    "couples apart at a round table": (
        ORDER,
        "count(all(p[i] // 2 != p[(i + 1) % 14] // 2 for i in range(14)))",
        14 * sum((-2) ** k * comb(7, k) * factorial(13 - k) for k in range(8)),
    ),
    "a product of dice": (DICE, "E(prod(d))", Fraction(7, 2) ** 20),
    "the largest die": (DICE, "P(max(d) == 4)", Fraction(4**20 - 3**20, 6**20)),
    "a long number's remainder": (
        puzzle(d="array(12, range(10))"),
        "count(sum(x * 10 ** i for i, x in enumerate(d)) % 7 == 0)",
        (10**12 - 1) // 7 + 1,
    ),
    "queens with no two on a line": (
        puzzle(c="array(6, range(6))"),
        "count(all(len({c[i] + k * i for i in range(6)}) == 6 for k in (-1, 0, 1)))",
        4,
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_has_the_answer_of_its_formula(name):
    text, source, expected = QUESTIONS[name]
    assert ask(text, source) == expected


def test_cp_sat_keeps_three_numbers_apart():
    text = puzzle(a="range(5)", b="range(5)", c="range(5)")
    assert ask(text, "minimum(a + 2 * b + 4 * c, given=a != b != c != a)", engine="cpsat") == 4

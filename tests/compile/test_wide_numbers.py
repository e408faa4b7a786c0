"""Fractions, roots and divisors of wide integers, against the evaluator and known answers."""

import itertools
import random
from fractions import Fraction
from unittest import mock

import pytest

from tests.compile.test_ranges import assert_ranges_hold
from tests.support import ask, question
from verifier.compile import lifted
from verifier.compile.counting.problems import Sought
from verifier.compile.lifted import integer_functions, quotients, ratios, unlisted
from verifier.compile.terms import cone, evaluate
from verifier.language.errors import PuzzleError, Unsupported
from verifier.solving import Unsettled

PUZZLE = """kind = "counting"
[state]
x = "range(-30000, 30000)"
y = "range(50000)"
a = "range(-3, 300)"
b = "range(1, 300)"
"""
LEAVES = [
    "x",
    "y",
    "a",
    "b",
    "(a > 2)",
    "0",
    "3",
    "(-2)",
    "(2 / 3)",
    "(-5 / 4)",
    "(1 / b)",
    "(a / 4)",
    "(b / 10)",
]
WHOLE = ["x", "y", "a", "b", "12", "0", "(a * b)", "(x - y)"]
EDGES = [(-30000, -1, 0, 1, 17711, 29999), (0, 1, 28657, 46368, 49729), (-3, 0, 144), (1, 2, 233)]


def number(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    if rng.random() < 0.25:
        return rng.choice(["isqrt({})", "gcd({}, {})", "lcm({}, {})", "comb({}, 3)"]).format(
            *rng.choices(WHOLE, k=2)
        )
    if rng.random() < 0.25:
        return rng.choice(["abs({})", "(-{})", "int({})", "({} ** 2)", "min(y / 7, {})"]).format(
            number(rng, depth)
        )
    symbol = rng.choice(["+", "-", "*", "/", "/", "//", "%"])
    return f"({number(rng, depth - 1)} {symbol} {number(rng, rng.randrange(depth))})"


def without(asked, *modules):
    """The question's value, where these modules' rules are left out."""
    dropped = [rule for module in modules for rule in module.RULES.values()]
    kept = {name: [r for r in rules if r not in dropped] for name, rules in lifted._RULES.items()}
    never = {"_need_ratios": lambda *numbers: False}
    with mock.patch.object(lifted, "_RULES", kept), mock.patch.multiple(quotients, **never):
        return Sought(asked).value


def test_terms_agree_with_the_evaluator():
    rng, circuits, failures = random.Random(3), 0, 0
    for _ in range(60):
        left, right = number(rng, 2), number(rng, 1)
        symbol = rng.choice(["==", "!=", "<", "<=", ">", ">="])
        asked = question(PUZZLE, f"distribution([{left}, {right}, {left} {symbol} {right}])")
        sought = Sought(asked)
        circuits += len(cone([sought.value])) != len(
            cone([without(asked, ratios, integer_functions)])
        )
        for _ in range(12):
            edgy = rng.random() < 0.6
            state = tuple(rng.choice(x) if edgy else rng.randint(x[0], x[-1]) for x in EDGES)
            assignment = sought.rules.assignment(state)
            fails, value = evaluate([sought.fails, sought.value], assignment)
            assert_ranges_hold([sought.fails, sought.value], assignment)
            try:
                assert (value, fails) == (asked.arguments["value"].value(state), False), left
            except PuzzleError:
                failures += 1
                assert fails, (left, right, state)
    assert circuits > 20 and failures > 20


FURTHER = [
    "round({0})", "round({0}, 2)", "round({0}, -1)", "round({w}, -2)", "round(x / 2)", "int({w})",
    "round(sqrt({w}))", "floor(sqrt({0}))", "sum([{0}, {1}, {2}])", "sum([{0}, {1}], {2})",
    "sum(x / k for k in (b, a, 3) if k)", "prod([{0}, {1}, 2])", "mean([{0}, {1}])",
    "sum(v / 8 for v in (a, b, a % 7) if v > 2)", "sum([a / 4, b / 10, y, 1 / 3], 1)",
    "max({0}, {1}, {2})", "min([{0}, {1}])", "({0} if a > 2 else {1})", "({0} or {1})",
    "({0} in (0, 1, 1 / 2, 'x'))", "({0} in range(-3, 9000, 2))", "([{0}, 1] == [{1}, 1])",
    "len({{{0}, {1}}})", "perm({w}, 3)", "{0} ** -2", "(x * y) ** (a % 3)", "sum(range({w}))",
    "sum(range(x, y, 3))", "sum(range(y, x, -2))",
]  # fmt: skip


@pytest.mark.parametrize("form", FURTHER)
def test_the_rules_for_quotients_agree_with_the_evaluator(form):
    rng, changed = random.Random(form), 0
    for _ in range(4):
        parts = (f"({rng.choice(WHOLE)} / {rng.choice(['a', 'b', '2', '-4'])})" for _ in "123")
        source = form.format(*parts, w=rng.choice(["x", "y", "(x - y)"]))
        asked = question(PUZZLE, f"distribution({source})")
        sought = Sought(asked)
        try:
            changed += str(cone([sought.value])) != str(cone([without(asked, quotients, unlisted)]))
        except Unsupported:
            changed += 1
        for _ in range(12):
            state = tuple(rng.choice([*x, rng.randint(x[0], x[-1])]) for x in EDGES)
            assignment = sought.rules.assignment(state)
            fails, value = evaluate([sought.fails, sought.value], assignment)
            assert_ranges_hold([sought.fails, sought.value], assignment)
            try:
                assert (value, fails) == (asked.arguments["value"].value(state), False), source
            except PuzzleError:
                assert fails, (source, state)
    assert changed


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("minimum(x, given=sum(x / k for k in (6, 12, 7, 2)) + 9 == x)", 84),
        # A half goes away from zero, so 10 takes 57 to 62, and -10 the same below zero
        ("minimum(x, given=round(x / 6) == 11)", 63),
        ("minimum(x, given=round((100 - x) / 6) == -10)", 157),
        ("count(round((100 - x) / 6) == 0)", 5),
        # The house in a street of 288, whose neighbours' numbers balance: OEIS A001109
        ("minimum(x, given=sum(range(1, x)) == sum(range(x + 1, 289)))", 204),
    ],
)
def test_known_answers_in_a_billion(source, answer):
    assert ask('kind = "counting"\nstate.x = "range(1, 10 ** 9)"', source, "sat") == answer


@pytest.mark.parametrize("engine", ["sat", "search"])
@pytest.mark.parametrize(
    ("source", "answer"),
    [
        # The age of Diophantus, from the Greek Anthology
        ("minimum(x, given=x / 6 + x / 12 + x / 7 + 5 + x / 2 + 4 == x)", 84),
        # The triangular numbers, OEIS A000217, go from 276 to 300
        ("minimum(x, given=x > 276 and isqrt(8 * x + 1) ** 2 == 8 * x + 1)", 300),
        # 30,030 less 1, 17, 19, 23 or 29, since it is the product of the primes up to 13
        ("count(x <= 30030 and x > 30000 and gcd(x, 30030) == 1)", 5),
    ],
)
def test_known_answers(source, answer, engine):
    assert ask('kind = "counting"\nstate.x = "range(1, 10 ** 6)"', source, engine) == answer


def test_coins_make_a_dollar_in_242_ways():
    """Of cents, nickels, dimes and quarters: OEIS A001299."""
    puzzle = 'kind = "counting"\nstate.n = "array(4, range(101))"'
    paid = "0.01 * n[0] + 0.05 * n[1] + 0.1 * n[2] + 0.25 * n[3]"
    assert ask(puzzle, f"count({paid} == 1)", "sat") == 242


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("minimum(total, given=a + b == 4)", Fraction(1, 10_000) + Fraction(3, 10_001)),
        ("count(round(total, 4) == 0.0006)", 1),
        ("count(total in [0, 1 / 10001])", 2),
        ("count((total if a else 1) > 0.0005)", 5),
        ("count(not total)", 1),
        ("count(sqrt(total) > 0.023)", 1),
    ],
)
def test_a_sum_of_fractions_with_few_cases_serves_any_operation(source, answer):
    """Over one denominator, its numerator has too many values to list."""
    puzzle = """kind = "counting"
    state = {a = "range(4)", b = "range(4)"}
    define.total = "a / 10000 + b / 10001"
    """
    assert ask(puzzle, source, "sat") == answer


def test_a_sum_of_fractions_is_compared_as_a_sum():
    sought = Sought(question(PUZZLE, "count(a % 9 / 4 + b % 9 / 10 <= 1.3)"))
    assert all(term.bounds for term in cone([sought.value]))


@pytest.mark.parametrize("source", ["gcd(y ** 17 + 9, (y + 1) ** 17 + 9)", "isqrt(y ** 5 + 1)"])
def test_long_numbers_of_few_states_get_no_circuit(source):
    assert len(cone([Sought(question(PUZZLE, f"E({source})")).value])) < 30


def test_a_tally_may_be_compared_with_a_fixed_one():
    puzzle = 'kind = "counting"\nstate.w = "array(16, range(4))"'
    assert ask(puzzle, "minimum(sum(w), given=tally(w) == tally([0, 1, 2, 3] * 4))", "sat") == 24
    assert ask(puzzle, "possible(tally(w) == tally([0, 1, 2] * 5))", "sat") is False


@pytest.mark.parametrize("engine", ["sat", "search"])
def test_a_wide_fraction_can_be_made_greatest(engine):
    """The two are Farey neighbours, since 355 * 106 - 333 * 113 is 1."""
    puzzle = 'kind = "counting"\nstate = { p = "range(1, 400)", q = "range(1, 113)" }'
    assert ask(puzzle, "maximum(p / q, given=p / q < 355 / 113)", engine) == Fraction(333, 106)


def test_a_scan_sieves_for_primes():
    """There are 348,513 below five million (OEIS A000720)."""
    puzzle = 'kind = "counting"\nstate.x = "range(-5, 5 * 10 ** 6)"'
    assert ask(puzzle, "count(is_prime(x))", "search") == 348_513


def test_sat_declines_an_extreme_over_many_fractions_and_infinity():
    """They have no ratio, and are too many for a table, so a comparison has no known values."""
    puzzle = 'kind = "counting"\nstate.x = "[inf] + [k / 2 for k in range(20_010, 2, -1)]"'
    with pytest.raises(Unsettled, match="too many cases"):
        ask(puzzle, "minimum(x)", "sat")
    assert ask(puzzle, "minimum(x)") == Fraction(3, 2)


@pytest.mark.parametrize("source", ["x * y * (x - y) % 97", "x * x * y * y * x % 10**9"])
def test_the_remainder_of_a_long_product_is_taken_factor_by_factor(source):
    asked = question(PUZZLE, f"distribution({source})")
    sought = Sought(asked)
    for state in itertools.product(*EDGES[:2], [0], [1]):
        (value,) = evaluate([sought.value], sought.rules.assignment(state))
        assert value == asked.arguments["value"].value(state)

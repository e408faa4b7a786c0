"""The functions against Python's own, or against their definitions, on seeded inputs."""

import functools
import itertools
import math
import random
from fractions import Fraction

import pytest

from tests.language.support import error_of, value
from verifier.language import integers
from verifier.language.instance import Instance
from verifier.language.intervals import Undecided
from verifier.language.puzzle import read_puzzle

PYTHON = {
    "accumulate": lambda *a, **k: tuple(itertools.accumulate(*a, **k)),
    "pairwise": lambda row: tuple(itertools.pairwise(row)),
    "reduce": functools.reduce,
    "index": list.index,
    "F": Fraction,
    **{f.__name__: f for f in (math.ceil, math.floor, math.perm)},
}
FORMS = [
    "accumulate({row})",
    "accumulate({row}, max)",
    "accumulate({row}, lambda s, x: 2 * s - x, initial={a})",
    "reduce(lambda s, x: s // x, {row}, {a})",
    "reduce(lambda s, x: s - x, {row})",
    "pairwise({row})",
    "index({row}, {a})",
    "next(6 // x for x in {row} if x < {a})",
    "next((x for x in {row} if 6 // x > {a}), {b})",
    "divmod({a}, {b})",
    "divmod(F({a}) / 3, F({b}) / 2)",
    "(floor(F({a}) / {b}), ceil(F({a}) / {b}))",
    "(perm({a}, {b}), perm({a}))",
    "str({a} * 1234 ** 7) + str('x')",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_function_means_what_its_namesake_in_python_does(form):
    rng, values = random.Random(form), 0
    for _ in range(40):
        row = [rng.randint(-2, 4) for _ in range(rng.randrange(6))]
        source = form.format(row=row, a=rng.randint(-2, 6), b=rng.randint(-2, 6))
        try:
            expected = eval(source, dict(PYTHON))
        except (ArithmeticError, TypeError, ValueError, StopIteration):
            error_of(value, source.replace("F", ""))
        else:
            assert value(source.replace("F", "")) == expected, source
            values += 1
    assert values > 5


def test_digits_spell_the_number():
    rng = random.Random(1)
    for _ in range(200):
        base = rng.choice([2, 3, 10, 16, 10**30])
        n = rng.choice([rng.getrandbits(rng.randrange(1, 1500)), base ** rng.randrange(40)])
        row = integers.digits(n, base)
        assert functools.reduce(lambda total, digit: total * base + digit, row) == n
        assert all(0 <= digit < base for digit in row) and (row[0] or row == (0,))


def test_primes_and_divisors_are_those_of_trial_division():
    for n in [*range(1, 300), 1009**2, 1009 * 1013, 1009**2 * 1013, 2 * 1_000_003, 3_215_031_751]:
        small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
        expected = sorted({*small, *(n // d for d in small)})
        assert list(integers.divisors(n)) == expected
        assert integers.is_prime(n) is (len(expected) == 2)


def test_the_mersenne_primes_and_the_strong_pseudoprimes():
    exponents = [p for p in range(128) if integers.is_prime(2**p - 1)]
    assert exponents == [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127]
    assert not integers.is_prime(399165290221 * 798330580441)  # passes 12 bases
    assert not integers.is_prime(1287836182261 * 2575672364521)  # passes all 13


@pytest.mark.parametrize(
    "source",
    [
        "digits(0) == [0] and digits(255, base=16) == [15, 15]",
        "len(str(10 ** 5000)) == 5001 and str(True) == '1'",
        "not is_prime(-7)",
        "tally('abca') == {'a': 2, 'b': 1, 'c': 1} and tally([])[3] == 0",
        "index(range(0, 10 ** 18, 2), 10 ** 17) == 10 ** 17 // 2 and index({5, 3}, 5) == 1",
        "next(k for k in range(1, 10 ** 18) if k * k > 50) == 8",
        "array(2, 'HT') == [['H', 'H'], ['H', 'T'], ['T', 'H'], ['T', 'T']]",
        "tables('ab', bool) == [{'a': x, 'b': y} for x in bool for y in bool]",
        "len(tables(range(50), range(3))) == 3 ** 50 and len(tables([], [])) == 1",
        "{1: 0} in tables([1], bool) and {1: 2} not in tables([1], bool)",
        "{1: 0, 2: 0} not in tables([1], bool) and [0] not in tables([0], bool)",
        "[floor(sqrt(2)), ceil(sqrt(2)), floor(-sqrt(2)), sqrt(50) // 2] == [1, 2, -2, 3]",
        "0.41 < sqrt(2) % 1 < 0.42",
    ],
)
def test_fact(source):
    assert value(source) is True


def test_bounds_that_straddle_an_integer_have_no_floor():
    with pytest.raises(Undecided):
        value("floor(sqrt(2) * sqrt(2))")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("digits(-1)", "zero or more"),
        ("digits(5, 1)", "2 or more"),
        ("divisors(0)", "1 or more"),
        ("str(1/2)", "an integer or a string"),
        ("floor(inf)", "finite"),
        ("tables([1, 1], bool)", "distinct"),
        ("len(tables([1], weighted({1: 2})))", "weighted"),
        ("reduce([1], max, 0)", "must be a function"),
        ("next(x for x in [])", "default"),
        ("perm(10 ** 9)", "too large"),
    ],
)
def test_refusal(source, message):
    assert message in error_of(value, source).message


@pytest.mark.parametrize(
    "claim", ["str(12) != 12", "[f(12) for f in [str]] != [12]", "digits(12) != list(str(12))"]
)
def test_a_claim_cannot_hold_a_number_against_its_spelling(claim):
    instance = Instance(read_puzzle('kind = "counting"'))
    node, scope = instance.puzzle.expression(claim), instance.scope(oracle=print)
    assert "never equals a string" in error_of(instance.value, node, scope).message


def test_a_file_hides_the_new_names():
    text = 'kind = "counting"\nparams.digits = 3\ndefine.next = "lambda row: len(row)"'
    instance = Instance(read_puzzle(text))
    source = "next(index for index in range(digits)) + (lambda str: str)(1)"
    assert instance.value(instance.puzzle.expression(source)) == 4

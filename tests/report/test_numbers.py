import random
from decimal import Context, Decimal
from fractions import Fraction

from verifier.report import numbers
from verifier.report.spreadsheet import csv_row


def test_a_long_fraction_is_rounded_as_if_it_were_written_out():
    rng, context = random.Random(0), Context(prec=10)
    pairs = [
        (rng.choice([1, -1]) * rng.getrandbits(rng.randint(9, 12_000)), rng.getrandbits(11_000))
        for _ in range(60)
    ]
    ties = (10**10 + 5, 10**11 - 5)
    halves = [(n * 10**4000 + off, 10**4010) for n in ties for off in (-1, 0, 1)]
    for top, bottom in pairs + halves:
        slow = context.divide(Decimal(top), Decimal(bottom))
        assert numbers._quotient(top, bottom, context) == slow


def test_digits_are_counted_exactly_beside_a_power_of_ten():
    for bottom, digits in ((10**5000 - 1, "5,000"), (10**5000, "5,001")):
        assert numbers.readable(Fraction(1, bottom)).endswith(f"1 digit over {digits})")


def test_only_a_number_begins_like_a_formula_in_csv():
    entry = {"value": "-1/2", "decimal": "-0.5", "engines": ["=1+1"], "trust": "-1+1"}
    assert csv_row({"name": "@x", "n": -3}, entry) == "'@x',-3,-1/2,-0.5,'=1+1,'-1+1"

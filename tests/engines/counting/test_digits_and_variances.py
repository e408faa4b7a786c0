"""Sweeps over the digits of a wide range, and variances by linearity, against plain listing."""

from fractions import Fraction

import pytest

from tests.support import ask, question
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.summands import multiplied_out
from verifier.compile.decimals import Decimals, dealt_domains
from verifier.engines.counting import sweeping
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.counting import CountTables
from verifier.language.errors import PuzzleError


def numbers(*span):
    return f'kind = "counting"\nstate.n = "range{span}"\ndefine.total = "lambda k: sum(digits(k))"'


def swept(asked):
    evidence = sweeping.solve(asked, Effort()).evidence
    return judge.check(asked, evidence).value


@pytest.mark.parametrize("span", [(0, 30_000), (1, 100_001), (987, 23_456), (510_003, 534_567)])
def test_a_sweep_over_digits_counts_just_the_numbers_in_the_range(span):
    spelt = [str(n) for n in range(*span)]
    expected = {
        "count(total(n) == 14)": sum(sum(map(int, s)) == 14 for s in spelt),
        "P('0' in str(n), given=n % 7 == 0)": Fraction(
            sum("0" in s for s in spelt if int(s) % 7 == 0), sum(int(s) % 7 == 0 for s in spelt)
        ),
        "E(len(str(n)))": Fraction(sum(map(len, spelt)), len(spelt)),
        "maximum(total(n))": max(sum(map(int, s)) for s in spelt),
    }
    for source, value in expected.items():
        asked = question(numbers(*span), source)
        assert isinstance(dealt_domains(asked)[0], Decimals)
        assert swept(asked) == value


def test_only_a_number_in_the_range_can_fail():
    assert swept(question(numbers(1, 10**6), "count(6 // total(n) == 6)")) == 6
    with pytest.raises(PuzzleError, match="n = 0"):
        swept(question(numbers(0, 10**6), "count(6 // total(n) == 6)"))


def test_tables_are_rejected_where_digits_spell_more_than_the_range():
    with pytest.raises(Rejected, match="no state"):
        judge.check(question(numbers(1, 10**6), "count(total(n) == 6)"), CountTables((), (), ()))


@pytest.mark.parametrize(
    ("domain", "source", "variance"),
    [
        ("permutations(range(12))", "Var(sum(x[i] == i for i in range(12)))", 1),
        ("array(30, range(1, 7))", "Var(sum(x) - 5)", Fraction(30 * 35, 12)),
        ("array(30, range(1, 7))", "Var(sum(x), given=x[0] < 3)", Fraction(29 * 35 + 3, 12)),
    ],
)
def test_a_variance_by_linearity(domain, source, variance):
    asked = question(f'kind = "counting"\nstate.x = "{domain}"', source)
    dealt = DealtQuestion(asked)
    runner = sweeping._by_linearity(dealt, multiplied_out(dealt.compiled.value))
    with pytest.raises(StopIteration) as end:
        while True:
            next(runner)
    assert judge.check(asked, end.value.value.evidence).value == variance


def test_a_variance_by_listing():
    assert ask('kind = "counting"\nstate.x = "range(1, 7)"', "Var(x)") == Fraction(35, 12)


def test_tables_carry_their_weights():
    puzzle = 'kind = "counting"\nstate.t = "tables(range(k), weighted({0: 2, 1: 1}))"\nparams.k = 2'
    for k in (2, 40):
        assert ask(puzzle, "P(all(t[key] for key in t))", k=k) == Fraction(1, 3**k)

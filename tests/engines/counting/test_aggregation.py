"""Counting by aggregates, against going through every state."""

import itertools
import random
from collections import Counter
from fractions import Fraction
from math import comb, perm

import pytest

from tests.engines.counting.questions import value_or_failure
from tests.support import ask, question, settle
from verifier.compile.counting import aggregates
from verifier.compile.counting.aggregated import AggregatedQuestion
from verifier.compile.counting.inlining import Inliner
from verifier.compile.counting.powers import by_distinct_values, by_ranked_total, product_of_powers
from verifier.engines.counting import aggregation
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.counting import Aggregation, Enumeration, SweptTally
from verifier.language.domains import weighed_rows
from verifier.language.errors import Unsupported
from verifier.model import tallies

PUZZLE = """
kind = "counting"
[define]
high = "lambda row, least: sum(x >= least for x in row)"
odd = "[x for x in a if x % 2]"
[state]
a = "array(3, [0, 1, 1, 4])"
b = "array(2, weighted({-2: 0.25, 1: 0.5, 3: 0.25}))"
t = "range(1, 3)"
"""
FORMS = {
    "L": """a; a; b; odd; sorted(a); a + b; [*a, *a]; [x * x - t for x in b]; [x / 2 for x in a];
        [y for x in a for y in range(x)]; [a[i] + 1 for i in range(len(a))]; [x > t for x in a];
        [4 // x for x in a]; a[1:]; [a[i] * i for i in range(3)]; [b[i] for i in range(1)];
        [x + a[0] for x in b]; [t for t in a]; [(lambda a: a + t)(x) for x in b]""",
    "N": """sum(L); sum(L); len(L); max(L); min(L); mean(L); len(set(L)); high(a, t); high(b, 1); t;
        sum(sorted(L)[1:]); sum(sorted(b)[:t]); sorted(a)[t]; mean(sorted(L, reverse=t > 1)[:2]);
        sum(sorted(a)[::2]); list(reversed(sorted(L)))[-2]; sum(sorted(a)[1:2], t); sorted(b)[2];
        N + N; N - N; 3 * N; N / 2; -N; N * N; N % 3; 6 // N; N if B else N; max(N, N)""",
    "B": """N < N; N == N; N >= 2; not B; B and B; B or B; 1 in L; any(L); all(x > 0 for x in L);
        any(x == y for x, y in combinations(a, 2)); any(x == x for x, y in combinations(a, 2));
        all(a[i] != a[j] for i in range(3) for j in range(i));
        all(a[i] != a[i + 1] for i in range(2));
        any(a[i] == a[j] for i in range(3) for j in range(3))""",
}


def grown(rng, sort, depth):
    options = [form.strip() for form in FORMS[sort].split(";")]
    form = rng.choice([x for x in options if depth > 0 or not {"N", "B"} & set(x)])
    return "".join(f"({grown(rng, x, depth - 1)})" if x in FORMS else x for x in form)


def test_random_questions_have_the_true_tally():
    reached = Counter()
    for seed in range(400):
        rng = random.Random(seed)
        given = f", given={grown(rng, 'B', 1)}" * (seed % 4 == 0)
        source = f"distribution({grown(rng, rng.choice('NB'), rng.choice([1, 2]))}{given})"
        asked = question(PUZZLE, source)
        try:
            aggregated = AggregatedQuestion(asked)
            found = aggregated.tally()
        except Unsupported:
            continue
        states = weighed_rows(asked.instance.start_domains)
        assert found == tallies.tally_of((value_or_failure(asked, s), n) for s, n in states), source
        reached.update(x.op for x in next(aggregated.cases())[0].aggregates)
        reached["fails"] += tallies.Valueless.FAILS in found
    assert (
        min(reached[op] for op in ("total", "best", "distinct", "ranked")) >= 15
        and reached["fails"]
    )


def test_powers_agree_with_multiplying_out():
    rng = random.Random(0)
    for _ in range(60):
        factors = [
            ({j: rng.randint(1, 5) for j in rng.sample(range(9), rng.randint(1, 3))}, n)
            for n in rng.sample(range(4), 2)
        ]
        expected = Counter({0: 1})
        for polynomial in (p for p, n in factors for _ in range(n)):
            terms = itertools.product(expected.items(), polynomial.items())
            expected = tallies.tally_of((i + j, x * y) for (i, x), (j, y) in terms)
        assert list(product_of_powers(factors)) == sorted(expected.items())


def test_distinct_values_agree_with_listing():
    stock = "aabbcddd__"
    expected = Counter(len(set(row) - {"_"}) for row in itertools.product(stock, repeat=3))
    assert by_distinct_values([2, 2, 1, 3], 2, 3) == expected


def arrays(**domains):
    return 'kind = "counting"\n' + "".join(f'state.{k} = "{v}"\n' for k, v in domains.items())


@pytest.mark.parametrize(
    "shared",
    [
        "len(set(day)) < 23",
        "len({d + 1 for d in day}) != len(day)",
        "any(x == y for x, y in combinations(day, 2))",
        "not all(day[i] != day[j] for i in range(23) for j in range(23) if i < j)",
    ],
)
def test_a_shared_birthday_in_several_wordings(shared):
    settled = settle(arrays(day="array(23, range(365))"), f"P({shared})")
    assert settled.evidence == Aggregation()
    assert settled.finding.value == 1 - Fraction(perm(365, 23), 365**23)


BENT = "weighted({1: 0.123456789, 0: 0.876543211})"
P = Fraction(123456789, 10**9)


@pytest.mark.parametrize(
    ("n", "event", "evidence", "expected"),
    [
        (300, "sum(x) == 40", Aggregation, comb(300, 40) * P**40 * (1 - P) ** 260),
        (20, "all(p <= q for p, q in zip(x, x[1:]))", SweptTally,
         sum(P**k * (1 - P) ** (20 - k) for k in range(21))),
        (3, "x[0] > x[1]", Enumeration, P * (1 - P)),
    ],
)  # fmt: skip
def test_fine_weights_are_never_gone_through_copy_by_copy(n, event, evidence, expected):
    settled = settle(arrays(x=f"array({n}, {BENT})"), f"P({event})")
    assert (type(settled.evidence), settled.finding.value) == (evidence, expected)
    assert ask(arrays(x=f"array({n}, {BENT})"), "maximum(sum(x))") == n


@pytest.mark.parametrize("source", ["P(a[0] > a[1])", "E(1 / sum(a))", "E(sum(1 / x for x in a))"])
def test_what_depends_on_order_or_fails_is_declined_and_rejected(source):
    with pytest.raises(Unsupported):
        aggregation.solve(question(PUZZLE, source), Effort())
    with pytest.raises(Rejected):
        judge.check(question(PUZZLE, source), Aggregation())


def test_the_guard_notices_a_misread_aggregate(monkeypatch):
    asked = question(PUZZLE, "P(sum(a) > sum(b))")
    assert judge.check(asked, Aggregation()).value == judge.check(asked, Enumeration()).value
    monkeypatch.setattr(aggregates._Linear, "times", lambda self, factor: self)
    with pytest.raises(Rejected, match="aggregates and the evaluator differ"):
        judge.check(asked, Aggregation())


SCORES = """
kind = "counting"
state = {player = "range(3)", dice = "array(40, range(1, 7))"}
define.score = "lambda d: sum(1 for i in range(1, d + 1) if i % (player + 1) == 0)"
"""


def test_the_guard_sees_a_fault_behind_a_rare_event(monkeypatch):
    asked = question(SCORES, "P(sum(score(d) for d in dice) == 240)")
    assert judge.check(asked, Aggregation()).value == Fraction(1, 3 * 6**40)
    honest = Inliner.__init__

    def forgetful(self, instance, known, lengths):
        honest(self, instance, dict.fromkeys(known, 0), lengths)

    monkeypatch.setattr(Inliner, "__init__", forgetful)
    with pytest.raises(Rejected, match="aggregates and the evaluator differ"):
        judge.check(asked, Aggregation())


def test_ranked_totals_are_those_of_every_draw():
    for seed in range(60):
        rng = random.Random(seed)
        ways = {value: rng.randint(1, 3) for value in rng.sample(range(-4, 9), rng.randint(1, 4))}
        draws = rng.randint(1, 4)
        first, stop = sorted(rng.sample(range(draws + 1), 2))
        rows = itertools.product(Counter(ways).elements(), repeat=draws)
        expected = Counter(sum(sorted(row, reverse=True)[first:stop]) for row in rows)
        descending = tuple(sorted(ways.items(), reverse=True))
        assert dict(by_ranked_total(descending, draws, range(first, stop))) == expected


@pytest.mark.parametrize(
    "best",
    ["sum(sorted(dice)[1:])", "sum(sorted(dice, reverse=True)[:3])", "3 * mean(sorted(dice)[-3:])"],
)
def test_four_dice_less_the_lowest_have_their_published_mean(best):
    asked = question('kind = "counting"\nstate.dice = "array(4, range(1, 7))"', f"E({best})")
    assert judge.check(asked, Aggregation()).value == Fraction(15869, 1296)


def test_an_item_of_sorted_truths_is_a_truth():
    asked = question(arrays(coins="array(3, bool)"), "distribution(sorted(coins)[1])")
    chances = judge.check(asked, Aggregation()).value
    assert chances == {False: Fraction(1, 2), True: Fraction(1, 2)}
    assert set(map(type, chances)) == {bool}

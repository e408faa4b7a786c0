"""The rules of the regions one by one: against their plain twins, and against forgeries."""

import itertools
import random
from collections import Counter
from fractions import Fraction
from math import factorial

import pytest

from tests import support
from tests.regions.test_claims import ARITHMETIC, NATURAL, PLANE, claimed, rules_of
from tests.regions.test_puzzles import for_every
from tests.soundness import regions
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.regions import (
    Carries,
    Contradiction,
    Cover,
    Cut,
    FailingCase,
    FlawedCase,
    Guess,
)
from verifier.kernel.regions import answer, functions
from verifier.kernel.regions.polynomials import Fact, collected, fact, product, quotient
from verifier.kernel.regions.refutations import no_digits_fit, require_empty
from verifier.kernel.regions.region import Stuck
from verifier.kernel.regions.volumes import integral
from verifier.language.values import INF


def test_each_operation_on_unknowns_agrees_with_the_plain_one():
    rng, tally = random.Random(0), Counter()
    for form in regions.FORMS:
        assert not regions.disagreement(rng, regions.expression(rng, 1, form), tally)
    assert tally["expressions that agreed"] > 0.8 * len(regions.FORMS)


def test_that_comparison_notices_a_false_axiom(monkeypatch):
    learn = functions.learn
    monkeypatch.setattr(functions, "learn", lambda x, strict=False: learn(x - 1, strict))
    rng = random.Random(0)
    assert any(regions.disagreement(rng, "harmonic(m)", Counter()) for _ in range(20))


def test_the_carries_agree_with_a_search():
    rng, outcomes = random.Random(1), set()
    for _ in range(60):
        rows = [([rng.randint(-2, 2) for _ in range(3)], rng.randint(-4, 3)) for _ in range(3)]
        rows += [([s * (i == j) for j in range(3)], 4) for i in range(2) for s in (1, -1)]
        rows = [(a, b) for a, b in rows if any(a)]
        facts = [Fact(tuple(((i,), c) for i, c in enumerate(a) if c), b, False) for a, b in rows]
        points = ((x, y, x ^ y) for x, y in itertools.product(range(-4, 5), repeat=2))
        fits = any(all(sum(map(int.__mul__, a, p)) + b >= 0 for a, b in rows) for p in points)
        assert no_digits_fit(facts, [True] * 3, {2: (0, 1)}) != fits
        outcomes.add(fits)
    assert outcomes == {True, False}


def test_a_moment_of_a_simplex_is_dirichlets():
    sides = [{(0,): 1}, {(1,): 1}, {(2,): 1}, {(): 1, (0,): -1, (1,): -1, (2,): -1}]
    touching = [{(): 1, (0,): -1}, {(0,): 1, (1,): 1}]  # which are no facets
    facts = [fact(side, False, lambda atom: False) for side in sides + touching]
    assert integral({(0, 0, 1, 1, 1): 1}, facts, 3) == Fraction(2 * 6, factorial(8))


def test_division_undoes_multiplication():
    a, b = {(0, 1): 2, (1,): -1, (): 3}, {(0,): 1, (1, 1): Fraction(1, 2)}
    assert quotient(product([a, b]), b) == a
    assert quotient(collected([*product([a, b]).items(), ((), 1)]), b) is None


FROM_0_TO_1 = [Fact((((0,), 1),), 0, False), Fact((((0,), -1),), 1, False)]
AT_0 = [Fact((((0,), 1),), 0, False), Fact((((0,), -1),), 0, False)]
STRICTLY_INSIDE = [each._replace(strict=True) for each in FROM_0_TO_1]
BY_ROUNDING = Cut(
    (((0,), 1), ((), -1)),
    Contradiction(((1, (1,)), (1, (2,)))),
    Contradiction(((1, (0,)), (1, (2,)))),
)


@pytest.mark.parametrize(
    ("facts", "forgery"),
    [
        (FROM_0_TO_1, Contradiction(())),
        (FROM_0_TO_1, Contradiction(((-1, (0,)), (-1, (1,))))),
        (FROM_0_TO_1, Contradiction(((-1, ()),))),
        (FROM_0_TO_1, Contradiction(((INF, (0,)),))),
        (AT_0, Contradiction(((1, (0,)), (1, (1,))))),
        (AT_0, Contradiction(((1, (0,)), (1, (1,)), (0, ())))),
        (FROM_0_TO_1, Carries(())),
        (FROM_0_TO_1, Carries((0, 1))),
        (STRICTLY_INSIDE, BY_ROUNDING),
    ],
)
def test_a_forged_refutation_is_rejected(facts, forgery):
    with pytest.raises(Rejected):
        require_empty(facts, forgery, [False], {})


def test_only_a_whole_number_is_rounded():
    require_empty(STRICTLY_INSIDE, BY_ROUNDING, [True], {})
    assert not no_digits_fit(STRICTLY_INSIDE, [False], {})


def claim_of(rules, that, **lists):
    instance = support.instance(claimed(rules, that, **lists))
    return for_every(instance, instance.puzzle.claims[0])


def guess(**keys):
    return Cover((None,) * 300, guesses=(Guess(tuple(keys.items())),))


RECURRENCE = ARITHMETIC + 'define.f = "lambda k: f(k + 1) - 1 if k >= 0 else 0"'


@pytest.mark.parametrize(
    ("rules", "that", "forgery"),
    [
        (ARITHMETIC, "n < 9", Cover(())),
        (ARITHMETIC, "n < 9", Cover((None,) * 9)),
        (ARITHMETIC, "n >= 0", FailingCase((-1,))),
        (ARITHMETIC, "n % 1 == 0", FailingCase((Fraction(1, 2),))),
        (ARITHMETIC, "n >= 0", FailingCase((3,))),
        (ARITHMETIC, "n >= 0", FailingCase(())),
        (ARITHMETIC, "n >= 0", FlawedCase(())),
        (RECURRENCE, "f(n) == n", guess(answers="f(n)", value="n", decreasing="n")),
        (RECURRENCE, "f(n) == n", guess(answers="f(n)", value="n", decreasing="-n")),
        (RECURRENCE, "f(n) == f(n)", guess(answers="f(n)", value="f(n)", decreasing="n")),
        (
            rules_of("take-three"),
            "winner() == 1",
            guess(answers="winner()", value="1", invariant="False", decreasing="pile"),
        ),
    ],
)
def test_forged_evidence_for_a_claim_is_rejected(rules, that, forgery):
    with pytest.raises(Rejected):
        judge.check(claim_of(rules, that, n=NATURAL), forgery)


def test_a_witness_or_a_flaw_must_be_real():
    for state in [(1, 1), (Fraction(1, 2), Fraction(1, 3)), ()]:
        with pytest.raises(Rejected):
            judge.check(
                support.question(PLANE, "possible(a == b)"), Cover((None,) * 99, witness=state)
            )
    valid = support.question(rules_of("take-three"), "valid(pattern)")
    for pile in (0, 4, 5, -1, 22):
        chosen = {"the part": "state", "pile": pile, "the mover": 1}
        with pytest.raises(Rejected):
            judge.check(valid, FlawedCase(tuple(chosen.items())))


def test_a_vast_domain_beside_an_unknown_range_is_not_listed():
    rules = ARITHMETIC + 'state = {hand = "subsets(range(17))", b = "range(n)"}'
    with pytest.raises(Stuck, match="too many values"):
        answer(claim_of(rules, "E(b) < n", n="range(1, inf)"), (), lambda *_: None)


def test_a_sum_by_remainders_gets_through_an_empty_region_that_nobody_refuted():
    that = "sum(i % 2 for i in range(n // 200)) < inf"
    assert answer(claim_of(ARITHMETIC, that, n=NATURAL), (), lambda *_: None)

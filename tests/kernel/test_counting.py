"""Each method of evidence accepts what is true, and rejects what a faulty engine might send."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

from tests.support import question, read, written
from verifier.engines.counting import arrangements, sweeping, tables
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import COMPILED, RULES
from verifier.kernel.proofs.counting import Enumeration, ProposedPlan, Witness
from verifier.language.errors import PuzzleError
from verifier.language.values import Between

# Slots 0 to 3 are the cards, and slot 4 is the die.
PUZZLE = """
kind = "counting"
[state]
cards = "permutations(range(6), size=4)"
die = "range(1, 4)"
"""
LOW = "P(sum(c < 2 for c in cards[:3]) == 1)"
LOW_CHANCE = Fraction(2 * comb(4, 2), comb(6, 3))
RISING = "count(cards[0] < cards[1] < cards[2] < cards[3] and die == 1)"
LEAST = "minimum(sum(cards) + die, given=cards[0] == 5)"
MEAN = "E(sum(cards) * die)"


def honest(solve, source):
    asked = question(PUZZLE, source)
    return read(asked, written(solve(asked, Effort()).evidence))


def check(source, evidence):
    return judge.check(question(PUZZLE, source), evidence)


def rejected(source, evidence, why):
    with pytest.raises(Rejected, match=why):
        check(source, evidence)
    return True


def frozen(value):
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def but(evidence, **changes):
    return replace(evidence, **{field: frozen(value) for field, value in changes.items()})


def by(evidence, rows, **more):
    return replace(evidence, plan=but(ProposedPlan(), rows=rows, **more))


def test_enumeration_trusts_only_the_rules():
    assert check(LOW, Enumeration()) == (LOW_CHANCE, RULES, False)
    assert rejected(LEAST, Enumeration(((5, 0, 1, 3), 1)), "not one")
    assert rejected(RISING, Enumeration(((1, 0, 2, 3), 1)), "not one")
    assert rejected(LOW, ProposedPlan(), "another sort of question")


def test_a_witness_must_be_a_state_that_does_what_is_asked():
    def state(*cards):
        return Witness((cards, 1))

    source = "possible(sum(cards) == 7)"
    assert check(source, state(0, 1, 2, 4)) == (True, RULES, False)
    assert rejected(source, state(0, 1, 2, 3), "does not hold")
    assert rejected(source, state(0, 1, 3, 3), "outside")
    assert rejected(LEAST, state(0, 1, 2, 3), "conditions")
    assert rejected(LOW, state(0, 2, 3, 4), "one state cannot")
    assert check(LEAST, state(5, 0, 1, 2)).value == Between(high=9)


def test_an_extreme_needs_the_refutation_of_anything_better():
    evidence = honest(arrangements.by_sat, LEAST)
    assert check(LEAST, evidence) == (9, COMPILED, False)
    assert rejected(LEAST, but(evidence, state=[[5, 0, 1, 3], 1]), None)
    assert rejected(LEAST, but(evidence, lrat=""), None)
    assert rejected(LEAST.replace("minimum", "maximum"), evidence, None)


def test_a_list_must_be_whole_and_without_repeats():
    evidence = honest(arrangements.by_sat, RISING)
    states = evidence.states
    assert check(RISING, evidence) == (comb(6, 4), COMPILED, False)
    assert rejected(RISING, but(evidence, states=states[1:]), None)
    assert rejected(RISING, but(evidence, states=[]), None)
    assert rejected(RISING, but(evidence, states=[*states, states[0]]), "twice")
    assert rejected(RISING.replace("die == 1", "die <= 2"), evidence, None)


def test_tables_must_cover_every_state_once():
    evidence = honest(tables.solve, LOW)
    first, *others = evidence.tables
    assert check(LOW, evidence) == (LOW_CHANCE, COMPILED, False)
    assert rejected(LOW, but(evidence, tables=others), "do not cover")
    assert rejected(LOW, but(evidence, tables=[first, first, *others]), "twice")
    for row, why in (([1, 1], "not filled"), ([-1, 4], "negative"), ([3, 0], "more of a class")):
        assert rejected(LOW, but(evidence, tables=[[row, *first[1:]], *others]), why)


def test_tables_may_merge_only_what_the_question_cannot_tell_apart():
    evidence, die = honest(tables.solve, LOW), [1, [0, 1, 2]]
    assert rejected(LOW, but(evidence, zones=[[0, 1, 2, 3], [4]]), "slots of a zone differ")
    assert rejected(LOW, but(evidence, zones=[[0, 1, 2], [3, 4]]), "slots of a zone differ")
    assert rejected(LOW, but(evidence, zones=[[0, 1, 2], [4]]), "in no zone")
    assert rejected(LOW, but(evidence, zones=[[0, 1, 2], [2], [4]]), "named twice")
    for classes in ([[0, 1, 2], [3, 4, 5]], [[0, 1], [2, 3, 4]], [[0, 1], [2, 3, 4, 5, 5]]):
        forged = but(evidence, classes=[*([0, items] for items in classes), die])
        assert rejected(LOW, forged, "items of a class differ")


def test_a_sweep_is_counted_again():
    evidence, singly, hand = honest(sweeping.solve, LOW), [[0], [1], [2]], [[0, 1, 2]]
    by_columns = {"zones": hand, "columns": [[0, [0, 1]], [0, [2, 3, 4, 5]]]}
    for rows, more in ((singly, {}), (singly, {"sieve": True}), ([], by_columns)):
        assert check(LOW, by(evidence, rows, **more)) == (LOW_CHANCE, COMPILED, True)
    (no, without), (yes, within) = evidence.tally
    assert rejected(LOW, but(evidence, tally=[[no, without - 1], [yes, within + 1]]), "tally")
    assert rejected(LOW, by(evidence, singly[:2]), "leaves out a slot")
    assert rejected(LOW, by(evidence, [*singly, [0]]), "named twice")
    assert rejected(LOW, by(evidence, [[0, 1], [2, 3]]), "slots of a zone differ")
    assert rejected(LOW, by(evidence, hand, sieve=True), "slot by slot")
    assert rejected(LOW, by(evidence, [], zones=hand), "do not match")
    assert rejected(LOW, by(evidence, [], relabel=True, **by_columns), "only rows")
    assert rejected(LOW, by(evidence, [], zones=hand, columns=[[0, [*range(6)]]]), "class differ")


def test_linearity_needs_an_expectation_and_a_plan_for_every_part():
    evidence = honest(sweeping.solve, MEAN)
    plans = evidence.plans
    assert check(MEAN, evidence) == (4 * Fraction(5, 2) * 2, COMPILED, True)
    assert rejected(MEAN, but(evidence, plans=plans[:-1]), "one plan")
    assert rejected(MEAN, but(evidence, plans=[plans[0]] * len(plans)), None)
    assert rejected(MEAN.replace("E", "maximum"), evidence, "not the expectation")


@pytest.mark.parametrize(
    ("solve", "source"),
    [(sweeping.solve, MEAN), (sweeping.solve, LOW), (arrangements.by_sat, LEAST)],
)
def test_no_evidence_hides_a_state_where_an_expression_fails(solve, source):
    failing = source.replace("sum(", "0 // (cards[1] - 3) + sum(")
    with pytest.raises((Rejected, PuzzleError)):
        check(failing, honest(solve, source))
    with pytest.raises(PuzzleError, match="zero"):
        check(failing, honest(solve, failing))

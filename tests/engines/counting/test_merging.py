"""The scan that merges, against plain enumeration and published answers."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.engines.counting.questions import random_question
from tests.support import question, read, written
from verifier.compile import thresholds
from verifier.compile.constraints import merging, stages
from verifier.compile.counting.merged import ScannedByMerging
from verifier.compile.counting.problems import Sought
from verifier.engines.counting import scanning
from verifier.engines.counting.scanning import by_merging
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.counting import MergedScan
from verifier.language.errors import PuzzleError, Unsupported
from verifier.model import tallies
from verifier.report.explain.counting import explain


def puzzle(**state):
    return 'kind = "counting"\n' + "".join(f'state.{k} = "{v}"\n' for k, v in state.items())


def merged(text, source):
    evidence = by_merging(question(text, source), Effort()).evidence
    asked = question(text, source)
    evidence = read(asked, written(evidence))
    value = judge.check(asked, evidence).value
    assert explain(asked, evidence, value, full=True)
    return value


def test_random_questions_about_cards_agree_with_plain_python(monkeypatch):
    monkeypatch.setattr(scanning, "_can_merge", lambda scan: True)
    settled = 0
    for seed in range(120):
        text, source, expected = random_question(seed)
        if source.startswith(("minimum", "maximum", "possible")) and expected is not None:
            try:
                assert merged(text, source) == expected, (text, source)
            except Unsupported:
                continue
            settled += 1
    assert settled > 25


PARTS = ["w * x", "w * (x > 0)", "abs(x - w)", "(x + w) % 3", "x * w * n % 4", "x / 2", "2**57 * x"]
OF_N = ["n % 6", "n // 3 % 4", "(n * n + 3) % 5", "n % 4 * r[0]", "n // 9", "0", "(n - 5) % 3"]


def number(rng):
    weights = [rng.randint(-5, 9) for _ in range(4)]
    fold = rng.choice(["sum", "sum", "sum", "min", "max", "prod"])
    total = f"{fold}({rng.choice(PARTS)} for w, x in zip({weights}, r))"
    return rng.choice([total, f"{total} + {rng.choice(OF_N)}", rng.choice(OF_N), "len(set(r))"])


@pytest.mark.parametrize("block", [3, 1000])
def test_every_tally_is_the_true_one(monkeypatch, block):
    monkeypatch.setattr(thresholds, "MERGING_BLOCK", block)
    monkeypatch.setattr(thresholds, "NARROW", 8)
    rng, compared, periodic, scored = random.Random(block), 0, 0, 0
    for _ in range(45):
        row = rng.choice(["array(3, range(-1, 2))", "permutations(range(4))", "array(4, bool)"])
        text = puzzle(r=row, n=f"range({rng.randint(0, 3)}, {rng.randint(12, 20)})")
        given = f"{number(rng)} {rng.choice(['<=', '>', '!=', '=='])} {rng.randint(0, 6)}"
        name = rng.choice(["distribution", "minimum", "maximum"])
        asked = question(text, f"{name}({number(rng)}, given={given})")
        expected, sought = dict(tallies.enumerated(asked)), Sought(asked)
        expected.pop(tallies.Valueless.EXCLUDED, None)
        try:
            scan = ScannedByMerging(sought, sought.to_be_listed())
            list(scan.run())
        except Unsupported:
            continue
        if name == "distribution" or not expected:
            assert scan.tally == expected, asked
        else:
            best = min if name == "minimum" else max
            assert best(scan.tally) == best(expected), asked
            scored += len(scan.tally) < len(expected)
        assert all(tallies.value_at(asked, scan.example(v)) == v for v in scan.tally), asked
        compared += 1
        periodic += any(stage.reduced is not stage.variable for stage in scan.stages.stages)
    assert compared > 30 and periodic > 5 and scored > 3


@pytest.mark.parametrize(
    ("state", "source", "answer"),
    [
        # Latin squares of order 5: OEIS A002860
        (
            "array(5, permutations(range(5)))",
            "count(all(len(set(c)) == 5 for c in zip(*x)))",
            161280,
        ),
        # The rearrangement inequality gives n (n + 1) (n + 2) / 6
        ("permutations(range(1, 13))", "minimum(sum(i * v for i, v in enumerate(x, 1)))", 364),
        # OEIS A047838, which is n * n // 2 - 1
        ("permutations(range(10))", "maximum(sum(abs(a - b) for a, b in pairwise(x)))", 49),
        # By inclusion and exclusion
        (
            "range(1, 10**17 + 1)",
            "count(x % 3 and x % 5)",
            10**17 - 10**17 // 3 - 10**17 // 5 + 10**17 // 15,
        ),
        # Of every fifty squares, two end in 44: those of 12 and 38
        ("range(10**30)", "count(x * x % 100 == 44)", 4 * 10**28),
        # Past machine integers: half of the subsets have an even size
        ("subsets(range(100))", "count(len(x) % 2 == 0)", 2**99),
    ],
)
def test_published_answers(state, source, answer):
    assert merged(puzzle(x=state), source) == answer


def test_a_knapsack_agrees_with_the_textbook_table():
    rng = random.Random(1)
    weight, worth = ([rng.randrange(100, 999) for _ in range(30)] for _ in "wv")
    best = [0] * 7001
    for w, v in zip(weight, worth):
        best = best[:w] + [max(kept, rest + v) for kept, rest in zip(best[w:], best)]
    source = f"maximum(sum({worth}[i] for i in x), given=sum({weight}[i] for i in x) <= 7000)"
    assert merged(puzzle(x="subsets(range(30))"), source) == best[-1]


@pytest.mark.parametrize("symbol", ["<=", "<", ">=", ">", "==", "!="])
@pytest.mark.parametrize("scale", [1, 1000])
def test_a_bound_on_a_sum_keeps_only_the_best_past(symbol, scale):
    """The sum is tested by a table at the small scale, and by `between` at the large."""
    text, total = puzzle(x="permutations(range(4))"), "sum(w * v for w, v in zip(ws, x))"
    total = total.replace("ws", str([3 * scale + 1, -2 * scale, 5 * scale, scale]))
    values = sorted(tallies.enumerated(question(text, f"E({total})")))
    for bound in (values[0], values[1], values[-2], values[-1]):
        asked = question(text, f"minimum(x[1] + x[2], given={total} {symbol} {bound})")
        expected = tallies.enumerated(asked).keys() - {tallies.Valueless.EXCLUDED}
        for valued in (False, True):
            scan = ScannedByMerging(sought := Sought(asked), sought.to_be_listed(), valued)
            list(scan.run())
            assert bool(scan.tally) == bool(expected)
            assert not (valued and expected) or min(scan.tally) == min(expected)
            assert valued or bool(scan.stages.score) or symbol in ("==", "!=") or len(expected) < 6


def test_prices_in_decimals_are_added_as_integers():
    """Three of the dearest weigh too much, so the best is two of them and the lightest."""
    items = "[(1.1, 0.05)] + [(3.25 + k / 100, 2.5 + k / 8) for k in range(25)]"
    source = "maximum(sum(v for w, v in x), given=sum(w for w, v in x) <= 8.5)"
    assert merged(puzzle(x=f"subsets({items})"), source) == Fraction("10.925")


BAG = puzzle(x="subsets(range(1, 9))")
BEST = "maximum(sum(i * i for i in x), given=sum(x) <= 12)"


def test_the_example_must_have_the_best_value():
    asked = question(BAG, BEST)
    evidence = by_merging(asked, Effort()).evidence
    assert judge.check(asked, evidence).value == 8 * 8 + 4 * 4
    for forged in ({7, 5}, {8, 7}, {9}):
        with pytest.raises(Rejected):
            judge.check(asked, replace(evidence, example=(frozenset(forged),)))


def test_a_rare_failure_is_found_and_cannot_be_left_out():
    text, source = puzzle(x="subsets(range(1, 30))"), "maximum(6 // (sum(x) - 434))"
    with pytest.raises(PuzzleError):
        merged(text, source)
    with pytest.raises(Rejected):
        judge.check(question(text, source), MergedScan((frozenset(range(1, 30)),)))


def test_repeated_items_are_declined_only_where_they_count():
    text = puzzle(x="array(3, [1, 1, 2])")
    assert merged(text, "maximum(sum(x), given=sum(x) < 6)") == 5
    with pytest.raises(Rejected, match="twice"):
        judge.check(question(text, "count(sum(x) == 3)"), MergedScan(((1, 1, 1),)))


def test_the_guard_notices_a_wrong_period(monkeypatch):
    monkeypatch.setattr(stages, "_periods", lambda terms, roots: dict.fromkeys(terms, 4))
    asked = question(puzzle(x="range(10**6)"), "count(x % 3 == 0)")
    with pytest.raises(Rejected, match="stages"):
        judge.check(asked, MergedScan((0,)))


@pytest.mark.parametrize("limit", ["ROW_LIMIT", "BYTE_LIMIT", "TRAIL_LIMIT"])
def test_too_many_cases_are_declined(monkeypatch, limit):
    monkeypatch.setattr(merging, limit, 10)
    with pytest.raises(Unsupported, match="too many"):
        merged(BAG, BEST)

"""Backtracking, on puzzles with published answers, in many wordings and in any order."""

import math
import random
from dataclasses import replace

import pytest

from tests.soundness.settings import NATIVE, changed
from tests.support import question, read, written
from verifier.compile.backtracking import search
from verifier.compile.backtracking.gathering import Gathered
from verifier.compile.backtracking.masks import Masks
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.scanned import Scanned
from verifier.engines.counting import scanning
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.counting import AllSolutions, ScannedTally
from verifier.solving import Solver

SQUARES = "subsets(product(range(n), range(n)), size=n)"
QUEENS = [
    (
        "permutations(range(n))",
        "all(abs(x[i] - x[j]) != i - j for i in range(n) for j in range(i))",
    ),
    ("array(n, range(n))", "all(len({x[i] + s * i for i in range(n)}) == n for s in (-1, 0, 1))"),
    (
        "array(n, range(n))",
        "all(x[i] + s * i != x[j] + s * j for s in (-1, 0, 1) for i in range(n) for j in range(i))",
    ),
    (
        SQUARES,
        "all(r != s and c != d and abs(r - s) != abs(c - d)"
        " for (r, c), (s, d) in combinations(x, 2))",
    ),
    (
        SQUARES,
        "all(len({a * r + b * c for r, c in x}) == n"
        " for a, b in [(1, 0), (0, 1), (1, 1), (1, -1)])",
    ),
]
MARKS, GAPS = "array(n, range(n * n))", "b - a for a, b in combinations(x, 2)"
RULERS = [
    (MARKS, f"x == sorted(x) and len({{{GAPS}}} - {{0}}) == comb(n, 2)"),
    (
        MARKS,
        f"all(a < b for a, b in pairwise(x)) and all(g != h for g, h in combinations([{GAPS}], 2))",
    ),
]


def puzzle(domain, given, n):
    return f'kind = "counting"\nparams.n = {n}\nstate.x = "{domain}"\nrules.given = "{given}"'


def solved(text, source):
    asked = question(text, source)
    return asked, read(asked, written(scanning.solve(asked, Effort()).evidence))


def scanned(asked, order=()):
    sought = Sought(asked, form=Gathered)
    scan = Scanned(sought, sought.to_be_listed(), bool(sought.sign), order)
    list(scan.run())
    return scan


def test_every_wording_of_the_queens_is_the_same_search():
    scans = [scanned(question(puzzle(*wording, 8), "count()")) for wording in QUEENS]
    assert all(scan.tally == {True: 92} for scan in scans)
    assert all(len(scan.search.passed) == 8 and sum(scan.search.passed) < 1500 for scan in scans)


def test_every_wording_of_a_ruler_is_the_same_search():
    texts = [puzzle(domain, f"x[0] == 0 and {given}", 6) for domain, given in RULERS]
    first, second = (scanned(question(text, "minimum(x[-1])"), ["x[5]"]) for text in texts)
    assert min(first.tally) == min(second.tally) == 17
    assert first.search.passed == second.search.passed


def test_the_end_of_an_ascending_list_leaves_room_for_the_rest():
    text = puzzle("array(n, range(12))", "all(a < b for a, b in pairwise(x))", 6)
    scan = scanned(question(text, "count()"), ["x[5]"])
    assert scan.tally == {True: 924}
    assert scan.search.passed == [math.comb(7 + depth, 1 + depth) for depth in range(6)]


@pytest.mark.parametrize(
    ("domain", "given", "n", "source", "published"),
    [
        (*QUEENS[3], 6, "count()", 4),
        (*RULERS[0], 5, "minimum(x[-1] - x[0])", 11),
        # Latin squares, graceful orderings, magic squares, and the most kings on a board.
        (
            "array(n, permutations(range(n)))", "all(len(set(c)) == n for c in zip(*x))",
            4, "count()", 576,
        ),
        (
            "permutations(range(n))", "len({abs(a - b) for a, b in pairwise(x)}) == n - 1",
            7, "count()", 32,
        ),
        (
            "permutations(range(1, 10))",
            "all(sum(r) == 15 for r in [x[:3], x[3:6], x[::3], x[1::3], x[::4], x[2:7:2]])",
            3, "count()", 8,
        ),
        (
            "subsets(product(range(n), range(n)))",
            "all(max(abs(r - s), abs(c - d)) > 1 for (r, c), (s, d) in combinations(x, 2))",
            5, "maximum(len(x))", 9,
        ),
    ],
)  # fmt: skip
@pytest.mark.parametrize("settings", [{}, NATIVE | {"WORD_OF_A_SET": 3}, {"MASK_CASES": 0}])
def test_any_order_gives_the_published_answer(domain, given, n, source, published, settings):
    with changed(settings.items()):
        asked, evidence = solved(puzzle(domain, given, n), source)
        shuffled = tuple(random.Random(n).sample(evidence.order, len(evidence.order)))
        for order in (evidence.order, shuffled):
            assert judge.check(asked, replace(evidence, order=order)).value == published


def test_the_kernel_counts_in_another_order_and_must_find_as_many():
    asked, evidence = solved(puzzle(*QUEENS[0], 8), "count()")
    assert evidence.order[:2] == ("x[1]", "x[0]") and evidence.states == 92
    with pytest.raises(Rejected, match="the two counts differ"):
        judge.check(asked, replace(evidence, states=91))
    assert judge.check(asked, replace(evidence, order=("x[7]", "x[7]", "nothing"))).value == 92


def test_a_state_that_is_not_the_best_is_rejected():
    asked = question(puzzle(*RULERS[1], 4), "minimum(x[-1])")
    assert judge.check(asked, ScannedTally(((0, 1, 4, 6),))).value == 6
    with pytest.raises(Rejected):
        judge.check(asked, ScannedTally(((0, 1, 3, 7),)))
    coin = question('kind = "counting"\nstate.x = "range(2)"', "minimum(x)")
    with pytest.raises(Rejected, match="a state is better"):
        judge.check(coin, ScannedTally((1,)))


def test_the_guard_notices_a_mask_that_loses_solutions(monkeypatch):
    class Faulty(Masks):
        def _add(self, mask, rows):
            super()._add(mask, [row & ~2 for row in rows])

    asked, evidence = solved(puzzle(*QUEENS[0], 6), "count()")
    monkeypatch.setattr(search, "Masks", Faulty)
    with pytest.raises(Rejected, match=r"stages|overlooks"):
        judge.check(asked, replace(evidence, states=None))


def test_what_machine_code_cannot_work_out_is_left_to_python():
    text = 'kind = "counting"\nstate = { a = "range(2, 3000)", b = "range(2, 12)" }'
    pairs = [(a, b) for a in range(2, 3000) for b in range(2, 12) if a % 97 == b]
    with changed(NATIVE.items()):
        asked, evidence = solved(text, "count(a % 97 == b and a ** b % 7 == 1)")
        assert judge.check(asked, evidence).value == sum(a**b % 7 == 1 for a, b in pairs)
        search = scanned(asked).search
    assert search.machine.is_native and search.keys_read == len(pairs)


def test_sat_still_gives_a_refutation():
    settled = Solver("sat").settle(question(puzzle(*QUEENS[4], 5), "count()"))
    assert isinstance(settled.evidence, AllSolutions) and settled.finding.value == 10

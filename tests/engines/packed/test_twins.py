"""Packed states against the evaluator, whose evidence `kernel.bound` checks."""

from collections import Counter
from unittest import mock

import pytest

from tests import support
from tests.engines.packed import puzzles
from verifier.compile import thresholds
from verifier.compile.packed import listing
from verifier.engines import packed, tuning
from verifier.engines.hints.sparse_search import SparseSearch
from verifier.engines.packed import refinement
from verifier.engines.packed.iteration import UNBOUNDED
from verifier.kernel import judge
from verifier.kernel.proofs import COMPILED, RULES
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import Between
from verifier.solving import Solver

SEEDS = range(14)


def by_the_evaluator(text, expression):
    try:
        settled = Solver("search", require=RULES).settle(support.question(text, expression))
    except PuzzleError as error:
        return error
    return settled.finding.value


def compare(text, expression, seed=None):
    """What became of the question. Raises AssertionError if the two routes differ."""
    with puzzles.forced(seed):
        asked = support.question(text, expression)
        try:
            if not packed.engines(asked):
                return "declined"
            found = puzzles.evidence(asked, Between() if seed and seed % 2 else None)
            fresh = support.question(text, expression)
            finding = judge.check(fresh, support.read(fresh, support.written(found)))
        except Unsupported as reason:
            return "unbounded" if str(reason) == UNBOUNDED else "declined"
        except PuzzleError:
            # A strategy's search need not meet every state.
            goal = asked.instance.puzzle.rules.get("goal")
            walk = f"reachable({goal.place.text if goal else ''})"
            tried = (
                (expression, walk)
                if asked.kind == "strategy" or "always" in expression
                else (expression,)
            )
            assert any(isinstance(by_the_evaluator(text, e), PuzzleError) for e in tried), text
            return "error"
    truth = by_the_evaluator(text, expression)
    assert finding.trust == COMPILED
    if isinstance(truth, PuzzleError):  # these searches need not meet every state
        assert asked.kind == "strategy" or asked.name == "always", (text, expression)
        return "declined"
    if isinstance(finding.value, Between):
        low, high = finding.value
        assert low <= truth <= high < low + max(1, abs(truth)) / 1000, (text, expression)
        return "bounds"
    assert finding.value == truth, (text, expression)
    return "exact"


@pytest.mark.parametrize("sort", puzzles.SORTS)
def test_small_puzzles_have_the_evaluators_answers_and_errors(sort):
    outcomes = Counter()
    for seed in SEEDS:
        text, expressions = puzzles.puzzle(sort, seed)
        outcomes.update(compare(text, expression, seed) for expression in expressions)
    assert outcomes["exact"] >= len(SEEDS)
    assert outcomes["error"]


def test_loops_with_chance_have_the_evaluators_values_or_bounds_on_them():
    outcomes = Counter()
    for seed in SEEDS:
        text, expressions = puzzles.tangle(seed)
        with mock.patch.object(tuning, "CHEAP_LOOPS", 0):
            outcomes.update(compare(text, expression, seed) for expression in expressions)
    assert min(outcomes["exact"], outcomes["bounds"]) >= 5
    assert not outcomes["declined"]


def test_weights_that_read_the_state_give_the_evaluators_answers_and_errors():
    outcomes = Counter()
    for seed in range(2 * len(SEEDS)):
        text, expressions = puzzles.puzzle(["process", "game"][seed % 3 == 0], seed, weighs=True)
        if "weighted" in text:
            outcomes.update(compare(text, expression, seed) for expression in expressions)
    assert outcomes["exact"] >= len(SEEDS) and outcomes["error"] >= len(SEEDS)


@pytest.mark.parametrize("misses", [False, True])
def test_a_sparse_search_gives_the_evaluators_answers_even_if_it_misses_keys(monkeypatch, misses):
    by_sparse_search, keys, found = listing._by_sparse_search, SparseSearch.keys, Counter()

    def searched(*arguments):
        result = by_sparse_search(*arguments)
        found[result is not None] += 1
        return result

    def all_but_one(search):
        return keys.fget(search)[:5] + keys.fget(search)[6:]

    monkeypatch.setattr(listing, "_by_sparse_search", searched)
    monkeypatch.setattr(listing, "_by_boxes", lambda *_: None)
    monkeypatch.setattr(thresholds, "TRIAL_LAYERS", 2)
    monkeypatch.setattr(thresholds, "SPARSE_KEYS", 3)
    monkeypatch.setattr(SparseSearch, "keys", property(all_but_one) if misses else keys)
    for seed in SEEDS:
        text, expressions = puzzles.puzzle(["strategy", "process"][seed % 2], seed // 2)
        for expression in expressions:
            compare(text, expression, seed)
    assert found[not misses] >= 5


def test_equations_in_many_blocks_have_the_evaluators_values(monkeypatch):
    widths, solve = [], refinement.solve

    def solved(matrix, *rest):
        solution = solve(matrix, *rest)
        widths.extend([matrix.size / matrix.width] * bool(solution))
        return solution

    monkeypatch.setattr(tuning, "LEAST_BLOCK", 1)
    monkeypatch.setattr(refinement, "solve", solved)
    for stop in ["x == 9", "x == 9 and y == 0", "x == 9 and y < 2"]:
        for stuck in ["False", "x == 4 and y == 2"]:
            text = f"""kind = "process"
                state = {{x = "range(10)", y = "range(3)"}}
                start = {{x = 0, y = 0}}
                rules.stop = "{stop}"
                [moves.go]
                random = {{a = [-1, 0, 1, 1], b = [-1, 0, 1]}}
                next.x = "x if {stuck} else min(max(x + a, 0), 9)"
                next.y = "y if {stuck} else min(max(y + b, 0), 2)"
                gain = "a - y"
            """
            for expression in ["P(y == 0)", "expected_cost()", "expected_gain()"]:
                assert compare(text, expression) in ("exact", "error")
    assert len(widths) >= 10 and min(widths) > 2

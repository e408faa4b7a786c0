"""Packed states against the evaluator, whose evidence `kernel.bound` checks."""

from collections import Counter
from unittest import mock

import pytest

from tests import support
from tests.engines.packed import puzzles
from verifier.engines import packed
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


def compare(text, expression, seed):
    """What became of the question. Raises AssertionError if the two routes differ."""
    with puzzles.forced(seed):
        asked = support.question(text, expression)
        try:
            if not packed.engines(asked):
                return "declined"
            found = puzzles.evidence(asked, Between() if seed % 2 else None)
            fresh = support.question(text, expression)
            finding = judge.check(fresh, support.read(fresh, support.written(found)))
        except Unsupported:
            return "declined"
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
        with mock.patch("verifier.engines.packed.loops.CHEAP_LOOPS", 0):
            outcomes.update(compare(text, expression, seed) for expression in expressions)
    assert min(outcomes["exact"], outcomes["bounds"]) >= 5
    assert not outcomes["declined"]

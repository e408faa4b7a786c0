"""The compiler against the reference evaluator."""

import random

import pytest

from tests.compile.expressions import PUZZLE, expression
from tests.support import question
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import cone, evaluate
from verifier.language.errors import PuzzleError, Unsupported


def compiled(source):
    """The instance, the expression, its compiled rules and its two terms; None if unsupported."""
    formula = question(PUZZLE, f"E({source})").arguments["value"]
    puzzle, node = formula.instance, formula.node
    rules = CompiledRules(puzzle, puzzle.domains)
    try:
        value, fails = rules.unroller.unroll(node, rules.scope())
        return puzzle, node, rules, [rules.algebra.pack(value), fails]
    except Unsupported:
        return None


def states(puzzle, seed, count):
    rng = random.Random(seed)
    return [tuple(rng.choice(domain.listed) for domain in puzzle.domains) for _ in range(count)]


def agrees_with_the_evaluator(source):
    if not (found := compiled(source)):
        return False
    puzzle, node, rules, roots = found
    for state in states(puzzle, source, 25):
        terms = cone(roots)
        value, fails, *inner = evaluate([*roots, *terms], rules.assignment(state))
        try:
            expected = puzzle.value(node, puzzle.scope(state))
        except PuzzleError:
            assert fails, (source, state)
        else:
            assert not fails and value == expected, (source, state)
        for term, held in zip(terms, inner):
            assert term.values is None or held in term.values, (source, state, term)
            assert not term.bounds or term.bounds[0] <= held <= term.bounds[1], (source, state)
    return True


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_terms_have_the_value_and_the_failures_of_their_expression(depth):
    supported = [agrees_with_the_evaluator(expression(seed, depth=depth)) for seed in range(250)]
    assert sum(supported) > 200


@pytest.mark.parametrize(
    "source",
    [
        "all(y - x != 2 for x, y in combinations(hand, 2))",
        "any(x > y for x, y in combinations([3 - z for z in hand], 2) if x + y != 3)",
        "any(x[0] == y[0] or x[1] > y[1] for x, y in combinations(cards, 2))",
        "all(x < y + z for x, y in combinations(hand, 2) for z in [-1, 0])",
        "all(4 // (y - x - 2) > -9 for x, y in combinations(hand, 2))",
        "any(x == y for x, y in combinations(row, 2))",
        "any(x < y for x, y in combinations(hand, 3))",
        "any(x < y for x, y, z in combinations(hand, 2))",
    ],
)
def test_pairs_of_members_that_the_evaluator_tests(source):
    assert agrees_with_the_evaluator(source)

"""The compiler against the reference evaluator, and the clauses against the terms."""

import random

import pytest
from pysat.solvers import Cadical195

from tests.compile.expressions import PUZZLE, expression
from tests.support import question
from verifier.compile.circuit import Circuit
from verifier.compile.cnf import Cnf
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import Term, cone, evaluate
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


def clauses_agree_with_terms(source):
    if not (found := compiled(source)):
        return False
    puzzle, _, rules, roots = found
    circuit = Circuit(Cnf())
    try:
        outputs = [circuit.cases(root) for root in roots]
    except Unsupported:
        return False
    inputs = {slot: circuit.cases(slot) for slot in rules.slots if isinstance(slot, Term)}
    with Cadical195(bootstrap_with=circuit.cnf.clauses) as solver:
        for state in states(puzzle, source, 10):
            assignment = rules.assignment(state)
            fixed = [inputs[slot][value] for slot, value in assignment.items()]
            assert solver.solve(fixed), (source, state)
            for cases, expected in zip(outputs, evaluate(roots, assignment)):
                assert not solver.solve([*fixed, -cases[expected]]), (source, state)
                others = (x for value, x in cases.items() if value != expected)
                assert not any(solver.solve([*fixed, x]) for x in others), (source, state)
    return True


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_terms_have_the_value_and_the_failures_of_their_expression(depth):
    supported = [agrees_with_the_evaluator(expression(seed, depth=depth)) for seed in range(250)]
    assert sum(supported) > 200


@pytest.mark.parametrize("depth", [1, 2])
def test_clauses_force_the_value_of_each_term(depth):
    supported = [clauses_agree_with_terms(expression(seed, depth=depth)) for seed in range(120)]
    assert sum(supported) > 100

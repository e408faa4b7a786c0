"""A compiled expression fails just where the evaluator does, even if its parts are of the wrong
sorts. An argument takes a failure for a fact, so a mistake either way could prove what is false."""

import random
from collections import Counter

import pytest

from tests.soundness.expressions import ill_typed
from tests.support import instance
from verifier.compile.arguments.problems import graph_for
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import evaluate
from verifier.kernel.sampling import any_state
from verifier.language.errors import Failure, PuzzleError, Unsupported

PUZZLE = instance("""kind = "process"
    state.a = "range(-1, 3)"
    state.b = "bool"
    state.r = "array(2, range(3))"
    state.s = "subsets(range(3))"
    state.t = "tables([0, 1], range(2))"
    state.c = "['p', 'qq', '']"
    define.f = "lambda z: z + a"
    moves.go.pick.i = "range(2)"
""")
NAMES = {"I": ["a", "r[0]"], "B": ["b"], "W": ["c"], "L": ["r"], "S": ["s"], "D": ["t"]}
STRANGERS = [
    "a", "b", "r", "s", "t", "c", "go(b)", "go", "tally(r)", "{a: 1}", "r if b else s", "f", "abs",
    "a if b else c", "[a, abs]", "{0: abs}", "weighted({0: 1, 1: 2})", "inf", "a / 2", "[s, r]",
]  # fmt: skip
FAILS = object()


def compared(source):
    try:
        (node,) = PUZZLE.puzzle.expression(f"E({source})").parts
        rules = CompiledRules(PUZZLE, PUZZLE.domains, graph_for(PUZZLE.domains))
        value, fails = rules.unroller.unroll(node, rules.scope())
        roots = [rules.algebra.pack(value), fails]
    except (PuzzleError, Unsupported, Failure):
        return "declined"
    rng = random.Random(source)
    for state in (any_state(PUZZLE.domains, rng) for _ in range(6)):
        value, fails = evaluate(roots, rules.assignment(state))
        try:
            expected = PUZZLE.value(node, PUZZLE.scope(state))
        except PuzzleError:
            expected = FAILS
        assert bool(fails) == (expected is FAILS), (source, state)
    return "fails" if fails else "has a value"


@pytest.mark.parametrize(
    "source", ["len({a, abs})", "[abs] in s", "weighted({0: 1}) in t", "{0: a, 1: f} in [t]"]
)
def test_a_function_or_a_weighted_domain_is_never_a_member(source):
    assert compared(source) != "has a value"


def test_nor_is_a_table_of_functions_a_condition():
    (node,) = PUZZLE.puzzle.expression("P({0: abs} if a else b)").parts
    with pytest.raises(PuzzleError, match="is a function"):
        PUZZLE.datum(node, PUZZLE.scope(next(PUZZLE.starts())))
    rules = CompiledRules(PUZZLE, PUZZLE.domains)
    with pytest.raises(Unsupported, match="a function"):
        rules.unroller.condition(node, rules.scope())


def test_random_expressions():
    sources = (ill_typed(random.Random(seed), NAMES, STRANGERS) for seed in range(500))
    outcomes = Counter(map(compared, sources))
    assert min(outcomes["fails"], outcomes["has a value"]) > 100

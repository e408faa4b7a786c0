"""Constraints against the evaluator: their terms, their rewritten forms and their clauses."""

import itertools
import random
import re
from collections import Counter

import pytest
from pysat.solvers import Cadical195

from tests.compile.expressions import PUZZLE, expression
from tests.compile.test_ranges import assert_ranges_hold
from tests.support import instance, question
from verifier.compile import thresholds
from verifier.compile.backtracking.search import Backtracking
from verifier.compile.constraints.encoder import Encoder
from verifier.compile.constraints.problem import Problem
from verifier.compile.graph import TermGraph
from verifier.compile.moves import compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import Term, cone, evaluate
from verifier.language.domains import combined
from verifier.language.errors import PuzzleError, Unsupported

NUMBERS = """
kind = "counting"
[state]
x = "range(-5, 7)"
y = "range(9)"
z = "range(14, 0, -4)"
"""
WIDE = NUMBERS.replace("-5, 7", "-5000, 7000").replace("(9", "(10**9").replace("14,", "10**5,")
FORMS = {
    "N": """N + N; N - N; N * N; N // N; N % N; N // 3; N % 5; N % 2; 3 * N; -N; xor(N, N); N & N;
        N | N; min(N, N); max(N, N, N); abs(N); N ** 2; N >> 1; N << 2; N if B else N; B + B + B;
        len({N, N, N}); sorted([N, N, N])[1]; len(range(N, N, 2)); [N, N][B]; N + N + N""",
    "B": """N < N; N <= N; N == N; N != N; B and B; B or B; not B; N in range(N, N); N in (0, 3);
        N in range(N, N, -3); [N, N] < [N, N]; [x, y] == sorted([x, y]); N in {N, N}; N < 4;
        sorted([N, N]) == sorted([N, N]); len({N, N, N}) >= 3; {N, N} == {1, 2}; N > 2""",
}


def numeric(rng, sort, depth):
    if depth <= 0 and sort == "N":
        return rng.choice(["x", "y", "z", "x", "y", "z", "1", "2", "6"])
    form = rng.choice(FORMS[sort].split(";")[: None if depth > 0 else 4]).strip()
    return re.sub(r"\b[NB]\b", lambda hole: f"({numeric(rng, hole[0], depth - 1)})", form)


@pytest.fixture(params=["as released", "all binary"])
def encodings(request, monkeypatch):
    if request.param == "all binary":
        monkeypatch.setattr(thresholds, "NARROW", 3)
        monkeypatch.setattr(thresholds, "SMALL_PRODUCT", 3)
        monkeypatch.setattr(thresholds, "UNARY_LIMIT", -1)


def compiled(text, source):
    formula = question(text, f"E({source})").arguments["value"]
    puzzle = formula.instance
    rules = CompiledRules(puzzle, puzzle.domains, TermGraph())
    value, fails = rules.formula(formula)
    return formula, rules, rules.algebra.pack(value), fails


def value_or_none(formula, state):
    try:
        return formula.value(state)
    except PuzzleError:
        return None


def some_value(rng, domain):
    span = getattr(domain, "span", None)
    return rng.choice([rng.choice(span), span[0], span[-1], span[3]] if span else domain.listed)


def check_views(text, source):
    """Whether it could be compiled. If so, its terms and all three views are right."""
    rng = random.Random(source)
    try:
        formula, rules, value, fails = compiled(text, source)
        states = [[some_value(rng, d) for d in formula.instance.domains] for _ in range(6)]
        encoder = Encoder(rules.slots)
        seen, tests = encoder.views, []
        for state in states:
            assignment, expected = rules.assignment(state), value_or_none(formula, state)
            assert_ranges_hold([value, fails], assignment)
            held, failed = evaluate([value, fails], assignment)
            assert failed == (expected is None) and (failed or held == expected), (source, state)
            true = [encoder.literal(fails) * (1 if failed else -1)]
            if isinstance(value, Term):
                true.append(seen.equals(value, held))
            if isinstance(value, Term) and value.bounds:
                true += [
                    seen.at_least(value, held),
                    -seen.equals(value, held + 1),
                ]
                true.append(-seen.at_least(value, held + 1))
                true += [b if held >> i & 1 else -b for i, b in enumerate(seen.word(value))]
            spelt = (seen.variable(x).spelling(v) for x, v in assignment.items())
            tests.append((list(itertools.chain(*spelt)), true))
    except Unsupported:
        return False
    with Cadical195(bootstrap_with=encoder.cnf.clauses) as solver:
        for fixed, true in tests:
            assert solver.solve(fixed), source
            assert not any(solver.solve([*fixed, -literal]) for literal in true), source
    return True


def test_views_of_the_whole_language(encodings):
    supported = [check_views(PUZZLE, expression(seed, depth=2)) for seed in range(100)]
    assert sum(supported) > 80


def test_views_of_arithmetic(encodings):
    sources = [numeric(random.Random(seed), "NB"[seed % 2], 2) for seed in range(70)]
    assert sum(check_views(NUMBERS, source) for source in sources) > 60


def test_views_of_wide_arithmetic():
    sources = [numeric(random.Random(seed), "NB"[seed % 2], 1) for seed in range(70)]
    assert sum(check_views(WIDE, source) for source in sources) > 60


def solutions(problem):
    encoder, found = problem.encoded(), []
    with Cadical195(bootstrap_with=encoder.cnf.clauses) as solver:
        solver.add_clause([encoder.cnf.fresh()])  # so that it knows of every variable
        for model in solver.enum_models():
            found.append(problem.read(encoder, set(model)))
    return found


def check_problem(text, source):
    """How many solutions there are, once the problem's are found to be just the evaluator's."""
    formula, rules, value, fails = compiled(text, source)
    valid = [shape.valid() for shape in rules.shapes]
    problem = Problem(rules.graph, rules.slots, [*valid, value, rules.graph.negate(fails)])
    listed = solutions(problem)
    found = Counter(rules.decode([s.get(x, x) for x in rules.slots]) for s in listed)
    states = combined(formula.instance.domains)
    assert found == Counter(state for state in states if value_or_none(formula, state)), source
    whole = rules.graph.unlisted(lambda *row: row, problem.variables or [0])
    search = Backtracking(problem, problem.variables[::-1], whole)
    list(search.run())
    assert set(search.tally.values()) <= {1}
    examples = (problem.solution(search.example(row).__getitem__) for row in search.tally)
    assert {tuple(s.values()) for s in examples} == {tuple(s.values()) for s in listed}, source
    return len(found)


def test_a_problem_has_one_model_for_each_solution(encodings):
    counts = []
    for seed in range(70):
        rng = random.Random(seed)
        source = " and ".join(f"({numeric(rng, 'B', rng.choice([1, 1, 2]))})" for _ in range(2))
        counts.append(check_problem(NUMBERS, source))
    assert sum(0 < count < 400 for count in counts) > 25 and 0 in counts


ROW = 'kind = "counting"\n[state]\nr = "array(4, range(6))"'
APART = "all(a != b for a, b in combinations({}, 2))"


@pytest.mark.parametrize(
    "source",
    [
        APART.format("r"),
        APART.format("r") + " and max(r) < 4",
        APART.format("r") + " and max(r) < 3",
        APART.format("[x + i for i, x in enumerate(r)]") + " and r[0] == r[2] == r[3]",
        "r[0] < r[1] < r[2] < r[3] and " + APART.format("[b - a for a, b in zip(r, r[1:])][:2]"),
        "r == sorted(r) and " + APART.format("[r[1] - r[0], r[2] - r[0], r[3] - r[1], r[3] - 2]"),
        "r[0] < r[1] < r[2] <= r[0]",
        "r[0] == r[3] and r[1] == r[3] and r[2] + r[1] == 5",
        "sum(x > 1 for x in r) == 1 and sum(x < 1 for x in r) >= 3",
        "sum(x > 3 for x in r) > 0 and sum(x < 1 for x in r) == 3 and abs(r[0] - r[1]) != 4",
        "not (r[0] == r[1] == r[2]) and len({r[1], r[2], r[3]}) == 1",
    ],
)
def test_structure_keeps_the_solutions(encodings, source):
    check_problem(ROW, source)


def test_three_wordings_of_one_constraint_give_the_same_clauses():
    written = []
    for source in "not r[0] == r[1] == r[2]", "len(set(r[:3])) > 1", "min(r[:3]) != max(r[:3])":
        _, rules, value, _ = compiled(ROW, source)
        written.append(Problem(rules.graph, rules.slots, [value]).encoded().cnf.clauses)
    assert written[0] == written[1] == written[2]


def test_a_pick_from_a_wide_heap_is_one_variable():
    nim = instance("""
        kind = "game"
        [state]
        heaps = "array(3, range(10**6 + 1))"
        [start]
        heaps = [1, 2, 3]
        [moves.take]
        pick.h = "range(3)"
        pick.k = "range(1, heaps[h] + 1)"
        next.heaps = "put(heaps, h, heaps[h] - k)"
    """)
    rules = CompiledRules(nim, nim.domains, graph := TermGraph())
    take = compiled_move(rules, nim.puzzle.moves["take"])
    variables = [*rules.slots, *(slot for shape in take.picks for slot in shape.slots)]
    before, after = (
        rules.algebra.apply("xor", *heaps) for heaps in (rules.slots, take.effect.after)
    )
    assert len(cone([take.legal, take.fails, after])) < 80
    balanced = [graph.negate(before), take.legal]
    for trouble, possible in [(take.fails, False), (graph.negate(after), False), (after, True)]:
        encoder = Problem(graph, variables, [*balanced, trouble]).encoded()
        with Cadical195(bootstrap_with=encoder.cnf.clauses) as solver:
            assert solver.solve() == possible


def test_orderings_of_a_wide_range_with_gaps(encodings):
    text = 'kind = "counting"\n[state]\np = "permutations(range(3, 13, 2), size=2)"'
    assert check_problem(text, "p[0] <= p[1]") == 10

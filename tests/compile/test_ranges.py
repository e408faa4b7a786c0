"""What a term says of its range holds under every assignment, whatever its builder was given."""

import itertools
import random
from fractions import Fraction

import pytest
from pysat.solvers import Cadical195

from tests.compile.expressions import PUZZLE, expression
from tests.support import instance
from verifier.compile.constraints.encoder import Encoder
from verifier.compile.graph import TermGraph
from verifier.compile.moves import compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import Term, cone, evaluate
from verifier.language.errors import Unsupported

DOMAINS = [
    (0, 1),
    (1, 0),
    (0, 1, 2),
    (-1, 0, 1),
    (1, 2),
    (0, 50_000),
    ("", "x"),
    (0, Fraction(1, 2)),
]

# Each builder, and what it should mean on any values at all.
BUILDERS = [
    (lambda g, a, b, c: g.negate(a), lambda a, b, c: not a),
    (lambda g, a, b, c: g.all([a, b, c]), lambda a, b, c: all([a, b, c])),
    (lambda g, a, b, c: g.any([a, b]), lambda a, b, c: any([a, b])),
    (lambda g, a, b, c: g.choose(a, b, c), lambda a, b, c: b if a else c),
    (lambda g, a, b, c: g.equal(a, b), lambda a, b, c: a == b),
    (lambda g, a, b, c: g.arithmetic("*", a, b), lambda a, b, c: a * b),
    (lambda g, a, b, c: g.arithmetic("%", a, b), lambda a, b, c: a % max(b, 1)),
    (lambda g, a, b, c: g.between(a, 0, 1), lambda a, b, c: 0 <= a <= 1),
    (lambda g, a, b, c: g.sum([(1, a), (-1, b)]), lambda a, b, c: a - b),
    (lambda g, a, b, c: g.sum([(2, a), (1, b), (3, c)]), lambda a, b, c: 2 * a + b + 3 * c),
]


def assert_ranges_hold(roots, assignment):
    terms = cone(roots)
    for term, held in zip(terms, evaluate(terms, assignment)):
        assert term.values is None or held in term.values, term
        assert not term.bounds or isinstance(held, int), term
        assert not term.bounds or term.bounds[0] <= held <= term.bounds[1], term
        conditions = {"not": term.args, "and": term.args, "ite": term.args[:1]}.get(term.op, ())
        assert all(condition.boolean for condition in conditions), term


@pytest.mark.parametrize("seed", range(60))
def test_builders_mean_the_same_on_what_is_no_condition(seed):
    rng, graph = random.Random(seed), TermGraph()
    variables = [graph.variable(f"x{i}", rng.choice(DOMAINS)) for i in range(3)]
    assignments = list(itertools.product(*(x.values for x in variables)))
    built = [(x, list(column)) for x, column in zip(variables, zip(*assignments))]
    built += [(constant, [constant] * len(assignments)) for constant in (0, 2)]
    for build, meaning in rng.choices(BUILDERS, k=25):
        terms, columns = zip(*rng.choices(built, k=3))
        try:
            built.append((build(graph, *terms), list(map(meaning, *columns))))
        except Unsupported:
            assert not all(isinstance(x, int) or getattr(x, "bounds", None) for x in terms)
    roots, encoder = [term for term, _ in built], Encoder(variables)
    literals = [encoder.literal(graph.truth(root)) for root in roots]
    with Cadical195(bootstrap_with=encoder.cnf.clauses) as solver:
        for row, values in enumerate(assignments):
            assignment, expected = dict(zip(variables, values)), [c[row] for _, c in built]
            assert evaluate(roots, assignment) == expected
            assert_ranges_hold(roots, assignment)
            assert solver.solve([-x for x in encoder.exclusion(assignment)])
            model = set(solver.get_model())
            assert [x in model for x in literals] == list(map(bool, expected))


def test_a_claimed_range_gives_way_to_the_true_one():
    graph = TermGraph()
    a, b = (graph.variable(name, (0, 1)) for name in "ab")
    assert graph.apply(int.__sub__, [a, b], (0, 1)).bounds == (-1, 1)
    assert graph.apply(Fraction, [a, graph.sum([(1, b), (1, 1)])], (0, 1)).bounds is None


def test_ranges_hold_behind_false_guards_and_in_states_that_are_not_valid():
    strayed = 0
    for seed in range(150):
        rng = random.Random(seed)
        name, sort = rng.choice([("a", "N"), ("flag", "N"), ("row", "L"), ("hand", "S")])
        when, new = expression(seed, "B", 2), expression(-seed, sort, 2)
        move = f'[moves.go]\npick.k = "range(a)"\nwhen = "({when}) == 1"\nnext.{name} = "{new}"'
        puzzle = instance(PUZZLE.replace("counting", "strategy") + move)
        rules = CompiledRules(puzzle, puzzle.domains)
        try:
            go = compiled_move(rules, puzzle.puzzle.moves["go"])
        except Unsupported:
            continue
        roots = [go.legal, go.legality_fails, go.fails, *go.effect.after]
        assert all(x.boolean for x in roots[:3] if isinstance(x, Term))
        variables = [term for term in cone(roots) if term.op == "var"]
        for _ in range(8):
            assignment = {x: rng.choice(x.values) for x in variables}
            assert_ranges_hold(roots, assignment)
            after = evaluate(go.effect.after, assignment)
            strayed += any(held not in x.values for x, held in zip(rules.slots, after))
    assert strayed > 50

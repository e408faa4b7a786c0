"""Programs on arrays, and routines run both ways, against `terms.evaluate`, on random terms."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

from verifier.compile.arrays.coding import encoder_of, reader_of
from verifier.compile.arrays.program import Program, vector_of
from verifier.compile.arrays.steps import _STEPS, numpy_step
from verifier.compile.graph import TermGraph
from verifier.compile.lifted.total import TotalOperation
from verifier.compile.machine.parts import words
from verifier.compile.machine.running import Machine
from verifier.compile.machine.source import _FORMULAS, Code, Generated, Source, decoded, is_portable
from verifier.compile.terms import ARITHMETIC, Term, cone, count_of, evaluate, every_value
from verifier.compile.vectors import Vector

EDGES = [2**bits + step for bits in (7, 15, 31, 62, 63, 70) for step in (-2, -1, 0, 1)]
OTHERS = ["a", "b", (1, 2), (), Fraction(1, 2), Fraction(-7, 3), frozenset([1]), 0, 1, 300, 2**64]
IS_PRIME = TotalOperation("is_prime", (), False)


def number(rng):
    return rng.choice([-1, 1]) * rng.choice(EDGES if rng.random() < 0.4 else range(12))


def variable(rng, graph):
    low, high = sorted([number(rng), number(rng)])
    return rng.choice(
        [
            lambda: graph.integer("wide", low, high + 1),
            lambda: graph.integer("short", low, low + rng.choice([1, 5, 200, 3000])),
            lambda: graph.variable("sparse", [low, high + 1, number(rng), number(rng)]),
            lambda: graph.variable("shuffled", rng.sample(range(-9, 9), 6)),
            lambda: graph.variable("other", rng.sample(OTHERS, 4)),
            lambda: graph.variable("flag", [False, True]),
        ]
    )()


def new_term(rng, graph, terms):
    integers = [x for x in terms if x.bounds]
    a, b, c = rng.choices(integers, k=3)
    b = number(rng) if rng.random() < 0.25 else b
    x, y, z = rng.choices(terms, k=3)
    base = rng.choice([term for term in terms if term.values])
    results = rng.choice([[False, True], OTHERS, [number(rng) for _ in range(3)]])
    return rng.choice(
        [
            lambda: graph.negate(x),
            lambda: graph.all([x, y, z]),
            lambda: graph.sum([(number(rng), a), (rng.choice([-1, 1]), b), (1, c)]),
            lambda: graph.extreme(rng.choice(["min", "max"]), [a, b, c]),
            lambda: graph.choose(x, y, rng.choice([z, *OTHERS])),
            lambda: graph.choose(x, a, b),
            lambda: graph.lookup(base, rng.choices(results, k=len(base.values))),
            lambda: graph.between(a, *sorted([number(rng), number(rng)])),
            lambda: graph.equal(x, y),
            lambda: graph.arithmetic(rng.choice(list(ARITHMETIC)), a, b),
            lambda: graph.arithmetic(rng.choice(list(ARITHMETIC)), a, b),
            lambda: graph.apply(IS_PRIME, [graph.arithmetic("%", a, 2**16 + 1)], (0, 1)),
            lambda: graph.unlisted(lambda *pair: pair, [x, y]),
            lambda: graph.unlisted(rng.choice([max, min]), [a, c]),
        ]
    )()


def random_terms(rng):
    """Three variables, and the terms built on them."""
    graph = TermGraph(most_listed=rng.choice([4, 300]))
    first = graph.variable("first", rng.sample(range(-3, 4), 3))
    variables = [first, variable(rng, graph), variable(rng, graph)]
    terms = list(variables)
    for _ in range(25):
        if isinstance(term := new_term(rng, graph, terms), Term):
            terms.append(term)
    return variables, terms


def some_values(rng, x):
    """With both ends, since those are where a type overflows."""
    values, count = every_value(x), count_of(x)
    places = [0, count - 1, rng.randrange(count), rng.randrange(count)]
    return places, [values[place] for place in places]


def column(x, places, values, shape):
    if count_of(x) < 2**62:
        return reader_of(x)(np.array(places).reshape(shape))
    held = encoder_of(x)(values)
    if isinstance(held, Vector):
        return Vector(held.array.reshape(shape), held.values)
    return held.reshape(shape)


def test_every_step_agrees_with_the_slow_twin():
    in_numpy, by_cases = set(), set()
    for seed in range(150):
        rng = random.Random(seed)
        variables, terms = random_terms(rng)
        samples = [some_values(rng, x) for x in variables]
        axes = (-1, 1, 1), (1, -1, 1), (1, 1, -1)
        inputs = {x: column(x, *some, axis) for x, some, axis in zip(variables, samples, axes)}
        worked = Program(terms).run(inputs)
        rows = itertools.product(*(values for _, values in samples))
        expected = zip(*(evaluate(terms, dict(zip(variables, row))) for row in rows))
        for term, right in zip(terms, expected):
            array, values = vector_of(worked, term)
            found = Vector(np.broadcast_to(array, (4, 4, 4)).ravel(), values).listed()
            assert found == list(right), (seed, term)
        for term in cone(terms):
            if term.op != "var":
                (in_numpy if numpy_step(term) else by_cases).add(term.op)
    assert in_numpy == set(_STEPS)
    assert by_cases >= {"sum", "min", "max", "ite", "between", "eq", "apply", *ARITHMETIC}


class Working(Generated):
    """Works out some terms, from the `places` of their variables' values."""

    def __init__(self, variables, terms, held):
        source = Source(code := Code(), {x: f"self.places[{i}]" for i, x in enumerate(variables)})
        for i, term in enumerate(terms):
            source.add(f"self.results[{i}] = {source.of(term)}")
        ((self.generated,),) = self.adopt(code, [code.function("unused", source.lines)])
        self.places, self.results = held([0] * len(variables)), held([0] * len(terms))


@pytest.mark.parametrize("is_native", [False, True])
def test_every_formula_agrees_with_the_slow_twin(is_native):
    written = set()
    for seed in range(60):
        rng = random.Random(seed)
        variables, terms = random_terms(rng)
        if is_native:
            terms = [term for term in terms if all(map(is_portable, cone([term])))]
        working = Working(variables, terms, words if is_native else list)
        machine = Machine(working.generated)
        machine.expect(2**62 if is_native else 0)
        assert machine.is_native == is_native
        samples = [zip(*some_values(rng, x)) for x in variables]
        for row in itertools.product(*samples):
            for i, (x, (place, _)) in enumerate(zip(variables, row)):
                working.places[i] = place if is_portable(x) or not is_native else 0
            machine.call(working.generated, 0)
            expected = evaluate(terms, {x: value for x, (_, value) in zip(variables, row)})
            assert list(map(decoded, terms, working.results)) == expected, seed
        written.update(term.op for term in cone(terms))
    assert written == set(_FORMULAS)


def test_a_sum_of_thousands_of_parts_can_be_generated():
    graph = TermGraph()
    variables = [graph.integer("x", 0, 5) for _ in range(4000)]
    working = Working(variables, [graph.sum([(1, 10**5), *((-2, x) for x in variables)])], list)
    working.places = [3] * len(variables)
    working.generated(0)
    assert working.results == [76_000]


@pytest.mark.parametrize("seed", range(10))
def test_no_assignments_give_no_values(seed):
    variables, terms = random_terms(random.Random(seed))
    worked = Program(terms).run({x: encoder_of(x)([]) for x in variables})
    assert all(vector_of(worked, term).listed() == [] for term in terms)


def test_a_program_keeps_only_its_roots_and_can_go_on_from_another():
    graph = TermGraph()
    x, y = graph.integer("x", 0, 5000), graph.integer("y", 0, 5000)
    product = graph.arithmetic("*", x, y)
    root = graph.extreme("min", [product, x])
    inputs = {x: np.array([2, 3]), y: np.array([0, 7])}
    assert set(Program([root]).run(inputs)) == {x, y, root}
    worked = Program([root], keeps_all=True).run(inputs)
    later = Program([larger := graph.extreme("max", [product, y])], known=worked)
    assert (later.inputs, later.terms) == ([y, product], [larger])
    assert later.run(worked)[larger].tolist() == [0, 21]

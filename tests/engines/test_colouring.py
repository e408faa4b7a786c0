"""Symmetries of coloured graphs, against trying every permutation and against known groups."""

import itertools
import math
import random

import pytest

from verifier.engines.colouring import ColouredGraph, find_group
from verifier.engines.engine import Effort


def elements(graph, group):
    return [tuple(group.apply(word, range(graph.points))) for word in group.words()]


def test_small_graphs_get_just_the_permutations_that_keep_them():
    orders = set()
    for seed in range(150):
        rng, vertices = random.Random(seed), range(5)
        colours = [rng.random() < 0.15 for _ in vertices]
        edges = set(rng.sample(list(itertools.product(vertices, repeat=2)), rng.randrange(5)))
        edges |= {(b, a) for a, b in edges if seed % 2}
        graph = ColouredGraph(5, colours, [[b for a, b in edges if a == v] for v in vertices])
        expected = [
            p
            for p in itertools.permutations(vertices)
            if {(p[a], p[b]) for a, b in edges} == edges and [colours[v] for v in p] == colours
        ]
        assert sorted(elements(graph, find_group(graph, Effort()))) == expected, seed
        orders.add(len(expected))
    assert len(orders) > 5


def undirected(vertices, adjacent):
    successors = [[i for i, b in enumerate(vertices) if adjacent(a, b)] for a in vertices]
    return ColouredGraph(len(vertices), [0] * len(vertices), successors)


def pigeonhole(holes):
    """The formula's graph: the literals, each leading to its negation, and then the clauses."""
    pigeons = range(holes + 1)
    literals = 2 * holes * len(pigeons)
    clauses = [[2 * (p * holes + h) for h in range(holes)] for p in pigeons]
    for h, pair in itertools.product(range(holes), itertools.combinations(pigeons, 2)):
        clauses.append([2 * (p * holes + h) + 1 for p in pair])
    negations = [[literal ^ 1] for literal in range(literals)]
    return ColouredGraph(literals, [0] * (literals + len(clauses)), negations + clauses)


PETERSEN = undirected(list(map(set, itertools.combinations(range(5), 2))), set.isdisjoint)
CUBE = undirected(range(16), lambda a, b: (a ^ b).bit_count() == 1)
# A triangle beside a square: no count of neighbours tells their vertices apart.
CYCLES = ColouredGraph(7, [0] * 7, [[1, 2], [0, 2], [0, 1], [4, 6], [3, 5], [4, 6], [3, 5]])


@pytest.mark.parametrize(
    ("graph", "order"),
    [(PETERSEN, 120), (CUBE, 384), (CYCLES, 6 * 8), (pigeonhole(8), math.factorial(8) ** 2 * 9)],
    ids=["Petersen", "4-cube", "cycles", "pigeonhole"],
)
def test_known_orders(graph, order):
    assert find_group(graph, Effort()).order == order


@pytest.mark.parametrize(("budget", "largest"), [(math.inf, 50), (500, math.inf)])
def test_a_limit_leaves_a_subgroup(budget, largest):
    found = set(elements(CUBE, find_group(CUBE, Effort(budget), largest)))
    assert 1 < len(found) < 384
    assert {tuple(p[v] for v in q) for p in found for q in found} == found


def test_a_graph_with_too_much_freedom_is_given_up():
    assert find_group(pigeonhole(8), Effort(), deepest=3).order == 1

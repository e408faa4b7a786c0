"""The one checker of bounds, on tiny graphs with tables made up at random.

The truth comes from trying every pair of strategies that look only at the current node.
"""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from verifier.kernel.bound import LOWER, UPPER, Side
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.bounds import Promise
from verifier.language.values import INF
from verifier.model.graph import Chance, End, Graph

NODES = range(3)
# By the worth of endless play: the values that an end may have, and the gains.
SORTS = {0: ([0, 1], [0]), -INF: ([0, 0, -INF], [0, -1]), None: ([0, 1], [-1, 0, 1])}


class RandomGraph(Graph):
    def __init__(self, rng, forever):
        ends, gains = SORTS[forever]
        places = [*NODES, *map(End, ends)]
        self.root, self.forever = 0, forever
        self.maxima = {node for node in NODES if rng.random() < 0.5}
        self.table = [
            [
                (label, rng.choice(gains), Chance((1,) * width, tuple(rng.sample(places, width))))
                for label, width in enumerate(rng.choices([1, 2], k=rng.randint(1, 2)))
            ]
            for _ in NODES
        ]

    def is_max(self, node):
        return node in self.maxima

    def edges(self, node):
        return self.table[node]


def reached(chosen, start):
    seen, pending = set(), [start]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            pending += [] if isinstance(node, End) else chosen[node][2].children
    return seen


def worth(graph, chosen, start):
    """With an edge chosen at every node. None if play must end, and may not."""
    met = reached(chosen, start)
    endless = {n for n in met if not any(isinstance(m, End) for m in reached(chosen, n))}
    if End(-INF) in met or (endless and graph.forever != 0):
        return graph.forever
    rows = {}  # each node's value, as a constant plus multiples of other nodes' values
    for node in met.intersection(NODES) - endless:
        _, gain, chance = chosen[node]
        rows[node] = row = Counter({"constant": Fraction(gain)})
        for child in set(chance.children) - endless:
            key, amount = ("constant", child.value) if isinstance(child, End) else (child, 1)
            row[key] += Fraction(amount, len(chance.children))
    for node, row in rows.items():
        leaving = 1 - row.pop(node, 0)
        for key in row:
            row[key] /= leaving
        for other in rows.values():
            share = other.pop(node, 0)
            other.update({key: share * amount for key, amount in list(row.items())})
    return rows[start]["constant"] if start in rows else 0


def true_value(graph, start):
    def strategies(nodes):
        return [dict(zip(nodes, edges)) for edges in product(*map(graph.edges, nodes))]

    worths = [
        [worth(graph, mine | theirs, start) for theirs in strategies(set(NODES) - graph.maxima)]
        for mine in strategies(graph.maxima)
    ]
    return None if any(None in row for row in worths) else max(map(min, worths))


def made_up_table(rng, truths):
    return tuple(
        Promise(
            node,
            rng.choice([truths[node] or 0] * 3 + [INF, -INF, -2, -1, 0, Fraction(1, 2), 1, 2]),
            rng.randrange(4),
            rng.choice([None, 0, 1]),
        )
        for node in NODES
        if rng.random() < 0.9
    )


@pytest.mark.parametrize("forever", SORTS)
def test_a_bound_that_is_accepted_is_true(forever):
    rng, tight = random.Random(str(forever)), Counter()
    for _ in range(150):
        graph = RandomGraph(rng, forever)
        truths = [true_value(graph, node) for node in NODES]
        for sign in [LOWER, UPPER] * 30:
            table = made_up_table(rng, truths)
            try:
                bound = Side(graph, table, sign).at(0)
            except Rejected:
                continue
            if truths[0] is None:  # the upper side shows that play ends
                assert sign == LOWER, (graph.table, table)
            else:
                assert sign * bound <= sign * truths[0], (graph.table, graph.maxima, table)
                tight[sign] += bound == truths[0]
    assert min(tight[LOWER], tight[UPPER]) > 50

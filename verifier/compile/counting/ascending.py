"""A set of so many integers as its members in ascending order, with a slot for each.

A question that walks the set then unrolls over a few members, and not over all that it could hold.

Four weights from 1 to 100 whose subsets all have different sums need it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from verifier.compile.graph import TermGraph
from verifier.compile.lifted import Lifted
from verifier.compile.lifted.unlisted import AscendingSet
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.terms import Condition, Scalar
from verifier.language.domains import Subsets
from verifier.language.values import INF, Domain, Value


class AscendingShape(Shape):
    """Each set of the domain has just one valid assignment, so counts stay right."""

    def __init__(self, graph: TermGraph, on: Lifted, name: str, domain: Subsets) -> None:
        super().__init__(graph, name, domain)
        self.slots = []
        pool, size = sorted(domain.pool), domain.length or 0
        for place in range(size):
            label, values = f"member {place} of {name}", pool[place : len(pool) - size + place + 1]
            if values[-1] - values[0] < len(values):
                self.slots.append(graph.integer(label, values[0], values[-1]))
            else:
                self.slots.append(graph.variable(label, values))
        self.value = AscendingSet(on, [(True, slot) for slot in self.slots])

    def constraint(self, slots: Sequence[Scalar]) -> Condition:
        graph, pairs = self.graph, itertools.pairwise(slots)
        return graph.all(graph.between(graph.sum([(1, b), (-1, a)]), 1, INF) for a, b in pairs)

    def encode(self, value: Value) -> list[Value]:
        return sorted(map(int, value))

    def decode(self, held: Iterator[Value]) -> Value:
        return frozenset([int(next(held)) for _ in self.slots])


def put_in_order(rules: CompiledRules, graph: TermGraph) -> None:
    """Gives that shape to each variable that can have it, before anything is unrolled."""
    for place, shape in enumerate(rules.shapes):
        if isinstance(domain := shape.domain, Subsets) and can_ascend(domain):
            rules.shapes[place] = AscendingShape(graph, rules.algebra, shape.name, domain)
    rules.slots = [slot for shape in rules.shapes for slot in shape.slots]


def can_ascend(domain: Domain) -> bool:
    if not (isinstance(domain, Subsets) and 0 < (domain.length or 0) < len(domain.pool)):
        return False
    return all(type(x) is int and abs(x) < 2**60 for x in domain.pool)

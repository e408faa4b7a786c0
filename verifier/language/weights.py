"""Domains whose values are not equally likely."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product, repeat

from verifier.language.arithmetic import finite
from verifier.language.domains import Arrays, Listed, Tables
from verifier.language.errors import Failure
from verifier.language.values import (
    Domain,
    Rational,
    RepeatingTable,
    Table,
    Value,
    brief,
    describe,
    items,
)


class Weighted(Listed):
    """It means the list that has each value as often as its weight, in the least whole numbers. So
    whatever counts the items of a list counts these rightly."""

    is_weighted = True

    def __init__(self, weights: Value, /) -> None:
        if not isinstance(weights, Table):
            raise Failure(f"`weighted` takes a table of weights, not {describe(weights)}")
        totals: dict[Value, Rational] = {}
        pairs = weights.pairs if isinstance(weights, RepeatingTable) else weights.items()
        for value, weight in pairs:
            if finite(weight) < 0:
                raise Failure(f"the weight of {brief(value)} is {brief(weight)}, which is below 0")
            totals[value] = totals.get(value, 0) + weight
        kept = {value: totals[value] for value in items(frozenset(totals)) if totals[value]}
        if not kept:
            raise Failure("`weighted` needs a weight above 0")
        scale = math.lcm(*(weight.denominator for weight in kept.values()))
        whole = [int(weight * scale) for weight in kept.values()]
        unit = math.gcd(*whole)
        self.values = tuple(kept)
        self.copies = Counter({value: weight // unit for value, weight in zip(kept, whole)})

    @property
    def size(self) -> int:
        return self.copies.total()

    def __iter__(self) -> Iterator[Value]:
        return (value for value, weight in self.copies.items() for _ in range(weight))


def unweighted_size(domain: Domain) -> int:
    """How many pairs `weighed` gives."""
    if isinstance(domain, Tables):
        return unweighted_size(domain.rows)
    if isinstance(domain, Arrays) and domain.is_weighted:
        return int(unweighted_size(domain.element) ** domain.length)
    return len(domain.values) if isinstance(domain, Weighted) else domain.size


def weighed(domain: Domain) -> Iterator[tuple[Value, int]]:
    """Each value with a weight, so that a heavy one need not be gone through many times."""
    if isinstance(domain, Weighted):
        return iter(domain.copies.items())
    if isinstance(domain, Arrays) and domain.is_weighted:
        return weighed_rows([domain.element] * domain.length)
    if isinstance(domain, Tables):
        return ((domain.table(row), weight) for row, weight in weighed(domain.rows))
    return zip(domain, repeat(1))


def unweighted(domain: Domain) -> Iterable[Value]:
    """Its values, for one who chooses freely. A heavy one comes no more often than a light one."""
    return (value for value, _ in weighed(domain)) if domain.is_weighted else domain


def weighed_rows(domains: list[Domain]) -> Iterator[tuple[tuple[Value, ...], int]]:
    """Each way to take a value from every domain, with the product of their weights."""
    for row in product(*map(weighed, domains)):
        yield tuple(value for value, _ in row), math.prod(weight for _, weight in row)

"""Domains whose values are not equally likely."""

from __future__ import annotations

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from verifier.language.arithmetic import finite
from verifier.language.domains import Listed
from verifier.language.errors import Failure
from verifier.language.values import (
    Rational,
    RepeatingTable,
    Table,
    Value,
    brief,
    describe,
    items,
)

if TYPE_CHECKING:
    from random import Random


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

    def weighed(self) -> Iterator[tuple[Value, int]]:
        return iter(self.copies.items())

    @property
    def unweighted_size(self) -> int:
        return len(self.values)

    def drawn(self, random: Random) -> Value:
        totals = list(accumulate(self.copies.values()))
        return self.values[bisect(totals, random.randrange(totals[-1]))]

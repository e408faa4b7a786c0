"""Searches take turns, by the work that they report, until their bounds settle the question."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from verifier.engines.strategy.task import Policy
from verifier.kernel.evidence import Evidence
from verifier.language.values import INF, Number


class Bounds:
    """The best that any search has shown. Evidence is written only when it is wanted."""

    def __init__(self) -> None:
        self.low: Number = 0
        self.high: Number = INF
        self.lower: Callable[[], Evidence] = dict
        self.policy: Policy | None = None

    def at_least(self, low: Number, lower: Callable[[], Evidence]) -> None:
        if low > self.low:
            self.low, self.lower = low, lower

    def at_most(self, high: Number, policy: Policy) -> None:
        if high < self.high:
            self.high, self.policy = high, policy


def race(searches: Sequence[tuple[int, Iterator[int]]]) -> Iterator[int]:
    """Each search has a handicap, and yields the work it has done; so does the race."""
    spent = {search: handicap for handicap, search in searches}
    while spent:
        search = min(spent, key=spent.__getitem__)
        work = next(search, None)
        if work is None:
            del spent[search]
        else:
            spent[search] += work
        yield work or 0

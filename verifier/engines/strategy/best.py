"""The best bounds that any search for one question has shown so far."""

from __future__ import annotations

from collections.abc import Callable

from verifier.kernel.proofs.strategy import Lower, StartsAlone, Upper
from verifier.language.values import INF, Number


class BestBounds:
    """Evidence is written only when it is wanted."""

    def __init__(self) -> None:
        self.low: Number = 0
        self.high: Number = INF
        self.lower: Callable[[], Lower] = StartsAlone
        self.upper: Callable[[], Upper] | None = None

    def at_least(self, low: Number, lower: Callable[[], Lower]) -> None:
        if low > self.low:
            self.low, self.lower = low, lower

    def at_most(self, high: Number, upper: Callable[[], Upper]) -> None:
        if high < self.high:
            self.high, self.upper = high, upper

"""Evidence about the value of a graph of play, which `kernel.bound` checks."""

from __future__ import annotations

from typing import NamedTuple

from verifier.kernel.proofs import Proof
from verifier.language.values import Number, Value


class Promise(NamedTuple):
    """A bound on the value of a node, with the label of the edge to take there."""

    node: Value
    bound: Number
    rank: int
    choice: Value | None = None  # without one, the best of them all


Bound = tuple[Promise, ...]


class Valuation(Proof):
    """A bound from each side. Where the values are exact, one table serves as both."""

    lower: Bound
    upper: Bound | None = None


class Valuations(Proof):
    """One for each graph that a question comes down to, in the order in which it meets them."""

    graphs: tuple[Valuation, ...]

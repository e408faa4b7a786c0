"""One model of play: a graph on which Max and Min take turns with chance.

A play is worth the gains along its edges plus the value at its end. Max wants much and Min little,
and the value of a node is the mean worth that Max can secure from there. Every question about play
is such a graph, expanded on demand.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from verifier.language.errors import PuzzleError
from verifier.language.values import INF, Number, Value, exact

Vertex: TypeAlias = Value  # where Max or Min chooses; evidence names it, so it is plain data


@dataclass(slots=True, frozen=True)
class End:
    value: Number


@dataclass(slots=True, frozen=True)
class Chance:
    """Each child comes with a chance in proportion to its weight, which is above zero."""

    weights: tuple[Number, ...]
    children: tuple[Vertex, ...]  # or ends


Edge: TypeAlias = tuple[Value, Number, Vertex | End | Chance]  # its label, its gain, where it leads
NO_CHOICE = None  # the label of the one edge of a node at which play is over


class Graph:
    """`forever` is the worth of an endless play, whatever it gains:

    a number   no edge has a gain
    -inf       only ways of playing that end with probability 1 count; for +inf, no gain is below 0
    None       every way of playing must end with probability 1, or the graph has no value

    No node is worth less than `floor`, or more than `ceiling`.
    """

    root: Vertex | End | Chance
    forever: Number | None
    floor: Number = -INF
    ceiling: Number = INF
    may_be_infinite = False

    def is_max(self, node: Vertex) -> bool:
        raise NotImplementedError

    def edges(self, node: Vertex) -> Sequence[Edge]:
        """At least one, and each with a label of its own."""
        raise NotImplementedError

    def edge(self, node: Vertex, label: Value) -> Edge | None:
        """The one with this label, if there is one. A graph may find it without the others."""
        return next((edge for edge in self.edges(node) if edge[0] == label), None)

    def endless(self, node: Vertex) -> PuzzleError:
        """What to say if play must end, but can go on for ever from this node."""
        return PuzzleError("play can go on for ever")


def children(onward: Vertex | End | Chance) -> Iterator[Vertex]:
    """The nodes among all that an edge may lead to."""
    every = onward.children if isinstance(onward, Chance) else (onward,)
    return (child for child in every if type(child) is not End)


def mean(weights: Sequence[Value], values: Sequence[Value]) -> Number:
    """No graph can end in both inf and -inf, but a bound may be -inf, which then prevails."""
    if float in map(type, values):
        return -INF if -INF in values else INF
    scale = lcm(*[value.denominator for value in values])
    total = sum([w * v.numerator * (scale // v.denominator) for w, v in zip(weights, values)])
    return exact(Fraction(total, scale * sum(weights)))


def mean_amount(weights: Sequence[Value], amounts: Sequence[Number]) -> Number:
    """`mean`, for costs or gains, which are mostly all the same."""
    return amounts[0] if amounts.count(amounts[0]) == len(amounts) else mean(weights, amounts)

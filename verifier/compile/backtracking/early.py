"""What a condition demands of the variables up to some depth, before its last one has a value.

A term's *ends* at a depth are two terms of the variables so far, between which it lies whatever the
others are. A condition whose upper end is 0 can no longer hold.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from verifier.bits import members, union
from verifier.compile.columns import Bounds
from verifier.compile.constraints.narrowing import is_difference
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import substituted
from verifier.compile.terms import Condition, Scalar, Term, cone, conjuncts, integer_bounds
from verifier.language.values import INF

LOWER, UPPER = -1, 1
_DEEPEST = 12  # parts of a term further down than this are known only by their bounds


class Depths:
    def __init__(self, graph: TermGraph, variables: Sequence[Term]) -> None:
        self.graph, self.variables = graph, variables
        self._reads = {x: 1 << depth for depth, x in enumerate(variables)}
        self._ends: dict[tuple[Term, int, int], Scalar] = {}

    def reads(self, term: Term) -> int:
        """The set of its variables' depths."""
        if term not in self._reads:
            for part in cone([term], self._reads):
                self._reads[part] = union(map(self._reads.__getitem__, part.args))
        return self._reads[term]

    def due(self, term: Term) -> int:
        """The depth at which it can be worked out."""
        return self.reads(term).bit_length() - 1

    def staged(self, roots: Sequence[Scalar]) -> list[Scalar]:
        """Equal terms, in which each sum adds what is new at a depth to a subtotal."""
        return substituted(self.graph, roots, {}, self._with_subtotals)

    def _with_subtotals(self, term: Term) -> Scalar:
        graph = self.graph
        if term.op == "eq" and self.reads(term).bit_count() > 2:
            a, b = term.args
            if a.bounds and b.bounds:
                (difference,) = self.staged([graph.sum([(1, a), (-1, b)])])
                return graph.equal(difference, 0)
        if term.op != "sum" or len(term.args) < 3:
            return term
        parts = sorted(zip(term.data[1], term.args), key=lambda part: self.due(part[1]))
        total: Scalar = term.data[0]
        for _, new in itertools.groupby(parts, key=lambda part: self.due(part[1])):
            total = graph.sum([(1, total), *new], flat=False)
        return total

    def demands(self, conditions: Sequence[Term]) -> list[Condition]:
        """Conditions that follow from these, and that are due sooner. For one on just two
        variables, narrowing or a mask does as well."""
        found = list(self._chains(conditions))
        for condition in conditions:
            if len(depths := list(members(self.reads(condition)))) > 2:
                for depth in depths[:-1]:
                    found += conjuncts(self.end(condition, depth, UPPER))
        return found

    def _chains(self, conditions: Sequence[Term]) -> Iterator[Condition]:
        """From c - a >= m and b - c >= n follows b - a >= m + n, which is due sooner if c comes
        last. So the end of an ascending list, once chosen, leaves room for all before it."""
        rises: dict[Term, dict[Term, int]] = {x: {} for x in self.variables}

        def is_news(a: Term, b: Term, rise: int) -> bool:
            if news := rise > rises[a].get(b, integer_bounds(b)[0] - integer_bounds(a)[1]):
                rises[a][b] = rise
            return news

        for test in conditions:
            if test.op in ("map", "between") and is_difference(gap := test.args[0]):
                a, b = gap.args if gap.data[1] == (-1, 1) else gap.args[::-1]
                if a.op == b.op == "var":
                    low, high = _hull(test, True)
                    is_news(a, b, low - gap.data[0])
                    is_news(b, a, gap.data[0] - high)
        for c in reversed(self.variables):
            onward = rises.pop(c)
            for a in [x for x in rises if c in rises[x]]:
                first = rises[a].pop(c)
                for b, second in onward.items():
                    if a is not b and is_news(a, b, first + second):
                        gap = self.graph.sum([(1, b), (-1, a)])
                        yield self.graph.between(gap, first + second, INF)

    def end(self, term: Term, depth: int, side: int, below: int = 0) -> Scalar:
        """Of a term that is an integer."""
        known = self.reads(term) & (2 << depth) - 1
        if term.op == "const" or not known or below > _DEEPEST:
            return integer_bounds(term)[side == UPPER]
        if known == self.reads(term):
            return term
        key = term, known.bit_length() - 1, side
        if key not in self._ends:
            self._ends[key] = self._end(*key, below + 1)
        return self._ends[key]

    def _end(self, term: Term, depth: int, side: int, below: int) -> Scalar:
        graph = self.graph
        if all(x.bounds for x in term.args):
            ends = (self.end(x, depth, side, below) for x in reversed(term.args))
            match term.op:
                case "not":
                    return graph.negate(self.end(term.args[0], depth, -side, below))
                case "and":
                    return graph.all(ends)
                case "min" | "max":
                    return graph.extreme(term.op, ends)
                case "sum":
                    return graph.sum(self._parts(term, depth, side, below), flat=False)
                case "map" | "between" if term.boolean:
                    may_be = self._may_be(term, side == UPPER, depth, below)
                    return may_be if side == UPPER else graph.negate(may_be)
        return integer_bounds(term)[side == UPPER]

    def _parts(self, total: Term, depth: int, side: int, below: int) -> list[tuple[int, Scalar]]:
        """The subtotals that are not yet due are opened up."""
        parts: list[tuple[int, Scalar]] = []
        pending = [(1, total)]
        while pending:
            weight, x = pending.pop()
            if x.op == "sum" and self.due(x) > depth:
                parts.append((weight, x.data[0]))
                pending += [(weight * c, part) for c, part in zip(x.data[1], x.args)]
            else:
                parts.append((weight, self.end(x, depth, side if weight > 0 else -side, below)))
        return parts

    def _may_be(self, test: Term, result: bool, depth: int, below: int) -> Condition:
        """Whether the ends of its argument leave room for a value that gives this result."""
        (x,), between = test.args, self.graph.between
        least, most = integer_bounds(x)
        low, high = _hull(test, result)
        reaches = low <= least or between(self.end(x, depth, UPPER, below), low, INF)
        stays = high >= most or between(self.end(x, depth, LOWER, below), -INF, high)
        return self.graph.all([reaches, stays])


def _hull(test: Term, result: bool) -> Bounds:
    """Encloses the values of its argument that give this result."""
    if test.op == "map":
        giving = [value for value, holds in test.table.items() if holds == result]
        return min(giving), max(giving)
    (low, high), (least, most) = test.data, integer_bounds(test.args[0])
    if result:
        return low, high
    return high + 1 if low <= least else least, low - 1 if high >= most else most

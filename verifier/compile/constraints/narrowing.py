"""Bounds that hold wherever some conditions do.

Each rule takes bounds that hold in every solution, of a term and of its arguments, and gives others
that do. So it is sound to stop at any time, and bounds that cross show that there is no solution.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict, deque
from collections.abc import Sequence

from verifier.compile import thresholds
from verifier.compile.columns import Bounds
from verifier.compile.terms import ARITHMETIC, Term, bounds_under, cases_of, cone
from verifier.language.values import INF


class Contradiction(Exception):
    """The conditions have no solution."""


def implied_bounds(conditions: Sequence[Term]) -> dict[Term, Bounds]:
    """Bounds for each integer term below the conditions."""
    return _Narrowing(conditions).bounds


class _Narrowing:
    def __init__(self, conditions: Sequence[Term]) -> None:
        terms = cone(conditions)
        self.bounds = {term: term.bounds for term in terms if term.bounds}
        self._users: dict[Term, list[Term]] = defaultdict(list)
        for term in terms:
            for argument in term.args:
                self._users[argument].append(term)
        self._queue: deque[Term] = deque()
        self._queued: set[Term] = set()
        self._patience = thresholds.REVISIONS * len(terms)
        for condition in conditions:
            self._keep(condition, 1, 1)
        self._settle()
        self._add_up_chains([term for term in terms if is_difference(term)])
        self._settle()

    def _keep(self, term: Term, low: float, high: float) -> None:
        least, most = self.bounds[term]
        if low > least or high < most:
            least, most = self.bounds[term] = int(max(low, least)), int(min(high, most))
            if least > most:
                raise Contradiction
            for touched in (term, *self._users[term]):
                if touched not in self._queued:
                    self._queued.add(touched)
                    self._queue.append(touched)

    def _settle(self) -> None:
        while self._queue and self._patience:
            self._patience -= 1
            term = self._queue.popleft()
            self._queued.remove(term)
            if term.args and all(x in self.bounds for x in (term, *term.args)):
                self._revise(term, [self.bounds[argument] for argument in term.args])

    def _revise(self, term: Term, ranges: list[Bounds]) -> None:
        low, high = self.bounds[term]
        match term.op:
            case "not":
                self._sum(term, 1, (-1,), ranges)
            case "sum":
                self._sum(term, term.data[0], term.data[1], ranges)
            case "and" | "min":
                self._keep(term, *bounds_under("min", ranges))
                able = [x for x, (least, _) in zip(term.args, ranges) if least <= high]
                for argument in term.args:
                    self._keep(argument, low, high if able == [argument] else INF)
            case "max":
                self._keep(term, *bounds_under("max", ranges))
                able = [x for x, (_, most) in zip(term.args, ranges) if most >= low]
                for argument in term.args:
                    self._keep(argument, low if able == [argument] else -INF, high)
            case "between":
                self._between(term, *ranges[0])
            case "eq" if low == 1:
                for argument, other in zip(term.args, reversed(ranges)):
                    self._keep(argument, *other)
            case "ite" if ranges[0][0] == ranges[0][1]:
                branch = term.args[1] if ranges[0][0] else term.args[2]
                self._keep(term, *self.bounds[branch])
                self._keep(branch, low, high)
            case "ite":
                self._keep(term, min(ranges[1][0], ranges[2][0]), max(ranges[1][1], ranges[2][1]))
            case "map" | "apply":
                self._table(term, ranges)
            case op if op in ARITHMETIC:
                self._keep(term, *bounds_under(op, ranges))
                if op in ("*", "//") and min(least for least, _ in ranges) >= 0:
                    self._operands(term, *ranges)

    def _sum(self, term: Term, offset: int, weights: Sequence[int], ranges: list[Bounds]) -> None:
        parts = [(c * a, c * b) if c > 0 else (c * b, c * a) for c, (a, b) in zip(weights, ranges)]
        least, most = (offset + sum(side) for side in zip(*parts))
        self._keep(term, least, most)
        low, high = self.bounds[term]
        for weight, argument, (smallest, largest) in zip(weights, term.args, parts):
            # What is left for this part, if the others are as great, or as small, as they can be.
            ends = low - (most - largest), high - (least - smallest)
            start, end = ends if weight > 0 else ends[::-1]
            self._keep(argument, -(-start // weight), end // weight)

    def _between(self, term: Term, least: int, most: int) -> None:
        (x,), (start, end) = term.args, term.data
        self._keep(term, start <= least and most <= end, start <= most and least <= end)
        if self.bounds[term] == (1, 1):
            self._keep(x, start, end)
        elif self.bounds[term] == (0, 0):
            self._keep(x, end + 1 if least >= start else -INF, start - 1 if most <= end else INF)

    def _table(self, term: Term, ranges: list[Bounds]) -> None:
        low, high = self.bounds[term]
        if term.op == "map":
            least, most = ranges[0]
            rows = [
                (x, y) for x, y in term.table.items() if least <= x <= most and low <= y <= high
            ]
        elif (low, high) != term.bounds and (
            cases := cases_of(term.args, thresholds.SMALL_PRODUCT)
        ):
            inside = (c for c in cases if all(a <= x <= b for x, (a, b) in zip(c, ranges)))
            rows = [(*case, y) for case in inside if low <= (y := term.on(case)) <= high]
        else:
            return
        if not rows:
            raise Contradiction
        for x, column in zip((*term.args, term), zip(*rows)):
            self._keep(x, min(column), max(column))

    def _operands(self, term: Term, first: Bounds, second: Bounds) -> None:
        """Of a product or a quotient of numbers that are never negative."""
        (a, b), (low, high) = term.args, self.bounds[term]
        if term.op == "//":
            self._keep(a, low * second[0], (high + 1) * second[1] - 1)
        elif a is b:
            self._keep(a, math.isqrt(low), math.isqrt(high))
        else:
            for x, (least, most) in ((a, second), (b, first)):
                self._keep(x, -(-low // most) if most else 0, high // least if least else INF)

    def _add_up_chains(self, differences: list[Term]) -> None:
        """From b - a >= m and c - b >= n follows c - a >= m + n, as in a sorted list."""
        # The two arguments of each, the one that is subtracted first.
        ends = {x: x.args if x.data[1] == (-1, 1) else x.args[::-1] for x in differences}
        points = list(dict.fromkeys(itertools.chain(*ends.values())))
        if len(points) > thresholds.CHAIN_LIMIT:
            return
        rise: dict[Term, dict[Term, int]] = {
            a: {b: self.bounds[b][0] - self.bounds[a][1] for b in points} for a in points
        }
        for term, (a, b) in ends.items():
            low, high = (end - term.data[0] for end in self.bounds[term])
            rise[a][b], rise[b][a] = max(rise[a][b], low), max(rise[b][a], -high)
        for b, a, c in itertools.product(points, repeat=3):
            rise[a][c] = max(rise[a][c], rise[a][b] + rise[b][c])
        if any(rise[a][a] > 0 for a in points):
            raise Contradiction
        for term, (a, b) in ends.items():
            self._keep(term, term.data[0] + rise[a][b], term.data[0] - rise[b][a])


def is_difference(term: Term) -> bool:
    return term.op == "sum" and term.data[1] in ((1, -1), (-1, 1))

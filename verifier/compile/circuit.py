"""Terms as gates of a CNF.

Every gate is defined in both directions, so each assignment to the terms' variables extends to
exactly one model. A term is seen in up to three ways, each built only when it is asked for:

    cases      a literal for each value: the term has that value
    ladder     a literal for each number, ascending: the term is at least that number
    binary     the digits of a sum that has too many values for a ladder
"""

from __future__ import annotations

import itertools
import math
from bisect import bisect_left
from collections.abc import Container, Iterable, Mapping

from verifier.compile.cnf import FALSE, TRUE, Cnf
from verifier.compile.terms import Scalar, Term, cone
from verifier.compile.version1 import FEW_VALUES, LADDER_LIMIT, RARE_RESULTS
from verifier.language.errors import Unsupported
from verifier.language.values import Value, show

Cases = dict[Value, int]  # values that cannot occur are left out
Ladder = list[tuple[Value, int]]  # the first rung is TRUE
_PAIR_LIMIT = 200_000


class Circuit:
    """Variables that `inputs` leaves out become new variables of the CNF."""

    def __init__(
        self, cnf: Cnf, inputs: Mapping[Term, Cases] | None = None, label: str = ""
    ) -> None:
        self.cnf, self.label = cnf, label
        self._cases: dict[Term, Cases] = dict(inputs or {})
        self._ladders: dict[Term, Ladder] = {}

    def literal(self, condition: Scalar) -> int:
        return self.cnf.any(literal for value, literal in self.cases(condition).items() if value)

    def cases(self, x: Scalar) -> Cases:
        if not isinstance(x, Term):
            return {x: TRUE}
        if x not in self._cases:
            # Arguments first, so that deep terms need no deep recursion.
            for term in cone([x], known=self._cases):
                if term.op != "sum":
                    self._cases[term] = self._possible(self._build(term))
            if x.op == "sum":
                self._cases[x] = self._possible(self._rungs(self.ladder(x)))
        return self._cases[x]

    def value(self, x: Scalar, model: Container[int]) -> Value:
        """The value of a term in a model; for one that no clause mentions, its first."""
        if isinstance(x, Term) and x not in self._cases and x.values:
            return x.values[0]
        return next(value for value, literal in self.cases(x).items() if literal in model)

    @staticmethod
    def _possible(cases: Cases) -> Cases:
        return {value: literal for value, literal in cases.items() if literal != FALSE}

    def _build(self, term: Term) -> Cases:
        cnf, args = self.cnf, term.args
        match term.op:
            case "var":
                values = term.values or ()
                names = [f"{self.label}{term.data} = {show(value)}" for value in values]
                return dict(zip(values, cnf.one_of(names)))
            case "const":
                return {term.data: TRUE}
            case "not":
                return _boolean(-self.literal(args[0]))
            case "and":
                return _boolean(cnf.all(map(self.literal, args)))
            case "between":
                low, high = term.data
                above = self._at_least(args[0], high + 1)
                return _boolean(cnf.all([self._at_least(args[0], low), -above]))
            case "min" | "max":
                return self._rungs(self._extreme(term))
            case "ite":
                test = self.literal(args[0])
                sides = ((test, args[1]), (-test, args[2]))
                return self._gather(
                    (value, cnf.all([guard, literal]))
                    for guard, side in sides
                    for value, literal in self.cases(side).items()
                )
            case "map" if args[0].op == "sum":
                return self._coincidences(term) or self._runs(term)
        return self._tabulate(term)

    def _gather(self, ways: Iterable[tuple[Value, int]]) -> Cases:
        """From literals of which exactly one is true, each giving a value."""
        groups: dict[Value, list[int]] = {}
        for value, literal in ways:
            groups.setdefault(value, []).append(literal)
        if len(groups) == 1:
            return dict.fromkeys(groups, TRUE)
        if len(groups) == 2:
            rare, common = sorted(groups, key=lambda value: len(groups[value]))
            literal = self.cnf.any(groups[rare])
            return {rare: literal, common: -literal}
        return {value: self.cnf.any(literals) for value, literals in groups.items()}

    def _tabulate(self, term: Term) -> Cases:
        options = [self.cases(argument).items() for argument in term.args]
        if math.prod(map(len, options)) > _PAIR_LIMIT:
            raise Unsupported("an operation has too many cases to be written as clauses")
        return self._gather(
            (term.on([value for value, _ in case]), self.cnf.all(literal for _, literal in case))
            for case in itertools.product(*options)
        )

    def _coincidences(self, term: Term) -> Cases | None:
        """A test that picks out a few values of a sum of two, as `a != b` does, needs no adder."""
        total = term.args[0]
        if not term.boolean or len(total.args) != 2 or len(term.data) < FEW_VALUES:
            return None
        rare = min(term.values or (), key=term.data.count)
        if term.data.count(rare) > RARE_RESULTS:
            return None
        left, right = self._scaled(total)
        targets = [value - total.data[0] for value, to in term.table.items() if to == rare]
        pairs = ((p, right.get(target - x, FALSE)) for target in targets for x, p in left.items())
        literal = self.cnf.any(map(self.cnf.all, pairs))
        return {rare: literal, not rare: -literal}

    def _runs(self, term: Term) -> Cases:
        """A map of a sum: each run of equal results is one interval, which propagates well."""
        total = term.args[0]
        runs = [next(run) for _, run in itertools.groupby(total.values or (), term.table.get)]
        starts = [TRUE, *(self._at_least(total, first) for first in runs[1:]), FALSE]
        return self._gather(
            (term.table[first], self.cnf.all([starts[i], -starts[i + 1]]))
            for i, first in enumerate(runs)
        )

    # Numbers in order

    def ladder(self, term: Term) -> Ladder:
        if term not in self._ladders:
            if term.op == "sum":
                self._ladders[term] = self._total(term)
            else:
                self._ladders[term] = self._climb(self.cases(term))
        return self._ladders[term]

    def _climb(self, cases: Cases) -> Ladder:
        values, above, ladder = sorted(cases), FALSE, []
        for value in reversed(values[1:]):
            above = self.cnf.any([above, cases[value]])
            ladder.append((value, above))
        return [(values[0], TRUE), *reversed(ladder)]

    def _rungs(self, ladder: Ladder) -> Cases:
        higher = [literal for _, literal in ladder[1:]] + [FALSE]
        return {v: self.cnf.all([here, -above]) for (v, here), above in zip(ladder, higher)}

    def _at_least(self, term: Term, number: int) -> int:
        if term.op == "sum" and len(term.values or range(LADDER_LIMIT + 1)) > LADDER_LIMIT:
            return self._binary_at_least(term, number)
        return _rung(self.ladder(term), number)

    def _extreme(self, term: Term) -> Ladder:
        ladders = [self.ladder(argument) for argument in term.args]
        combine = self.cnf.all if term.op == "min" else self.cnf.any
        values = sorted({value for ladder in ladders for value, _ in ladder})
        return [(v, combine([_rung(ladder, v) for ladder in ladders])) for v in values]

    def _scaled(self, term: Term) -> list[Cases]:
        return [
            {c * value: literal for value, literal in self.cases(argument).items()}
            for c, argument in zip(term.data[1], term.args)
        ]

    def _total(self, term: Term) -> Ladder:
        """A totalizer: ladders added two at a time, as a balanced tree."""
        ladders = [self._climb(cases) for cases in self._scaled(term)]
        for i in range(0, 2 * len(term.args) - 2, 2):
            ladders.append(self._add(ladders[i], ladders[i + 1]))
        return [(value + term.data[0], literal) for value, literal in ladders[-1]]

    def _add(self, a: Ladder, b: Ladder) -> Ladder:
        if len(a) == 1 or len(b) == 1:
            return [(x + y, self.cnf.all([p, q])) for x, p in a for y, q in b]
        if len(a) * len(b) > _PAIR_LIMIT:
            raise Unsupported("a sum has too many values to be written as clauses")
        values = sorted({x + y for x, _ in a for y, _ in b})
        rungs = [TRUE, *(self.cnf.fresh() for _ in values[1:]), FALSE]
        place = {value: i for i, value in enumerate(values)}
        for lower, higher in itertools.pairwise(rungs):
            self.cnf.add(lower, -higher)
        steps = [zip(side, [*(p for _, p in side[1:]), FALSE]) for side in (a, b)]
        for ((x, p), above_x), ((y, q), above_y) in itertools.product(*steps):
            self.cnf.add(-p, -q, rungs[place[x + y]])
            self.cnf.add(above_x, above_y, -rungs[place[x + y] + 1])
        return list(zip(values, rungs))

    def _binary_at_least(self, term: Term, number: int) -> int:
        """Add the parts in binary, each less its least value, and compare digit by digit."""
        cnf, columns = self.cnf, dict[int, list[int]]()
        number -= term.data[0]
        for cases in self._scaled(term):
            least = min(cases)
            number -= least
            for bit in range((max(cases) - least).bit_length()):
                ones = [literal for value, literal in cases.items() if (value - least) >> bit & 1]
                columns.setdefault(bit, []).append(cnf.any(ones))
        if number <= 0:
            return TRUE
        enough, bit = TRUE, 0
        while columns or number >> bit:
            column = columns.pop(bit, [FALSE])
            while len(column) > 1:
                a, b, c = [*column, FALSE][:3]
                half = cnf.xor(a, b)
                column = [*column[3:], cnf.xor(half, c)]
                carry = cnf.any([cnf.all([a, b]), cnf.all([half, c])])
                columns.setdefault(bit + 1, []).append(carry)
            enough = (cnf.all if number >> bit & 1 else cnf.any)([column[0], enough])
            bit += 1
        return enough


def _boolean(literal: int) -> Cases:
    return {False: -literal, True: literal}


def _rung(ladder: Ladder, number: Value) -> int:
    position = bisect_left(ladder, number, key=lambda rung: rung[0])
    return ladder[position][1] if position < len(ladder) else FALSE

"""Terms as literals. A term is seen in three ways, each built only where it is asked for:

    equals      a literal for a value: the term has that value
    at_least    a literal for a number: the term is at least that
    word        the binary digits of an integer

All that is written here is definition: each assignment to the variables extends to one model.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Sequence
from functools import cache, partial
from typing import TypeVar

from verifier.compile import thresholds
from verifier.compile.cnf import FALSE, TRUE
from verifier.compile.columns import Bounds
from verifier.compile.constraints import words
from verifier.compile.constraints.gates import Gates
from verifier.compile.constraints.totals import Total
from verifier.compile.constraints.variables import Binary, Direct, Ordered, Variable, encoded
from verifier.compile.constraints.words import Word
from verifier.compile.lifted.total import Fails, TotalOperation
from verifier.compile.terms import (
    ARITHMETIC,
    Scalar,
    Term,
    cases_of,
    cone,
    count_of,
    every_value,
    integer_bounds,
)
from verifier.language.errors import Unsupported
from verifier.language.values import Value, kind, order

T = TypeVar("T")
# For the values of all the arguments but the last: those of the last.
LastArguments = dict[tuple[Value, ...], list[Value]]


class Views:
    def __init__(self, gates: Gates) -> None:
        self.gates = gates
        self.variables: dict[Term, Variable] = {}
        self._literals: dict[Term, int] = {}
        self._met: set[Term] = set()
        self.equals, self._rung = cache(self._equals), cache(self._build_rung)
        self.word, self.values = cache(self._word), cache(self._values)
        self._rows, self._ladder = cache(_rows), cache(self._climb)
        self._listed = cache(lambda x: frozenset(x.values))
        self._total, self._division = cache(self._build_total), cache(self._divide)

    def variable(self, term: Term) -> Variable:
        if term not in self.variables:
            self.variables[term] = encoded(self.gates, term)
        return self.variables[term]

    def _values(self, x: Term) -> Sequence[Value]:
        """All that x can be, ascending."""
        values: Sequence[Value]
        if count_of(x) <= thresholds.CASE_LIMIT:
            values = every_value(x)
        elif x.op == "apply":
            values = list(self._rows(x))
        elif x.op in ("ite", "min", "max") and not x.bounds:
            parts = x.args[1:] if x.op == "ite" else x.args
            values = list({value for part in parts for value in self.values(part)})
        else:
            raise _too_many_cases(x)
        return sorted(values, key=None if x.bounds else order)

    # Conditions

    def literal(self, condition: Scalar) -> int:
        """Of a term that is 0 or 1, or of a plain value."""
        if not isinstance(condition, Term):
            return TRUE if condition else FALSE
        if condition not in self._met:
            # Arguments first, so that deep terms need no deep recursion.
            for term in cone([condition], known=self._met):
                if term.op in ARITHMETIC:
                    self.word(term)
                if term.boolean:
                    self._literals[term] = self._condition(term)
                self._met.add(term)
        return self._literals[condition]

    def known(self, conditions: Sequence[Term]) -> list[int]:
        """The literals of those that already have one. Nothing is written."""
        return [self._literals[x] for x in conditions if x in self._literals]

    def _condition(self, term: Term) -> int:
        args = term.args
        match term.op:
            case "not":
                return -self.literal(args[0])
            case "and":
                return self.gates.all(map(self.literal, args))
            case "min" | "max":
                return self._extreme(term, 1)
            case "map":
                return self._row(
                    args, (), list(itertools.compress(args[0].values or (), term.data))
                )
            case "between" if term.data[0] == term.data[1]:
                return self.equals(args[0], term.data[0])
            case "between":
                low, high = term.data
                above = self.at_least(args[0], high + 1)
                return self.gates.all([self.at_least(args[0], low), -above])
            case "eq" if _is_binary(args[0]) or _is_binary(args[1]):
                if args[0].bounds and args[1].bounds:
                    return words.equal(self.gates, *map(self.word, args))
        if term.op == "eq":
            return self._coincidence(args, (1, -1), 0)
        return self._has(term, True)

    def within(self, x: Term, wanted: Container[Value]) -> int:
        """Whether x has one of these values."""
        values = self.values(x)
        inside = [value for value in values if value in wanted]
        outside = [value for value in values if value not in wanted]
        runs = [list(run) for _, run in itertools.groupby(values, wanted.__contains__)]
        fewer = min(inside, outside, key=len)
        if x.bounds and len(fewer) > 1 and len(runs) - 1 <= len(fewer):
            starts = [*(self.at_least(x, run[0]) for run in runs), FALSE]
            spans = (i for i, run in enumerate(runs) if run[0] in wanted)
            return self.gates.any([self.gates.all([starts[i], -starts[i + 1]]) for i in spans])
        some = self.gates.any([self.equals(x, value) for value in fewer])
        return some if fewer is inside else -some

    # Equality

    def _equals(self, x: Term, value: Value) -> int:
        if x.bounds and not (isinstance(value, int) and x.bounds[0] <= value <= x.bounds[1]):
            return FALSE
        if x.boolean:
            return self.literal(x) if value else -self.literal(x)
        return FALSE if x.values and value not in self._listed(x) else self._has(x, value)

    def _has(self, x: Term, value: Value) -> int:
        gates = self.gates
        match x.op:
            case "const":
                return TRUE
            case "var" if isinstance(direct := self.variable(x), Direct):
                return direct.cases[value]
            case "var" if isinstance(ordered := self.variable(x), Ordered):
                here, above = ordered.rungs(value)
                return gates.all([here, -above])
            case "map" | "apply":
                rows = self._rows(x).get(value, {}).items()
                return gates.any([self._row(x.args, first, last) for first, last in rows])
            case "ite":
                return self._branches(x, lambda part: self.equals(part, value), gates.choose)
            case "min" | "max":
                return gates.all([self.at_least(x, value), -self._above(x, value)])
            case "sum" if is_pair(x):
                return self._coincidence(x.args, x.data[1], value - x.data[0])
            case "sum" if self._is_unary(x, value):
                return gates.all([self.at_least(x, value), -self.at_least(x, value + 1)])
            case "sum":
                return words.equal(gates, *self._sides(x, value))
        return words.equal(gates, self.word(x), words.constant(value))

    def _row(self, args: Sequence[Term], first: Sequence[Value], last: list[Value]) -> int:
        end = self.within(args[-1], set(last)) if last[1:] else self.equals(args[-1], last[0])
        return self.gates.all([*map(self.equals, args, first), end])

    def meetings(self, two: Sequence[Term], weights: Sequence[int], total: int) -> list[list[int]]:
        """For each value of the first term, its literal and that of the value with which the second
        makes up the total. With the weights (1, -1) and the total 0, they need not be numbers."""
        (a, b), pairs = two, []
        for value in self.values(a):
            partner, left = value, 0
            if total or sum(weights):
                partner, left = divmod(total - weights[0] * value, weights[1])
            pairs.append([self.equals(a, value), FALSE if left else self.equals(b, partner)])
        return pairs

    def _coincidence(self, two: Sequence[Term], weights: Sequence[int], total: int) -> int:
        """Given this literal, the first term's value fixes the second's."""
        pairs = self.meetings(two, weights, total)
        return self.gates.define(pairs, [(x, -y) for x, y in pairs])

    def _branches(self, x: Term, view: Callable[[Term], T], choose: Callable[[int, T, T], T]) -> T:
        """A view of a choice. A long chain of them is walked, not recursed into."""
        chain = []
        while x.op == "ite":
            chain.append(x)
            x = x.args[2]
        result = view(x)
        for test, then, _ in (choice.args for choice in reversed(chain)):
            result = choose(self.literal(test), view(then), result)
        return result

    # Order

    def at_least(self, x: Term, number: Value) -> int:
        if x.values or not x.bounds:
            values = self.values(x)
            if not x.bounds and any(kind(value) != "number" for value in (values[0], values[-1])):
                raise Unsupported("a value that may not be a number is compared as one")
            place = bisect_left(values, number)
            if place in (0, len(values)):
                return FALSE if place else TRUE
            return self._rung(x, values[place])
        if not x.bounds[0] < number <= x.bounds[1]:
            return TRUE if number <= x.bounds[0] else FALSE
        return self._rung(x, -(-number // 1))

    def _above(self, x: Term, number: Value) -> int:
        if x.bounds:
            return self.at_least(x, number + 1)
        higher = self.values(x)[bisect_right(self.values(x), number) :]
        return self.at_least(x, higher[0]) if higher else FALSE

    def _build_rung(self, x: Term, number: Value) -> int:
        """`at_least`, for a number that x can have, and that is not its least."""
        gates = self.gates
        if x.boolean:
            return self.literal(x)
        match x.op:
            case "var" if isinstance(variable := self.variable(x), Ordered):
                return variable.rungs(number)[0]
            case "var" | "apply" if x.values or not x.bounds:
                return self._ladder(x)[number]
            case "map":
                return self.within(x.args[0], {v for v, to in x.table.items() if to >= number})
            case "ite":
                return self._branches(x, lambda part: self.at_least(part, number), gates.choose)
            case "min" | "max":
                return self._extreme(x, number)
            case "sum" if self._is_unary(x, number):
                return self._total(x).at_least(number - x.data[0])
            case "sum":
                return words.at_least(gates, *self._sides(x, number))
        return words.at_least(gates, self.word(x), words.constant(number))

    def _extreme(self, x: Term, number: Value) -> int:
        each = [self.at_least(part, number) for part in x.args]
        return self.gates.all(each) if x.op == "min" else self.gates.any(each)

    def _climb(self, x: Term) -> dict[Value, int]:
        """Every rung, from the literals of the values."""
        values = self.values(x)
        ladder, above = {}, FALSE
        for lower, value in reversed(list(itertools.pairwise(values))):
            here, below = self.equals(x, value), self.equals(x, lower)
            on = [(above,), (here,), *([(-below,)] if lower is values[0] else [])]
            above = ladder[value] = self.gates.define(on, [(-above, -here), (below,)])
        return ladder

    def _build_total(self, x: Term) -> Total:
        return Total(self.gates, self.at_least, tuple(zip(x.data[1], x.args)))

    def _is_unary(self, x: Term, number: int) -> bool:
        if any(map(_is_binary, x.args)) and not all(
            count_of(a) <= thresholds.DIRECT_LIMIT for a in x.args
        ):
            return False
        listed = all(part.values for part in x.args)
        return listed and self._total(x).cost(number - x.data[0]) <= thresholds.UNARY_LIMIT

    # Binary

    def _word(self, x: Term) -> Word:
        gates, bounds = self.gates, integer_bounds(x)
        word: Word
        match x.op:
            case "const":
                word = words.constant(x.data)
            case "*":
                word = words.product(gates, self.word(x.args[0]), self.word(x.args[1]), bounds)
            case "//" | "%":
                quotient, remainder = self._division(*x.args)
                word = remainder if x.op == "%" else quotient
            case "xor" | "&" | "|":
                word = words.bitwise(gates, x.op, *map(self.word, x.args))
            case "var" if isinstance(variable := self.variable(x), Binary):
                word = variable.word
            case "sum":
                word = self._added(list(zip(x.data[1], x.args)), x.data[0])
            case "ite" if all(part.bounds for part in x.args):
                word = self._branches(x, self.word, partial(words.choose, gates))
            case "min" | "max" if all(part.bounds for part in x.args):
                word, *others = map(self.word, x.args)
                for other in others:
                    low, high = (word, other) if x.op == "max" else (other, word)
                    word = words.choose(gates, words.at_least(gates, high, low), other, word)
            case _:
                word = self._looked_up(x, 1)
        return words.fitted(word, bounds)

    def _looked_up(self, x: Term, factor: int) -> Word:
        """The word of factor * x, each digit from the values that have it."""
        base = x.args[0] if x.op == "map" else x
        table = x.table if x.op == "map" else {value: value for value in self.values(x)}
        places = range(words.width_of(_scaled(factor, x)) + 1)
        digits = ({v for v, to in table.items() if factor * to >> place & 1} for place in places)
        return [self.within(base, having) for having in digits]

    def _divide(self, a: Term, b: Term) -> tuple[Word, Word]:
        return words.division(self.gates, self.word(a), self.word(b), integer_bounds(b)[1])

    def _added(self, parts: Sequence[tuple[int, Term]], offset: int) -> Word:
        addends = [(offset, TRUE)]
        for factor, x in parts:
            if 2 < count_of(x) <= thresholds.DIRECT_LIMIT and not _is_binary(x):
                addends += words.addends(self._looked_up(x, factor))
            else:
                addends += words.addends(self.word(x), factor)
        low, high = (offset + sum(_scaled(*part)[end] for part in parts) for end in (0, 1))
        return words.total(self.gates, addends, (low, high))

    def _sides(self, x: Term, number: int) -> tuple[Word, Word]:
        """Two words that compare as the sum and the number do. Neither is a subtraction."""
        parts, excess = list(zip(x.data[1], x.args)), number - x.data[0]
        if all(factor > 0 for factor, _ in parts):
            return self._added(parts, 0), words.constant(excess)
        if all(factor < 0 for factor, _ in parts):
            return words.constant(-excess), self._added([(-c, part) for c, part in parts], 0)
        left = self._added([(c, part) for c, part in parts if c > 0], max(-excess, 0))
        return left, self._added([(-c, part) for c, part in parts if c < 0], max(excess, 0))


def is_pair(x: Term) -> bool:
    """Whether x is a sum of two terms that have a literal for each value."""
    return x.op == "sum" and len(x.args) == 2 and not any(map(_is_binary, x.args))


def _is_binary(x: Term) -> bool:
    """Whether its word comes first, and its other views are read off that."""
    return (x.op in ARITHMETIC and not x.boolean) or x.values is None


def _scaled(factor: int, x: Term) -> Bounds:
    low, high = sorted(factor * end for end in integer_bounds(x))
    return low, high


def _rows(x: Term) -> dict[Value, LastArguments]:
    """For each value of a `map` or an `apply`, the arguments that give it."""
    if (cases := cases_of(x.args, thresholds.CASE_LIMIT)) is None:
        raise _too_many_cases(x)
    rows: dict[Value, LastArguments] = {}
    for case in cases:
        rows.setdefault(x.on(case), {}).setdefault(case[:-1], []).append(case[-1])
    return rows


def _too_many_cases(term: Term) -> Unsupported:
    """It names the first operation, in the term or below it, whose values could not be listed."""
    for part in cone([term]):
        operation = part.data.attempt if isinstance(part.data, Fails) else part.data
        if isinstance(operation, TotalOperation) and (part is term or part.values is None):
            return Unsupported(f"`{operation.name}` has too many cases to be written as clauses")
    return Unsupported("an operation has too many cases to be written as clauses")

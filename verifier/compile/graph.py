"""The builders of terms, which make each once and share it.

They take and return plain values where no variable is involved, so `const` appears only as an
argument of another term. None takes a range on trust: where it needs a condition it takes the truth
of what it is given, and where it needs an integer it refuses anything else.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial, reduce
from typing import Any

from verifier.compile import thresholds
from verifier.compile.columns import Bounds, ValueColumn, as_column, distinct_values, progression
from verifier.compile.lookalikes import Lookalikes
from verifier.compile.terms import (
    ARITHMETIC,
    BITWISE,
    BOOLEAN,
    Condition,
    Scalar,
    Term,
    base_of,
    bounds_of,
    bounds_under,
    cases_of,
    count_of,
    integer_bounds,
    unwrapped,
    values_of,
)
from verifier.language.errors import OverLimit, Unsupported
from verifier.language.values import INF, Domain, Value, holds_a_table


class TermGraph:
    """The same calls in the same order give the same graph, index for index.

    An integer of many values is *wide*: it is known only by its bounds. None lists more than
    `most_listed` values. A lowering that goes through each variable's values has it
    `list_variables`, however many those are.
    """

    def __init__(self, most_listed: float = INF, list_variables: bool = False) -> None:
        self._most_listed = most_listed
        self.widest_variable = INF if list_variables else min(most_listed, thresholds.NARROW)
        self.lookalikes: Lookalikes | None = None  # an Unroller sets it, if a tally may come
        self.failures_are_facts = False  # as in an argument. Elsewhere they only stop a verdict
        self._terms: dict[Hashable, Term] = {}
        self._negations: dict[Term, Condition] = {}
        self._tables: dict[Hashable, tuple[Value, ...]] = {}

    def meet_limit(self, limit: OverLimit) -> None:
        """A limit behind a guard, as in `f(a - b) if a >= b else 0`, may be compiled as a failure
        only if no verdict can rest on that."""
        if self.failures_are_facts:
            raise Unsupported(limit.message)

    def _make(
        self,
        op: str,
        data: Any,
        args: Iterable[Scalar],
        values: tuple[Value, ...] | None = BOOLEAN,
        bounds: Bounds | None = None,
    ) -> Scalar:
        if bounds and values is None and bounds[1] - bounds[0] < thresholds.NARROW:
            values = progression(range(bounds[0], bounds[1] + 1))
        if bounds and values and len(values) > self._most_listed:
            values = None
        if self.lookalikes and values is not BOOLEAN and not bounds:
            self.lookalikes.meet(values)
            if values is None:
                self.lookalikes.meet_unlisted(getattr(data, "name", ""))
        if op != "const" and values is not None and len(values) == 1:
            return values[0]
        if bounds and bounds[0] == bounds[1]:
            return bounds[0]
        terms = tuple(a if isinstance(a, Term) else self._make("const", a, (), (a,)) for a in args)
        key = (op, data, terms)
        if key not in self._terms:
            self._terms[key] = Term(len(self._terms), op, data, terms, values, bounds)
        return self._terms[key]

    def variable(self, name: str, values: Iterable[Value]) -> Scalar:
        """A new variable over the distinct values, or the value if there is only one."""
        distinct = as_column(dict.fromkeys(values))
        if len(distinct) == 1:
            return distinct[0]
        if isinstance(distinct, ValueColumn):
            distinct = self._tables.setdefault((distinct,), distinct)
        return self._variable(name, distinct, None)

    def integer(self, name: str, low: int, high: int) -> Scalar:
        """A new variable over low..high."""
        if high - low < self.widest_variable:
            return self.variable(name, range(low, high + 1))
        return self._variable(name, None, (low, high))

    def variable_like(self, name: str, term: Term) -> Scalar:
        """A new variable over all that a term can be, which is listed or else an integer."""
        if term.values:
            return self.variable(name, term.values)
        return self.integer(name, *integer_bounds(term))

    def _variable(self, name: str, values: tuple[Value, ...] | None, bounds: Bounds | None) -> Term:
        index = len(self._terms)
        self._terms[index] = Term(index, "var", name, (), values, bounds)
        return self._terms[index]

    # Functions of one term

    def columns(self, arguments: Sequence[Scalar]) -> tuple[Term, list[Sequence[Value]]] | None:
        """If the arguments are all functions of one small term: it, and each one's table."""
        bases = {base_of(a) for a in arguments if isinstance(a, Term)}
        if len(bases) != 1:
            return None
        (base,) = bases
        if base.values is None or len(base.values) > thresholds.TABLE_LIMIT:
            return None
        return base, [_table(base, argument) for argument in arguments]

    def lookup(self, base: Term, results: Iterable[Value]) -> Scalar:
        """The term that is the i-th result where `base` has its i-th value."""
        table = as_column(results)
        values = table.distinct if isinstance(table, ValueColumn) else distinct_values(table)
        self._meet(table, values)
        if len(values) == len(table) > 1 and table == base.values:
            return base
        if base.boolean and table == (True, False):
            return self._make("not", None, [base])
        return self._make("map", table, [base], values)

    def _meet(self, results: tuple[Value, ...], distinct: tuple[Value, ...]) -> None:
        """Each of the results, since those that are equal may hide a pair of lookalikes."""
        if self.lookalikes and holds_a_table(distinct):
            self.lookalikes.meet(results)

    def _tabulated(
        self, function: Callable[..., Value], arguments: Sequence[Scalar], name: Hashable = None
    ) -> Scalar:
        """Functions with equal names must be equal. A function is its own name by default."""
        if not (found := self.columns(arguments)):
            return NotImplemented
        base, tables = found
        if len(tables[0]) <= thresholds.LONG_COLUMN or any(
            isinstance(x, Domain) for x in arguments
        ):
            return self.lookup(base, map(function, *tables))
        inputs = (table if isinstance(x, Term) else (x,) for x, table in zip(arguments, tables))
        key = name or function, *inputs
        if key not in self._tables:
            self._tables[key] = as_column(map(function, *tables))
        return self.lookup(base, self._tables[key])

    def cases(self, arguments: Sequence[Scalar]) -> Iterable[tuple[Value, ...]] | None:
        return cases_of(arguments, thresholds.TABLE_LIMIT)

    def apply(
        self,
        function: Callable[..., Value],
        arguments: Sequence[Scalar],
        bounds: Bounds | None = None,
    ) -> Scalar:
        """Any total function. Equal functions should compare equal, so that terms are shared.

        `bounds` serve where the cases are too many to try. They must enclose the result for all
        the values that these arguments can take.
        """
        if not any(isinstance(argument, Term) for argument in arguments):
            return function(*arguments)
        if (result := self._tabulated(function, arguments)) is not NotImplemented:
            return result
        if (cases := self.cases(arguments)) is None:
            return self._make("apply", function, arguments, None, bounds)
        results = tuple(itertools.starmap(function, cases))
        values = distinct_values(results)
        self._meet(results, values)
        return self._make("apply", function, arguments, values)

    def unlisted(self, function: Callable[..., Value], arguments: Sequence[Scalar]) -> Term:
        """A total function of some terms, whose values are not worked out however few they are."""
        term: Term = self._make("apply", function, arguments, None)
        return term

    # Conditions

    def truth(self, x: Scalar) -> Condition:
        if not isinstance(x, Term):
            return bool(x)
        if x.boolean:
            return x
        return self.negate(self.between(x, 0, 0)) if x.bounds else self.apply(bool, [x], (0, 1))

    def negate(self, condition: Scalar) -> Condition:
        condition = self.truth(condition)
        if not isinstance(condition, Term):
            return not condition
        if condition.op == "not":
            return condition.args[0]
        if condition not in self._negations:
            self._negations[condition] = (
                self._tabulated(operator.not_, [condition])
                if condition.op == "map"
                else self._make("not", None, [condition])
            )
        return self._negations[condition]

    def all(self, conditions: Iterable[Scalar]) -> Condition:
        by_base: dict[Term, Condition] = {}
        for condition in map(self.truth, conditions):
            if not isinstance(condition, Term):
                if not condition:
                    return False
                continue
            for part in condition.args if condition.op == "and" else (condition,):
                base = base_of(part)
                earlier = by_base.setdefault(base, part)
                if earlier is not part:
                    by_base[base] = self._tabulated(_both, [earlier, part])
                    if not isinstance(by_base[base], Term):
                        return False
        parts = sorted((p for p in by_base.values() if isinstance(p, Term)), key=lambda t: t.index)
        if len(parts) < 2:
            return parts[0] if parts else True
        return self._make("and", None, parts)

    def any(self, conditions: Iterable[Scalar]) -> Condition:
        return self.negate(self.all(map(self.negate, conditions)))

    def between(self, x: Scalar, low: float, high: float) -> Condition:
        """Whether an integer lies in low..high, where either end may be infinite."""
        least, most = integer_bounds(x)
        low, high = max(low, least), min(high, most)
        if low > high or (low, high) == (least, most):
            return low <= high
        result = self._tabulated(lambda value: low <= value <= high, [x], (low, high))
        return self._make("between", (low, high), [x]) if result is NotImplemented else result

    def equal(self, a: Scalar, b: Scalar) -> Condition:
        if a is b:
            return True
        if self.columns([a, b]) or not (isinstance(a, Term) or isinstance(b, Term)):
            return self.apply(operator.eq, [a, b])
        a, b = sorted((a, b), key=_place)
        if not isinstance(b, Term):
            if a.bounds and bounds_of(b):
                return self.between(a, b, b)
            return self.apply(operator.eq, [a, b], (0, 1))
        listed = a.values and b.values
        if a.bounds and b.bounds:
            if a.bounds[1] < b.bounds[0] or b.bounds[1] < a.bounds[0]:
                return False
            if any(x.op == "sum" and (len(x.args) > 2 or not listed) for x in (a, b)):
                return self.between(self.sum([(1, a), (-1, b)]), 0, 0)
        elif not listed:
            return self.apply(operator.eq, [a, b], (0, 1))
        return self._make("eq", operator.eq, [a, b])  # each stays whole, so that a gap is seen

    def choose(self, condition: Scalar, then: Scalar, otherwise: Scalar) -> Scalar:
        condition = self.truth(condition)
        if not isinstance(condition, Term):
            return then if condition else otherwise
        if then is otherwise or (then is False and type(otherwise) is int and not otherwise):
            return otherwise
        arguments = [condition, then, otherwise]
        if (result := self._tabulated(_choice, arguments)) is not NotImplemented:
            return result
        values, bounds = _union([then, otherwise])
        if bounds == (0, 1):
            unless = self.negate(condition)
            for test, sure, other in ((condition, then, otherwise), (unless, otherwise, then)):
                if not isinstance(sure, Term) and sure:
                    return self.any([test, other])
            return self.any([self.all([condition, then]), self.all([unless, otherwise])])
        return self._make("ite", None, arguments, values, bounds)

    # Numbers

    def sum(self, parts: Iterable[tuple[int, Scalar]], flat: bool = True) -> Scalar:
        """The sum of coefficient * integer over the parts. If it is `flat`, it has no sum among
        its arguments."""
        offset = 0
        weights: dict[Term, int] = {}
        pending = list(parts)
        while pending:
            weight, x = pending.pop()
            integer_bounds(x)
            if not isinstance(x, Term):
                offset += weight * x
            elif x.op == "sum" and flat:
                offset += weight * x.data[0]
                pending += [(weight * c, a) for c, a in zip(x.data[1], x.args)]
            elif line := _line(x):
                pending += [(weight, line[0]), (weight * line[1], x.args[0])]
            else:
                weights[x] = weights.get(x, 0) + weight
        args = sorted((x for x in weights if weights[x]), key=lambda term: term.index)
        coefficients = tuple(weights[x] for x in args)
        if not args or (offset, coefficients) == (0, (1,)):
            return args[0] if args else offset

        def total(*values: int) -> int:
            return offset + sum(c * value for c, value in zip(coefficients, values))

        if (result := self._tabulated(total, args, (offset, coefficients))) is not NotImplemented:
            return result
        ends = [sorted(c * end for end in integer_bounds(x)) for c, x in zip(coefficients, args)]
        low, high = (offset + sum(side) for side in zip(*ends))
        every = range(low, high + 1, math.gcd(*coefficients))
        values = progression(every) if high - low < thresholds.NARROW * every.step else None
        return self._make("sum", (offset, coefficients), args, values, (low, high))

    def extreme(self, op: str, numbers: Iterable[Scalar]) -> Scalar:
        """The `min` or the `max` of one or more numbers."""
        best = min if op == "min" else max
        flat = [a for x in numbers for a in (x.args if isinstance(x, Term) and x.op == op else [x])]
        flat = list(map(unwrapped, flat))
        plain = [x for x in flat if not isinstance(x, Term)]
        terms = sorted({x for x in flat if isinstance(x, Term)}, key=lambda term: term.index)
        args = [*terms, best(plain)] if plain else terms
        if len(args) == 1:
            return args[0]
        if (result := self._tabulated(best, args)) is not NotImplemented:
            return result
        values, bounds = _union(args)
        if bounds:
            bounds = bounds_under(op, list(map(integer_bounds, args)))
        if values:
            worst = max if op == "min" else min
            limit = best(worst(values_of(x) or ()) for x in args)
            values = tuple(sorted(value for value in values if best(value, limit) == value))
        return self._make(op, None, args, values, bounds)

    def arithmetic(self, op: str, a: Scalar, b: Scalar) -> Scalar:
        """One of ARITHMETIC, on integers. A divisor below 1 counts as 1."""
        if op in ("//", "%"):
            b = b if integer_bounds(b)[0] > 0 else self.extreme("max", [b, 1])
        else:
            a, b = sorted((a, b), key=_place)
        ranges = [integer_bounds(a), integer_bounds(b)]
        if not isinstance(b, Term) and isinstance(a, Term):
            simpler = self._by_constant(op, a, b)
            if simpler is not None:
                return simpler
        listed = op not in BITWISE and values_of(a) and values_of(b)
        few = listed and count_of(a) * count_of(b) <= thresholds.SMALL_PRODUCT
        if few or self.columns([a, b]) or not (isinstance(a, Term) or isinstance(b, Term)):
            return self.apply(ARITHMETIC[op], [a, b], bounds_under(op, ranges))
        if op in ("//", "%") and ranges[0][0] < 0:
            return self._signed_division(op, a, b)
        return self._make(op, ARITHMETIC[op], [a, b], None, bounds_under(op, ranges))

    def _by_constant(self, op: str, a: Term, b: int) -> Scalar | None:
        if op == "*":
            return self.sum([(int(b), a)])
        if (op, b) in (("xor", 0), ("|", 0), ("//", 1)):
            return a
        if op != "%":
            return None
        low, high = integer_bounds(a)
        if low >= 0 and high < b:
            return a
        if a.op != "sum":
            return None
        if all(self.columns([x]) for x in a.args):
            return self._remainder_of_listed_parts(a, b)
        return self._remainder_of_wide_parts(a, b)

    def _remainder_of_listed_parts(self, total: Term, modulus: int) -> Scalar | None:
        """The remainder of a sum is that of its parts' remainders, if those add up to less."""
        offset, weights = total.data
        scaled = (self.sum([part]) for part in zip(weights, total.args))
        parts = [self.arithmetic("%", part, modulus) for part in scaled]
        if modulus == 2:
            return reduce(partial(self.arithmetic, "xor"), parts, offset % 2)
        smaller = self.sum((1, part) for part in (offset % modulus, *parts))
        if 2 * count_of(smaller) < count_of(total):
            return self.arithmetic("%", smaller, modulus)
        return None

    def _remainder_of_wide_parts(self, total: Term, modulus: int) -> Scalar | None:
        """`(x + 2) % 3` shares the long division of `x % 3`, so that a solver need not discover how
        two of them are related."""
        offset, weights = total.data
        half = (modulus - 1) // 2
        nearest_to_zero = ((c + half) % modulus - half for c in weights)
        parts = (
            x if count_of(x) <= modulus else self.arithmetic("%", x, modulus) for x in total.args
        )
        smaller = self.sum([(1, offset), *zip(nearest_to_zero, parts)])
        smaller = self.sum([(1, smaller), (-modulus, integer_bounds(smaller)[0] // modulus)])
        return None if smaller is total else self.arithmetic("%", smaller, modulus)

    def _signed_division(self, op: str, a: Scalar, b: Scalar) -> Scalar:
        """For a negative a, with m = -1 - a: a // b = -1 - m // b, and a % b = b - 1 - m % b."""
        size = self.extreme("max", [a, self.sum([(-1, 1), (-1, a)]), 0])
        result = self.arithmetic(op, size, b)
        mirrored = self.sum([(-1, 1), (-1, result), (1, b if op == "%" else 0)])
        return self.choose(self.between(a, -INF, -1), mirrored, result)


def _union(parts: Iterable[Scalar]) -> tuple[tuple[Value, ...] | None, Bounds | None]:
    """The values and the bounds of a term that always equals one of the parts."""
    parts = list(parts)
    listed = [values for part in parts if (values := values_of(part))]
    ranges = [bounds for part in parts if (bounds := bounds_of(part))]
    values = distinct_values(itertools.chain(*listed)) if len(listed) == len(parts) else None
    if len(ranges) < len(parts):
        return values, None
    return values, (min(low for low, _ in ranges), max(high for _, high in ranges))


def _place(x: Scalar) -> float:
    """Orders the operands of a commutative op, so that both orders give one term."""
    return x.index if isinstance(x, Term) else INF


def _line(x: Term) -> tuple[int, int] | None:
    """The offset and the slope, if the integer x is seen to be a line in its one argument."""
    if x.op == "not":
        return 1, -1
    if x.op != "map" or not x.args[0].bounds:
        return None
    inputs = x.args[0].values or ()
    slope = (x.data[1] - x.data[0]) // (inputs[1] - inputs[0])
    offset = x.data[0] - slope * inputs[0]
    straight = all(result == offset + slope * value for value, result in zip(inputs, x.data))
    return (offset, slope) if straight else None


def _table(base: Term, x: Scalar) -> Sequence[Value]:
    """The value of x for each value of the base."""
    values = base.values or ()
    if not isinstance(x, Term):
        return [x] * len(values)
    return values if x is base else (True, False) if x.op == "not" else x.data


def _both(a: Value, b: Value) -> bool:
    return bool(a and b)


def _choice(condition: Value, then: Value, otherwise: Value) -> Value:
    return then if condition else otherwise

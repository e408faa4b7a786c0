"""The term graph: total functions of finite variables, each built once and shared.

op        data                            value
var       its name
const     the value
not                                       the negation of a condition
and                                       whether all of two or more conditions hold
sum       (offset, coefficients)          an integer linear combination
min, max                                  the extreme of two or more numbers
ite                                       the second argument if the first holds, else the third
map       a value for each of the         a look-up; its argument is never a `map` or a `not`
          argument's `values`
between   (low, high)                     a test on an integer that has too many values for a map
apply     a total Python function         that function of the arguments

A term may hold any value of the language. The builders take and return plain values where no
variable is involved, so `const` appears only as an argument of another term.

What a term says of its range holds under every assignment, and not only where some guard does. So
no builder takes a range on trust: where it needs a condition it takes the truth of what it is
given, and where it needs an integer it refuses anything else.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from verifier.compile import columns
from verifier.compile.columns import (
    Bounds,
    ValueColumn,
    as_column,
    distinct_values,
    progression,
    whole_bounds,
)
from verifier.compile.lookalikes import Lookalikes
from verifier.compile.version1 import TABLE_LIMIT
from verifier.language.errors import OverLimit, Unsupported
from verifier.language.values import INF, Domain, Value, holds_a_table

BOOLEAN = (False, True)


class Term:
    """`values` lists all that it can be, and perhaps more; None if they are too many to list.
    `bounds` encloses it if it is always an integer, and is None otherwise."""

    def __init__(
        self,
        index: int,
        op: str,
        data: Any,
        args: tuple[Term, ...],
        values: tuple[Value, ...] | None,
        bounds: Bounds | None,
    ) -> None:
        if values:
            bounds = values.bounds if isinstance(values, ValueColumn) else whole_bounds(values)
        self.index, self.op, self.data, self.args = index, op, data, args
        self.bounds = bounds
        self.boolean = bounds == (0, 1)
        self.values = BOOLEAN if self.boolean else values

    @cached_property
    def table(self) -> dict[Value, Value]:
        """A map, as a dict."""
        return dict(zip(self.args[0].values or (), self.data))

    def on(self, arguments: Sequence[Value]) -> Value:
        """Its value, given those of its arguments."""
        match self.op:
            case "const":
                return self.data
            case "not":
                return not arguments[0]
            case "and":
                return all(arguments)
            case "sum":
                return self.data[0] + sum(c * x for c, x in zip(self.data[1], arguments))
            case "min":
                return min(arguments)
            case "max":
                return max(arguments)
            case "ite":
                return arguments[1] if arguments[0] else arguments[2]
            case "map":
                return self.table[arguments[0]]
            case "between":
                return self.data[0] <= arguments[0] <= self.data[1]
        return self.data(*arguments)

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value of its own")

    def __repr__(self) -> str:
        return str(self.data) if self.op in ("var", "const") else f"{self.op}#{self.index}"


Scalar: TypeAlias = Any  # a Term, or a plain value
Condition: TypeAlias = Any  # a Term that is 0 or 1, or a plain 0 or 1
Assignment: TypeAlias = dict[Term, Value]  # a value for each of some variables


def cone(roots: Iterable[Scalar], known: Container[Term] = ()) -> list[Term]:
    """The roots and every term below them, arguments first, stopping short of the known ones."""
    stack = [root for root in roots if isinstance(root, Term)]
    seen = set(stack)
    while stack:
        for argument in stack.pop().args:
            if argument not in seen and argument not in known:
                seen.add(argument)
                stack.append(argument)
    return sorted(seen, key=lambda term: term.index)


def variables_of(roots: Iterable[Scalar]) -> list[Term]:
    return [term for term in cone(roots) if term.op == "var"]


def evaluate(roots: Sequence[Scalar], assignment: Mapping[Term, Value]) -> list[Value]:
    """The roots' values under an assignment to the variables: the slow twin of every lowering."""
    known: dict[Term, Value] = {}
    for term in cone(roots):
        is_variable = term.op == "var"
        known[term] = assignment[term] if is_variable else term.on([known[a] for a in term.args])
    return [known[root] if isinstance(root, Term) else root for root in roots]


def unwrapped(x: Scalar) -> Scalar:
    """An argument of a term as the builders take it: a `const` is its plain value again."""
    return x.data if isinstance(x, Term) and x.op == "const" else x


def values_of(x: Scalar) -> tuple[Value, ...] | None:
    return x.values if isinstance(x, Term) else (x,)


def bounds_of(x: Any) -> Bounds | None:
    if isinstance(x, Term):
        return x.bounds
    return (int(x), int(x)) if isinstance(x, int) else None


def integer_bounds(x: Scalar) -> Bounds:
    if not (bounds := bounds_of(x)):
        raise Unsupported("a value that may not be an integer is used as one")
    return bounds


def conjuncts(condition: Condition) -> Sequence[Condition]:
    """Conditions that all hold just if this one does. Only a plainly false one is no term."""
    if not isinstance(condition, Term):
        return () if condition else (False,)
    return condition.args if condition.op == "and" else (condition,)


def base_of(term: Term) -> Term:
    return term.args[0] if term.op in ("map", "not") else term


def _union(parts: Iterable[Scalar]) -> tuple[tuple[Value, ...] | None, Bounds | None]:
    """The values and the bounds of a term that always equals one of the parts."""
    parts = list(parts)
    listed = [values for part in parts if (values := values_of(part))]
    ranges = [bounds for part in parts if (bounds := bounds_of(part))]
    values = distinct_values(itertools.chain(*listed)) if len(listed) == len(parts) else None
    if len(ranges) < len(parts):
        return values, None
    return values, (min(low for low, _ in ranges), max(high for _, high in ranges))


class TermGraph:
    """Builds terms. The same calls in the same order give the same graph, index for index."""

    def __init__(self) -> None:
        self.lookalikes: Lookalikes | None = None  # an Unroller sets it, if a tally may come
        self._terms: dict[Hashable, Term] = {}
        self._negations: dict[Term, Condition] = {}
        self._tables: dict[Hashable, tuple[Value, ...]] = {}
        self.sum_limit = TABLE_LIMIT  # a sum with more values does not list them
        self.failures_are_facts = False  # as in an argument. Elsewhere they only stop a verdict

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
        index, distinct = len(self._terms), as_column(dict.fromkeys(values))
        if len(distinct) == 1:
            return distinct[0]
        if isinstance(distinct, ValueColumn):
            distinct = self._tables.setdefault((distinct,), distinct)
        term = self._terms[index] = Term(index, "var", name, (), distinct, None)
        return term

    # Functions of one term

    def columns(self, arguments: Sequence[Scalar]) -> tuple[Term, list[Sequence[Value]]] | None:
        """If the arguments are all functions of one small term: it, and each one's table."""
        bases = {base_of(a) for a in arguments if isinstance(a, Term)}
        if len(bases) != 1:
            return None
        (base,) = bases
        if base.values is None or len(base.values) > TABLE_LIMIT:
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
        if len(tables[0]) <= columns.LONG or any(isinstance(x, Domain) for x in arguments):
            return self.lookup(base, map(function, *tables))
        inputs = (table if isinstance(x, Term) else (x,) for x, table in zip(arguments, tables))
        key = name or function, *inputs
        if key not in self._tables:
            self._tables[key] = as_column(map(function, *tables))
        return self.lookup(base, self._tables[key])

    def cases(self, arguments: Sequence[Scalar]) -> Iterable[tuple[Value, ...]] | None:
        return combinations_of(arguments)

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
        if bounds_of(a) and bounds_of(b) and not self.columns([a, b]):
            # The order makes `a == b` and `b == a` one term.
            a, b = sorted((a, b), key=lambda x: x.index if isinstance(x, Term) else INF)
            if isinstance(b, Term):
                return self.between(self.sum([(1, a), (-1, b)]), 0, 0)
            return self.between(a, b, b)
        return self.apply(operator.eq, [a, b], (0, 1))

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

    def sum(self, parts: Iterable[tuple[int, Scalar]]) -> Scalar:
        """The sum of coefficient * integer over the parts."""
        offset = 0
        weights: dict[Term, int] = {}
        pending = list(parts)
        while pending:
            weight, x = pending.pop()
            integer_bounds(x)
            if not isinstance(x, Term):
                offset += weight * x
            elif x.op == "sum":
                offset += weight * x.data[0]
                pending += [(weight * c, a) for c, a in zip(x.data[1], x.args)]
            elif line := self._line(x):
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
        values = progression(every) if high - low < self.sum_limit * every.step else None
        return self._make("sum", (offset, coefficients), args, values, (low, high))

    def _line(self, x: Term) -> tuple[int, int] | None:
        """The offset and the slope, if the integer x is seen to be a line in its one argument."""
        if x.op in ("map", "not") and x.args[0].boolean:
            return x.on([False]), x.on([True]) - x.on([False])
        return None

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
        if values:
            worst = max if op == "min" else min
            limit = best(worst(values_of(x) or ()) for x in args)
            values = tuple(sorted(value for value in values if best(value, limit) == value))
        return self._make(op, None, args, values, bounds)


def _table(base: Term, x: Scalar) -> Sequence[Value]:
    """The value of x for each value of the base."""
    values = base.values or ()
    if not isinstance(x, Term):
        return [x] * len(values)
    return values if x is base else (True, False) if x.op == "not" else x.data


def combinations_of(arguments: Sequence[Scalar]) -> Iterable[tuple[Value, ...]] | None:
    """Every combination of the arguments' values, if they are few enough to try."""
    listed = [values for argument in arguments if (values := values_of(argument))]
    if len(listed) < len(arguments) or math.prod(map(len, listed)) > TABLE_LIMIT:
        return None
    return itertools.product(*listed)


def _both(a: Value, b: Value) -> bool:
    return bool(a and b)


def _choice(condition: Value, then: Value, otherwise: Value) -> Value:
    return then if condition else otherwise

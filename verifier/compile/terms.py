"""Terms: total functions of finite variables. `graph.py` builds them.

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
eq        the Python operator             whether two terms are equal
*         likewise                        the product of two integers; and so `xor`, `&` and `|`
//, %     likewise                        of an integer that is never negative, by a positive one
apply     a total Python function         that function of the arguments

A term may hold any value of the language. What it says of its range holds under every assignment,
and not only where some guard does.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from verifier.compile.columns import (
    Bounds,
    ValueColumn,
    whole_bounds,
)
from verifier.language.errors import Unsupported
from verifier.language.values import INF, Value

BOOLEAN = (False, True)
BITWISE = {"xor": operator.xor, "&": operator.and_, "|": operator.or_}
ARITHMETIC = {"*": operator.mul, "//": operator.floordiv, "%": operator.mod} | BITWISE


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

    def once(self, arguments: Sequence[Value]) -> Value:
        """`on`, for a term that is asked too seldom for a map to be worth making into a dict."""
        if self.op == "map":
            return self.data[(self.args[0].values or ()).index(arguments[0])]
        return self.on(arguments)

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value of its own")

    def __repr__(self) -> str:
        return str(self.data) if self.op in ("var", "const") else f"{self.op}#{self.index}"


Scalar: TypeAlias = Term | Value  # where no variable is involved, a plain value
Condition: TypeAlias = Term | int  # which is 0 or 1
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


def can_be(variable: Term, value: Value) -> bool:
    if variable.values:
        return value in variable.values
    low, high = integer_bounds(variable)
    return bool(low <= value <= high)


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


def is_product(term: Term) -> bool:
    """Of two integers, whether it is a circuit or a table."""
    return term.data is operator.mul


def base_of(term: Term) -> Term:
    return term.args[0] if term.op in ("map", "not") else term


def by_base(term: Term) -> Sequence[Value]:
    """Its value for each of its base's `values`."""
    if term.op == "map":
        results: Sequence[Value] = term.data
        return results
    return (True, False) if term.op == "not" else term.values or ()


def count_of(x: Scalar) -> float:
    """How many values x may have."""
    if values := values_of(x):
        return len(values)
    return x.bounds[1] - x.bounds[0] + 1 if x.bounds else INF


def every_value(x: Scalar) -> Sequence[Value]:
    """Only for an x whose `count_of` is small."""
    return values_of(x) or range(integer_bounds(x)[0], integer_bounds(x)[1] + 1)


def cases_of(arguments: Sequence[Scalar], limit: int) -> Iterable[tuple[Value, ...]] | None:
    """Every combination of the arguments' values, if there are no more than the limit."""
    if not all(values_of(x) or bounds_of(x) for x in arguments):
        return None
    if math.prod(map(count_of, arguments)) > limit:
        return None
    return itertools.product(*map(every_value, arguments))


def bounds_under(op: str, ranges: Sequence[Bounds]) -> Bounds:
    """Encloses `min`, `max` or one of ARITHMETIC, whose divisor must be positive."""
    lows, highs = zip(*ranges)
    if op in ("min", "max"):
        best = min if op == "min" else max
        return best(lows), best(highs)
    if op in ("*", "//"):
        corners = list(itertools.starmap(ARITHMETIC[op], itertools.product(*ranges)))
        return min(corners), max(corners)
    if op == "%":
        return 0, min(highs[0], highs[1] - 1) if lows[0] >= 0 else highs[1] - 1
    size = 1 << max(end.bit_length() for end in (*lows, *highs))
    if min(lows) < 0:
        return -size, size - 1
    return 0, min(highs) if op == "&" else size - 1

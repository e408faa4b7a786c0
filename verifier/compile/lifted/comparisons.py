"""Rules that compare sorted lists, sets and tallies by what they say of their items."""

from __future__ import annotations

import itertools
from functools import partial
from typing import TYPE_CHECKING

from verifier.compile.lifted.tables import SymbolicTally
from verifier.compile.lifted.total import Rule
from verifier.compile.lifted.unlisted import are_listed, integers_in
from verifier.compile.symbolic import (
    SortedList,
    Symbolic,
    SymbolicList,
    SymbolicSet,
    is_dense,
    kind_of,
)
from verifier.compile.terms import Condition, Term
from verifier.language.values import Frequencies, Table, items

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


def _equal(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    graph = on.graph
    for x, other in ((a, b), (b, a)):
        if isinstance(x, SymbolicTally) and isinstance(other, Frequencies):
            return x.equals(on, Table(other))
        if isinstance(x, SortedList) and _is_source(x, other):
            row = [item for _, item in x.bag]
            return graph.all(on.holds("<=", *pair) for pair in itertools.pairwise(row))
        # With no item to spare, each member comes exactly once.
        source = x.source if isinstance(x, SymbolicSet) and is_dense(x.source) else ()
        if source and type(other) is frozenset and len(source) == len(other):
            return on.holds_just(source, items(other))
    if not (isinstance(a, SortedList) and isinstance(b, SortedList)):
        return NotImplemented
    if not are_listed(on, [*a.bag, *b.bag]):
        return NotImplemented
    left, right = on.holders(a.bag), on.holders(b.bag)
    counts = (
        [graph.sum((1, held) for held in side.get(value, ())) for side in (left, right)]
        for value in left | right
    )
    return graph.all(itertools.starmap(graph.equal, counts))


def _is_source(ascending: SortedList, other: Symbolic) -> bool:
    """As in `xs == sorted(xs)`. Sets are left out, since `<=` on them is not their order."""
    if type(other) is not SymbolicList or not is_dense(other.entries):
        return False
    return other.entries is ascending.bag and kind_of(other.entries[0][1]) != "set"


def _unequal(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    same = _equal(on, a, b)
    return same if same is NotImplemented else on.graph.negate(same)


def _length_behind(on: Lifted, count: Symbolic) -> int | None:
    """`len(xs)`, if the count is `len(set(xs))`."""
    return len(on.distinct[count]) if isinstance(count, Term) and count in on.distinct else None


def _before(on: Lifted, a: Symbolic, b: Symbolic, strict: bool) -> Symbolic:
    graph = on.graph
    # `len(set(xs)) >= len(xs)` and its negation are known by the rule for `==`.
    if isinstance(a, int) and _length_behind(on, b) == a + strict:
        return on.holds("==", b, a + strict)
    if isinstance(b, int) and _length_behind(on, a) == b + 1 - strict:
        return on.holds("!=", a, b + 1 - strict)
    if not kind_of(a) == kind_of(b) == "list":
        return NotImplemented
    first, second = integers_in(on, a), integers_in(on, b)
    if not (first and second):
        return NotImplemented
    result: Condition = len(first) + strict <= len(second)
    for x, y in reversed(list(zip(first, second))):
        result = graph.all([on.holds("<=", x, y), graph.any([on.holds("<", x, y), result])])
    return result


RULES: dict[str, Rule] = {
    "==": _equal,
    "!=": _unequal,
    "<=": partial(_before, strict=False),
    "<": partial(_before, strict=True),
    ">=": lambda on, a, b: _before(on, b, a, strict=False),
    ">": lambda on, a, b: _before(on, b, a, strict=True),
}

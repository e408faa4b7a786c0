"""A condition on a few small variables, written as the least cases that decide it.

Those depend only on what the condition means. So `a == b == c`, `len({a, b, c}) == 1` and
`min(a, b, c) == max(a, b, c)` all become the same short clauses, one for each colour.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from operator import add, mul, sub

from verifier.compile import thresholds
from verifier.compile.graph import TermGraph
from verifier.compile.terms import Condition, Scalar, Term, base_of, cone
from verifier.language.values import INF, Value

Placing = tuple[tuple[int, int], ...]  # the places of some variables, each with that of a value


class TermTables:
    """The values of each term that reads only a few small variables."""

    def __init__(self, roots: Sequence[Scalar]) -> None:
        self.variables: dict[Term, tuple[Term, ...]] = {}  # of each such term
        self._columns: dict[Hashable, tuple[Value, ...]] = {}
        for term in cone(roots):
            if all(argument in self.variables for argument in term.args):
                read = {x for argument in term.args for x in self.variables[argument]}
                read = {term} if term.op == "var" else read
                rows = math.prod(len(x.values) if x.values else INF for x in read)
                if (
                    len(read) < len(thresholds.LOCAL_ROWS)
                    and rows <= thresholds.LOCAL_ROWS[len(read)]
                ):
                    self.variables[term] = tuple(sorted(read, key=lambda x: x.index))

    def column(self, root: Term) -> tuple[Value, ...]:
        """Its value for each combination of its variables' values, the last changing fastest."""
        return self._column([root], self.variables[root])

    def where_all_hold(self, roots: Sequence[Term], inputs: Sequence[Term]) -> tuple[Value, ...]:
        """The same for a conjunction, and for any listed terms that hide all its variables."""
        return self._column(roots, inputs)

    def _column(self, roots: Sequence[Term], inputs: Sequence[Term]) -> tuple[Value, ...]:
        derived = [term for term in cone(roots, inputs) if term not in inputs]
        place = {term: i for i, term in enumerate([*inputs, *derived])}
        form = (
            tuple(x.values for x in inputs),
            tuple((x.op, x.data, *map(place.get, x.args)) for x in derived),
            tuple(map(place.get, roots)),
        )
        if form not in self._columns:
            known, rows = _every_case(inputs)
            for term in derived:
                known[term] = list(_on_columns(term, [known[x] for x in term.args], rows))
            first, *others = map(known.__getitem__, roots)
            self._columns[form] = tuple(map(all, zip(first, *others)) if others else first)
        return self._columns[form]


def _every_case(inputs: Sequence[Term]) -> tuple[dict[Term, Sequence[Value]], int]:
    """A column for each, and their length."""
    columns: dict[Term, Sequence[Value]] = {}
    run = rows = math.prod(len(x.values or ()) for x in inputs)
    for x in inputs:
        repeats, run = rows // run, run // len(x.values or ())
        runs = ([value] * run for value in x.values or ())
        columns[x] = list(itertools.chain.from_iterable(runs)) * repeats
    return columns, rows


def _on_columns(term: Term, columns: Sequence[Sequence[Value]], rows: int) -> Iterable[Value]:
    """`term.on` for each row. The commonest terms are spared a call of Python for each."""
    if term.op == "const":
        return [term.data] * rows
    if term.op == "map":
        return map(term.table.__getitem__, *columns)
    if term.op != "sum":
        return map(term.on, zip(*columns))
    total: Iterable[int] = itertools.repeat(term.data[0])
    for weight, column in zip(term.data[1], columns):
        scaled = column if abs(weight) == 1 else map(mul, column, itertools.repeat(abs(weight)))
        total = list(map(add if weight > 0 else sub, total, scaled))
    return total


def as_cases(graph: TermGraph, constraints: Sequence[Term]) -> dict[Term, Condition]:
    """An equal condition for each greatest part of the constraints that has few such cases."""
    tables, spelt_out = TermTables(constraints), _spelt_out(constraints)
    whole = set(constraints)
    found: dict[Term, Condition] = {}
    pending, seen = list(reversed(constraints)), set(constraints)
    while pending:
        term = pending.pop()
        if term in spelt_out or (term in whole and _is_for_a_clique(term)):
            continue
        if term.boolean and term in tables.variables and not _is_threshold(term):
            cases = _written(graph, tables.variables[term], tables.column(term), term in whole)
            if cases is not None:
                found[term] = cases
                continue
        pending += [argument for argument in term.args if argument not in seen]
        seen.update(term.args)
    return found


def is_inequation(term: Term) -> bool:
    return term.op == "not" and term.args[0].op == "eq"


def _is_for_a_clique(term: Term) -> bool:
    return is_inequation(term) and all(base_of(x).op in ("var", "sum") for x in term.args[0].args)


def _spelt_out(constraints: Sequence[Term]) -> set[Term]:
    """The terms that are already tests of single variables, joined by `and` and `not`."""
    found: set[Term] = set()
    for term in cone(constraints):
        joins = term.op in ("and", "not") and found.issuperset(term.args)
        if joins or term.op == "var" or (term.op == "map" and term.args[0].op == "var"):
            found.add(term)
    return found


def _is_threshold(term: Term) -> bool:
    """An inequality between variables propagates better as it is."""
    if term.op != "map" or term.args[0].op != "sum":
        return False
    separate = all(base_of(part).op == "var" for part in term.args[0].args)
    return separate and sum(a != b for a, b in itertools.pairwise(term.data)) == 1


def _written(
    graph: TermGraph, variables: Sequence[Term], column: tuple[Value, ...], whole: bool
) -> Condition | None:
    """A whole constraint is best as the cases that it forbids, since each of those is a clause."""
    sizes = tuple(len(x.values or ()) for x in variables)
    results = (False,) if whole else (False, True)
    options = [(_cases(sizes, column, holds), holds) for holds in results]
    short = [(cases, holds) for cases, holds in options if cases is not None]
    if not short:
        return None
    cases, holds = min(short, key=lambda option: len(option[0]))
    values = [x.values or () for x in variables]
    some = graph.any(
        graph.all(graph.equal(variables[i], values[i][j]) for i, j in case) for case in cases
    )
    return some if holds else graph.negate(some)


@lru_cache(maxsize=1024)
def _cases(sizes: tuple[int, ...], column: tuple[Value, ...], holds: bool) -> list[Placing] | None:
    """Every least choice of values that forces this result; None if they outnumber the values."""
    every = itertools.product(*map(range, sizes))
    rows = [row for row, result in zip(every, column) if result == holds]
    found: list[Placing] = []
    for length in range(len(sizes) + 1):
        for places in itertools.combinations(range(len(sizes)), length):
            ways = len(column) // math.prod(sizes[i] for i in places)
            for case, n in Counter(tuple([(i, row[i]) for i in places]) for row in rows).items():
                if n == ways and not any(map(set(case).issuperset, found)):
                    found.append(case)
                if len(found) > sum(sizes):
                    return None
    return found

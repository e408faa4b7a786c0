"""Constraints as *resources*, each of which may be taken only once.

Terms that all differ have a resource for each value, and a term takes that of its own. Conditions
of which at most one holds have one resource, which each takes where it holds. So the gaps of a
Golomb ruler come to the same, whether they differ in pairs or make a set of full size.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from operator import and_, or_
from typing import NamedTuple

from verifier.compile.constraints.distinct import cliques
from verifier.compile.constraints.encoder import is_count
from verifier.compile.constraints.local import is_inequation
from verifier.compile.graph import TermGraph
from verifier.compile.terms import Condition, Term, base_of, by_base, integer_bounds

_BARRED = object()


class AtMostOne(NamedTuple):
    rivals: list[Term]
    is_exact: bool  # whether one must hold


def at_most_one(graph: TermGraph, constraint: Term) -> AtMostOne | None:
    """What the constraint says, if that is all."""
    if constraint.op != "map" or not is_count(total := constraint.args[0]):
        return None
    none, _ = integer_bounds(total)
    allowed = {value - none for value, holds in constraint.table.items() if holds}
    if allowed not in ({0, 1}, {1}):
        return None
    counted = (x if weight > 0 else graph.negate(x) for weight, x in zip(total.data[1], total.args))
    return AtMostOne([x for x in counted if isinstance(x, Term)], allowed == {1})


class Resources:
    """`takes` has, for each of a term's `values`, the set of resources that it takes. Each of the
    `needed` must be taken. With the `rest`, that says just what the constraints do."""

    def __init__(self, graph: TermGraph, constraints: Sequence[Term]) -> None:
        self.takes: dict[Term, list[int]] = {}
        self.needed, self.rest = 0, list[Condition]()
        self._graph, self._bits = graph, (1 << place for place in itertools.count())
        self._tests = {x.args[0]: x for x in constraints if x.op == "map"}
        covered: set[tuple[Term, ...]] = set()
        for group in cliques(constraints):
            if len(group) > 2 and all(term.values for term in group):
                covered.update(itertools.permutations(group, 2))
                self._all_differ(group)
        for constraint in constraints:
            if found := at_most_one(graph, constraint):
                resource = next(self._bits)
                self.needed |= resource if found.is_exact else 0
                for rival in found.rivals:
                    self._take(rival, [resource if holds else 0 for holds in by_base(rival)])
            elif not (is_inequation(constraint) and constraint.args[0].args in covered):
                self.rest.append(constraint)

    def _all_differ(self, group: Sequence[Term]) -> None:
        """A value that some test rules out needs no resource."""
        columns = []
        for term in group:
            test = self._tests.get(base_of(term))
            allowed = test.data if test is not None else itertools.repeat(True)
            columns.append([x if ok else _BARRED for x, ok in zip(by_base(term), allowed)])
        values = dict.fromkeys(x for column in columns for x in column if x is not _BARRED)
        resources = dict(zip(values, self._bits))
        if len(resources) == len(group):
            self.needed |= sum(resources.values())
        for term, column in zip(group, columns):
            self._take(term, [resources.get(x, 0) for x in column])

    def _take(self, term: Term, new: list[int]) -> None:
        """It is filed under its base, so that one look-up serves all the functions of that."""
        old = self.takes.get(base := base_of(term), [0] * len(new))
        if any(map(and_, old, new)):
            self.rest.append(self._graph.lookup(base, (not a & b for a, b in zip(old, new))))
        self.takes[base] = list(map(or_, old, new))

"""Flags of which at most one can hold become one variable, which says which does.

Queens as a set of squares need it: each row becomes a variable, as if they were a permutation.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from verifier.compile.backtracking.resources import at_most_one
from verifier.compile.constraints.problem import Problem
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import substituted
from verifier.compile.terms import Condition, Scalar, Term, base_of, conjuncts
from verifier.language.values import Value


class Gathered(Problem):
    """A group's variable counts its flags from 1, and is 0 where none holds."""

    spells_out_cases = False

    def __init__(
        self, graph: TermGraph, variables: Iterable[Scalar], conditions: Iterable[Condition]
    ) -> None:
        self.graph = graph
        self._slots = [x for x in variables if isinstance(x, Term)]
        constraints = conjuncts(graph.all(conditions))
        self._groups: dict[Term, list[Term]] = {}
        self._flags: dict[Term, Scalar] = {}
        owner = {x: x for x in self._slots}
        for group in _exclusive_groups(graph, self._slots, constraints):
            which = graph.variable(group[0].data, range(len(group) + 1))
            self._groups[which] = group
            for number, flag in enumerate(group, 1):
                self._flags[flag], owner[flag] = graph.equal(which, number), which
        super().__init__(graph, owner.values(), self._in_groups(constraints))

    def rewritten(self, x: Scalar) -> Scalar:
        return super().rewritten(*self._in_groups([x]))

    def solution(self, value_of: Callable[[Term], Value]) -> dict[Term, Value]:
        solution = super().solution(value_of)
        for which, group in self._groups.items():
            chosen = solution.pop(which)
            solution |= {flag: number == chosen for number, flag in enumerate(group, 1)}
        return solution

    def translated(self, solution: Mapping[Term, Value]) -> dict[Term, Value]:
        chosen = {
            which: next((number for number, flag in enumerate(group, 1) if solution[flag]), 0)
            for which, group in self._groups.items()
        }
        return super().translated({**solution, **chosen})

    def _in_groups(self, roots: Sequence[Scalar]) -> Sequence[Scalar]:
        return substituted(self.graph, roots, self._flags, self._by_group) if self._flags else roots

    def _by_group(self, term: Term) -> Scalar:
        """A sum with one part for each group, whose bounds then show that one flag counts."""
        if term.op != "sum":
            return term
        parts: dict[Term, list[tuple[int, Term]]] = defaultdict(list)
        for weight, x in zip(term.data[1], term.args):
            parts[base_of(x)].append((weight, x))
        add = self.graph.sum
        return add([(1, term.data[0]), *((1, add(alike)) for alike in parts.values())])


def _exclusive_groups(
    graph: TermGraph, slots: Sequence[Term], constraints: Sequence[Condition]
) -> Iterator[list[Term]]:
    """In each, every two flags exclude each other by some constraint. They are found greedily."""
    left = [x for x in slots if x.boolean]
    excluded: dict[Term, set[Term]] = defaultdict(set)
    for constraint in constraints if left else ():
        if isinstance(constraint, Term):
            rivals = _rivals(graph, constraint)
            for flag in rivals:
                excluded[flag].update(rivals)
    while left:
        group: list[Term] = []
        for flag in left:
            if excluded[flag].issuperset(group):
                group.append(flag)
        left = [flag for flag in left if flag not in group]
        if len(group) > 1:
            yield group


def _rivals(graph: TermGraph, constraint: Term) -> Sequence[Term]:
    """Conditions of which it lets at most one hold."""
    if constraint.op == "not" and (both := constraint.args[0]).op == "and":
        return both.args if len(both.args) == 2 else ()
    return found.rivals if (found := at_most_one(graph, constraint)) else ()

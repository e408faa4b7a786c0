"""Conditions on some variables, as constraints on narrower variables with the same solutions."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from verifier.compile.columns import Bounds
from verifier.compile.constraints.distinct import with_counts
from verifier.compile.constraints.encoder import Encoder, is_count
from verifier.compile.constraints.local import as_cases
from verifier.compile.constraints.narrowing import Contradiction, implied_bounds
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import substituted
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Scalar, Term, cone, conjuncts, integer_bounds
from verifier.language.values import Value


class Problem:
    """`stand_ins` gives what has become of each variable: a narrower one, or its only value.
    `constraints` are terms over `variables`, or else the one plain False.

    The variables must be all that the conditions read.
    """

    spells_out_cases = True  # which is what clauses want

    def __init__(
        self, graph: TermGraph, variables: Iterable[Scalar], conditions: Iterable[Condition]
    ) -> None:
        self.graph = graph
        self.stand_ins: dict[Term, Scalar] = {x: x for x in variables if isinstance(x, Term)}
        try:
            self._restate(conditions)
            self._replace(self._aliases())
            while self._narrow():
                pass
            cases = as_cases(graph, self._terms) if self.spells_out_cases else {}
            self._restate(substituted(graph, self._terms, cases, self._as_gate))
            self.constraints: Sequence[Condition] = self._terms
        except Contradiction:
            self.constraints = [False]
        left = (x for x in self.stand_ins.values() if isinstance(x, Term))
        self.variables: list[Term] = list(dict.fromkeys(left))

    @property
    def is_refuted(self) -> bool:
        """Whether narrowing alone has shown that there is no solution."""
        return not all(isinstance(constraint, Term) for constraint in self.constraints)

    def rewritten(self, x: Scalar) -> Scalar:
        """A term of the old variables as one of the new, equal to it in every solution."""
        changes = {old: new for old, new in self.stand_ins.items() if old is not new}
        return substituted(self.graph, [x], changes)[0]

    def solution(self, value_of: Callable[[Term], Value]) -> dict[Term, Value]:
        """The value of each old variable, from those of the new."""
        return {old: value_of(x) if isinstance(x, Term) else x for old, x in self.stand_ins.items()}

    def translated(self, solution: Mapping[Term, Value]) -> dict[Term, Value]:
        """The inverse of `solution`, for what really is one."""
        return {x: solution[old] for old, x in self.stand_ins.items() if isinstance(x, Term)}

    def encoded(self) -> Encoder:
        encoder = Encoder(self.variables)
        for constraint in with_counts(self.graph, self.constraints):
            encoder.require(constraint)
        return encoder

    def read(self, encoder: Encoder, model: Container[int]) -> dict[Term, Value]:
        return self.solution(lambda variable: encoder.value(variable, model))

    def _restate(self, conditions: Iterable[Condition]) -> None:
        if never(whole := self.graph.all(conditions)):
            raise Contradiction
        self._terms = [x for x in conjuncts(whole) if isinstance(x, Term)]

    def _replace(self, changes: Mapping[Term, Scalar], more: Sequence[Condition] = ()) -> None:
        if changes or more:
            self._restate(substituted(self.graph, [*self._terms, *more], changes))
            for old, x in self.stand_ins.items():
                self.stand_ins[old] = changes.get(x, x)

    def _aliases(self) -> dict[Term, Scalar]:
        """Of two like variables that must be equal, the first stands for both."""
        same: dict[Term, Term] = {}
        for constraint in self._terms:
            if constraint.op == "eq":
                a, b = constraint.args
                if a.op == b.op == "var" and (a.values, a.bounds) == (b.values, b.bounds):
                    same[b] = same.get(a, a)
        return {x: first for x, first in same.items() if first not in same}

    def _narrow(self) -> bool:
        """Whether some wide variable is now listed, so that another round would know more."""
        graph, changes, facts = self.graph, dict[Term, Scalar](), []
        bounds = implied_bounds(self._terms)
        for term, (low, high) in bounds.items():
            if (low, high) == term.bounds:
                continue
            if term.op == "var":
                changes[term] = self._within(term, (low, high))
            # A gap's bounds follow from several constraints, so a solver is glad to be told them.
            elif term.op == "sum" and len(term.args) == 2 and term.values:
                facts.append(graph.between(term, low, high))
        self._replace(changes, facts)
        self._restate(substituted(graph, self._terms, self._decided()))
        return any(not old.values and getattr(x, "values", True) for old, x in changes.items())

    def _within(self, variable: Term, bounds: Bounds) -> Scalar:
        if variable.values is None:
            return self.graph.integer(variable.data, *bounds)
        if not (left := [value for value in variable.values if bounds[0] <= value <= bounds[1]]):
            raise Contradiction
        return self.graph.variable(variable.data, left)

    def _decided(self) -> dict[Term, Scalar]:
        """The tests of a sum that a constraint on the same sum rules out."""
        tests = {x.args[0]: x for x in self._terms if x.op == "map" and x.args[0].op == "sum"}
        decided: dict[Term, Scalar] = {}
        for term in cone(self._terms):
            if term.op == "map" and (test := tests.get(term.args[0], term)) is not term:
                left = {result for result, holds in zip(term.data, test.data) if holds}
                if len(left) == 1:
                    decided[term] = left.pop()
        return decided

    def _as_gate(self, term: Term) -> Scalar:
        """A test of a count that singles out "none" or "all" needs no counting."""
        if not (term.op == "map" and term.boolean and is_count(total := term.args[0])):
            return term
        graph = self.graph
        for end, sign in zip(integer_bounds(total), (-1, 1)):
            if term.data.count(term.table[end]) == 1:
                parts = zip(total.data[1], total.args)
                extreme = graph.all(x if c == sign else graph.negate(x) for c, x in parts)
                return extreme if term.table[end] else graph.negate(extreme)
        return term

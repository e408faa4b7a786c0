"""Constraints as clauses."""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterable, Mapping, Sequence

from verifier.compile import thresholds
from verifier.compile.cnf import FALSE
from verifier.compile.constraints.gates import Gates
from verifier.compile.constraints.views import Views, is_pair
from verifier.compile.terms import Condition, Scalar, Term, conjuncts, integer_bounds
from verifier.language.errors import Unsupported
from verifier.language.values import Value

Clause = Sequence[int]


class Encoder:
    """Takes any terms of one `TermGraph`. Equal terms share their literals.

    `required` says which clauses state each constraint. All the others are definitions.
    """

    def __init__(self, variables: Iterable[Scalar] = ()) -> None:
        self.cnf = Gates()
        self.views = Views(self.cnf)
        self.required: list[tuple[Condition, range]] = []
        for variable in variables:
            if isinstance(variable, Term):
                self.views.variable(variable)

    def literal(self, condition: Condition) -> int:
        try:
            return self.views.literal(condition)
        except RecursionError:
            raise Unsupported("an expression is too deep to be written as clauses") from None

    def require(self, condition: Condition) -> None:
        for constraint in conjuncts(condition):
            try:
                clauses = self._clauses(constraint)
            except RecursionError:
                raise Unsupported("an expression is too deep to be written as clauses") from None
            first = len(self.cnf.clauses)
            for clause in clauses:
                self.cnf.add(*clause)
            self.required.append((constraint, range(first, len(self.cnf.clauses))))

    def value(self, variable: Scalar, model: Container[int]) -> Value:
        """A variable that no clause mentions has its least value, or its first."""
        if not isinstance(variable, Term):
            return variable
        if variable in self.views.variables:
            return self.views.variables[variable].value(model)
        return variable.values[0] if variable.values else integer_bounds(variable)[0]

    def exclusion(self, assignment: Mapping[Term, Value]) -> Clause:
        """The clause that some variable has another value."""
        clause = []
        for variable, value in assignment.items():
            if variable.values:
                clause.append(-self.views.equals(variable, value))
            else:
                clause += [-literal for literal in self.views.variable(variable).spelling(value)]
        return clause

    def _clauses(self, constraint: Condition) -> Sequence[Clause]:
        """A constraint that needs no gate of its own gets none."""
        views = self.views
        if isinstance(constraint, Term) and constraint.op == "not":
            (denied,) = constraint.args
            if denied.op == "and":
                return [[-views.literal(part) for part in denied.args]]
            if denied.op == "eq" and all(x.values and x.op != "const" for x in denied.args):
                return _denials(views.meetings(denied.args, (1, -1), 0))
        if isinstance(constraint, Term) and constraint.op == "map":
            (base,) = constraint.args
            barred = [value for value, holds in constraint.table.items() if not holds]
            if base.op == "sum" and (clauses := self._count(base, barred)):
                return clauses
            if is_pair(base) and len(barred) <= 2:
                totals = (value - base.data[0] for value in barred)
                pairs = (views.meetings(base.args, base.data[1], total) for total in totals)
                return _denials(itertools.chain(*pairs))
        return [[views.literal(constraint)]]

    def _count(self, total: Term, barred: list[int]) -> list[Clause]:
        """For "at most one" and "exactly one" of some conditions, or of their negations."""
        size = len(total.args)
        if size > thresholds.PAIRWISE_LIMIT or not is_count(total):
            return []
        low, high = integer_bounds(total)
        for end, sign in ((low, 1), (high, -1)):
            allowed = set(range(size + 1)) - {sign * (value - end) for value in barred}
            if allowed in ({0, 1}, {1}):
                parts = zip(total.data[1], total.args)
                literals = [sign * weight * self.views.literal(x) for weight, x in parts]
                some = [] if 0 in allowed else [literals]
                return [*some, *_denials(itertools.combinations(literals, 2))]
        return []


def is_count(x: Term) -> bool:
    """Whether x counts conditions that hold, and conditions that do not."""
    return x.op == "sum" and all(abs(c) == 1 and part.boolean for c, part in zip(x.data[1], x.args))


def _denials(pairs: Iterable[Sequence[int]]) -> list[Clause]:
    return [(-a, -b) for a, b in pairs if FALSE not in (a, b)]

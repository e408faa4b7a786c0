"""Terms as a CP-SAT model: an integer for each term, which is its value or that value's number."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence

from verifier.compile.constraints.distinct import cliques
from verifier.compile.constraints.local import is_inequation
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Condition, Scalar, Term, cone, integer_bounds
from verifier.engines.cpsat import ClosedRange, Model
from verifier.language.errors import Unsupported
from verifier.language.values import Value, order


class Linear:
    """A model with one solution for each of a problem's. Its first variables are the `shown`."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, Model()
        self._variables: dict[Term, int] = {}
        self._codes: dict[Term, dict[Value, int]] = {}
        self.shown = list(map(self.variable, problem.variables))
        for group in cliques(problem.constraints):
            self._all_different(group)
        for constraint in problem.constraints:
            self._require(constraint)

    def _all_different(self, group: Sequence[Term]) -> None:
        if all(term.bounds for term in group):
            self.model.all_different(map(self.variable, group))
            return
        for pair in itertools.combinations(group, 2):
            self.model.linear([(1, self.variable(self.problem.graph.equal(*pair)))], [(0, 0)])

    def _require(self, constraint: Condition) -> None:
        term = constraint if isinstance(constraint, Term) else None
        if term is not None and term.op == "not" and term.args[0].op == "and":
            self.model.clause([~self._literal(part) for part in term.args[0].args])
        elif term is None or not is_inequation(term):  # each of those is in a clique
            self.model.linear([(1, self.variable(constraint))], [(1, 1)])

    def _literal(self, condition: Term) -> int:
        return (
            ~self.variable(condition.args[0]) if condition.op == "not" else self.variable(condition)
        )

    def optimise(self, x: Scalar, sign: int) -> None:
        """Values are numbered in ascending order, so the number serves as well as the value."""
        if isinstance(objective := self.problem.rewritten(x), Term):
            self.model.minimise(sign, self.variable(objective))

    def solution(self, numbers: Sequence[int]) -> dict[Term, Value]:
        """From the numbers that the first variables hold."""
        held = {
            x: number if x.bounds else list(self._codes[x])[number]
            for x, number in zip(self.problem.variables, numbers)
        }
        return self.problem.solution(held.__getitem__)

    def variable(self, x: Scalar) -> int:
        if not isinstance(x, Term):
            return self.model.variable([(x, x)])
        if x not in self._variables:
            for term in cone([x], known=self._variables):
                self._variables[term] = self._declare(term)
                self._define(term, self._variables[term], [self._variables[a] for a in term.args])
        return self._variables[x]

    def _declare(self, term: Term) -> int:
        name = term.data if term.op == "var" else ""
        if term.bounds:
            every = _intervals(term.values) if term.values else [term.bounds]
            return self.model.variable(every, name)
        if not term.values:
            raise Unsupported("an expression has too many values for CP-SAT")
        self._codes[term] = {v: i for i, v in enumerate(sorted(term.values, key=order))}
        return self.model.variable([(0, len(term.values) - 1)], name)

    def _code(self, term: Term) -> Callable[[Value], int]:
        return int if term.bounds else self._codes[term].__getitem__

    def _define(self, term: Term, result: int, args: list[int]) -> None:
        model, integers = self.model, all(x.bounds for x in (term, *term.args))
        each = [(1, argument) for argument in args]
        match term.op:
            case "var" | "const":
                pass
            case "not":
                model.linear([(1, result), *each], [(1, 1)])
            case "and":
                self._reify(result, each, [(len(args), len(args))], [(0, len(args) - 1)])
            case "sum":
                model.linear(
                    [(1, result), *((-c, a) for c, a in zip(term.data[1], args))],
                    [(term.data[0],) * 2],
                )
            case "between":
                (low, high), (least, most) = term.data, term.args[0].bounds or term.data
                outside = [(a, b) for a, b in ((least, low - 1), (high + 1, most)) if a <= b]
                self._reify(result, each, [(low, high)], outside)
            case "map" if term.boolean:
                code = self._code(term.args[0])
                sides = ([code(v) for v, to in term.table.items() if to == b] for b in (1, 0))
                self._reify(result, each, *map(_intervals, sides))
            case "ite":
                for guard, branch in zip((args[0], ~args[0]), term.args[1:]):
                    model.linear([(1, result), (-1, self._recoded(branch, term))], [(0, 0)], guard)
            case "min" | "max" if integers:
                model.equate(result, term.op, args)
            case "*" | "//" | "%":
                model.equate(result, term.op, args)
            case "eq" if integers:
                (a, b), (c, d) = map(integer_bounds, term.args)
                outside = [(x, y) for x, y in ((a - d, -1), (1, b - c)) if x <= y]
                self._reify(result, [(1, args[0]), (-1, args[1])], [(0, 0)], outside)
            case _:
                if (cases := self.problem.graph.cases(term.args)) is None:
                    raise Unsupported("an operation has too many cases for CP-SAT")
                codes = [self._code(x) for x in (*term.args, term)]
                rows = ([c(v) for c, v in zip(codes, (*case, term.on(case)))] for case in cases)
                model.table([*args, result], rows)

    def _reify(
        self,
        test: int,
        parts: list[tuple[int, int]],
        inside: list[ClosedRange],
        outside: list[ClosedRange],
    ) -> None:
        self.model.linear(parts, inside, when=test)
        self.model.linear(parts, outside, when=~test)

    def _recoded(self, x: Term, like: Term) -> int:
        """A variable for x that numbers values as `like` does."""
        if like.bounds:
            return self._variables[x]
        pairs = [(self._code(x)(value), self._code(like)(value)) for value in x.values or ()]
        variable = self.model.variable(_intervals(code for _, code in pairs))
        self.model.table([self._variables[x], variable], pairs)
        return variable


def _intervals(numbers: Iterable[int]) -> list[ClosedRange]:
    runs = itertools.groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(group) for _, group in runs)]

"""A counting question's tally, by a scan that merges pasts with the same future."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from verifier.compile.constraints.merging import Merging
from verifier.compile.constraints.problem import Problem
from verifier.compile.constraints.stages import Stages
from verifier.compile.counting.problems import Sought
from verifier.compile.lifted.total import are_integers, operation_of
from verifier.compile.symbolic import kind_of
from verifier.compile.terms import Assignment, Scalar, Term
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.values import Value


class ScannedByMerging:
    """Like `Scanned`. For an extreme or `possible`, the tally's counts mean nothing, and it may
    lack all values but the best."""

    def __init__(self, sought: Sought, problem: Problem, valued: bool = True) -> None:
        self._sought, self._problem = sought, problem
        sign = 1 if sought.question.name == "possible" else sought.sign
        if not sign:
            sought.require_no_repeats()
        elif valued and not sought.is_a_number:
            raise Unsupported("only numbers can be optimised by a scan")
        inner, self._outer = _unscaled(problem.rewritten(sought.value) if valued else True)
        self.stages = Stages(problem, inner, sign)
        self.merging = Merging(self.stages)
        self.tally: dict[Value, int] = {}
        self._inner: dict[Value, Value] = {}

    def run(self) -> Iterator[None]:
        yield from self.merging.run()
        self._inner = {self._outer(x): x for x in self.merging.tally}
        self.tally = {value: self.merging.tally[x] for value, x in self._inner.items()}

    def example(self, value: Value) -> State:
        narrow = self.merging.example(self._inner[value])
        return self._sought.state(self._problem.solution(narrow.__getitem__))

    def values_at(self, assignment: Assignment) -> list[Value]:
        """For a guard: the value of one state, if it is a solution. It spoils `example`."""
        narrow = self._problem.translated(assignment)
        if self._problem.solution(narrow.__getitem__) != assignment:
            return []
        for _ in self.merging.run(narrow):
            pass
        return list(map(self._outer, self.merging.tally))


def _unscaled(value: Scalar) -> tuple[Scalar, Callable[[Value], Value]]:
    """A term, and a strictly rising function that takes it to the value: a mean's total, say."""
    if not (isinstance(value, Term) and value.args and are_integers(value.args[0])):
        return value, lambda x: x
    if operation_of(value) == "/" and value.args[1].op == "const":
        if isinstance(divisor := value.args[1].data, int) and divisor > 0:
            return value.args[0], lambda x: value.on([x, divisor])
    elif value.op == "map" and kind_of(value) == "number":
        results = [value.table[key] for key in sorted(value.table)]
        if all(a < b for a, b in itertools.pairwise(results)):
            return value.args[0], value.table.__getitem__
    return value, lambda x: x

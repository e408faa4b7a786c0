"""A counting question's tally, by a scan that merges pasts with the same future."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.compile.constraints.merging import Merging
from verifier.compile.constraints.problem import Problem
from verifier.compile.constraints.stages import Stages
from verifier.compile.counting.problems import Sought
from verifier.compile.terms import Assignment
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.values import Value

_SIGNS = {"minimum": 1, "maximum": -1, "possible": 1}


class Merged:
    """Like `Scanned`. For an extreme or `possible`, the tally's counts mean nothing, and it may
    lack all values but the best."""

    def __init__(self, sought: Sought, problem: Problem, valued: bool = True) -> None:
        self._sought, self._problem = sought, problem
        sign = _SIGNS.get(sought.question.name, 0)
        if not sign:
            sought.require_no_repeats()
        elif valued and not sought.is_a_number:
            raise Unsupported("only numbers can be optimised by a scan")
        self.stages = Stages(problem, problem.rewritten(sought.value) if valued else True)
        self.merging = Merging(self.stages, sign)
        self.tally: dict[Value, int] = {}

    def run(self) -> Iterator[None]:
        yield from self.merging.run()
        self.tally = self.merging.tally

    def example(self, value: Value) -> State:
        return self._sought.state(self._problem.solution(self.merging.example(value).__getitem__))

    def values_at(self, assignment: Assignment) -> list[Value]:
        """For a guard: the value of one state, if it is a solution. It spoils `example`."""
        narrow = self._problem.translated(assignment)
        if self._problem.solution(narrow.__getitem__) != assignment:
            return []
        for _ in self.merging.run(narrow):
            pass
        return list(self.merging.tally)

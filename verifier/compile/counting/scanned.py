"""A counting question's tally, by a scan of the states that matter to it."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.compile.arrays.program import Program
from verifier.compile.constraints.problem import Problem
from verifier.compile.constraints.scan import Scan
from verifier.compile.counting.problems import Sought
from verifier.compile.terms import Term
from verifier.language.instance import State
from verifier.language.values import Value


class Scanned:
    """Once `run` has ended, `tally` counts the problem's solutions by the question's value, and
    `example` gives a state for each value. Unless they are `valued`, all count as True."""

    def __init__(self, sought: Sought, problem: Problem, valued: bool = True) -> None:
        self._sought, self._problem = sought, problem
        self._value = problem.rewritten(sought.value) if valued else True
        sought.require_no_repeats()
        implied = (x for shape in sought.rules.shapes for x in shape.implied())
        self.scan = Scan(problem, list(map(problem.rewritten, implied)))
        self.tally: dict[Value, int] = {}
        self._examples: dict[Value, dict[Term, Value]] = {}

    def run(self) -> Iterator[None]:
        """Yields after each block of work."""
        program = Program([self._value])
        for block in self.scan.blocks():
            if block.size:
                counted = block.counted(self._value, program)
                for value, count, row in counted:
                    if value not in self.tally:
                        self._examples[value] = block.assignment(row)
                    self.tally[value] = self.tally.get(value, 0) + count
            yield

    def example(self, value: Value) -> State:
        return self._sought.state(self._problem.solution(self._examples[value].__getitem__))

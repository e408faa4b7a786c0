"""A counting question's tally, by backtracking through the states that matter to it."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.backtracking.search import Backtracking
from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.terms import Assignment
from verifier.language.instance import State
from verifier.language.values import Value


class Scanned:
    """Once `run` has ended, `tally` counts the problem's solutions by the question's value, and
    `example` gives a state for each value. Unless they are `valued`, all count as True.

    The variables that `order` names go first. For an extreme, the tally may lack all values but
    the best, and its counts mean nothing.
    """

    def __init__(
        self, sought: Sought, problem: Problem, valued: bool = True, order: Sequence[str] = ()
    ) -> None:
        self._sought, self._problem = sought, problem
        sought.require_no_repeats()
        places = {name: place for place, name in enumerate(order)}
        variables = sorted(problem.variables, key=lambda x: places.get(x.data, len(order)))
        value = problem.rewritten(sought.value) if valued else True
        self.search = Backtracking(problem, variables, value, sought.sign if valued else 0)
        self.tally, self.run = self.search.tally, self.search.run

    def example(self, value: Value) -> State:
        return self._sought.state(self._problem.solution(self.search.example(value).__getitem__))

    def values_at(self, assignment: Assignment) -> list[Value]:
        """For a guard: the value of one state, if it is a solution."""
        narrow = self._problem.translated(assignment)
        if self._problem.solution(narrow.__getitem__) != assignment:
            return []
        return list(self.search.values_at(narrow))

"""Quick ways to a good solution, so that few refutations need be tried. They prove nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Assignment, Condition, Scalar, Term, count_of, evaluate
from verifier.engines import tuning
from verifier.engines.constraints import SatSearch
from verifier.engines.engine import Effort
from verifier.engines.sat import OutOfPatience
from verifier.language.values import Value


class Extreme(NamedTuple):
    """A term to be made least, if `sign` is 1, or greatest, if it is -1."""

    term: Scalar
    sign: int
    beats: Callable[[Value], Condition]

    def limit(self, problem: Problem) -> int | None:
        """An integer that no solution beats, if the objective is one."""
        narrowed = problem.rewritten(self.term)
        if problem.is_refuted or not (isinstance(narrowed, Term) and narrowed.bounds):
            return None
        return narrowed.bounds[self.sign < 0]

    def improved(self, search: SatSearch, solution: Assignment) -> Assignment:
        """Halves the way to a bound that seems hopeless, while the solver is quick to answer."""
        hopeless, doubts = self.limit(search.problem), 0
        while doubts < tuning.UNDECIDED_PROBES:
            target = best = evaluate([self.term], solution)[0]
            if hopeless is not None:
                if self.sign * (best - hopeless) <= 0:
                    return solution
                target -= self.sign * (abs(best - hopeless) // 2)
            try:
                better = search.one_with(self.beats(target), tuning.BOUND_PROBE)
            except OutOfPatience:
                better, doubts = None, doubts + 1
            if better is not None:
                solution = better
            elif hopeless is None:
                return solution
            else:
                hopeless = target
        return solution


class Approach:
    """Tries ever looser bounds from the objective's limit, for as long as they make a much smaller
    problem. The least ruler or the least factor is found so, with no formula for the greatest."""

    def __init__(
        self,
        objective: Extreme,
        whole: Problem,
        beating: Callable[[Value], Problem | None],
        effort: Effort,
    ) -> None:
        """`beating` gives the problem with a bound, or None if there is no more need to look."""
        self._objective, self._beating, self._effort = objective, beating, effort
        self._limit = objective.limit(whole)
        self._distance = 1  # from the limit, of the first bound that has not been refuted
        self._last_look = 0

    def first_look(self, whole: Problem) -> Assignment | None:
        return self._look(whole, tuning.BOUND_PROBE, past_doubts=True)

    def second_look(self, current: Problem) -> Assignment | None:
        """At the tightest bound that is in doubt, each time that the effort has doubled."""
        if self._effort.spent < 2 * self._last_look + tuning.SECOND_PROBE_PART * tuning.BOUND_PROBE:
            return None
        return self._look(current, self._effort.spent / tuning.SECOND_PROBE_PART, past_doubts=False)

    def _look(self, current: Problem, patience: float, past_doubts: bool) -> Assignment | None:
        self._last_look, distance, in_doubt = self._effort.spent, self._distance, False
        while self._limit is not None and distance <= count_of(self._objective.term):
            problem = self._beating(self._limit + self._objective.sign * distance)
            if problem is None:
                break
            self._effort.spend(tuning.COMPILED_TERM * (1 + len(problem.constraints)))
            if not problem.is_refuted and tuning.WORTH_NARROWING * _size(problem) > _size(current):
                break
            try:
                if not problem.is_refuted and (solution := self._solution(problem, patience)):
                    return solution
            except OutOfPatience:
                in_doubt = True
                if not past_doubts:
                    break
            distance += distance // 2 + 1 if distance < tuning.SMALL_DISTANCE else 3 * distance
            self._distance = self._distance if in_doubt else distance
        return None

    def _solution(self, problem: Problem, patience: float) -> Assignment | None:
        with SatSearch(problem, self._effort) as search:
            solution = search.one_with(True, patience)
            return solution and self._objective.improved(search, solution)


def _size(problem: Problem) -> float:
    return math.prod(map(count_of, problem.variables))

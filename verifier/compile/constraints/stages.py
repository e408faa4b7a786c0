"""A problem as one stage for each variable, with the least that each must hand on to the next.

A term is worked out at the stage of its last variable. A sum, an `and`, a `min` or a `max` takes in
its arguments as they come, so only its *running* value is carried. Later stages read nothing of the
past but the carried columns, so assignments that agree in those have the same future.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from verifier.compile.columns import Bounds
from verifier.compile.constraints.distinct import with_counts
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Scalar, Term, cone, integer_bounds

Column: TypeAlias = Term | tuple[Term, int]  # a term, or its running value after some stage


class Step(NamedTuple):
    """Works out a column. `weights` are those of the inputs of a sum, which leaves its offset to
    the last step. No solution has the column outside the `window`."""

    column: Column
    term: Term
    inputs: tuple[Column, ...]
    weights: tuple[int, ...] = ()
    window: Bounds | None = None


class Stage(NamedTuple):
    """With a `period`, no constraint nor the value can tell the variable from that much more."""

    variable: Term
    period: int
    steps: list[Step]
    carried: list[Column]


class Stages:
    """The last stage carries only the value, if that is a term.

    If the value `is_apart`, nothing reads it. Then of two assignments that differ only in its
    column, the one with more there has no less in the end, whatever follows.
    """

    def __init__(self, problem: Problem, value: Scalar) -> None:
        constraints = with_counts(problem.graph, problem.constraints)
        self.is_refuted = not all(isinstance(x, Term) for x in constraints)
        self.value = value
        roots = [x for x in (*constraints, value) if isinstance(x, Term)]
        terms = cone(roots)
        read = {x for term in terms for x in term.args}.union(constraints)
        self.is_apart = isinstance(value, Term) and value not in read
        self._windows = _windows([x for x in constraints if isinstance(x, Term)])
        self._due = {x: stage for stage, x in enumerate(problem.variables)}
        periods = _periods(terms, roots)
        self.stages = [
            Stage(x, 0 if x.values else periods.get(x, 1), [], []) for x in problem.variables
        ]
        for term in terms:
            if term.op != "const":
                for stage, step in self._steps(term):
                    self.stages[stage].steps.append(step)
        self._carry()

    @property
    def can_merge(self) -> bool:
        """Whether some variable repeats itself, or is forgotten before the end."""
        last = self.stages[-2].carried if len(self.stages) > 1 else []
        return any(s.period for s in self.stages) or any(
            stage.variable not in last for stage in self.stages[:-1]
        )

    def _steps(self, term: Term) -> Iterator[tuple[int, Step]]:
        due = [self._due.get(x, 0) for x in term.args]
        last = self._due.setdefault(term, max(due, default=0))
        if not is_running(term):
            yield last, Step(term, term, term.args, window=self._windows.get(term))
            return
        weights = term.data[1] if term.op == "sum" else [1] * len(due)
        parts: dict[int, list[tuple[int, Term]]] = defaultdict(list)
        for stage, weight, x in zip(due, weights, term.args):
            parts[stage].append((weight, x))
        # What the running value must come to, if it were complete but for the offset.
        low, high = self._windows.get(term, integer_bounds(term))
        rest = [_reach(weight, x) for weight, x in zip(weights, term.args)]
        offset = term.data[0] if term.op == "sum" else 0
        low -= offset + sum(most for _, most in rest)
        high -= offset + sum(least for least, _ in rest)
        held: list[tuple[int, Column]] = []
        for stage in sorted(parts):
            for part in parts[stage]:
                low, high = low + _reach(*part)[1], high + _reach(*part)[0]
            held += parts[stage]
            if stage == last:
                column: Column = term
                window = self._windows.get(term)
            elif len(held) > 1:
                column = term, stage
                window = (low, high) if term.op == "sum" and term in self._windows else None
            else:  # a lone argument is carried as it is, since other terms may want it too
                continue
            factors, inputs = zip(*held)
            yield stage, Step(column, term, inputs, factors, window)
            held = [(1, column)]

    def _carry(self) -> None:
        wanted: dict[Column, None] = {self.value: None} if isinstance(self.value, Term) else {}
        for stage in reversed(self.stages):
            stage.carried.extend(wanted)
            for step in stage.steps:
                wanted.update(dict.fromkeys(x for x in step.inputs if term_of(x).op != "const"))
            for step in stage.steps:
                wanted.pop(step.column, None)


def term_of(column: Column) -> Term:
    return column if isinstance(column, Term) else column[0]


def is_running(term: Term) -> bool:
    return term.op in ("sum", "and", "min", "max") and all(x.bounds for x in term.args)


def _reach(weight: int, x: Term) -> Bounds:
    low, high = sorted(weight * end for end in integer_bounds(x))
    return low, high


def _windows(constraints: Sequence[Term]) -> dict[Term, Bounds]:
    """A constraint must be 1, and a sum that one tests must lie within the values that pass."""
    windows: dict[Term, Bounds] = dict.fromkeys(constraints, (1, 1))
    for test in constraints:
        if test.op in ("map", "between") and (total := test.args[0]).op == "sum":
            passing = test.data
            if test.op == "map":
                passing = [value for value, holds in test.table.items() if holds]
            low, high = windows.get(total, integer_bounds(total))
            windows[total] = max(low, min(passing)), min(high, max(passing))
    return windows


def _periods(terms: Sequence[Term], roots: Sequence[Term]) -> dict[Term, int]:
    """For each term, a number such that the roots read it only by its remainder; or else 0."""
    periods = dict.fromkeys(terms, 1) | dict.fromkeys(roots, 0)
    for term in reversed(terms):
        needs = [periods[term] * (term.op in ("sum", "*"))] * len(term.args)
        if term.op in ("%", "//") and term.args[1].op == "const":
            needs[0] = term.args[1].data * (periods[term] if term.op == "//" else 1)
        for x, need in zip(term.args, needs):
            periods[x] = math.lcm(periods[x], need)
    return periods

"""A problem as one stage for each variable, with the least that each must hand on to the next.

A term is worked out at the stage of its last variable. A sum, an `and`, a `min` or a `max` takes in
its arguments as they come, so only its *running* value is carried. Later stages read nothing of the
past but the carried quantities, so assignments that agree in those have the same future.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from verifier.compile.columns import Bounds
from verifier.compile.constraints.distinct import with_counts
from verifier.compile.constraints.problem import Problem
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import substituted
from verifier.compile.terms import Scalar, Term, cone, conjuncts, count_of, integer_bounds

Quantity: TypeAlias = Term | tuple[Term, int]  # a term, or its running value after some stage


class ScanStep(NamedTuple):
    """Works out a quantity. `weights` are those of the inputs of a sum, which leaves its offset to
    the last step. No solution has the quantity outside the `window`."""

    quantity: Quantity
    term: Term
    inputs: tuple[Quantity, ...]
    weights: tuple[int, ...] = ()
    window: Bounds | None = None


class ScanStage(NamedTuple):
    """`reduced` stands for the variable. It is the same, or else has only its first period."""

    variable: Term
    reduced: Term
    steps: list[ScanStep]
    carried: list[Quantity]


class Schedule:
    """Works out some `terms`, of which the last stage carries those that are `kept`. Any other that
    they read is among the `inputs`, and must be known before the first stage."""

    def __init__(
        self,
        stages: list[ScanStage],
        terms: Sequence[Term],
        constraints: Sequence[Term],
        kept: Sequence[Scalar],
    ) -> None:
        self.stages, self._windows = stages, _windows(constraints)
        self._due = {stage.reduced: place for place, stage in enumerate(stages)}
        for term in terms:
            if term.op != "const":
                for stage, step in self._steps(term):
                    stages[stage].steps.append(step)
        self.inputs = list(map(term_of, self._carry(kept)))

    def _steps(self, term: Term) -> Iterator[tuple[int, ScanStep]]:
        due = [self._due.get(x, 0) for x in term.args]
        last = self._due.setdefault(term, max(due, default=0))
        if not is_running(term):
            yield last, ScanStep(term, term, term.args, window=self._windows.get(term))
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
        held: list[tuple[int, Quantity]] = []
        for stage in sorted(parts):
            for part in parts[stage]:
                low, high = low + _reach(*part)[1], high + _reach(*part)[0]
            held += parts[stage]
            if stage == last:
                quantity: Quantity = term
                window = self._windows.get(term)
            elif len(held) > 1:
                quantity = term, stage
                window = (low, high) if term.op == "sum" and term in self._windows else None
            else:  # a lone argument is carried as it is, since other terms may want it too
                continue
            factors, inputs = zip(*held)
            yield stage, ScanStep(quantity, term, inputs, factors, window)
            held = [(1, quantity)]

    def _carry(self, kept: Sequence[Scalar]) -> list[Quantity]:
        wanted: dict[Quantity, None] = {x: None for x in kept if isinstance(x, Term)}
        for stage in reversed(self.stages):
            stage.carried.extend(wanted)
            for step in stage.steps:
                wanted.update(dict.fromkeys(x for x in step.inputs if term_of(x).op != "const"))
            for step in stage.steps:
                wanted.pop(step.quantity, None)
        return list(wanted)


class Stages(Schedule):
    """The last stage carries only `value`, if that is a term.

    A `sign` of 1 says that only the least value matters, and -1 only the greatest. Then there may
    be a `score`: a term and a sign, such that of two pasts which differ only in that term's value,
    the one with less of their product does at least as well, whatever follows.
    """

    def __init__(self, problem: Problem, value: Scalar, sign: int = 0) -> None:
        graph = problem.graph
        reduced = _within_a_period(graph, problem.variables, [*problem.constraints, value])
        *conditions, self.value = substituted(graph, [*problem.constraints, value], reduced)
        counted = with_counts(graph, conjuncts(graph.all(conditions)))
        self.is_refuted = not all(isinstance(x, Term) for x in counted)
        constraints = [x for x in counted if isinstance(x, Term)]
        terms = cone([*constraints, self.value])
        self.sign = sign
        self.score = next(_scores(terms, constraints, self.value, sign), None) if sign else None
        stages = [ScanStage(x, reduced.get(x, x), [], []) for x in problem.variables]
        super().__init__(stages, terms, constraints, [self.value])


def term_of(quantity: Quantity) -> Term:
    return quantity if isinstance(quantity, Term) else quantity[0]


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


def _scores(
    terms: Sequence[Term], constraints: Sequence[Term], value: Scalar, sign: int
) -> Iterator[tuple[Term, int]]:
    """A running value never does worse for having been more. So a score is the value, if nothing
    reads it; or a sum that is read only by one constraint, which bounds it on one side."""
    readers = Counter([*(x for term in terms for x in term.args), *constraints])
    if isinstance(value, Term):
        readers[value] += 1
        if readers[value] == 1 and value.bounds:
            yield value, sign
    tests = [x for x in constraints if x.op in ("map", "between") and x.args[0].op == "sum"]
    for test in sorted(tests, key=lambda x: -count_of(x.args[0])):
        if readers[test] == readers[total := test.args[0]] == 1:
            if test.op == "map":
                passes = [holds for _, holds in sorted(test.table.items())]
                is_a_floor, is_a_ceiling = passes == sorted(passes), passes == sorted(passes)[::-1]
            else:
                low, high = integer_bounds(total)
                is_a_floor, is_a_ceiling = test.data[1] == high, test.data[0] == low
            if is_a_floor or is_a_ceiling:
                yield total, -1 if is_a_floor else 1


def _within_a_period(
    graph: TermGraph, variables: Sequence[Term], roots: Sequence[Scalar]
) -> dict[Term, Scalar]:
    """A narrower variable for each wide one that the roots read only by its remainder."""
    periods, reduced = _periods(cone(roots), [x for x in roots if isinstance(x, Term)]), {}
    for x in variables:
        period = periods.get(x, 1)
        period += period == 1  # with one value, it would be no variable
        if not x.values and 0 < period < count_of(x):
            low = integer_bounds(x)[0]
            reduced[x] = graph.integer(x.data, low, low + period - 1)
    return reduced


def _periods(terms: Sequence[Term], roots: Sequence[Term]) -> dict[Term, int]:
    """For each term, a number such that the roots read it only by its remainder; or else 0."""
    periods = dict.fromkeys(terms, 1) | dict.fromkeys(roots, 0)
    for term in reversed(terms):
        needs = [periods[term] if term.op in ("sum", "*") else 0] * len(term.args)
        if term.op in ("%", "//") and term.args[1].op == "const":
            needs[0] = term.args[1].data * (periods[term] if term.op == "//" else 1)
        for x, need in zip(term.args, needs):
            periods[x] = math.lcm(periods[x], need)
    return periods

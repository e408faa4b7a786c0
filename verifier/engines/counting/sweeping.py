"""Finds a plan for a sweep, or one for each part of an expectation, by racing several."""

from __future__ import annotations

from functools import lru_cache

from verifier.compile.counting.outcome import Outcome, Valueless, outcome_of
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.summands import Polynomial, expanded, multiplied_out
from verifier.compile.counting.sweep import Plan, Sweep
from verifier.compile.terms import Unsupported
from verifier.engines.counting.enumeration import witness
from verifier.engines.counting.examples import state_with
from verifier.engines.counting.plans import least_work, plans
from verifier.engines.counting.race import Entrants, Runner, race
from verifier.engines.engine import Effort, Solution
from verifier.kernel.evidence import Evidence, write_value
from verifier.language.questions import Question
from verifier.language.values import order

_SUMMAND_COST = 100
_RARE = 1_000  # so few states are solutions to a puzzle, and a reader wants to see one


def solve(question: Question, effort: Effort) -> Solution:
    return _attempt(question).resume(effort)


class _Attempt:
    """It outlives a trial, so that the next one goes on where that stopped."""

    def __init__(self, question: Question) -> None:
        outcome = outcome_of(question)
        self._build = outcome.residuals
        self._runner = race(self._build, _methods(question, outcome))
        self._won: Solution | None = None

    def resume(self, effort: Effort) -> Solution:
        while not self._won:
            before = self._build.work
            try:
                next(self._runner)
            except StopIteration as end:
                if not end.value:
                    raise Unsupported("no sweep applies") from None
                self._won = end.value
            else:
                effort.spend(self._build.work - before)
        return self._won


_attempt = lru_cache(maxsize=1)(_Attempt)


def _methods(question: Question, outcome: Outcome) -> Entrants[Solution]:
    polynomial = multiplied_out(outcome.compiled.value) if question.name == "E" else None
    if polynomial and sum(map(len, polynomial)) > 1:
        yield _SUMMAND_COST * len(polynomial), _by_linearity(outcome, polynomial)
    needs_a_state = question.name in ("possible", "minimum", "maximum")
    for guess, runner in _sweeps(outcome, outcome.root, needs_a_state):
        yield guess, _by_sweep(question, runner)


def _sweeps(outcome: Outcome, root: Residual, literal: bool = False) -> Entrants[Sweep]:
    for plan in plans(outcome, root):
        if plan.literal or not literal:
            yield least_work(outcome, root, plan), _run(Sweep(outcome, root, plan))


def _run(sweep: Sweep) -> Runner[Sweep]:
    build, spent = sweep.outcome.residuals, 0
    _ = sweep.start, sweep.packed  # paid for once, so it must not be spread over the nodes to come
    before = build.work
    for nodes in sweep.run():
        spent += build.work - before
        yield nodes * spent // sweep.nodes
        before = build.work
    if Valueless.FAILS in sweep.tally and not sweep.plan.literal:
        raise Unsupported("a failing state is wanted")
    return sweep


def _by_linearity(outcome: Outcome, polynomial: Polynomial) -> Runner[Solution]:
    parts, build = expanded(outcome, polynomial).parts, outcome.residuals
    found, nodes = [], 0
    for done, part in enumerate(parts):
        runner, spent = race(build, _sweeps(outcome, part)), 0
        build.work += _SUMMAND_COST
        try:
            while True:
                before = build.work
                to_come = next(runner)
                spent += build.work - before
                yield to_come + (spent + _SUMMAND_COST) * (len(parts) - done - 1)
        except StopIteration as end:
            sweep: Sweep = end.value
        if Valueless.FAILS in sweep.tally:
            return _failure(sweep)
        found.append(_written(sweep.plan))
        nodes += sweep.nodes
    model = _describe(nodes) | {"parts": len(parts) - 1}
    return Solution({"method": "linearity", "plans": found}, model)


def _by_sweep(question: Question, runner: Runner[Sweep]) -> Runner[Solution]:
    sweep = yield from runner
    if Valueless.FAILS in sweep.tally:
        return _failure(sweep)
    values = sorted(sweep.tally.keys() - {Valueless.EXCLUDED}, key=order)
    if question.name == "possible" and True in values:
        return Solution(witness(state_with(sweep, True)), _describe(sweep.nodes))
    tally = write_value(tuple((value, sweep.tally[value]) for value in values))
    evidence: Evidence = {"method": "sweep", **_written(sweep.plan), "tally": tally}
    if question.name in ("minimum", "maximum") and values:
        best = values[0 if question.name == "minimum" else -1]
        evidence["example"] = write_value(state_with(sweep, best))
    if question.name == "count" and sweep.plan.literal and 0 < sweep.tally.get(True, 0) <= _RARE:
        evidence["example"] = write_value(state_with(sweep, True))
    return Solution(evidence, _describe(sweep.nodes))


def _written(plan: Plan) -> Evidence:
    columns = [[d, list(items)] for d, items in plan.columns]
    return plan._asdict() | {"zones": list(plan.zones), "columns": columns}


def _failure(sweep: Sweep) -> Solution:
    return Solution(witness(state_with(sweep, Valueless.FAILS)), _describe(sweep.nodes))


def _describe(nodes: int) -> dict[str, int | str]:
    return {"solver": "sweep", "nodes": nodes}

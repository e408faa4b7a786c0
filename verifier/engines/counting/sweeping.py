"""Finds a plan for a sweep, or one for each part of an expectation, by racing several."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.compile import thresholds
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.events import Events
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.summands import (
    Polynomial,
    expanded,
    multiplied_out,
)
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.engines import tuning
from verifier.engines.counting.examples import state_with
from verifier.engines.counting.plans import least_work, plans, sweep_by
from verifier.engines.counting.shared import dealt_of, work_of
from verifier.engines.engine import Description, Effort, Solution
from verifier.engines.race import Entrant, Lap, Runner, race
from verifier.kernel.proofs.counting import Linearity, ProposedPlan, SweptTally, Witness
from verifier.language.errors import Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import order
from verifier.model.tallies import Valueless


def solve(question: Question, effort: Effort) -> Solution:
    dealt = dealt_of(question)
    runner, events = race((), _methods(question, dealt)), dealt.residuals.events
    owed = 0
    while True:
        before = work_of(events)  # the laps leave out the making of plans
        try:
            lap = next(runner)
        except StopIteration as end:
            solution: Solution | None = end.value
            if solution is None:
                raise Unsupported("no sweep applies") from None
            return solution
        effort.reached = f"{events.nodes:,} nodes"
        owed += max(lap.work, work_of(events) - before)
        if not lap.to_come or owed + lap.to_come > tuning.SWEEP_CREDIT * effort.spent:
            effort.spend(owed)
            owed = 0


def _methods(question: Question, dealt: DealtQuestion) -> Iterator[Entrant[Solution]]:
    polynomial = multiplied_out(dealt.compiled.value) if question.name in ("E", "Var") else None
    if polynomial and sum(map(len, polynomial)) > 1:
        summands = len(polynomial) ** (2 if question.name == "Var" else 1)
        if question.name == "E" or summands <= thresholds.SUMMAND_PAIRS:
            yield Entrant(_by_linearity(dealt, polynomial), to_come=tuning.SUMMAND * summands)
    needs_a_state = question.has(Trait.ONE_STATE)
    for plan in plans(dealt, dealt.root):
        if plan.literal or not needs_a_state:
            guess = least_work(dealt, dealt.root, plan)
            yield Entrant(_by_sweep(question, dealt, plan), to_come=guess)


def _run(dealt: DealtQuestion, root: Residual, plan: SweepPlan) -> Runner[Sweep]:
    events = dealt.residuals.events
    before = work_of(events)
    sweep = sweep_by(dealt, root, plan)
    _ = sweep.start, sweep.aligned
    # Paid for once, so it must not be spread over the nodes to come.
    preparation = work_of(events) - before
    spent, due = -preparation, 0
    for nodes in sweep.run():
        if _steps_taken(events) >= due:
            work = work_of(events) - before
            spent += work
            yield Lap(work, nodes * spent // max(sweep.nodes, 1))
            before = work_of(events)
            due = _steps_taken(events) + tuning.SWEEP_LAP
    if Valueless.FAILS in sweep.tally and not plan.literal:
        return None  # a failing state is wanted, and this sweep cannot show one
    return sweep


def _steps_taken(events: Events) -> int:
    """Quicker to work out than their price."""
    return events.builds + events.branches + events.entries // tuning.ENTRIES_PER_BUILD


def _by_linearity(dealt: DealtQuestion, polynomial: Polynomial) -> Runner[Solution]:
    events = dealt.residuals.events
    before = work_of(events)
    parts = expanded(dealt, polynomial).parts
    found, nodes = [], 0
    for done, part in enumerate(parts):
        runner, spent = race((), _sweeps(dealt, part)), 0
        try:
            while True:
                to_come = next(runner).to_come
                work = work_of(events) - before + (0 if spent else tuning.SUMMAND)
                spent += work
                yield Lap(work, to_come + spent * (len(parts) - done - 1))
                before = work_of(events)
        except StopIteration as end:
            sweep: Sweep | None = end.value
        if sweep is None:
            return None
        if Valueless.FAILS in sweep.tally:
            return _failure(sweep)
        found.append(_proposed(sweep.plan))
        nodes += sweep.nodes
    model = _describe(nodes) | {"parts": len(parts) - 1}
    return Solution(Linearity(tuple(found)), model)


def _sweeps(dealt: DealtQuestion, part: Residual) -> Iterator[Entrant[Sweep]]:
    for plan in plans(dealt, part):
        yield Entrant(_run(dealt, part, plan), to_come=least_work(dealt, part, plan))


def _by_sweep(question: Question, dealt: DealtQuestion, plan: SweepPlan) -> Runner[Solution]:
    sweep = yield from _run(dealt, dealt.root, plan)
    if sweep is None:
        return None
    if Valueless.FAILS in sweep.tally:
        return _failure(sweep)
    values = sorted(sweep.tally.keys() - {Valueless.EXCLUDED}, key=order)
    if question.name == "possible" and True in values:
        return Solution(Witness(state_with(sweep, True)), _describe(sweep.nodes))
    example = None
    if question.name in ("minimum", "maximum") and values:
        example = state_with(sweep, values[0 if question.name == "minimum" else -1])
    if (
        question.name == "count"
        and plan.literal
        and 0 < sweep.tally.get(True, 0) <= tuning.FEW_SOLUTIONS
    ):
        example = state_with(sweep, True)
    tally = tuple((value, sweep.tally[value]) for value in values)
    return Solution(SweptTally(_proposed(plan), tally, example), _describe(sweep.nodes))


def _proposed(plan: SweepPlan) -> ProposedPlan:
    rows, zones = tuple(map(tuple, plan.rows)), tuple(map(tuple, plan.zones))
    return ProposedPlan(rows, zones, tuple(plan.columns), plan.sieve, plan.relabel)


def _failure(sweep: Sweep) -> Solution:
    return Solution(Witness(state_with(sweep, Valueless.FAILS)), _describe(sweep.nodes))


def _describe(nodes: int) -> Description:
    return {"solver": "sweep", "nodes": nodes}

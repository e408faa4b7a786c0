"""Races several plans for a sweep, always advancing the one that looks cheapest to finish."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Generator, Iterator
from typing import TypeAlias

from verifier.compile.counting.outcome import Outcome, Valueless, outcome_of
from verifier.compile.counting.residuals import members
from verifier.compile.counting.sweep import Draw, Node, Plan, Sweep, summands
from verifier.compile.terms import Unsupported
from verifier.engines.counting.enumeration import witness
from verifier.engines.counting.plans import plans
from verifier.engines.engine import Effort, Solution
from verifier.kernel.evidence import Evidence, write_value
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, order

# Yields a sweep with a guess at its nodes to come. Returns None if it cannot finish after all.
Runner: TypeAlias = Generator[tuple[Sweep, int], None, Solution | None]
_HEAD_START = 30_000  # effort before a further plan is worth making


def solve(question: Question, effort: Effort) -> Solution:
    outcome = outcome_of(question)
    build, waiting, tickets = outcome.residuals, _runners(question, outcome), itertools.count()
    # Each entry: expected total effort, ticket, effort so far, runner (None to make another).
    race: list[tuple[int, int, int, Runner | None]] = [(0, next(tickets), 0, None)]
    while race:
        expected, _, spent, runner = heapq.heappop(race)
        before = build.work
        if runner is None:
            if runner := next(waiting, None):
                heapq.heappush(race, (0, next(tickets), 0, runner))
                heapq.heappush(race, (2 * expected + _HEAD_START, next(tickets), 0, None))
        else:
            try:
                sweep, to_come = next(runner)
            except StopIteration as end:
                if end.value:
                    return Solution(*end.value)
            except Unsupported:
                pass
            else:
                spent += build.work - before
                expected = spent + to_come * spent // max(sweep.nodes, 64)
                heapq.heappush(race, (expected, next(tickets), spent, runner))
        effort.spend(build.work - before)
    raise Unsupported("no sweep applies")


def _runners(question: Question, outcome: Outcome) -> Iterator[Runner]:
    value = outcome.value.args[0] if outcome.value.op == "shift" else outcome.value
    if question.name == "E" and value.op == "sum":
        yield _by_linearity(outcome)
    for plan in plans(outcome, signed=question.name not in ("possible", "minimum", "maximum")):
        yield _by_plan(question, outcome, plan)


def _by_linearity(outcome: Outcome) -> Runner:
    slots = members(outcome.fails.variables | outcome.given.variables | outcome.value.variables)
    sweeps = [sweep for _, sweep in summands(outcome, slots)]
    for done, sweep in enumerate(sweeps):
        for to_come in sweep.run():
            yield sweep, to_come + (sweep.nodes + to_come) * (len(sweeps) - done - 1)
        if Valueless.FAILS in sweep.tally:
            return _failure(sweep)
    model = _describe(*sweeps) | {"summands": len(sweeps) - 1}
    return Solution({"method": "linearity", "order": slots}, model)


def _by_plan(question: Question, outcome: Outcome, plan: Plan) -> Runner:
    sweep = Sweep(outcome, outcome.root, plan)
    for to_come in sweep.run():
        yield sweep, to_come
    if Valueless.FAILS in sweep.tally:
        return None if plan.sieve else _failure(sweep)
    values = sorted(sweep.tally.keys() - {Valueless.EXCLUDED}, key=order)
    if question.name == "possible" and True in values:
        return Solution(witness(_state_with(sweep, True)), _describe(sweep))
    evidence: Evidence = {
        "method": "sweep",
        "rows": plan.rows,
        "zones": list(plan.zones),
        "columns": [[d, list(items)] for d, items in plan.columns],
        "sieve": plan.sieve,
        "tally": write_value(tuple((value, sweep.tally[value]) for value in values)),
    }
    if question.name in ("minimum", "maximum") and values:
        best = values[0 if question.name == "minimum" else -1]
        evidence["example"] = write_value(_state_with(sweep, best))
    return Solution(evidence, _describe(sweep))


def _failure(sweep: Sweep) -> Solution:
    return Solution(witness(_state_with(sweep, Valueless.FAILS)), _describe(sweep))


def _describe(*sweeps: Sweep) -> dict[str, int | str]:
    return {"solver": "sweep", "nodes": sum(sweep.nodes for sweep in sweeps)}


def _path_to(sweep: Sweep, value: Value) -> list[tuple[Node, Draw]]:
    """Depth first, to a node with this outcome; there must be one."""
    seen: set[tuple[int, Node]] = set()
    pending: list[tuple[Node, list[tuple[Node, Draw]]]] = [(sweep.start, [])]
    while True:
        node, path = pending.pop()
        if node[0].variables:
            for draw, _, after in reversed(sweep.branches(len(path), *node)):
                if (len(path), after) not in seen:
                    seen.add((len(path), after))
                    pending.append((after, [*path, (node, draw)]))
        elif node[0].data == value:
            return path


def _state_with(sweep: Sweep, value: Value) -> State:
    """Deals real items along a path of the sweep, and then whatever is left."""
    outcome, plan = sweep.outcome, sweep.plan
    left = [list(deal.copies) for deal in outcome.deals]
    held: dict[int, int] = {}

    def give(slot: int, items: Iterator[int]) -> None:
        d = outcome.deal_of[slot]
        held[slot] = next(item for item in items if left[d][item])
        left[d][held[slot]] -= not outcome.deals[d].replace

    path = _path_to(sweep, value)
    for (residual, _), draw in path[: len(plan.rows)]:
        for slot, leader in draw.choice:
            d = outcome.deal_of[slot]
            leaders = outcome.leaders(d, residual)
            alike = (item for item, other in enumerate(leaders) if other == leader)
            give(
                slot,
                iter(
                    next((c.items for c in plan.columns if c[0] == d and leader in c.items), alike)
                ),
            )
    empty = [list(zone) for zone in plan.zones]
    for column, (_, draw) in zip(plan.columns, path[len(plan.rows) :]):
        own = [
            zone for z, zone in enumerate(empty) if outcome.deal_of[plan.zones[z][0]] == column.deal
        ]
        for zone, (_, count) in zip(own, draw.choice):
            for _ in range(count):
                give(zone.pop(), iter(column.items))
    unswept = plan.columns[max(len(path) - len(plan.rows), 0) :]
    for slot in itertools.chain(*empty):
        give(slot, (item for d, items in unswept if d == outcome.deal_of[slot] for item in items))
    for slot, d in outcome.deal_of.items():
        if slot not in held:
            give(slot, iter(range(len(left[d]))))
    return outcome.state(held)

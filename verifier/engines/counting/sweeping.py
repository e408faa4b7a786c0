"""Races several plans for a sweep, always advancing the one that looks cheapest to finish."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from verifier.compile.counting.outcome import Outcome, Valueless, outcome_of
from verifier.compile.counting.residuals import members
from verifier.compile.counting.sweep import Draw, Node, Plan, Sweep, summands
from verifier.compile.terms import Unsupported
from verifier.engines.counting.enumeration import witness
from verifier.engines.counting.plans import least_work, plans
from verifier.engines.engine import Effort, Solution
from verifier.kernel.evidence import Evidence, write_value
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, order

# Yields the nodes visited, and a guess at those to come. Returns None if it cannot finish.
Runner: TypeAlias = Generator[tuple[int, int], None, Solution | None]
_HEAD_START = 30_000  # effort before a further plan is worth making


def solve(question: Question, effort: Effort) -> Solution:
    return _race(question).resume(effort)


class _Entry(NamedTuple):
    expected: int  # effort in all
    ticket: int
    spent: int = 0
    runner: Runner | None = None  # without one, the entry calls for a further plan


class _Race:
    """It outlives a trial, so that the next one goes on where that stopped."""

    def __init__(self, question: Question) -> None:
        outcome = outcome_of(question)
        self._build, self._waiting = outcome.residuals, _runners(question, outcome)
        self._tickets = itertools.count(1)
        self._entries = [_Entry(0, 0)]
        self._won: Solution | None = None

    def resume(self, effort: Effort) -> Solution:
        while not self._won:
            if not self._entries:
                raise Unsupported("no sweep applies")
            before = self._build.work
            with suppress(Unsupported):
                self._advance(heapq.heappop(self._entries))
            if not self._won:
                effort.spend(self._build.work - before)
        return self._won

    def _advance(self, entry: _Entry) -> None:
        if entry.runner is None:
            if found := next(self._waiting, None):
                self._enter(found[0], 0, found[1])
                self._enter(2 * entry.expected + _HEAD_START, 0, None)
            return
        before = self._build.work
        try:
            nodes, to_come = next(entry.runner)
        except StopIteration as end:
            self._won = end.value
        else:
            spent = entry.spent + self._build.work - before
            self._enter(spent + to_come * spent // nodes, spent, entry.runner)

    def _enter(self, expected: int, spent: int, runner: Runner | None) -> None:
        heapq.heappush(self._entries, _Entry(expected, next(self._tickets), spent, runner))


_race = lru_cache(maxsize=1)(_Race)


def _runners(question: Question, outcome: Outcome) -> Iterator[tuple[int, Runner]]:
    """Each with a first guess at its effort."""
    value = outcome.value.args[0] if outcome.value.op == "shift" else outcome.value
    if question.name == "E" and value.op == "sum":
        yield 0, _by_linearity(outcome)
    for plan in plans(outcome, signed=question.name not in ("possible", "minimum", "maximum")):
        yield least_work(outcome, plan), _by_plan(question, outcome, plan)


def _by_linearity(outcome: Outcome) -> Runner:
    slots = members(outcome.fails.variables | outcome.given.variables | outcome.value.variables)
    sweeps = [sweep for _, sweep in summands(outcome, slots)]
    nodes = 0
    for done, sweep in enumerate(sweeps):
        for to_come in sweep.run():
            yield nodes + sweep.nodes, to_come + sweep.nodes * (len(sweeps) - done - 1)
        nodes += sweep.nodes
        if Valueless.FAILS in sweep.tally:
            return _failure(sweep)
    model = _describe(*sweeps) | {"summands": len(sweeps) - 1}
    return Solution({"method": "linearity", "order": slots}, model)


def _by_plan(question: Question, outcome: Outcome, plan: Plan) -> Runner:
    sweep = Sweep(outcome, outcome.root, plan)
    for to_come in sweep.run():
        yield sweep.nodes, to_come
    if Valueless.FAILS in sweep.tally:
        return None if plan.sieve else _failure(sweep)
    values = sorted(sweep.tally.keys() - {Valueless.EXCLUDED}, key=order)
    if question.name == "possible" and True in values:
        return Solution(witness(state_with(sweep, True)), _describe(sweep))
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
        evidence["example"] = write_value(state_with(sweep, best))
    return Solution(evidence, _describe(sweep))


def _failure(sweep: Sweep) -> Solution:
    return Solution(witness(state_with(sweep, Valueless.FAILS)), _describe(sweep))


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


def state_with(sweep: Sweep, value: Value) -> State:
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

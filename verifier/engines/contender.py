"""Makes an engine a runner for `race`: it is paused inside `Effort.spend`, and goes on from there.

So an engine is written as if it ran alone, and loses nothing between its turns: a search keeps its
stack, and a SAT solver its learnt clauses. Only one runs at a time. Whatever engines share must be
in good order whenever one of them spends.
"""

from __future__ import annotations

import operator
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from threading import get_ident
from typing import NamedTuple

from greenlet import getcurrent, greenlet

from verifier.engines import tuning
from verifier.engines.engine import Effort, Engine, OutOfEffort, Solution
from verifier.engines.race import Lap, Runner
from verifier.language.questions import Question
from verifier.language.values import INF

_FRAMES_READ = 10  # by NumPy


def on_a_padded_stack(work: Callable[[], Solution], frames: int = _FRAMES_READ) -> Solution:
    """Before NumPy reuses a large temporary, it reads the latest frames of the C stack. Those from
    before a greenlet began are overwritten while it is paused, and reading them is a segmentation
    fault. Each call by way of C puts at least one sound frame in between."""
    return operator.call(on_a_padded_stack, work, frames - 1) if frames else work()


class Standing(NamedTuple):
    """How far an engine has got with a question."""

    engine: str
    method: str
    spent: int
    reached: str  # in the engine's own words, if it has any
    declined: str  # why it dropped out, if it has
    seconds: float


class Turns(Effort):
    """Effort that comes a turn at a time. `rivalled` says whether another engine is waiting."""

    def __init__(self, terms: Effort, first_turn: float, rivalled: Callable[[], bool]) -> None:
        super().__init__(INF, terms.progress, terms.exhibits, terms.require, terms.to_beat)
        self._turn_ends, self._rivalled = first_turn, rivalled
        self._scheduler, self._thread = getcurrent(), get_ident()

    def spend(self, units: int) -> None:
        """A deep recursion goes on in another thread, where an engine cannot be paused."""
        self.spent += units
        if self.spent > self._turn_ends and get_ident() == self._thread:
            self._scheduler.switch()
            self._turn_ends = self.spent + tuning.TURN

    def allowances(self) -> Iterator[float]:
        """Half of each later allowance is paid in advance, so that no side waits for long."""
        allowance, prepaid = max(self._turn_ends - self.spent, tuning.TURN), 0
        while allowance < INF and self._rivalled():
            yield allowance
            owed, allowance = int(allowance) - prepaid, allowance * tuning.RESTART_GROWTH
            prepaid = int(allowance) // 2
            self.spend(owed + prepaid)
        yield INF


class Contender:
    """One engine at work on one question. `terms` makes an Effort with a given budget."""

    def __init__(
        self, engine: Engine, question: Question, terms: Callable[[float], Effort]
    ) -> None:
        self.engine, self.question, self._terms = engine, question, terms
        self.effort = terms(0)
        self.seconds = 0.0  # only for reports
        self.declined = ""

    def standing(self) -> Standing:
        engine, effort = self.engine, self.effort
        reached = "; ".join(filter(None, [effort.reached, effort.solving]))
        return Standing(
            engine.name, engine.method, effort.spent, reached, self.declined, self.seconds
        )

    def within(self, budget: float) -> Solution:
        """From the start and without a pause. Raises OutOfEffort if the budget is not enough."""
        self.effort = self._terms(budget)
        began = time.process_time()
        solution = self.engine.solve(self.question, self.effort)
        self.seconds = time.process_time() - began
        return solution

    def laps(self, rivalled: Callable[[], bool]) -> Runner[Solution]:
        """Closing the runner unwinds the engine, so that its solvers and files are freed."""
        return self._by_turns(rivalled) if self.engine.share else self._as_a_reserve()

    def _as_a_reserve(self) -> Runner[Solution]:
        """It may never be called again, so it keeps no memory while it waits."""
        if self.engine.trial:
            with suppress(OutOfEffort):
                return self.within(self.engine.trial)
        yield Lap(int(self.engine.trial) + 1)
        return self.within(INF)

    def _by_turns(self, rivalled: Callable[[], bool]) -> Runner[Solution]:
        self.effort = effort = Turns(self._terms(INF), self.engine.trial, rivalled)
        work = greenlet(
            partial(on_a_padded_stack, partial(self.engine.solve, self.question, effort))
        )
        try:
            while True:
                before, began = effort.spent, time.process_time()
                try:
                    solution: Solution | None = work.switch()
                finally:
                    self.seconds += time.process_time() - began
                if work.dead:
                    return solution
                yield Lap(effort.spent - before)
        finally:
            if not work.dead:
                work.throw()

"""Settles one question: runs the engines, and has the kernel check what they find."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module

from verifier.compile.terms import Unsupported
from verifier.engines.engine import SECOND, Effort, Engine, OutOfEffort, Unchecked
from verifier.kernel import judge
from verifier.kernel.evidence import COMPILED, RULES, Between, Evidence, Finding, Rejected
from verifier.language.questions import Question
from verifier.language.values import INF, brief

_CROSS_CHECK_TRIAL = 3 * SECOND


class Unsettled(Exception):
    """No engine gave an answer that could be checked."""


class EngineFault(Exception):
    """Our own fault: engines disagreed, or the kernel rejected an engine's evidence."""


@dataclass
class Settled:
    finding: Finding
    evidence: Evidence
    engines: list[str]
    model: dict[str, int | str] = field(default_factory=dict)
    solve_seconds: float = 0.0
    check_seconds: float = 0.0
    reused: bool = False


@dataclass
class Solver:
    """`on_bounds` hears of each bound that the kernel accepts on the way."""

    engine: str = "auto"
    cross_check: bool = False
    on_bounds: Callable[[Between], None] = lambda bounds: None
    exhibits: list[dict[str, str]] | None = None
    require: str = COMPILED  # the weakest trust level that will do

    def settle(self, question: Question) -> Settled:
        offered = offered_for(question)
        chosen = [engine for engine in offered if self.engine in ("auto", engine.name)]
        if self.exhibits is not None and self.engine == "auto":
            chosen = [engine for engine in chosen if engine.name != "search"] or chosen
        if not chosen:
            names = " or ".join(dict.fromkeys(engine.name for engine in offered))
            raise Unsettled(f"the {self.engine} engine does not take this question; use {names}")
        settled = self._first(question, chosen)
        # Offered afresh, so that a second opinion owes nothing to the work behind the first.
        for engine in distinct(offered_for(question)) if self.cross_check else ():
            if engine.name not in settled.engines:
                settled = self._second_opinion(question, engine, settled)
        return settled

    def _first(self, question: Question, engines: list[Engine]) -> Settled:
        reasons = []
        unfinished: list[Engine] = []
        for engine, budget in _schedule(engines, unfinished):
            try:
                return self._run(question, engine, budget)
            except OutOfEffort:
                unfinished.append(engine)
            except Unsupported as reason:
                reasons.append(f"{engine.name}: {reason}")
            except Unchecked as word:
                reasons.append(f"{engine.name} says {brief(word.value)}, but nothing checks that")
        raise Unsettled("; ".join(dict.fromkeys(reasons)))

    def _second_opinion(self, question: Question, engine: Engine, settled: Settled) -> Settled:
        try:
            other = self._run(question, engine, _CROSS_CHECK_TRIAL)
        except (OutOfEffort, Unsupported):
            return settled
        except Unchecked as word:
            other = Settled(Finding(word.value, ""), None, [])
        if other.finding.value != settled.finding.value:
            raise EngineFault(
                f"the engines disagree: {settled.engines[0]} finds {brief(settled.finding.value)}, "
                f"but {engine.name} finds {brief(other.finding.value)}"
            )
        if other.finding.trust == RULES != settled.finding.trust:
            settled, other = other, settled
        settled.engines += other.engines
        return settled

    def _suffices(self, finding: Finding) -> bool:
        return finding.trust in (RULES, self.require)

    def _run(self, question: Question, engine: Engine, budget: float) -> Settled:
        def checked(evidence: Evidence) -> Finding:
            try:
                finding = judge.check(question, evidence)
            except Rejected as why:
                raise EngineFault(f"the kernel rejected {engine.name}'s evidence: {why}") from why
            if isinstance(finding.value, Between) and self._suffices(finding):
                self.on_bounds(finding.value)
            return finding

        def progress(evidence: Evidence) -> None:
            checked(evidence)

        began = time.process_time()
        exhibits: list[dict[str, str]] | None = None if self.exhibits is None else []
        solution = engine.solve(question, Effort(budget, progress, exhibits, self.require))
        if self.exhibits is not None:
            self.exhibits += exhibits or []
        solved = time.process_time()
        finding = checked(solution.evidence)
        if isinstance(finding.value, Between):
            raise Unsupported("it can prove only bounds")
        if not self._suffices(finding):
            raise Unsupported('it has evidence only at the level "compiled", not "rules"')
        times = solved - began, time.process_time() - solved
        return Settled(finding, solution.evidence, [engine.name], solution.model, *times)


def offered_for(question: Question) -> list[Engine]:
    """The turns that `auto` would give. An engine may have several."""
    return list(import_module(f"verifier.engines.{question.kind}").engines(question))


def distinct(turns: list[Engine]) -> list[Engine]:
    return list({engine.solve: engine for engine in turns}.values())


def _schedule(engines: list[Engine], unfinished: list[Engine]) -> Iterator[tuple[Engine, float]]:
    """Trials, then the last engine in full, then those that the caller has found unfinished."""
    for engine in engines:
        yield engine, INF if engine is engines[-1] else engine.trial
    for engine in distinct(unfinished[::-1]):
        yield engine, INF

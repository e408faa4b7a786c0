"""Settles one question: runs the engines, and has the kernel check what they find."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace

from verifier.engines import tuning
from verifier.engines.contender import Contender, Standing
from verifier.engines.engine import (
    SECOND,
    Effort,
    Engine,
    OutOfEffort,
    Solution,
    Unchecked,
    require_level,
)
from verifier.engines.offers import offered_for
from verifier.engines.race import Entrant, Runner, race
from verifier.kernel import judge
from verifier.kernel.evidence import Finding, Rejected
from verifier.kernel.proofs import COMPILED, RULES, Proof
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import Between, Value, brief


class Unsettled(Exception):
    """No engine gave an answer that could be checked."""


class EngineFault(Exception):
    """Our own fault: engines disagreed, or the kernel rejected an engine's evidence."""


@dataclass
class Settled:
    finding: Finding
    evidence: Proof
    engines: list[str]
    model: dict[str, int | str] = field(default_factory=dict)
    solve_seconds: float = 0.0
    check_seconds: float = 0.0
    reused: bool = False


@dataclass
class Solver:
    """`on_bounds` hears of each bound that the kernel accepts on the way. `on_standings` hears how
    far each engine has got, after about every second of effort."""

    engine: str = "auto"
    cross_check: bool = False
    on_bounds: Callable[[Between], None] = lambda bounds: None
    exhibits: list[dict[str, str]] | None = None
    require: str = COMPILED  # the weakest trust level that will do
    on_standings: Callable[[list[Standing]], None] = lambda standings: None
    to_beat: Between | None = None  # any narrower bounds will do, in place of the exact value
    prefers_rules: bool = False  # so much that a compiled answer is sought again at that level

    def settle(self, question: Question) -> Settled:
        offered = offered_for(question)
        chosen = [engine for engine in offered if self.engine in ("auto", engine.name)]
        if self.exhibits is not None and self.engine == "auto":
            chosen = [engine for engine in chosen if engine.name != "search"] or chosen
        if not chosen:
            names = " or ".join(dict.fromkeys(engine.name for engine in offered))
            raise Unsettled(f"the {self.engine} engine does not take this question; use {names}")
        settled = self._first(question, chosen)
        if self.prefers_rules and settled.finding.trust != RULES:
            settled = self._by_the_rules(question) or settled
        # Offered afresh, so that a second opinion owes nothing to the work behind the first.
        for engine in offered_for(question) if self.cross_check else ():
            if engine.name not in settled.engines:
                settled = self._second_opinion(question, engine, settled)
        return settled

    def _first(self, question: Question, engines: list[Engine]) -> Settled:
        contenders = [self._contender(question, engine) for engine in engines]

        def rivalled() -> bool:
            return sum(c.engine.share > 0 and not c.declined for c in contenders) > 1

        with ExitStack() as unfinished:
            entrants: list[Entrant[Settled]] = []
            for contender in contenders:
                runner = unfinished.enter_context(closing(self._run(contender, rivalled)))
                entrants.append(Entrant(runner, share=contender.engine.share))
            running, unreported = race(entrants), 0
            try:
                while True:
                    unreported += next(running).work
                    if unreported >= SECOND:
                        self.on_standings([c.standing() for c in contenders])
                        unreported = 0
            except StopIteration as end:
                settled: Settled | None = end.value
        if settled is None:
            raise Unsettled("; ".join(dict.fromkeys(c.declined for c in contenders)))
        return settled

    def _run(self, contender: Contender, rivalled: Callable[[], bool]) -> Runner[Settled]:
        name = contender.engine.name
        try:
            solution = yield from contender.laps(rivalled)
            if contender.effort.spent >= SECOND:  # its check may take long too
                contender.effort.reached = "an answer, which the kernel was checking"
                contender.effort.solving = ""
                self.on_standings([contender.standing()])
            return solution and self._settled(contender, solution)
        except Unsupported as reason:
            contender.declined = f"{name}: {reason}"
        except Unchecked as word:
            contender.declined = f"{name} says {brief(word.value)}, but nothing checks that"
        return None

    def _by_the_rules(self, question: Question) -> Settled | None:
        strict = replace(self, require=RULES)
        for engine in offered_for(question):
            contender = strict._contender(question, engine)
            with suppress(OutOfEffort, Unsupported, Unchecked):
                return strict._settled(contender, contender.within(tuning.CROSS_CHECK_TRIAL))
        return None

    def _second_opinion(self, question: Question, engine: Engine, settled: Settled) -> Settled:
        contender = self._contender(question, engine)
        try:
            other = self._settled(contender, contender.within(tuning.CROSS_CHECK_TRIAL))
        except (OutOfEffort, Unsupported):
            return settled
        except Unchecked as word:
            other = Settled(Finding(word.value, ""), Proof(), [])
        if _disagree(settled.finding.value, other.finding.value):
            raise EngineFault(
                f"the engines disagree: {settled.engines[0]} finds {brief(settled.finding.value)}, "
                f"but {engine.name} finds {brief(other.finding.value)}"
            )
        as_tight = not isinstance(other.finding.value, Between)
        if as_tight and other.finding.trust == RULES and settled.finding.trust != RULES:
            settled, other = other, settled
        settled.engines += other.engines
        return settled

    def _contender(self, question: Question, engine: Engine) -> Contender:
        def progress(evidence: Proof) -> None:
            self._checked(question, engine, evidence)

        def terms(budget: float) -> Effort:
            exhibits: list[dict[str, str]] | None = None if self.exhibits is None else []
            return Effort(budget, progress, exhibits, self.require, self.to_beat)

        return Contender(engine, question, terms)

    def _checked(self, question: Question, engine: Engine, evidence: Proof) -> Finding:
        try:
            finding = judge.check(question, evidence)
        except Rejected as why:
            raise EngineFault(f"the kernel rejected {engine.name}'s evidence: {why}") from why
        if isinstance(finding.value, Between) and finding.trust in (RULES, self.require):
            self.on_bounds(finding.value)
        return finding

    def _settled(self, contender: Contender, solution: Solution) -> Settled:
        if self.exhibits is not None:
            self.exhibits += contender.effort.exhibits or []
        began = time.process_time()
        finding = self._checked(contender.question, contender.engine, solution.evidence)
        if isinstance(finding.value, Between) and not finding.value.narrows(self.to_beat):
            raise Unsupported("it can prove only bounds")
        require_level(finding.trust, self.require)
        times = contender.seconds, time.process_time() - began
        return Settled(finding, solution.evidence, [contender.engine.name], solution.model, *times)


def _disagree(one: Value, other: Value) -> bool:
    if not (isinstance(one, Between) or isinstance(other, Between)):
        return bool(one != other)
    lows, highs = zip(*(x if isinstance(x, Between) else (x, x) for x in (one, other)))
    return bool(max(lows) > min(highs))

"""Does tasks inside a worker, remembering the answers about the latest puzzle."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from verifier.clarity.rules import Watch
from verifier.clarity.vacuity import signs_of_vacuity
from verifier.clarity.wording import Wording
from verifier.engines.contender import Standing
from verifier.kernel import judge
from verifier.kernel.evidence import Finding
from verifier.kernel.families import family_of
from verifier.language.errors import Failure, OverLimit, PlacedError, PuzzleError
from verifier.language.instance import Instance
from verifier.language.intervals import Undecided
from verifier.language.puzzle import Puzzle
from verifier.language.questions import ForEvery, Question
from verifier.language.tree import Node
from verifier.language.values import INF, Between, Value, order
from verifier.report.blocks import Block
from verifier.report.wording import bindings
from verifier.results import PROVED, REFUTED, Fact, listed
from verifier.run import advice
from verifier.run.diagnosis import Comparison, diagnose, quoted_number
from verifier.run.drawing import drawn
from verifier.run.tasks import Done, Progress, Task
from verifier.run.tracebacks import log_traceback
from verifier.solving import EngineFault, Settled, Solver, Unsettled

_EXPLAINED = 2  # a claim that asks more questions than this is shown by their values alone
_COLLECT_EVERY = 0.2  # seconds of work


class Session:
    def __init__(self, tell: Callable[[Progress], None]) -> None:
        self.tell = tell
        self._memory: _Memory | None = None
        self._collected = time.process_time()

    def do(self, task: Task) -> Done:
        wording, goal = _clear_goal(task)
        if self._memory is None or not self._memory.serves(task):
            self._forget()
            self._memory = _Memory(task)
        return _Attempt(task, goal, wording, self._memory, self.tell).run()

    def _forget(self) -> None:
        """One puzzle's tables must not count against the next one's memory limit."""
        self._memory = None
        if time.process_time() - self._collected > _COLLECT_EVERY:
            gc.collect()
            gc.freeze()  # what is left is modules, which need not be walked again
            self._collected = time.process_time()


def _clear_goal(task: Task) -> tuple[Wording, Node]:
    """The claim or the expression, unless it or the rules can be read two ways."""
    if isinstance(task.goal, str):
        wording = _wording(task.puzzle, task.goal)
        wording.require_clear(wording.asked)
        return wording, wording.asked[0]
    wording, claim = _wording(task.puzzle), task.puzzle.claims[task.goal - 1]
    wording.require_clear([claim.that, *claim.sweep.values()], [claim.that])
    return wording, claim.that


@lru_cache(maxsize=1)
def _wording(puzzle: Puzzle, *expressions: str) -> Wording:
    return Wording(puzzle, *map(puzzle.expression, expressions))


class _Memory:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.instance = self.latest = Instance(task.puzzle).at(task.params)
        self.warnings = tuple(signs_of_vacuity(self.instance))
        # Each answer, with the questions that were asked from inside it, as E is in P(x > E(x)).
        self.answers: dict[Hashable, tuple[Settled, list[Question]]] = {}

    def serves(self, task: Task) -> bool:
        mine = self.task
        return (mine.puzzle, mine.params, mine.options) == (task.puzzle, task.params, task.options)

    def turn_to(self, instance: Instance) -> None:
        """Keep the tables of two instances at most, however long a sweep is."""
        if self.latest not in (instance, self.instance):
            self.latest.forget()
        self.latest = instance


class _Attempt:
    def __init__(
        self,
        task: Task,
        goal: Node,
        wording: Wording,
        memory: _Memory,
        tell: Callable[[Progress], None],
    ) -> None:
        self.task, self.goal, self.wording = task, goal, wording
        self.memory, self.tell = memory, tell
        self.archive = None
        if task.options.certificates is not None:
            from verifier.run.archive import Archive

            self.archive = Archive(task)
        self.exhibits: list[dict[str, str]] = []
        self.asked: dict[Hashable, tuple[Question, Settled]] = {}
        self.inner: list[list[Question]] = []
        self.narrowest: dict[Hashable, str] = {}  # why no engine can narrow a question's bounds
        self.claimed: tuple[Value, ...] = ()  # the two sides of a claim that is refuted
        self.bounds: Between | None = None
        self.notes: tuple[str, ...] = ()  # for a reader who is told "unknown"
        self.warnings = list(memory.warnings)
        self._in_a_claim_for_every = False
        self.court = judge.Judge(self._find)

    def run(self) -> Done:
        task = self.task
        try:
            fields = self._decided()
        except (Unsettled, EngineFault) as why:
            fields = {"reason": str(why), "bounds": self.bounds and tuple(self.bounds)}
            fields |= {"notes": self.notes}
            fields |= {"fault": isinstance(why, EngineFault), "facts": self._facts(set())}
        except PlacedError as error:
            setting = f"with {bindings(task.params)}" if task.params else ""
            hint = quoted_number(error.message, self.memory.instance.params)
            error.context = "; ".join(filter(None, [error.context, setting, hint]))
            raise
        result = task.result(
            recomputed=self.court.recomputed, warnings=tuple(self.warnings), **fields
        )
        packed = None
        if self.archive and result.trust:
            packed = self.archive.pack(result, self.asked.values())
        return Done(result, packed, tuple(self.exhibits))

    def _decided(self) -> dict[str, Any]:
        """Answers that are known by bounds are narrowed while they leave the goal open."""
        goal = self.task.goal
        while True:
            try:
                return self._ask() if isinstance(goal, str) else self._prove(goal)
            except Undecided as why:
                loose = {k: settled.finding.value for k, (_, settled) in self.asked.items()}
                loose = {k: value for k, value in loose.items() if isinstance(value, Between)}
                if not loose:
                    raise Unsettled(str(why)) from None
            reasons = [self._narrow(key, bounds) for key, bounds in loose.items()]
            if all(reasons):
                self.bounds = next(iter(loose.values()))
                raise Unsettled(reasons[0])

    def _narrow(self, key: Hashable, bounds: Between) -> str:
        """Finds a better answer than these bounds, or says why there is none."""
        question, _ = self.asked[key]
        if key not in self.narrowest:
            try:
                settled = self._settle(question, bounds)
            except Unsettled as why:
                self.narrowest[key] = str(why)
            else:
                self.asked[key] = question, settled
                self.memory.answers[key] = settled, self.memory.answers[key][1]
        return self.narrowest.get(key, "")

    def _ask(self) -> dict[str, Any]:
        node = self.goal
        value = self.court.value(self.memory.instance, node)
        try:
            order(value)
        except (Failure, OverLimit) as failure:  # a function, or a list too long to write out
            raise PuzzleError(
                f"this has no value that can be shown: {failure}", node.place
            ) from None
        self._point_out_slips(self.memory.instance, is_a_surprise=False)
        facts = self._facts(set(self.asked) if len(self.asked) <= _EXPLAINED else set())
        return {"found": listed(value), "trust": self.court.trust, "facts": facts}

    def _prove(self, number: int) -> dict[str, Any]:
        instance, claim = self.memory.instance, self.task.puzzle.claims[number - 1]
        ruling = self.court.rule_on(instance, claim)
        case = instance.at(ruling.failing)
        told = self._told()
        focus = [key for key, (question, _) in told.items() if question.instance is case]
        comparison: Comparison | None = None
        notes: tuple[str, ...] = ()
        if not (ruling.holds and claim.sweep):
            with suppress(Undecided, OverLimit):  # a side is known only by bounds, or a formula
                value_of = partial(self.court.value, case)
                comparison, notes = diagnose(claim.that, ruling.holds, value_of)
        elif len(told) <= _EXPLAINED or not self.task.options.full:
            focus = list(told)
        else:  # one case stands for all: the file's own, or the last
            focus = (focus or list(told))[-1:]
        if (PROVED if ruling.holds else REFUTED) != claim.expect:
            self._point_out_slips(case, is_a_surprise=True)
        if comparison and not ruling.holds:
            self.claimed = comparison[::2]
        if len(focus) > _EXPLAINED:
            focus = [] if ruling.holds else focus[-1:]
        return {
            "verdict": PROVED if ruling.holds else REFUTED,
            "trust": ruling.trust,
            "counterexample": ruling.failing,
            "comparison": comparison,
            "notes": notes,
            "facts": self._facts(set(focus)),
        }

    def _point_out_slips(self, instance: Instance, is_a_surprise: bool) -> None:
        from verifier.clarity import slips

        found = list(slips.in_the_wording(instance, self.wording.sorts, self.goal))
        for question, settled in self.asked.values():
            if question.instance is instance and not (
                instance.is_boundless or question.name == "for"
            ):
                found += slips.in_a_count(question)
                if is_a_surprise:
                    found += slips.behind_a_surprise(question, settled.finding.value)
        self.warnings += dict.fromkeys(found)

    def _find(self, question: Question) -> Finding:
        key, answers = question.identity, self.memory.answers
        if self.inner:
            self.inner[-1].append(question)
        if key not in self.asked:
            if key not in answers:
                # A question inside another is needed in every state, and so exactly.
                to_beat = None if self.inner else Between()
                self.inner.append([])
                try:
                    settled = self._settle(question, to_beat)
                finally:
                    inner = self.inner.pop()
                answers[key] = settled, list({q.identity: q for q in inner}.values())
            settled, inner = answers[key]
            for nested in inner:
                self.court.answer(nested)
            self.asked[key] = question, settled
        return self.asked[key][1].finding

    def _settle(self, question: Question, to_beat: Between | None) -> Settled:
        self.memory.turn_to(question.instance)
        self._in_a_claim_for_every |= isinstance(question, ForEvery)
        if isinstance(question, ForEvery) and question.instance.puzzle.moves:
            from verifier.engines.regions.cases import small_questions

            for inner in small_questions(question):  # its proof asks about no single case
                Watch(inner, self.wording.questions).while_unsolved()
        watch = Watch(question, self.wording.questions)
        watch.before_solving()
        # This needs no reports: at a limit, the task is tried again without what was saved.
        saved = self.archive and self.archive.reuse(question, to_beat)
        settled = saved or self._solve(question, to_beat, watch)
        watch.once_solved(settled.evidence, settled.finding.value)
        return settled

    def _solve(self, question: Question, to_beat: Between | None, watch: Watch) -> Settled:
        options, name = self.task.options, self._named(question)
        self.bounds = None if to_beat == Between() else to_beat
        standings: list[Standing] = []

        def report() -> None:
            """What the parent is to say, should it stop this worker."""
            bounds = self.bounds and (self.bounds.low, self.bounds.high)
            self.tell(Progress(name, bounds, advice.at_a_limit(question, standings, options)))

        def narrow(bounds: Between) -> None:
            old = self.bounds or Between(-INF, INF)
            self.bounds = Between(max(old.low, bounds.low), min(old.high, bounds.high))
            report()

        def compare(latest: list[Standing]) -> None:
            standings[:] = latest
            report()
            watch.while_unsolved()

        report()
        exhibits = self.exhibits if options.export else None
        solver = Solver(options.engine, options.cross_check, narrow, exhibits, options.require)
        solver.to_beat, solver.on_standings = to_beat, compare
        solver.prefers_rules = self._in_a_claim_for_every
        try:
            settled = solver.settle(question)
        except (Unsettled, EngineFault) as why:
            if isinstance(why, Unsettled):
                watch.while_unsolved()
                self.notes = advice.when_all_decline(question, options)
            raise type(why)(f"{name}: {why}") from None
        # A limit that is met from here on is not this question's doing.
        self.bounds = None
        self.tell(Progress())
        return settled

    def _varied(self, questions: Sequence[Question]) -> list[str]:
        """The parameters that the claim sweeps, or that `at` has changed for some question."""
        goal = self.task.goal
        swept = () if isinstance(goal, str) else self.task.puzzle.claims[goal - 1].sweep
        endless = {name for q in questions if isinstance(q, ForEvery) for name, _ in q.lists}
        return [
            name
            for name, usual in self.memory.instance.params.items()
            if name not in endless
            and (name in swept or any(q.instance.params[name] != usual for q in questions))
        ]

    def _told(self) -> dict[Hashable, tuple[Question, Settled]]:
        """A claim for every n is told as a whole if it holds, and else by the case that fails."""
        whole = {key: x for key, x in self.asked.items() if isinstance(x[0], ForEvery)}
        if whole and all(settled.finding.value is True for _, settled in whole.values()):
            return whole
        return {key: x for key, x in self.asked.items() if key not in whole}

    def _named(self, question: Question) -> str:
        params = {name: question.instance.params[name] for name in self._varied([question])}
        return f"{question} at {bindings(params)}" if params else str(question)

    def _facts(self, explained: set[Hashable]) -> tuple[Fact, ...]:
        told = self._told()
        facts, varied = [], self._varied([question for question, _ in told.values()])
        for key, (question, settled) in told.items():
            value, trust, _ = settled.finding
            fact = Fact(
                question=str(question),
                params={name: question.instance.params[name] for name in varied},
                value=value,
                trust=trust,
                engines=tuple(settled.engines),
                model=settled.model,
                explanation=self._explain(question, settled) if key in explained else (),
                written=question.place.text if {"plan", "after"} & set(question.arguments) else "",
                reused=settled.reused,
                solve_seconds=settled.solve_seconds,
                check_seconds=settled.check_seconds,
            )
            facts.append(fact)
        return tuple(facts)

    def _explain(self, question: Question, settled: Settled) -> tuple[Block, ...]:
        """The verdict is the kernel's, so it stands whatever becomes of its explanation."""
        try:
            family = family_of(question, settled.evidence)
            explain = import_module(f"verifier.report.explain.{family}").explain
            value, full = settled.finding.value, self.task.options.full
            blocks = explain(question, settled.evidence, value, full)
            blocks += self._counterexample(question, settled)
            return tuple(drawn(blocks, self.warnings.append))
        except Exception as error:
            log_traceback(error)
            self.warnings.append(f"{question} is settled, but could not be explained: {error!r}")
            return ()

    def _counterexample(self, question: Question, settled: Settled) -> list[Block]:
        """If a refuted claim has it that something in a process is sure, or impossible."""
        chances = [
            side for side in self.claimed if side in (0, 1) and side != settled.finding.value
        ]
        if (question.kind, question.name) != ("process", "P") or not chances:
            return []
        from verifier.report.explain.chances import counterexample

        return counterexample(question, settled.evidence, happens=chances[0] == 0)

"""Does tasks inside a worker, remembering the answers about the latest puzzle."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from importlib import import_module
from typing import Any

from verifier.kernel import certificate, judge
from verifier.kernel.evidence import Between, Finding
from verifier.language.errors import Failure, PuzzleError
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.values import INF, Value, kind, order, show
from verifier.results import PROVED, REFUTED, Answer, Fact, Verdict
from verifier.run import saving
from verifier.run.diagnosis import compared, hollow, rounding_hint
from verifier.run.tasks import Done, Progress, Recheck, Task
from verifier.solving import EngineFault, Settled, Solver, Unsettled

_EXPLAINED = 2  # a claim that asks more questions than this is shown by their values alone


class Session:
    def __init__(self, tell: Callable[[Progress], None]) -> None:
        self.tell = tell
        self._memory: _Memory | None = None

    def do(self, task: Task | Recheck) -> Done:
        if isinstance(task, Recheck):
            return _recheck(task)
        if self._memory is None or not self._memory.serves(task):
            self._memory = None  # free the old one first
            self._memory = _Memory(task)
        return _Attempt(task, self._memory, self.tell).run()


class _Memory:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.instance = self.latest = Instance(task.puzzle).at(task.params)
        self.warnings = tuple(hollow(self.instance))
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
    def __init__(self, task: Task, memory: _Memory, tell: Callable[[Progress], None]) -> None:
        self.task, self.memory, self.tell = task, memory, tell
        self.saved = saving.reusable(task)
        self.exhibits: list[dict[str, str]] = []
        self.asked: dict[Hashable, tuple[Question, Settled]] = {}
        self.inner: list[list[Question]] = []
        self.bounds: Between | None = None
        self.court = judge.Judge(self._find)

    def run(self) -> Done:
        task = self.task
        try:
            outcome = self._ask(task.goal) if isinstance(task.goal, str) else self._prove(task.goal)
        except (Unsettled, EngineFault) as why:
            outcome = {"reason": str(why), "bounds": self.bounds and tuple(self.bounds)}
            outcome |= {"fault": isinstance(why, EngineFault), "facts": self._facts([])}
        result = task.result(warnings=self.memory.warnings, **outcome)
        keep = result.trust and task.options.certificates is not None
        packed = saving.pack(task, result, self.asked.values()) if keep else None
        return Done(result, packed, tuple(self.exhibits))

    def _ask(self, expression: str) -> dict[str, Any]:
        node = self.task.puzzle.expression(expression)
        value = self.court.value(self.memory.instance, node)
        try:
            order(value)
        except Failure as failure:  # a function, or a list too long to write out
            raise PuzzleError(
                f"this has no value that can be shown: {failure}", node.place
            ) from None
        facts = self._facts(list(self.asked) if len(self.asked) <= _EXPLAINED else [])
        return {"found": _plain(value), "trust": self.court.trust, "facts": facts}

    def _prove(self, number: int) -> dict[str, Any]:
        instance, claim = self.memory.instance, self.task.puzzle.claims[number - 1]
        ruling = self.court.rule_on(instance, claim)
        case = instance.at(ruling.failing)
        focus = [key for key, (question, _) in self.asked.items() if question.instance is case]
        if ruling.holds and claim.sweep:
            focus = list(self.asked)[-1:] if self.task.options.full else list(self.asked)
        comparison = None
        if not (ruling.holds and claim.sweep):
            comparison = compared(claim.that, lambda node: self.court.value(case, node))
        if len(focus) > _EXPLAINED:
            focus = [] if ruling.holds else focus[-1:]
        return {
            "verdict": PROVED if ruling.holds else REFUTED,
            "trust": ruling.trust,
            "counterexample": ruling.failing,
            "comparison": comparison and tuple(map(_plain, comparison)),
            "notes": ()
            if ruling.holds or not comparison
            else rounding_hint(claim.that, comparison),
            "facts": self._facts(focus),
        }

    def _find(self, question: Question) -> Finding:
        key, answers = question.identity, self.memory.answers
        if self.inner:
            self.inner[-1].append(question)
        if key not in self.asked:
            if key not in answers:
                self.inner.append([])
                settled = self._settle(question)
                answers[key] = settled, list({q.identity: q for q in self.inner.pop()}.values())
            settled, inner = answers[key]
            for nested in inner:
                self.court.answer(nested)
            self.asked[key] = question, settled
        return self.asked[key][1].finding

    def _settle(self, question: Question) -> Settled:
        options = self.task.options
        name = self._named(question)
        self.memory.turn_to(question.instance)
        self.bounds = None
        self.tell(Progress(name))

        def narrow(bounds: Between) -> None:
            old = self.bounds or Between(-INF, INF)
            self.bounds = Between(max(old.low, bounds.low), min(old.high, bounds.high))
            self.tell(Progress(name, (self.bounds.low, self.bounds.high)))

        if settled := saving.reuse(question, self.saved):
            return settled
        exhibits = self.exhibits if options.export else None
        try:
            return Solver(options.engine, options.cross_check, narrow, exhibits).settle(question)
        except (Unsettled, EngineFault) as why:
            raise type(why)(f"{name}: {why}") from None

    def _changed(self, question: Question) -> dict[str, Value]:
        usual = self.memory.instance.params
        goal = self.task.goal
        swept = () if isinstance(goal, str) else self.task.puzzle.claims[goal - 1].sweep
        return {k: v for k, v in question.instance.params.items() if k in swept or v != usual[k]}

    def _named(self, question: Question) -> str:
        changed = ", ".join(f"{k} = {show(v)}" for k, v in self._changed(question).items())
        return f"{question} at {changed}" if changed else str(question)

    def _facts(self, explained: list[Hashable]) -> tuple[Fact, ...]:
        facts = []
        for key, (question, settled) in list(self.asked.items()):
            value, trust = settled.finding
            fact = Fact(
                question=str(question),
                params=self._changed(question),
                value=value,
                trust=trust,
                engines=tuple(settled.engines),
                model=settled.model,
                reused=settled.reused,
                solve_seconds=settled.solve_seconds,
                check_seconds=settled.check_seconds,
            )
            if key in explained:
                explain = import_module(f"verifier.report.explain.{question.kind}").explain
                blocks = explain(question, settled.evidence, value, self.task.options.full)
                fact = replace(fact, explanation=tuple(blocks))
            facts.append(fact)
        return tuple(facts)


def _plain(value: Value) -> Value:
    """The value with every domain listed, as callers of the API expect it."""
    return tuple(map(_plain, value)) if kind(value) == "list" else value


def _recheck(task: Recheck) -> Done:
    theorem = certificate.verify(certificate.read(task.data))
    puzzle, claim = theorem.instance.puzzle, theorem.claim
    fields: dict[str, Any] = {"puzzle": theorem.name, "params": theorem.instance.params}
    fields["trust"] = theorem.trust
    if claim is None:
        return Done(Answer(expression=theorem.expression, found=_plain(theorem.value), **fields))
    return Done(
        Verdict(
            number=puzzle.claims.index(claim) + 1,
            text=claim.text,
            that=theorem.expression.strip(),
            expected=claim.expect,
            verdict=PROVED if theorem.value else REFUTED,
            notes=tuple(f"for {name} in {node.place.text}" for name, node in claim.sweep.items()),
            **fields,
        )
    )

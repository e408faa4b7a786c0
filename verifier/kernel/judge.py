"""From evidence to answers, and from answers to a verdict."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import NamedTuple

from verifier.kernel.evidence import Finding, Rejected
from verifier.kernel.families import family_of
from verifier.kernel.proofs import COMPILED, RULES, Proof, is_recomputed, trust_of
from verifier.language.errors import Failure, OverLimit, PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.language.intervals import Interval, Undecided
from verifier.language.puzzle import Claim
from verifier.language.questions import ForEvery, Question, oracle_of
from verifier.language.setting import Oracle
from verifier.language.tree import Node
from verifier.language.values import Between, Domain, Value, describe, require_exact

Lists = list[tuple[str, Node]]  # a claim's `for`
MALFORMED = (
    LookupError, TypeError, ValueError, AttributeError, ArithmeticError, StopIteration,
    RecursionError, Failure, Unsupported,
)  # fmt: skip


def check(question: Question, proof: Proof) -> Finding:
    """What the evidence shows. Raises Rejected, or PuzzleError if it leads to a failing rule."""
    checker = import_module(f"verifier.kernel.{family_of(question, proof)}")
    try:
        with _guard(question, trust := trust_of(proof)):
            value = checker.check(question, proof)
    except Undecided:  # no fault of the evidence
        raise
    except MALFORMED as problem:
        raise Rejected(
            f"the evidence is malformed ({type(problem).__name__}: {problem})"
        ) from problem
    return Finding(value, trust, is_recomputed(proof))


def _guard(question: Question, trust: str) -> AbstractContextManager[None]:
    if trust == RULES:  # which loads no compiler
        return nullcontext()
    from verifier.kernel.guard import guarding

    return guarding(question.instance)


class Ruling(NamedTuple):
    holds: bool
    trust: str
    failing: dict[str, Value]  # the first combination of the claim's `for` lists that fails
    cases: tuple[dict[str, Value], ...]  # each combination that was tried, up to that one


class Judge:
    """Evaluates expressions, taking the answer to each question from a Finding of `check`."""

    def __init__(self, find: Callable[[Question], Finding]) -> None:
        self._find, self._oracle = find, oracle_of(self.answer)
        self.trust, self.recomputed = RULES, False
        self._intervals: dict[Hashable, Interval] = {}  # one for each number, which equals itself

    def answer(self, question: Question) -> Value:
        finding = self._find(question)
        self.trust = self.trust if finding.trust == RULES else COMPILED
        self.recomputed |= finding.recomputed
        if not isinstance(finding.value, Between):
            return finding.value
        return self._intervals.setdefault(
            (question.identity, finding.value), Interval(*finding.value)
        )

    def value(self, instance: Instance, node: Node) -> Value:
        """Raises Undecided if it needs more than the bounds that some Finding gives."""
        return require_exact(instance.datum(node, instance.scope(oracle=self._oracle)))

    def rule_on(self, instance: Instance, claim: Claim) -> Ruling:
        tried = []
        for case, endless in cases(instance, list(claim.sweep.items()), self._oracle):
            values = {name: case.params[name] for name in claim.sweep if name not in dict(endless)}
            if endless:
                answer = self.answer(ForEvery(case, endless, claim.that, self._oracle))
                holds = answer is True
                values |= {} if holds else answer
            else:
                holds = self._holds(case, claim.that)
            tried.append(values)
            if not holds:
                return Ruling(False, self.trust, values, tuple(tried))
        return Ruling(True, self.trust, {}, tuple(tried))

    def _holds(self, case: Instance, that: Node) -> bool:
        try:
            return truth(that, self.value(case, that))
        except OverLimit:  # an argument may give the value of a recursion that is too deep
            if not case.puzzle.recurrences:
                raise
        return self.answer(ForEvery(case, [], that, self._oracle)) is True


def truth(claim: Node, value: Value) -> bool:
    if not isinstance(value, bool):
        message = f"a claim is a condition, but this is {describe(value)}; compare it, with `==`"
        raise PuzzleError(message, claim.place)
    return value


def values_of(instance: Instance, node: Node, oracle: Oracle | None) -> Domain:
    """One of a claim's `for` lists."""
    scope = instance.scope(oracle=oracle)
    values = instance.value(node, scope)
    if isinstance(values, Domain) and values.is_endless:
        return values
    if not (domain := instance.domain(node, scope)):
        raise PuzzleError("this list is empty, so the claim would say nothing", node.place)
    return domain


def cases(instance: Instance, sweep: Lists, oracle: Oracle) -> Iterator[tuple[Instance, Lists]]:
    """The instance for each combination of a claim's `for` lists, up to the first that is endless.
    That and the later ones come beside it."""
    if not sweep or (values := values_of(instance, sweep[0][1], oracle)).is_endless:
        yield instance, sweep
        return
    (name, node), *later = sweep
    for value in values:
        yield from cases(instance.at({name: value}, node.place), later, oracle)

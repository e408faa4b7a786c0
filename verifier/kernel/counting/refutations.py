"""Some states, and a refutation of the clauses that ask for any other that would matter."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.question import (
    CompiledQuestion,
)
from verifier.compile.symbolic import never
from verifier.kernel.constraints import check_no_other
from verifier.kernel.counting.guard import CountingGuard
from verifier.kernel.counting.states import number_at, value_of
from verifier.kernel.evidence import require
from verifier.kernel.proofs.counting import AllSolutions, BestState
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Valueless, answer, lists_events, space, tally_of

Test = Callable[[Value], bool]


def check(question: Question, proof: BestState | AllSolutions) -> Value:
    return _best(question, proof) if isinstance(proof, BestState) else _all(question, proof)


def _best(question: Question, proof: BestState) -> Value:
    best = number_at(question, proof.state)

    def is_better(value: Value) -> bool:
        return bool(value < best if question.name == "minimum" else value > best)

    sought = Sought(question, proof.ascending)
    _check_problem(sought, sought.better_than(best), proof, {proof.state: best}, is_better)
    return best


def _all(question: Question, proof: AllSolutions) -> Value:
    """The tally of the list is whole; or, if it lists only where the event holds, whole there.

    An empty list says more: that no state meets the conditions.
    """
    states, domains = proof.states, question.instance.start_domains
    values = {state: value_of(question, state) for state in states}
    require(len(values) == len(states), "a state is listed twice")
    tally = tally_of(
        (value, math.prod(d.copies_of(x) for d, x in zip(domains, state)))
        for state, value in values.items()
    )
    only_events = bool(states) and lists_events(question)

    def matters(value: Value) -> bool:
        return not only_events or bool(value)

    sought = Sought(question, proof.ascending)
    problem = sought.to_be_listed() if states else sought.meeting_the_givens()
    _check_problem(sought, problem, proof, values, matters)
    if only_events and question.name == "P":  # with no conditions, so all other states count too
        tally[False] = space(question) - tally.get(True, 0)
    return answer(question, tally)


def _check_problem(
    sought: Sought,
    problem: Problem,
    proof: BestState | AllSolutions,
    named: Mapping[State, Value],
    matters: Test,
) -> None:
    """No state fails, and the problem, which asks for a value that matters, has only named ones."""
    values = _guard(sought, list(named), matters).values
    if not never(sought.fails):
        failure = Sought(sought.question, proof.ascending)
        sample = [(failure.rules.assignment(state), False) for state in values]
        check_no_other(failure.failing(), proof.no_failure, sample=sample)
    assignment = sought.rules.assignment
    solutions = [assignment(state) for state, value in named.items() if matters(value)]
    sample = [(assignment(state), _or_fails(matters)(value)) for state, value in values.items()]
    check_no_other(problem, proof.lrat, proof.symmetries, solutions, sample)


def _or_fails(matters: Test) -> Test:
    return lambda value: (
        value is Valueless.FAILS or (value is not Valueless.EXCLUDED and matters(value))
    )


def _guard(compiled: CompiledQuestion, named: Sequence[State], matters: Test) -> CountingGuard:
    """A state of the sample that fails, or whose value matters, must be one of those named."""
    guard, known = CountingGuard(compiled, named), set(named)
    for state, value in guard.values.items():
        require(state in known or not _or_fails(matters)(value), "the clauses overlook a state")
    return guard

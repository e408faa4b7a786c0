"""Some states, and a refutation of the clauses that ask for any other that would matter."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from verifier.compile.counting.deals import multiplicity
from verifier.compile.counting.question import Clauses, lists_events, none_better, none_unlisted
from verifier.kernel.counting import number_at, value_of
from verifier.kernel.counting.guard import Guard
from verifier.kernel.evidence import require
from verifier.kernel.lrat import check_refutation
from verifier.kernel.proofs.counting import AllSolutions, BestState
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Valueless, answer, space, tally_of


def check(question: Question, proof: BestState | AllSolutions) -> Value:
    return _best(question, proof) if isinstance(proof, BestState) else _all(question, proof)


def _best(question: Question, proof: BestState) -> Value:
    best = number_at(question, proof.state)

    def is_better(value: Value) -> bool:
        return bool(value < best if question.name == "minimum" else value > best)

    clauses = none_better(question, best)
    check_refutation(clauses.cnf.clauses, proof.lrat)
    _guard(clauses, [proof.state], is_better, excluded=0)
    return best


def _all(question: Question, proof: AllSolutions) -> Value:
    """The tally of the list is whole; or, if it lists only where the event holds, whole there.

    An empty list says more: that no state meets the conditions.
    """
    states, domains = proof.states, question.instance.start_domains
    require(len(set(states)) == len(states), "a state is listed twice")
    tally = tally_of(
        (value_of(question, state), math.prod(map(multiplicity, domains, state)))
        for state in states
    )
    only_events = bool(states) and lists_events(question)
    clauses = none_unlisted(question, states)
    check_refutation(clauses.cnf.clauses, proof.lrat)
    _guard(clauses, states, lambda value: bool(value) or not only_events, excluded=len(states))
    if only_events and question.name == "P":  # with no conditions, so all other states count too
        tally[False] = space(question) - tally.get(True, 0)
    return answer(question, tally)


def _guard(
    clauses: Clauses, named: Sequence[State], matters: Callable[[Value], bool], excluded: int
) -> None:
    """The clauses seek a state that fails, or whose value matters. Their last few each exclude a
    named state."""

    def is_sought(value: Value) -> bool:
        return value is Valueless.FAILS or (value is not Valueless.EXCLUDED and matters(value))

    guard, known = Guard(clauses.compiled, named), set(named)
    for state, value in guard.values.items():
        require(state in known or not is_sought(value), "the clauses overlook a state")
    guard.hold_clauses(clauses, is_sought, excluded)

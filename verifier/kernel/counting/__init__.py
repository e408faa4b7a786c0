"""Checks answers about arrangements and their chances.

Each record yields the question's tally, or as much of it as the answer needs, and shows that no
expression fails in any state. The two that need only the evaluator are checked here. The others
load the compiler, and each of them has `guard` hold what it compiles against the evaluator.
"""

from __future__ import annotations

from verifier.kernel.evidence import Rejected, require
from verifier.kernel.proofs.counting import (
    Aggregation,
    AllSolutions,
    BestState,
    CountTables,
    Enumeration,
    Evidence,
    Linearity,
    MergedScan,
    ScannedTally,
    SweptTally,
    Witness,
)
from verifier.language.errors import PuzzleError
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Between, Value, kind
from verifier.model.tallies import Valueless, answer, enumerated, in_space, value_at


def check(question: Question, proof: Evidence) -> Value:
    match proof:
        case Enumeration():
            value = answer(question, enumerated(question))
            require_example(question, proof.example, value)
            return value
        case Witness():
            return _witness(question, proof.state)
        case BestState() | AllSolutions():
            from verifier.kernel.counting import refutations

            return refutations.check(question, proof)
        case Aggregation():
            from verifier.kernel.counting import aggregation

            return aggregation.check(question)
        case CountTables():
            from verifier.kernel.counting import tables

            return tables.check(question, proof)
        case SweptTally() | Linearity():
            from verifier.kernel.counting import sweeps

            return sweeps.check(question, proof)
        case ScannedTally() | MergedScan():
            from verifier.kernel.counting import scans

            return scans.check(question, proof)
    raise Rejected("this is not evidence about counting")


def _witness(question: Question, state: State) -> Value:
    """One state shows that an event is possible, or bounds an extreme."""
    if question.name == "possible":
        require(value_of(question, state), "the event does not hold in the state")
        return True
    number = number_at(question, state)
    return Between(high=number) if question.name == "minimum" else Between(low=number)


def value_of(question: Question, state: State) -> Value:
    """Of a state that evidence names, which must be one of those that count."""
    require(in_space(question, state), "a state lies outside its domains")
    value = value_at(question, state)
    require(value is not Valueless.EXCLUDED, "a state does not meet the conditions")
    return value


def value_or_failure(question: Question, state: State) -> Value:
    """Of a state in a guard's sample."""
    try:
        return value_at(question, state)
    except PuzzleError:
        return Valueless.FAILS


def number_at(question: Question, state: State) -> Value:
    """The value of a state that is offered as a bound on an extreme."""
    value = value_of(question, state)
    is_extreme = question.name in ("minimum", "maximum")
    require(is_extreme and kind(value) == "number", "one state cannot answer this")
    return value


def require_example(question: Question, example: State | None, found: Value) -> None:
    """An example is only for explanations, but they too should be true."""
    if example is not None:
        wanted = True if question.name == "count" else found
        require(value_of(question, example) == wanted, "the example is not one")

"""Checks answers about arrangements and their chances.

Each record yields the question's tally, or as much of it as the answer needs, and shows that no
expression fails in any state. The two that need only the evaluator are checked here. The others
load the compiler, and each of them has `guard` hold what it compiles against the evaluator.

    sweeps, aggregation, scans   the count, made again
    tables                       a count by tables, on the zones and classes that `symmetries` tests
    refutations                  some states, and a proof that no other matters
    states, meanings             the evaluator's values, and the residuals', in one state
"""

from __future__ import annotations

from verifier.kernel.counting.states import number_at, require_example, value_of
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
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Between, Value
from verifier.model.tallies import answer, enumerated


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

"""The evaluator's values at single states, which every counting checker needs."""

from __future__ import annotations

from verifier.kernel.evidence import require
from verifier.language.errors import PuzzleError
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, kind
from verifier.model.tallies import Valueless, in_space, value_at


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

"""What a counting question means, by the reference evaluator.

The *space* is every combination of the variables' start values; a value that is listed twice
counts twice. Every answer follows from a *tally*: how many states of the space have each value.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from verifier.language.arithmetic import add, divide, finite, multiply
from verifier.language.domains import combined, lies_in, weighed_rows
from verifier.language.errors import Failure, OverLimit, PuzzleError, located
from verifier.language.instance import State
from verifier.language.operations import FUNCTIONS
from verifier.language.questions import Formula, Question
from verifier.language.values import Distribution, Value, exact

Tally: TypeAlias = dict[Value, int]


class Valueless(Enum):
    """Why a state has no value."""

    FAILS = "fails"  # an expression fails there, so the question has no answer
    EXCLUDED = "excluded"  # it does not meet `rules.given` or `given=`


def space(question: Question) -> int:
    return question.instance.start_count


def in_space(question: Question, state: State) -> bool:
    return lies_in(question.instance.start_domains, state)


def value_at(question: Question, state: State) -> Value:
    """The value, or whether the event holds. Raises PuzzleError where an expression fails."""
    arguments = question.arguments
    if not question.instance.holds("given", state, default=True):
        return Valueless.EXCLUDED
    if "given" in arguments and not arguments["given"].holds(state):
        return Valueless.EXCLUDED
    if "value" in arguments:
        return _countable(arguments["value"], state)
    return "event" not in arguments or arguments["event"].holds(state)


def _countable(formula: Formula, state: State) -> Value:
    """A tally compares its values. That fails on a weighted domain, or one too large to list."""
    value = formula.value(state)
    try:
        hash(value)
    except (Failure, OverLimit) as problem:
        situation = formula.instance.situation(state)
        raise located(problem, formula.node.place).during(situation) from None
    return value


def enumerated(question: Question) -> Tally:
    """The definition itself."""
    domains = question.instance.start_domains
    if any(domain.is_weighted for domain in domains):
        return tally_of((value_at(question, state), n) for state, n in weighed_rows(domains))
    return Counter(value_at(question, state) for state in combined(domains))


def tally_of(weighted: Iterable[tuple[Value, int]]) -> Tally:
    tally: Tally = {}
    for value, weight in weighted:
        tally[value] = tally.get(value, 0) + weight
    return tally


def _mean(weighted: Iterable[tuple[Value, int]], total: int) -> Value:
    return divide(reduce(add, itertools.starmap(multiply, weighted)), total)


def lists_events(question: Question) -> bool:
    """Whether the states where the event holds are enough to answer the question."""
    conditional = "given" in question.arguments or "given" in question.instance.puzzle.rules
    return question.name in ("count", "possible") or (question.name == "P" and not conditional)


def answer(question: Question, whole: Mapping[Value, int], name: str = "") -> Value:
    """From a tally in which no state fails, and each value occurs at least once.

    With `name`, it answers the question of that name under the same conditions.
    """
    tally = {value: n for value, n in whole.items() if value is not Valueless.EXCLUDED}
    total = sum(tally.values())
    if not total and "given" in question.arguments:
        message = "no state meets this condition: it has probability zero"
        raise PuzzleError(message, question.arguments["given"].node.place)
    if not total:
        raise question.instance.no_start()
    try:
        match name or question.name:
            case "count":
                return tally.get(True, 0)
            case "possible":
                return True in tally
            case "P":
                return divide(tally.get(True, 0), total)
            case "E":
                return _mean(tally.items(), total)
            case "Var":
                mean = _mean(tally.items(), total)
                return _mean((((finite(v) - mean) ** 2, n) for v, n in tally.items()), total)
            case "distribution":
                return Distribution({v: exact(Fraction(n, total)) for v, n in tally.items()})
        return FUNCTIONS["min" if question.name == "minimum" else "max"](tuple(tally))
    except (Failure, OverLimit) as problem:
        raise located(problem, question.place) from None

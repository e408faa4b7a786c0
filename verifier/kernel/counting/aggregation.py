"""Counts again by aggregates, as `compile.counting.aggregated` argues, from a fresh reading."""

from __future__ import annotations

from random import Random

from verifier.compile.counting.aggregated import AggregatedQuestion
from verifier.kernel.counting.states import value_or_failure
from verifier.kernel.evidence import require
from verifier.kernel.sampling import any_state, disagreement, sample_size
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance
from verifier.language.intervals import Undecided
from verifier.language.questions import Question
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Value, require_exact
from verifier.model.tallies import Tally, Valueless, answer, space

_ITEMS = 240  # in all the states of the guard's sample, beyond which fewer are taken


def check(question: Question) -> Value:
    aggregated = AggregatedQuestion(question)
    tally = aggregated.tally()
    require(Valueless.FAILS not in tally, "an expression fails, but no such state is given")
    covered = sum(tally.values()) == space(question) and min(tally.values()) > 0
    require(covered, "the aggregates do not cover every state")
    _guard(aggregated, tally)
    return answer(question, tally)


def _guard(aggregated: AggregatedQuestion, tally: Tally) -> None:
    """In a seeded sample of states, the aggregates give what the evaluator does. A rare event is
    false on both sides whatever is wrong, so each of its parts is compared too."""
    question = aggregated.question
    rng, instance = Random(str(question)), question.instance
    length = sum(array.length for array in aggregated.arrays.values())
    for _ in range(sample_size(_ITEMS, length)):
        state = any_state(instance.start_domains, rng)
        case, expected = aggregated.case_of(state), value_or_failure(question, state)
        readings = case.readings_in(state)
        in_the_state, by_aggregates = instance.scope(state), case.scope(readings)
        parts_agree = all(
            _outcome(instance, written, in_the_state | dict(bound))
            == _outcome(instance, rewritten, by_aggregates)
            for written, bound, rewritten in case.parts
        )
        if not (parts_agree and case.value(readings) == expected and expected in tally):
            raise disagreement("aggregates", instance, state)


def _outcome(instance: Instance, node: Node, scope: Scope) -> Value:
    """A part behind a false guard may fail, and a function cannot be compared."""
    try:
        return require_exact(instance.datum(node, scope))
    except (PuzzleError, OverLimit, Undecided):
        return Valueless.FAILS

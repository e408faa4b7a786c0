"""The guard for the compiled form of an argument.

A valid argument has no flaw to try the suspects on, so they are also tried where the invariant does
not hold.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from random import Random

from verifier.compile.arguments.query import InductionQuery, completed
from verifier.compile.arguments.transitions import Transition
from verifier.compile.symbolic import is_plain
from verifier.compile.terms import Assignment, Term, cone, evaluate
from verifier.kernel.argument.samples import sample
from verifier.kernel.evidence import require
from verifier.kernel.sampling import MOST_STATES, any_state, disagreement, sample_size
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.solutions import Argument
from verifier.language.values import Value
from verifier.model.arguments.induction import Flawed, Obligations
from verifier.model.arguments.probe import Spot

_TERMS = 60_000  # spots times terms, beyond which fewer spots are taken


def hold_starts(induction: Obligations, query: InductionQuery, start: State) -> list[Assignment]:
    """Returns the sample, on which the clauses are still to be held against the terms."""
    rng = Random(0)
    starts = [start, *(any_state(induction.probe.start_domains, rng) for _ in range(MOST_STATES))]
    require(not any(map(induction.flaw_of_start, starts)), "the clauses overlook a flawed start")
    return [_with_sums(query, query.rules.assignment(state)) for state in starts]


def _with_sums(query: InductionQuery, assignment: Assignment) -> Assignment:
    """To just the variables of the problem."""
    full = completed(assignment, query.variables)
    full.update(zip(query.sums, evaluate(list(query.sums.values()), full)))
    return {variable: full[variable] for variable in query.variables}


class ArgumentGuard:
    """`is_sought` tells a spot that would be a flaw, or an obstacle, if the invariant held."""

    def __init__(
        self, instance: Instance, argument: Argument, is_sought: Callable[[Spot], object]
    ) -> None:
        self._instance, self._argument, self._is_sought = instance, argument, is_sought
        self._induction = instance.derived(Obligations, argument)

    def hold(self, query: InductionQuery) -> list[Assignment]:
        """Returns the sample, as `hold_starts` does."""
        roots = [query.premise, query.suspected, query.shortened]
        size = sample_size(_TERMS, len(cone(roots)))
        assignments = []
        for spot in islice(sample(self._instance, self._argument, query.player), size):
            assignment = _assignment(query, spot) | self._next_state(query, spot)
            assignments.append(_with_sums(query, assignment))
            premise, suspected, shortened = evaluate(roots, assignments[-1])
            holds, is_sought = self._induction.holds(*spot[:2]), self._is_sought(spot)
            self._require(not (holds and is_sought), "clauses", spot)
            self._require(premise or not holds or self._stops(spot), "invariant", spot)
            self._require(holds or not premise, "invariant", spot)
            self._require(suspected or not is_sought, "suspects", spot)
            self._require(shortened == suspected, "cancellations", spot)
            if query.transitions:
                self._hold_transitions(query, spot, assignment)
        return assignments

    def _next_state(self, query: InductionQuery, spot: Spot) -> Assignment:
        assert spot.move and spot.draws is not None
        with suppress(PuzzleError):
            outcome = self._induction.probe.outcome(spot.state, spot.move, spot.player, spot.draws)
            held = query.rules.assignment(outcome.state if outcome else spot.state)
            return {variable: held[slot] for slot, variable in query.later.items()}
        return {}

    def _stops(self, spot: Spot) -> bool:
        return self._induction.probe.holds("stop", spot.state)

    def _hold_transitions(self, query: InductionQuery, spot: Spot, assignment: Assignment) -> None:
        """Where the evaluator can make the move, a transition makes it, and to the same state."""
        with suppress(Flawed):
            for _, (after, _) in self._induction.steps(spot):
                made = (_made(query, t, spot, assignment) for t in query.transitions)
                self._require(query.rules.encode(after) in made, "moves", spot)

    def _require(self, agrees: object, form: str, spot: Spot) -> None:
        if not agrees:
            raise disagreement(form, self._instance, spot.state, spot.move)


def _choices(spot: Spot) -> State:
    assert spot.move and spot.draws is not None
    return (*spot.move.picks, *spot.draws)


def _assignment(query: InductionQuery, spot: Spot) -> Assignment:
    """Each way of making the spot's move has variables of its own, and all get its choices."""
    assert spot.move
    assignment = query.rules.assignment(spot.state)
    ways = (s.way for s in query.suspects if s.way and s.rule and s.rule.name == spot.move.name)
    for way in ways:
        for shape, value in zip(way.shapes, _choices(spot)):
            if shape and shape.variables and value in shape.domain:
                held = zip(shape.slots, shape.encode(value))
                assignment.update((slot, x) for slot, x in held if isinstance(slot, Term))
    return assignment


def _made(
    query: InductionQuery, transition: Transition, spot: Spot, assignment: Assignment
) -> list[Value] | None:
    """The slots after the transition, if it is open."""
    assert spot.move
    rule, way, guard, changes, _ = transition
    differs = (is_plain(x) and x != value for x, value in zip(way.values, _choices(spot)))
    if rule.name != spot.move.name or any(differs):
        return None
    terms = [guard, *(changes.get(slot, slot) for slot in query.rules.slots)]
    is_open, *after = evaluate(terms, completed(assignment, terms))
    return after if is_open else None

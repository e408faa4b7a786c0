"""A tally that the kernel makes itself, by going through the compiled states that matter."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from verifier.compile.backtracking.gathering import Gathered
from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.scanned import Scanned
from verifier.compile.symbolic import never
from verifier.kernel.constraints.guard import hold_constraints
from verifier.kernel.counting.guard import CountingGuard
from verifier.kernel.counting.states import number_at, value_of
from verifier.kernel.evidence import require
from verifier.kernel.proofs.counting import MergedScan, ScannedTally
from verifier.kernel.sampling import disagreement
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Tally, Valueless, answer, in_space, lists_events, space

if TYPE_CHECKING:
    from verifier.compile.counting.merged import ScannedByMerging

# It is told whether the solutions are to be tallied by their values.
_Method: TypeAlias = Callable[[Sought, Problem, bool], "Scanned | ScannedByMerging"]


def check(question: Question, proof: ScannedTally | MergedScan) -> Value:
    require(in_space(question, proof.example), "a state lies outside its domains")
    if isinstance(proof, MergedScan):
        from verifier.compile.counting.merged import ScannedByMerging

        sought = Sought(question)
        tally = _tally(sought, proof.example, ScannedByMerging, ScannedByMerging)
        return _answer(question, tally, proof.example)
    sought = Sought(question, proof.ascending, Gathered)
    in_order = partial(Scanned, order=proof.order)
    if sought.sign:
        best = number_at(question, proof.example)
        require(not _tally(sought, proof.example, Scanned, in_order, best), "a state is better")
        return best
    tally = _tally(sought, proof.example, Scanned, in_order)
    require(proof.states in (None, sum(tally.values())), "the two counts differ")
    return _answer(question, tally, proof.example)


def _tally(
    sought: Sought, example: State, for_failure: _Method, method: _Method, to_beat: Value = None
) -> Tally:
    """Of the states that matter: those that beat a value, or else all that the answer needs."""
    question = sought.question
    guard = CountingGuard(sought, [example])
    require(Valueless.FAILS not in guard.values.values(), "an expression fails in some state")
    if not never(sought.fails):
        require(not _run(for_failure(sought, sought.failing(), False)), "an expression fails")
    problem = sought.to_be_listed() if to_beat is None else sought.better_than(to_beat)
    valued = to_beat is None and not lists_events(question)
    scan, sample = method(sought, problem, valued), []
    tally = _run(scan)
    for state, value in guard.values.items():
        if value is Valueless.EXCLUDED:
            matters = False
        elif to_beat is not None:
            matters = value < to_beat if sought.sign > 0 else value > to_beat
        else:
            matters = valued or bool(value)
        is_met = _allows(sought, tally, value) if matters and valued else bool(tally)
        require(not matters or is_met, "the scan overlooks a state")
        sample.append((sought.rules.assignment(state), matters))
    hold_constraints(problem, sample)
    for (state, value), (assignment, matters) in zip(guard.values.items(), sample):
        if scan.values_at(assignment) != ([value if valued else True] if matters else []):
            raise disagreement("stages", question.instance, state)
    return tally


def _answer(question: Question, tally: Tally, example: State) -> Value:
    shown, only_events = value_of(question, example), lists_events(question)
    if only_events:
        # The number of other states matters only to a chance, which then has no conditions.
        events = tally.get(True, 0)
        both = {True: events, False: space(question) - events}
        tally = {value: count for value, count in both.items() if count}
    found = answer(question, tally)
    if only_events or question.name in ("minimum", "maximum"):
        require(shown == (bool(found) if only_events else found), "the example is not one")
    return found


def _allows(sought: Sought, tally: Tally, value: Value) -> bool:
    """The tally for an extreme may lack the values that are beaten."""
    if not sought.sign or value in tally:
        return value in tally
    return any(best < value if sought.sign > 0 else best > value for best in tally)


def _run(scanned: Scanned | ScannedByMerging) -> Tally:
    for _ in scanned.run():
        pass
    return scanned.tally

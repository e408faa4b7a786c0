"""A tally that the kernel makes itself, by going through the compiled states that matter."""

from __future__ import annotations

from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.question import lists_events
from verifier.compile.counting.scanned import Scanned
from verifier.compile.symbolic import never
from verifier.kernel.constraints.guard import hold_constraints
from verifier.kernel.counting import value_of
from verifier.kernel.counting.guard import CountingGuard
from verifier.kernel.evidence import require
from verifier.kernel.proofs.counting import ScannedTally
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Tally, Valueless, answer, space


def check(question: Question, proof: ScannedTally) -> Value:
    sought, only_events = Sought(question), lists_events(question)
    guard = CountingGuard(sought, [proof.example])
    require(Valueless.FAILS not in guard.values.values(), "an expression fails in some state")
    require(never(sought.fails) or not _tally(sought, sought.failing()), "an expression fails")
    problem = sought.to_be_listed()
    tally, sample = _tally(sought, problem), []
    for state, value in guard.values.items():
        matters = value is not Valueless.EXCLUDED and (bool(value) or not only_events)
        require(value in tally or not matters, "the scan overlooks a state")
        sample.append((sought.rules.assignment(state), matters))
    hold_constraints(problem, sample)
    shown = value_of(question, proof.example)  # so the conditions can be met
    if only_events:
        # The number of other states matters only to a chance, which then has no conditions.
        events = tally.get(True, 0)
        both = {True: events, False: space(question) - events}
        tally = {value: count for value, count in both.items() if count}
    found = answer(question, tally)
    if only_events or question.name in ("minimum", "maximum"):
        require(shown == (bool(found) if only_events else found), "the example is not one")
    return found


def _tally(sought: Sought, problem: Problem) -> Tally:
    scanned = Scanned(sought, problem)
    for _ in scanned.run():
        pass
    return scanned.tally

"""A tally that the kernel makes itself, by going through the compiled states that matter."""

from __future__ import annotations

from verifier.compile.counting.merged import ScannedByMerging
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.scanned import Scanned
from verifier.compile.symbolic import never
from verifier.kernel.constraints.guard import hold_constraints
from verifier.kernel.counting.guard import CountingGuard
from verifier.kernel.counting.states import value_of
from verifier.kernel.evidence import require
from verifier.kernel.proofs.counting import MergedScan, ScannedTally
from verifier.kernel.sampling import disagreement
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Tally, Valueless, answer, in_space, lists_events, space


def check(question: Question, proof: ScannedTally | MergedScan) -> Value:
    method = Scanned if isinstance(proof, ScannedTally) else ScannedByMerging
    ascending = isinstance(proof, ScannedTally) and proof.ascending
    require(in_space(question, proof.example), "a state lies outside its domains")
    sought, only_events = Sought(question, ascending), lists_events(question)
    guard = CountingGuard(sought, [proof.example])
    require(Valueless.FAILS not in guard.values.values(), "an expression fails in some state")
    if not never(sought.fails):
        require(not _tally(method(sought, sought.failing(), valued=False)), "an expression fails")
    problem = sought.to_be_listed()
    scan, sample = method(sought, problem, valued=not only_events), []
    tally = _tally(scan)
    for state, value in guard.values.items():
        matters = value is not Valueless.EXCLUDED and (bool(value) or not only_events)
        require(not matters or _allows(question, tally, value), "the scan overlooks a state")
        sample.append((assignment := sought.rules.assignment(state), matters))
        expected = [value] if matters else []
        if isinstance(scan, ScannedByMerging) and scan.values_at(assignment) != expected:
            raise disagreement("stages", question.instance, state)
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


def _allows(question: Question, tally: Tally, value: Value) -> bool:
    """The tally for an extreme may lack the values that are beaten."""
    if question.name not in ("minimum", "maximum") or value in tally:
        return value in tally
    return any(best < value if question.name == "minimum" else best > value for best in tally)


def _tally(scanned: Scanned | ScannedByMerging) -> Tally:
    for _ in scanned.run():
        pass
    return scanned.tally

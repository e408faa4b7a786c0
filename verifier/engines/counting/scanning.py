"""Spaces that are too large for the evaluator, but not for NumPy once they have been narrowed."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.constraints.problem import Problem
from verifier.compile.constraints.stages import Stages
from verifier.compile.counting.problems import Sought
from verifier.compile.symbolic import never
from verifier.compile.terms import cone, count_of
from verifier.engines import tuning
from verifier.engines.counting.board import NOTHING_MERGES
from verifier.engines.engine import Description, Effort, Solution
from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.counting import MergedScan, ScannedTally, Witness
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.model.tallies import lists_events, space

if TYPE_CHECKING:
    from verifier.compile.counting.merged import ScannedByMerging
    from verifier.compile.counting.scanned import Scanned

LIMIT = 10**13  # assignments, most of which the constraints may drop early


def solve(question: Question, effort: Effort, ascending: bool = False) -> Solution:
    is_wide = any(d.slot_size > thresholds.NARROW for d in question.instance.start_domains)
    if space(question) > LIMIT and not is_wide:  # so narrowing could hardly help
        raise Unsupported("there are too many states to scan")
    record = partial(ScannedTally, ascending=ascending)
    return _solved(Sought(question, ascending=ascending), effort, _scanned, record, "scan")


def by_merging(question: Question, effort: Effort) -> Solution:
    """To count the multiples of 3 or 5 below 10**12 needs it."""
    return _solved(Sought(question), effort, _merged, MergedScan, "merging")


def _solved(
    sought: Sought,
    effort: Effort,
    scan: Callable[[Sought, Problem, Effort, bool], Scanned | ScannedByMerging],
    record: Callable[[State], Proof],
    name: str,
) -> Solution:
    """`scan` is told whether one solution will do."""
    question = sought.question
    effort.spend(tuning.COMPILED_TERM * len(cone([sought.fails, sought.given, sought.value])))
    if question.name in ("minimum", "maximum") and not sought.is_a_number:
        raise Unsupported("only numbers can be optimised by a scan")
    model: Description = {"solver": name}
    if not never(sought.fails) and (found := scan(sought, sought.failing(), effort, True)).tally:
        return Solution(Witness(found.example(True)), model)
    found = scan(sought, sought.to_be_listed(), effort, question.name == "possible")
    if scan is _scanned:
        model["states"] = sum(found.tally.values())
    if found.tally and question.name == "possible":
        return Solution(Witness(found.example(True)), model)
    if not found.tally:  # one state that counts for nothing shows that the givens can be met
        found = scan(sought, sought.meeting_the_givens(), effort, True)
    if not found.tally:
        raise Unsupported("it finds no state that meets the conditions")
    extreme = {"minimum": min, "maximum": max}.get(question.name)
    value = extreme(found.tally) if extreme else next(iter(found.tally))
    return Solution(record(found.example(value)), model)


def _is_valued(sought: Sought, one_will_do: bool) -> bool:
    return not (one_will_do or lists_events(sought.question))


def _scanned(sought: Sought, problem: Problem, effort: Effort, one_will_do: bool) -> Scanned:
    if not problem.is_refuted and math.prod(map(count_of, problem.variables)) > LIMIT:
        raise Unsupported("there are too many states to scan")
    from verifier.compile.counting.scanned import Scanned  # only now, since NumPy is slow to load

    scanned, paid = Scanned(sought, problem, _is_valued(sought, one_will_do)), 0
    for _ in scanned.run():
        if one_will_do and scanned.tally:
            break
        scan = scanned.scan
        work = (
            tuning.SCANNED_TERM * scan.evaluations + scan.entries // tuning.SCANNED_ENTRIES_PER_UNIT
        )
        work += tuning.SCANNED_CALL * scan.calls
        effort.reached = f"{scan.tried:,} assignments tried"
        effort.spend(work - paid)
        paid = work
    return scanned


def _merged(
    sought: Sought, problem: Problem, effort: Effort, one_will_do: bool
) -> ScannedByMerging:
    from verifier.compile.counting.merged import ScannedByMerging

    merged, paid = ScannedByMerging(sought, problem, _is_valued(sought, one_will_do)), 0
    is_a_side_question = one_will_do and sought.question.name != "possible"
    if not (is_a_side_question or problem.is_refuted or _can_merge(merged.stages)):
        raise Unsupported(NOTHING_MERGES)
    merging = merged.merging
    for _ in merged.run():
        work = tuning.MERGING_CALL * merging.calls + tuning.TABULATED_CASE * merging.tabulated
        work += merging.bytes // tuning.MERGED_BYTES_PER_UNIT
        work += merging.sorted // tuning.SORTED_ROWS_PER_UNIT
        effort.reached = f"{merging.depth} of {len(problem.variables)} slots filled"
        effort.spend(work - paid)
        paid = work
    return merged


def _can_merge(scan: Stages) -> bool:
    """Whether some variable repeats itself, or is forgotten before the end."""
    if any(stage.reduced is not stage.variable for stage in scan.stages):
        return True
    return any(stage.reduced not in scan.stages[-2].carried for stage in scan.stages[:-1])

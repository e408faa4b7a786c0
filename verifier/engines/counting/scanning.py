"""Spaces that are too large for the evaluator, but not for NumPy once they have been narrowed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.symbolic import never
from verifier.compile.terms import cone
from verifier.compile.version2 import NARROW
from verifier.compile.wide import count_of
from verifier.engines import costs
from verifier.engines.engine import Description, Effort, Solution
from verifier.kernel.proofs.counting import ScannedTally, Witness
from verifier.language.domains import slot_size
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.model.tallies import space

if TYPE_CHECKING:
    from verifier.compile.counting.scanned import Scanned

LIMIT = 10**13  # assignments, most of which the constraints may drop early


def solve(question: Question, effort: Effort) -> Solution:
    is_wide = max(map(slot_size, question.instance.start_domains), default=0) > NARROW
    if space(question) > LIMIT and not is_wide:  # so narrowing could hardly help
        raise Unsupported("there are too many states to scan")
    sought = Sought(question)
    effort.spend(costs.COMPILED_TERM * len(cone([sought.fails, sought.given, sought.value])))
    if question.name in ("minimum", "maximum") and not sought.is_a_number:
        raise Unsupported("only numbers can be optimised by a scan")
    model: Description = {"solver": "scan"}
    if not never(sought.fails):
        found = _scanned(sought, sought.failing(), effort, one_will_do=True)
        if found.tally:
            return Solution(Witness(found.example(next(iter(found.tally)))), model)
    found = _scanned(sought, sought.to_be_listed(), effort, one_will_do=question.name == "possible")
    model["states"] = sum(found.tally.values())
    if found.tally and question.name == "possible":
        return Solution(Witness(found.example(True)), model)
    if not found.tally:  # one state that counts for nothing shows that the givens can be met
        found = _scanned(sought, sought.meeting_the_givens(), effort, one_will_do=True)
    if not found.tally:
        raise Unsupported("it finds no state that meets the conditions")
    extreme = {"minimum": min, "maximum": max}.get(question.name)
    value = extreme(found.tally) if extreme else next(iter(found.tally))
    return Solution(ScannedTally(found.example(value)), model)


def _scanned(sought: Sought, problem: Problem, effort: Effort, one_will_do: bool) -> Scanned:
    if not problem.is_refuted and math.prod(map(count_of, problem.variables)) > LIMIT:
        raise Unsupported("there are too many states to scan")
    from verifier.compile.counting.scanned import Scanned  # only now, since NumPy is slow to load

    scanned, paid = Scanned(sought, problem), 0
    for _ in scanned.run():
        if one_will_do and scanned.tally:
            break
        scan = scanned.scan
        work = costs.SCANNED_TERM * scan.evaluations + scan.entries // costs.ENTRIES_PER_UNIT
        work += costs.SCANNED_CALL * scan.calls
        effort.reached = f"{scan.tried:,} assignments tried"
        effort.spend(work - paid)
        paid = work
    return scanned

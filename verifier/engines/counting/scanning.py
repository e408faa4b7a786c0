"""Spaces that are too large for the evaluator: by backtracking, or by merging cases in arrays."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from verifier.compile.backtracking.gathering import Gathered
from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.counting.scanned import Scanned
from verifier.compile.machine.running import Machine
from verifier.compile.symbolic import never
from verifier.compile.terms import Term, cone, count_of
from verifier.engines import tuning
from verifier.engines.counting.board import NOTHING_MERGES, Blackboard
from verifier.engines.counting.orders import for_the_check, orders
from verifier.engines.engine import SECOND, Effort, Solution
from verifier.engines.laps import price_of
from verifier.engines.race import Entrant, Lap, Runner, race
from verifier.kernel.proofs.counting import MergedScan, ScannedTally, Witness
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import brief
from verifier.model.tallies import lists_events

if TYPE_CHECKING:
    from verifier.compile.constraints.stages import Stages
    from verifier.compile.counting.merged import ScannedByMerging

_HOPELESS = 10**6 * SECOND  # of work to come, for a scan that cannot end early
_Found = TypeVar("_Found", "Scanned", "ScannedByMerging")


def solve(
    question: Question, effort: Effort, board: Blackboard | None = None, ascending: bool = False
) -> Solution:
    sought = Sought(question, ascending, Gathered)
    scan = _Scan(sought, effort, board or Blackboard())
    found = _solved(sought, scan.of)
    if isinstance(found, Witness):
        return Solution(found, {"solver": "scan"})
    scanned, example = found
    order = tuple(x.data for x in for_the_check(scanned.search))
    if sought.sign:
        return Solution(ScannedTally(example, ascending, order), {"solver": "scan"})
    states = sum(scanned.tally.values())
    evidence = ScannedTally(example, ascending, order, states)
    return Solution(evidence, {"solver": "scan", "states": states})


def by_merging(question: Question, effort: Effort) -> Solution:
    """To count the multiples of 3 or 5 below 10**12 needs it."""
    sought = Sought(question)
    effort.spend(_compiling(sought))
    found = _solved(sought, partial(_merged, sought, effort))
    evidence = found if isinstance(found, Witness) else MergedScan(found[1])
    return Solution(evidence, {"solver": "merging"})


def _solved(
    sought: Sought, scan: Callable[[Problem, bool], _Found]
) -> Witness | tuple[_Found, State]:
    """The scan of the states that matter, and an example. `scan` is told whether one will do."""
    question = sought.question
    if sought.sign and not sought.is_a_number:
        raise Unsupported("only numbers can be optimised by a scan")
    if not never(sought.fails) and (found := scan(sought.failing(), True)).tally:
        return Witness(found.example(True))
    whole = found = scan(sought.to_be_listed(), question.name == "possible")
    if found.tally and question.name == "possible":
        return Witness(found.example(True))
    if not found.tally:  # one state that counts for nothing shows that the givens can be met
        found = scan(sought.meeting_the_givens(), True)
    if not found.tally:
        raise Unsupported("it finds no state that meets the conditions")
    extreme = {"minimum": min, "maximum": max}.get(question.name)
    value = extreme(found.tally) if extreme else next(iter(found.tally))
    return whole, found.example(value)


def _compiling(sought: Sought) -> int:
    return tuning.COMPILED_TERM * len(cone([sought.fails, sought.given, sought.value]))


def _is_valued(sought: Sought, one_will_do: bool) -> bool:
    return not (one_will_do or lists_events(sought.question))


class _Scan:
    """Backtracks in a few orders, which race. For an extreme they share their best state, with
    each other and with the solvers."""

    def __init__(self, sought: Sought, effort: Effort, board: Blackboard) -> None:
        sought.require_no_repeats()
        self._sought, self._effort, self._board = sought, effort, board
        effort.spend(int(_compiling(sought) * tuning.LEAST_SURCHARGE))
        # Planning cannot be paused, so it is paid for in advance.
        slots = sought.rules.slots
        values = sum(min(count_of(x), len(slots)) for x in slots)
        effort.spend(int(tuning.PLANNED_PAIR * len(slots) ** 2 + tuning.PLANNED_VALUE * values))

    def of(self, problem: Problem, one_will_do: bool) -> Scanned:
        sought = self._sought
        is_optimised = sought.sign and not one_will_do
        each = orders(problem, problem.rewritten(sought.value) if is_optimised else True)
        first = self._attempt(problem, next(each), one_will_do)

        def rival() -> Runner[Scanned]:
            if (order := next(each, None)) is None:
                return None
            return (yield from self._attempt(problem, order, one_will_do))

        entrants: list[Entrant[Scanned]] = [Entrant(first), Entrant(rival(), tuning.SECOND_ORDER)]
        running = race(entrants)
        try:
            while True:
                next(running)
        except StopIteration as end:
            found: Scanned | None = end.value
        if found is None:
            raise Unsupported("the states are too many to scan, or their numbers too large")
        return found

    def _attempt(
        self, problem: Problem, order: Sequence[Term], one_will_do: bool
    ) -> Runner[Scanned]:
        sought, effort = self._sought, self._effort
        valued = _is_valued(sought, one_will_do)
        may_end_early = sought.question.has(Trait.ONE_STATE)
        scanned = Scanned(sought, problem, valued, [x.data for x in order])
        search, machine, keys_paid = scanned.search, scanned.search.machine, 0
        spent = tuning.GENERATED_LINE * search.lines
        effort.spend(int(spent * tuning.LEAST_SURCHARGE))
        for lines in scanned.run():
            if one_will_do and scanned.tally:
                break
            if valued and sought.sign:
                self._share_the_best(scanned)
            work = price_of(lines, machine, tuning.BACKTRACKED_LINES_PER_UNIT)
            work += tuning.SCANNED_KEY * (search.keys_read - keys_paid)
            if machine.is_due:
                work += tuning.MACHINE_CODE + tuning.TRANSLATED_LINE * search.lines
            keys_paid, spent = search.keys_read, spent + work
            to_come = int(search.lines_to_come // tuning.BACKTRACKED_LINES_PER_UNIT)
            if not may_end_early and spent > SECOND and to_come > _HOPELESS:
                return None
            effort.reached = f"{sum(search.passed):,} partial states tried"
            effort.spend(1 + int(work * _surcharge(spent, to_come, machine)))
            yield Lap(work, to_come)
        return scanned

    def _share_the_best(self, scanned: Scanned) -> None:
        """A rival's state is only to be equalled, so that the scan ends with one of its own."""
        sign, board = self._sought.sign, self._board
        if scanned.tally:
            value = (min if sign > 0 else max)(scanned.tally)
            if board.offer(state := scanned.example(value), sign * value):
                self._effort.progress(Witness(state))
                self._effort.solving = f"the best value so far is {brief(value)}"
        if board.best is not None:
            scanned.search.beat(sign * (board.cost + 1))


def _surcharge(spent: int, to_come: int, machine: Machine) -> float:
    """A scan whose end is in sight pays less for its work, and one that may never end pays more.
    Early guesses are far too gloomy, so they only put off a trial in machine code."""
    outlook = math.sqrt(to_come / (spent + tuning.MACHINE_CODE) / tuning.FAIR_OUTLOOK)
    if machine.is_due:
        most = tuning.COMPILING_SURCHARGE
    elif machine.is_native and spent < tuning.NATIVE_TRIAL:
        most = tuning.LEAST_SURCHARGE
    else:
        most = tuning.MOST_SURCHARGE
    return min(max(outlook, tuning.LEAST_SURCHARGE), most)


def _merged(
    sought: Sought, effort: Effort, problem: Problem, one_will_do: bool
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

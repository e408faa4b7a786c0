"""Engines for counting questions. No one method suits all, so they share the work.

enumeration        the evaluator, on every state
aggregation        arrays that are read only by their totals and extremes
sweeping           a sweep, by one of the `plans`; `examples` reads a state off it
tables             CP-SAT, on how many items of each class lie in each zone
scanning           backtracking in one of the `orders`, or merging in arrays
arrangements       solvers find states, and SAT refutes any other; they talk on a `board`
shared, symmetry   the compiled question, and what it cannot tell apart
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeGuard

from verifier.compile.decimals import Decimals, dealt_domains
from verifier.engines import tuning
from verifier.engines.counting import enumeration
from verifier.engines.counting.board import NOTHING_MERGES, Blackboard
from verifier.engines.engine import Effort, Engine, Solution, require_level
from verifier.engines.graphs import reach
from verifier.engines.tuning import Stake
from verifier.kernel.proofs import COMPILED
from verifier.language import limits
from verifier.language.domains import Arrays, Subsets
from verifier.language.errors import Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import Domain
from verifier.model.tallies import space

Solve = Callable[[Question, Effort], Solution]


def engines(question: Question) -> list[Engine]:
    methods, is_modest = _Methods(), space(question) <= tuning.MODEST_SPACE
    if question.has(Trait.ONE_STATE):
        racers = _to_find_one(question, methods, is_modest)
    elif question.name == "count":
        racers = _to_count(question, methods, is_modest)
    else:
        racers = _for_a_chance(methods)
    if question.has(Trait.ONE_STATE) or question.name == "count":
        racers = _with_ascending_sets(question, racers)
    if not question.has(Trait.ONE_STATE) and _has_long_arrays(question):
        racers.insert(0, _compiled("search", "aggregates", _by_aggregates, tuning.AGGREGATES))
    # Enumeration trusts least and is sure to end. It pays in advance: so it goes first if it is
    # cheap, and otherwise once the others have been given about as much as it costs.
    share = sum(engine.share for engine in racers)
    return [Engine("search", _enumerate, tuning.ENUMERATION_TRIAL, share, "enumeration"), *racers]


class _Methods:
    """Each makes an engine from its stake. They share one board."""

    def __init__(self) -> None:
        self._board = Blackboard()

    def sat(self, stake: Stake) -> Engine:
        return _compiled("sat", "solutions", partial(_by_sat, board=self._board), stake)

    def cpsat(self, stake: Stake) -> Engine:
        return _compiled("cpsat", "solutions", partial(_by_cpsat, self._board), stake)

    def cells(self, stake: Stake) -> Engine:
        return _compiled("cpsat", "cells", partial(_by_cells, self._board), stake)

    def sweep(self, stake: Stake) -> Engine:
        return _compiled("search", "sweep", partial(_by_sweep, self._board), stake)

    def scan(self, stake: Stake) -> Engine:
        return _compiled("search", "scan", partial(_by_scan, board=self._board), stake)

    def merging(self, stake: Stake) -> Engine:
        return _compiled("search", "merging", partial(_by_merging, self._board), stake)


def _to_find_one(question: Question, by: _Methods, is_modest: bool) -> list[Engine]:
    if question.name == "possible":
        sat, merging = tuning.SAT_FOR_POSSIBLE, tuning.MERGING_FOR_POSSIBLE
    else:
        sat, merging = tuning.SAT_FOR_AN_EXTREME, tuning.MERGING_FOR_AN_EXTREME
    solver = by.sat(tuning.MODEST_SAT_FOR_ONE if is_modest else sat)
    if question.name == "possible":
        first = [solver, by.scan(tuning.SCAN_FOR_POSSIBLE)]
    else:
        scan = by.scan(tuning.SCAN_FOR_AN_EXTREME)
        first = [solver, scan] if is_modest else [scan, solver]
    return [
        *first,
        by.cpsat(tuning.CPSAT),
        by.sweep(tuning.SWEEP_FOR_ONE),
        by.cells(tuning.CELLS_FOR_ONE),
        by.merging(merging),
    ]


def _to_count(question: Question, by: _Methods, is_modest: bool) -> list[Engine]:
    scan, sat = by.scan(tuning.SCAN_FOR_A_COUNT), by.sat(tuning.SAT_FOR_A_COUNT)
    sweeps = [by.cells(tuning.CELLS_FOR_A_COUNT), by.sweep(tuning.SWEEP_FOR_A_COUNT)]
    last = [by.cpsat(tuning.CPSAT), by.merging(tuning.MERGING)]
    # Hands of cards are for sweeps, and a modest arrangement is likelier to be a puzzle.
    has_hands = any(isinstance(domain, Subsets) for domain in question.instance.start_domains)
    if has_hands and "given" not in question.instance.puzzle.rules:
        return [*sweeps, scan, sat, *last]
    return [scan, sat, *sweeps, *last] if is_modest else [scan, *sweeps, sat, *last]


def _for_a_chance(by: _Methods) -> list[Engine]:
    return [
        by.cells(tuning.CELLS_FOR_A_CHANCE),
        by.sweep(tuning.SWEEP_FOR_A_CHANCE),
        by.scan(tuning.SCAN_FOR_A_CHANCE),
        by.sat(tuning.SAT_FOR_A_CHANCE),
        by.cpsat(tuning.CPSAT),
        by.merging(tuning.MERGING),
    ]


def _with_ascending_sets(question: Question, racers: list[Engine]) -> list[Engine]:
    sets = list(filter(_is_sparse_set, question.instance.start_domains))
    if not sets:
        return racers
    by_sat, by_scan = partial(_by_sat, ascending=True), partial(_by_scan, ascending=True)
    # With a slot for each candidate, unrolling is dear and cannot be paused.
    advance = tuning.UNROLLED_SLOT * sum(len(x.pool) for x in sets)
    sat = _compiled("sat", "ascending solutions", by_sat, tuning.ASCENDING_SAT)
    scan = _compiled("search", "ascending scan", by_scan, tuning.ASCENDING_SCAN)
    return [
        *([sat, scan] if question.name == "possible" else [scan, sat]),
        *(x._replace(solve=partial(_after_paying, advance, x.solve)) for x in racers),
    ]


def _has_long_arrays(question: Question) -> bool:
    arrays = [domain for domain in question.instance.start_domains if isinstance(domain, Arrays)]
    return sum(x.length * x.slot_size for x in arrays) > tuning.SHORT_ARRAYS


def _is_sparse_set(domain: Domain) -> TypeGuard[Subsets]:
    """Whether it chooses a few integers from so many that they are best taken in order."""
    if not (
        isinstance(domain, Subsets) and domain.length and domain.size > tuning.FEW_ARRANGEMENTS
    ):
        return False
    is_sparse = domain.length <= min(
        tuning.ASCENDING_MEMBERS, len(domain.pool) // tuning.ASCENDING_SPARSITY
    )
    return is_sparse and all(type(x) is int for x in domain.pool)


def _after_paying(advance: int, solve: Solve, question: Question, effort: Effort) -> Solution:
    effort.spend(advance)
    return solve(question, effort)


def _compiled(name: str, method: str, solve: Solve, stake: Stake) -> Engine:
    def at_its_level(question: Question, effort: Effort) -> Solution:
        gives_a_witness = question.name == "possible" and method != "cells"
        if not gives_a_witness:
            require_level(COMPILED, effort.require)
        return solve(question, effort)

    return Engine(name, at_its_level, stake.trial, stake.share, method)


def _enumerate(question: Question, effort: Effort) -> Solution:
    """A long question costs more in each state."""
    if tuning.FEW_ARRANGEMENTS < (size := space(question)) <= enumeration.LIMIT:
        effort.spend(enumeration.cost(question))  # so that it compiles only if it is needed
        effort.spend(size * _length(question) // tuning.TERMS_PER_UNIT)
    return enumeration.solve(question, effort)


def _length(question: Question) -> int:
    from verifier.compile.counting.problems import Sought
    from verifier.compile.terms import cone

    with suppress(Unsupported):
        sought = Sought(question)
        return len(cone([sought.given, sought.value]))
    return 0


def _pay_for_dealing(board: Blackboard, question: Question, effort: Effort) -> None:
    """Cells and sweeps tabulate each slot's values before they can first be paused."""
    sizes = (10 if isinstance(d, Decimals) else d.slot_size for d in dealt_domains(question))
    values = max(sizes, default=0)
    if values > limits.ITEMS:
        raise Unsupported("a variable has too many values to tabulate")
    dear = question.has(Trait.ONE_STATE) or _calls_sorted(question)
    effort.spend(tuning.DEALT_VALUE * values + (tuning.DEALT_PAIR * values**2 if dear else 0))
    effort.spend(tuning.DEALT_TERM * board.terms)


def _calls_sorted(question: Question) -> bool:
    formulas = [formula.node for formula in question.arguments.values()]
    nodes = reach([*formulas, *question.instance.puzzle.rules.values()], lambda node: node.parts)
    return any(node.op == "apply" and node.data[0] == "sorted" for node in nodes)


# Each method is imported at its first turn, since most questions are settled before all have one.


def _by_sat(
    question: Question, effort: Effort, board: Blackboard | None = None, ascending: bool = False
) -> Solution:
    from verifier.engines.counting import arrangements

    return arrangements.by_sat(question, effort, board, ascending)


def _by_cpsat(board: Blackboard, question: Question, effort: Effort) -> Solution:
    from verifier.engines.counting import arrangements

    return arrangements.by_cpsat(question, effort, board)


def _by_cells(board: Blackboard, question: Question, effort: Effort) -> Solution:
    _pay_for_dealing(board, question, effort)
    from verifier.engines.counting import tables

    return tables.solve(question, effort)


def _by_sweep(board: Blackboard, question: Question, effort: Effort) -> Solution:
    _pay_for_dealing(board, question, effort)
    from verifier.engines.counting import sweeping

    return sweeping.solve(question, effort)


def _by_scan(
    question: Question, effort: Effort, board: Blackboard | None = None, ascending: bool = False
) -> Solution:
    from verifier.engines.counting import scanning

    return scanning.solve(question, effort, board, ascending)


def _by_aggregates(question: Question, effort: Effort) -> Solution:
    from verifier.engines.counting import aggregation

    return aggregation.solve(question, effort)


def _by_merging(board: Blackboard, question: Question, effort: Effort) -> Solution:
    """It pays in advance, so that a question which a solver soon settles loads nothing more."""
    if question.has(Trait.ONE_STATE) and not board.has_sums:
        raise Unsupported("there is no arithmetic, in which it might beat sat")
    if board.nothing_merges:
        raise Unsupported(NOTHING_MERGES)
    part = tuning.EXTREME_STAGING if question.name in ("minimum", "maximum") else 1
    effort.spend(int(part * tuning.STAGING) + tuning.DEALT_TERM * board.terms)
    from verifier.engines.counting import scanning

    return scanning.by_merging(question, effort)

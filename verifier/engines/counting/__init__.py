"""Engines for counting questions. No one method suits all, so they share the work."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TypeGuard

from verifier.compile.decimals import Decimals, dealt_domains
from verifier.engines import costs
from verifier.engines.counting import enumeration
from verifier.engines.counting.board import NOTHING_MERGES, Noticeboard
from verifier.engines.engine import SECOND, Effort, Engine, Solution, require_level
from verifier.engines.graphs import reach
from verifier.kernel.proofs import COMPILED
from verifier.language import limits
from verifier.language.domains import Arrays, Subsets, slot_size
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import Domain
from verifier.model.tallies import space

Solve = Callable[[Question, Effort], Solution]
_FINDS_ONE = ("possible", "minimum", "maximum")
_FEW = 10_000  # states, beyond which the length of the question is worth pricing
_SHORT = 150  # items of arrays times their values; other methods explain so few case by case
_MODEST = 10**8
_MEMBERS, _SPARSE = 10, 3  # the most in a set that is taken in order, and candidates for each


def engines(question: Question) -> list[Engine]:
    board = Noticeboard()
    sat = partial(_compiled, "sat", "solutions", partial(_late, "arrangements.by_sat", board=board))
    cpsat = partial(
        _compiled, "cpsat", "solutions", partial(_late, "arrangements.by_cpsat", board=board)
    )
    cells = partial(_compiled, "cpsat", "cells", partial(_dealt, board, "tables.solve"))
    sweep = partial(_compiled, "search", "sweep", partial(_dealt, board, "sweeping.solve"))
    scan = partial(_compiled, "search", "scan", partial(_late, "scanning.solve"))
    merging = partial(_compiled, "search", "merging", partial(_merging, board))
    # Each has its trial in tenths of a second, and then its share. A scan is sure to end soon if
    # the space is modest.
    modest, domains = space(question) <= _MODEST, question.instance.start_domains
    if question.name in _FINDS_ONE:
        # CP-SAT is often quick to an optimum, which spares SAT the climb.
        lead, merges = (10, 6) if question.name == "possible" else (1, 20)
        first = [sat(3, 6), scan(10, 12)] if modest else [sat(lead, 24), scan(1, 1)]
        racers = [*first, cpsat(2, 1), sweep(1, 1), cells(1, 0.5), merging(1, merges)]
    elif question.name == "count":
        sweeps = [cells(1, 1), sweep(1, 4)]
        solvers = [sat(5, 12), scan(3, 3) if modest else scan(1, 1), cpsat(2, 1)]
        # Hands of cards are for sweeps, and a modest arrangement is likelier to be a puzzle.
        hands = any(isinstance(domain, Subsets) for domain in domains)
        racers = [solvers[0], *sweeps, *solvers[1:]] if modest and not hands else sweeps + solvers
    else:  # chances and means are seldom about so few states that a solver could list them
        racers = [cells(1, 2), sweep(16, 8), scan(2, 4 if modest else 1), sat(2, 1), cpsat(2, 1)]
    if question.name not in _FINDS_ONE:
        racers.append(merging(1, 10))
    if question.name in (*_FINDS_ONE, "count") and (few := list(filter(_is_a_few, domains))):
        # With a slot for each candidate, unrolling is dear and cannot be paused.
        advance = costs.UNROLLED_SLOT * sum(len(x.pool) for x in few)
        racers = [x._replace(solve=partial(_after_paying, advance, x.solve)) for x in racers]
        by_sat = partial(_late, "arrangements.by_sat", ascending=True)
        by_scan = partial(_late, "scanning.solve", ascending=True)
        racers[:0] = [
            _compiled("sat", "ascending solutions", by_sat, 5, 36),
            _compiled("search", "ascending scan", by_scan, 10 if modest else 1, 8 if modest else 1),
        ]
    arrays = [domain for domain in domains if isinstance(domain, Arrays)]
    if question.name not in _FINDS_ONE and sum(x.length * slot_size(x) for x in arrays) > _SHORT:
        solve = partial(_late, "aggregation.solve")
        racers.insert(0, _compiled("search", "aggregates", solve, 4, 8))
    # Enumeration trusts least and is sure to end. It pays in advance: so it goes first if it is
    # cheap, and otherwise once the others have been given about as much as it costs.
    share = sum(engine.share for engine in racers)
    return [Engine("search", _enumerate, SECOND // 5, share, "enumeration"), *racers]


def _is_a_few(domain: Domain) -> TypeGuard[Subsets]:
    """Whether it chooses a few integers from so many that they are best taken in order."""
    if not (isinstance(domain, Subsets) and domain.length and domain.size > _FEW):
        return False
    is_sparse = domain.length <= min(_MEMBERS, len(domain.pool) // _SPARSE)
    return is_sparse and all(type(x) is int for x in domain.pool)


def _after_paying(advance: int, solve: Solve, question: Question, effort: Effort) -> Solution:
    effort.spend(advance)
    return solve(question, effort)


def _compiled(name: str, method: str, solve: Solve, tenths: int, share: float) -> Engine:
    def at_its_level(question: Question, effort: Effort) -> Solution:
        gives_a_witness = question.name == "possible" and method != "cells"
        if not gives_a_witness:
            require_level(COMPILED, effort.require)
        return solve(question, effort)

    return Engine(name, at_its_level, tenths * SECOND // 10, share, method)


def _enumerate(question: Question, effort: Effort) -> Solution:
    """A long question costs more in each state."""
    if _FEW < (size := space(question)) <= enumeration.LIMIT:
        effort.spend(enumeration.cost(question))  # so that it compiles only if it is needed
        effort.spend(size * _length(question) // costs.TERMS_PER_UNIT)
    return enumeration.solve(question, effort)


def _length(question: Question) -> int:
    from verifier.compile.counting.problems import Sought
    from verifier.compile.terms import cone

    with suppress(Unsupported):
        sought = Sought(question)
        return len(cone([sought.given, sought.value]))
    return 0


def _dealt(board: Noticeboard, solver: str, question: Question, effort: Effort) -> Solution:
    """These tabulate each slot's values before they can first be paused, so they pay in advance."""
    sizes = (10 if isinstance(d, Decimals) else slot_size(d) for d in dealt_domains(question))
    values = max(sizes, default=0)
    if values > limits.ITEMS:
        raise Unsupported("a variable has too many values to tabulate")
    dear = question.name in _FINDS_ONE or _calls_sorted(question)
    effort.spend(costs.DEALT_VALUE * values + (costs.DEALT_PAIR * values**2 if dear else 0))
    effort.spend(costs.DEALT_TERM * board.terms)
    return _late(solver, question, effort)


def _merging(board: Noticeboard, question: Question, effort: Effort) -> Solution:
    """It pays in advance, so that a question which a solver soon settles loads nothing more."""
    if question.name in _FINDS_ONE and not board.has_sums:
        raise Unsupported("there is no arithmetic, in which it might beat sat")
    if board.is_tangled:
        raise Unsupported(NOTHING_MERGES)
    effort.spend(costs.STAGING + costs.DEALT_TERM * board.terms)
    return _late("scanning.by_merging", question, effort)


def _calls_sorted(question: Question) -> bool:
    formulas = [formula.node for formula in question.arguments.values()]
    nodes = reach([*formulas, *question.instance.puzzle.rules.values()], lambda node: node.parts)
    return any(node.op == "apply" and node.data[0] == "sorted" for node in nodes)


def _late(solver: str, question: Question, effort: Effort, **shared: object) -> Solution:
    """Imported at its first turn, since most questions are settled before all have had one."""
    module, function = solver.split(".")
    solve = getattr(import_module(f"{__name__}.{module}"), function)
    found: Solution = solve(question, effort, **shared)
    return found

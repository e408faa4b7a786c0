"""Chooses the kernel's space for a search over sets of states: shifts, or arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import distinct_of
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.strategy.classes import classes_of
from verifier.engines.strategy.explorer import Listing, explorer_of
from verifier.engines.strategy.objective import Chooser, Objective
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs.strategy import ADAPTIVE, BLIND, PAIRS, Grouping
from verifier.kernel.strategy.arrays.classes import CompiledClasses, merged
from verifier.kernel.strategy.arrays.space import ArraySpace
from verifier.kernel.strategy.arrays.table import Table
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.spaces import Space
from verifier.language.errors import Unsupported
from verifier.language.values import INF


class Chosen(NamedTuple):
    space: Space
    grouping: Grouping  # which describes it, as evidence
    listing: Listing
    table: Callable[[], Table]  # of its classes
    price_of_shifts: int = 0

    @property
    def on_arrays(self) -> bool:
        return isinstance(self.space, ArraySpace)

    def price(self, mask: int, by_leaders: bool = False) -> int:
        """The effort of trying every step on a set, roughly."""
        if self.on_arrays:
            entries = mask.bit_count() * self.table().after[:1].size
            entries //= tuning.MOVES_PER_LEADER if by_leaders else 1
            return tuning.SET_ON_ARRAYS + entries // tuning.SPLIT_ENTRIES_PER_UNIT
        return self.price_of_shifts


def _price_of_shifts(space: SetSpace) -> int:
    shifts = sum(tuning.STEP_TRIED + sum(map(len, step.branches)) for step in space.steps)
    return tuning.SET_EXPANDED + shifts // tuning.SHIFTS_PER_UNIT


def by_steps(space: Space, step_for: Callable[[int], int]) -> Chooser:
    return lambda sets: space.move(step_for(space.masks(sets)[0]))


def space_for(
    objective: Objective,
    view: str,
    effort: Effort,
    draws: int | None = None,
    most_edges: int | None = None,
    merging: bool = True,
) -> Chosen:
    """Given `most_edges`, its steps are shifts. Without `merging`, each state is a class."""
    instance, priced = objective.instance, objective.priced
    explorer = instance.derived(explorer_of)
    explorer.explore(INF, effort)
    listing = explorer.listing(draws, priced, effort)
    if view == ADAPTIVE and not objective.as_plan and _ends_are_stops(objective, listing):
        listing = explorer.without_ends(listing, priced)
    classes = classes_of(listing.table, effort) if merging else tuple(range(listing.table.gone))
    for_the_evaluator = explorer.is_for_the_evaluator(listing, effort)
    has_tolls = bool(listing.table.tolls.any())
    if has_tolls and (view != ADAPTIVE or effort.require == RULES or not listing.compiled):
        raise Unsupported("a cost that varies needs compiled rules, and a player who adapts")
    # Both levels give the same space, and a search may need no lower bound at all.
    is_tiny = listing.evaluations <= tuning.AFFORDABLE_TABLE // 10 and not has_tolls
    quickest = Grouping(listing.listed(is_tiny), classes, view)
    evidence = Grouping(listing.listed(for_the_evaluator and not has_tolls), classes, view)
    table = cache(partial(merged, listing.table, classes, view != BLIND))
    try:
        if quickest.listed is listing.compiled:
            compiled = instance.derived(CompiledClasses, quickest, priced).table
            table = cache(lambda: compiled)
            if compiled.after.size > (most_edges or INF):
                raise Unsupported("the formula over listed states would be too large")
            needs_shifts = for_the_evaluator or view == PAIRS or most_edges
            if has_tolls or not (needs_shifts or _suits_shifts(compiled)):
                return Chosen(
                    instance.derived(ArraySpace, quickest, priced), evidence, listing, table
                )
        space = instance.derived(SetSpace, quickest, priced)
    except Rejected as fault:  # of the compiled rules
        raise Unsupported(str(fault)) from fault
    effort.spend(len(set(classes)) * listing.table.after[:1].size // tuning.STEP_ENTRIES_PER_UNIT)
    return Chosen(space, evidence, listing, table, _price_of_shifts(space))


def _ends_are_stops(objective: Objective, listing: Listing) -> bool:
    """Whether the player sees the goal come, or else cannot lose it again. It is then as good as a
    stop, and counting knows more about stops. A right guess in Mastermind may be worded so."""
    table = listing.table
    if "know" in objective.play.rules or not (is_end := table.endings >= 0).any():
        return False
    reaches_one = np.append(is_end, [False, False]).take(table.after)
    if (reaches_one[is_end] | (table.after[is_end] == table.gone)).all():
        return True
    at_ends, elsewhere = (
        np.bincount(table.seen[x]).nonzero()[0] for x in (reaches_one, ~reaches_one)
    )
    starts = (is_end[listing.places(possible)].any() for possible in objective.start.values())
    return not (np.isin(at_ends, elsewhere).any() or any(starts))


def only_stops(table: Table) -> bool:
    """Whether no move can lose, show anything, or change a state."""
    after, states = table.after, np.arange(table.gone, dtype=table.after.dtype)[:, None, None]
    return len(table.outcomes) <= 2 and bool(((after == states) | (after == table.gone)).all())


def _suits_shifts(table: Table) -> bool:
    after, states = table.after, np.arange(table.gone)[:, None, None]
    if after.size <= tuning.SMALL_TABLE:
        return True
    if table.gone > tuning.SHIFTED_STATES:
        return False
    if only_stops(table):
        return True  # shifts know more about such moves
    if len(table.costs) > tuning.FEW_SHIFTS:
        return False
    branches = table.seen * np.int64(len(table.costs)) + np.arange(len(table.costs))
    shifts = (branches * 2 * table.gone + after - states)[after < table.gone]
    return len(distinct_of(shifts)) <= tuning.FEW_SHIFTS

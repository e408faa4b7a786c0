"""Plans that might make a sweep cheap. Any of them would make it right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from verifier.bits import bit_set, members
from verifier.compile.counting.cells import CellRewriter, ItemClass
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.relabelling import uses_of
from verifier.compile.counting.residuals import Residual, below
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.engines import tuning
from verifier.engines.counting.shared import work_of
from verifier.engines.counting.symmetry import classes_of, zones_of
from verifier.language.errors import Unsupported


def plans(dealt: DealtQuestion, root: Residual) -> Iterator[SweepPlan]:
    """The likeliest first. Plans that differ only within zones would cost the same: one is kept."""
    zone_of = {slot: z for z, zone in enumerate(zones_of(dealt, root)) for slot in zone}
    seen = set()
    for plan in _candidates(dealt, root):
        rows = tuple((zone_of[row[0]], len(row)) for row in plan.rows)
        if (key := (rows, tuple(plan.columns), plan.sieve, plan.relabel)) not in seen:
            seen.add(key)
            yield plan


def _candidates(dealt: DealtQuestion, root: Residual) -> Iterator[SweepPlan]:
    zones, deals = zones_of(dealt, root), range(len(dealt.deals))
    classes = Counter(column.deal for column in classes_of(dealt, root, deals))
    wide = [z for z in zones if len(z) > 1 and classes[dealt.deal_of[z[0]]] > 2]
    rows = [row for zone in zones for row in ([[s] for s in zone] if zone in wide else [zone])]
    tied = [rows[i] for i in tightest_order(root, rows)]
    orders = [tied] if tied == rows else [tied, rows]
    shuffles = [d for d, deal in enumerate(dealt.deals) if not deal.replace and deal.repeats == 1]
    compares = any(classes[d] > 2 and uses_of(root, d).comparisons for d in shuffles)
    if wide and len(zones) > len(wide):  # the other slots may leave few classes for the wide zones
        yield SweepPlan(sorted(zones, key=len))
    yield SweepPlan(tied, relabel=compares)
    if wide:
        with suppress(Unsupported):
            yield from _by_columns(dealt, root, wide, [row for row in tied if row in zones])
    yield from (SweepPlan(order, relabel=compares) for order in orders[1:])
    mentions = Counter(x.data[0] for x in below(root) if x.op == "leaf")
    if (busiest := sorted(tied, key=lambda row: -mentions[row[0]])) not in orders:
        # As in p[p[0]], one slot may say which others matter.
        yield SweepPlan(busiest, relabel=compares)
    if shuffles:
        yield SweepPlan([[slot] for row in tied for slot in row], sieve=True)
    if any(classes[d] > 2 for d in shuffles):
        yield from (SweepPlan(order, relabel=not compares) for order in orders)
    if len(rows) > 1:
        yield SweepPlan(rows[::-1], relabel=compares)


def _by_columns(
    dealt: DealtQuestion, root: Residual, zones: list[list[int]], rows: list[list[int]]
) -> Iterator[SweepPlan]:
    columns = classes_of(dealt, root, sorted({dealt.deal_of[zone[0]] for zone in zones}))
    cells = _rewriter(dealt, tuple(map(tuple, zones)), tuple(columns))
    groups = [[cells.variable(z, c) for z in range(len(zones))] for c in range(len(columns))]
    tied = [columns[c] for c in tightest_order(_rewritten(cells, root), groups)]
    yield SweepPlan(rows, zones, tied)
    if tied != columns:
        yield SweepPlan(rows, zones, columns)


def sweep_by(dealt: DealtQuestion, root: Residual, plan: SweepPlan) -> Sweep:
    """Raises Unsupported if it would take too long to begin."""
    cells = _rewriter(dealt, tuple(map(tuple, plan.zones)), tuple(plan.columns))
    _rewritten(cells, root)
    return Sweep(dealt, root, plan, cells)


@lru_cache(maxsize=4)
def _rewriter(
    dealt: DealtQuestion, zones: tuple[tuple[int, ...], ...], columns: tuple[ItemClass, ...]
) -> CellRewriter:
    """Rewriting is costly, and is wanted both to choose a plan and to run it."""
    return CellRewriter(dealt, zones, columns)


def _rewritten(cells: CellRewriter, root: Residual) -> Residual:
    events = cells.build.events
    limit = work_of(events) + tuning.REWRITING_WORK

    def watch(cases: int) -> None:
        if work_of(events) + cases > limit:
            raise Unsupported("the question is too intricate to be put in terms of counts")

    return cells.rewritten(root, watch)


def least_work(dealt: DealtQuestion, root: Residual, plan: SweepPlan) -> int:
    """About what its rows would cost if every layer had but one node."""
    if not plan.rows:
        return 0
    slots, deal = bit_set(plan.rows[0]), dealt.deal_of[plan.rows[0][0]]
    touched = [x for x in below(root) if x.variables & slots]
    build, argument = tuning.EVENT_PRICES["builds"], tuning.EVENT_PRICES["arguments"]
    draw = int(sum(build + argument * len(x.args) for x in touched))
    if plan.relabel:
        draw += tuning.RELABELLED_LEAF * len(uses_of(root, deal).leaves)
    return len(set(dealt.leaders(deal, root))) * draw * len(plan.rows) // 2


def tightest_order(root: Residual, groups: Sequence[Sequence[int]]) -> list[int]:
    """Orders groups of variables, so as to finish each part of the residual soon after starting."""
    spans = {part.variables for part in below(root) if part.args}
    if len(spans) * len(groups) > tuning.ORDERING_WORK // 10:
        return list(range(len(groups)))
    owner = {variable: g for g, group in enumerate(groups) for variable in group}
    distinct = {frozenset(owner[v] for v in members(span) if v in owner) for span in spans}
    parts = [set(part) for part in sorted(map(sorted, distinct)) if 1 < len(part) < len(groups)]
    if sum(len(part) ** 2 for part in parts) > tuning.ORDERING_WORK:
        return list(range(len(groups)))
    pull = dict.fromkeys(range(len(groups)), 0)
    share = [0] * len(parts)
    order = []
    while pull:
        order.append(chosen := max(pull, key=pull.__getitem__))
        del pull[chosen]
        for p, part in enumerate(parts):
            if chosen in part:
                part.remove(chosen)
                earlier, share[p] = share[p], 10**12 // max(len(part), 1) ** 2
                for other in part:
                    pull[other] += share[p] - earlier
    return order

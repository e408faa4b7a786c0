"""Plans that might make a sweep cheap. Any of them would make it right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verifier.bits import bit_set, members
from verifier.compile.counting.cells import cells_of
from verifier.compile.counting.outcome import Outcome
from verifier.compile.counting.relabelling import uses_of
from verifier.compile.counting.residuals import Residual, below
from verifier.compile.counting.sweep import Plan
from verifier.compile.terms import Unsupported
from verifier.engines.counting.symmetry import classes_of, zones_of

_ORDERING_LIMIT = 2_000_000


def plans(outcome: Outcome, root: Residual) -> Iterator[Plan]:
    """The likeliest first."""
    zones, deals = zones_of(outcome, root), range(len(outcome.deals))
    classes = Counter(column.deal for column in classes_of(outcome, root, deals))
    wide = [z for z in zones if len(z) > 1 and classes[outcome.deal_of[z[0]]] > 2]
    rows = [row for zone in zones for row in ([[s] for s in zone] if zone in wide else [zone])]
    tied = [rows[i] for i in tightest_order(root, rows)]
    orders = [tied] if tied == rows else [tied, rows]
    shuffles = [d for d, deal in enumerate(outcome.deals) if not deal.replace and deal.repeats == 1]
    compares = any(classes[d] > 2 and uses_of(root, d).comparisons for d in shuffles)
    if wide and len(zones) > len(wide):  # the other slots may leave few classes for the wide zones
        yield Plan(sorted(zones, key=len))
    yield Plan(tied, relabel=compares)
    if wide:
        with suppress(Unsupported):
            yield from _by_columns(outcome, root, wide, [row for row in tied if row in zones])
    yield from (Plan(order, relabel=compares) for order in orders[1:])
    mentions = Counter(x.data[0] for x in below(root) if x.op == "leaf")
    if (busiest := sorted(tied, key=lambda row: -mentions[row[0]])) not in orders:
        yield Plan(busiest, relabel=compares)  # as in p[p[0]], one slot may say which others matter
    if shuffles:
        yield Plan([[slot] for row in tied for slot in row], sieve=True)
    if any(classes[d] > 2 for d in shuffles):
        yield from (Plan(order, relabel=not compares) for order in orders)
    if len(rows) > 1:
        yield Plan(rows[::-1], relabel=compares)


def _by_columns(
    outcome: Outcome, root: Residual, zones: list[list[int]], rows: list[list[int]]
) -> Iterator[Plan]:
    columns = classes_of(outcome, root, sorted({outcome.deal_of[zone[0]] for zone in zones}))
    cells = cells_of(outcome, zones, columns)
    groups = [[cells.variable(z, c) for z in range(len(zones))] for c in range(len(columns))]
    tied = [columns[c] for c in tightest_order(cells.rewritten(root), groups)]
    yield Plan(rows, zones, tied)
    if tied != columns:
        yield Plan(rows, zones, columns)


def least_work(outcome: Outcome, root: Residual, plan: Plan) -> int:
    """About what its rows would cost if every layer had but one node."""
    if not plan.rows:
        return 0
    slots, deal = bit_set(plan.rows[0]), outcome.deal_of[plan.rows[0][0]]
    draw = sum(4 + len(x.args) // 2 for x in below(root) if x.variables & slots)
    if plan.relabel:
        draw += 10 * len(uses_of(root, deal).leaves)
    return len(set(outcome.leaders(deal, root))) * draw * len(plan.rows) // 2


def tightest_order(root: Residual, groups: Sequence[Sequence[int]]) -> list[int]:
    """Orders groups of variables, so as to finish each part of the residual soon after starting."""
    spans = {part.variables for part in below(root) if part.args}
    if len(spans) * len(groups) > _ORDERING_LIMIT // 10:
        return list(range(len(groups)))
    owner = {variable: g for g, group in enumerate(groups) for variable in group}
    distinct = {frozenset(owner[v] for v in members(span) if v in owner) for span in spans}
    parts = [set(part) for part in sorted(map(sorted, distinct)) if 1 < len(part) < len(groups)]
    if sum(len(part) ** 2 for part in parts) > _ORDERING_LIMIT:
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

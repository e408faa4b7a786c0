"""Reads a state with a given value off a finished sweep, whose plan must be literal."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from verifier.compile.counting.sweep import Filling, Sweep, SweepNode
from verifier.language.instance import State
from verifier.language.values import Value


def _path_to(sweep: Sweep, value: Value) -> list[tuple[SweepNode, Filling]]:
    """Depth first, to a node with this value; there must be one."""
    seen: set[tuple[int, SweepNode]] = set()
    pending: list[tuple[SweepNode, list[tuple[SweepNode, Filling]]]] = [(sweep.start, [])]
    while True:
        node, path = pending.pop()
        if node[0].variables:
            for branch, _, after in reversed(sweep.branches(len(path), *node)):
                if (len(path), after) not in seen:
                    seen.add((len(path), after))
                    pending.append((after, [*path, (node, branch)]))
        elif node[0].data == value:
            return path


def state_with(sweep: Sweep, value: Value) -> State:
    """Deals real items along a path of the sweep, and then whatever is left."""
    dealt, plan = sweep.dealt, sweep.plan
    left = [list(deal.copies) for deal in dealt.deals]
    held: dict[int, int] = {}

    def give(slot: int, items: Iterable[int]) -> None:
        d = dealt.deal_of[slot]
        held[slot] = next(item for item in items if left[d][item])
        left[d][held[slot]] -= not dealt.deals[d].replace

    path = _path_to(sweep, value)
    for (residual, _), branch in path[: len(plan.rows)]:
        for slot, leader in branch.choice:
            d = dealt.deal_of[slot]
            leaders = dealt.leaders(d, residual)
            alike = (item for item, other in enumerate(leaders) if other == leader)
            named = (c.items for c in plan.columns if c.deal == d and leader in c.items)
            give(slot, next(named, alike))
    empty = [list(zone) for zone in plan.zones]
    for column, (_, branch) in zip(plan.columns, path[len(plan.rows) :]):
        own = [
            zone for z, zone in enumerate(empty) if dealt.deal_of[plan.zones[z][0]] == column.deal
        ]
        for zone, (_, count) in zip(own, branch.choice):
            for _ in range(count):
                give(zone.pop(), column.items)
    unswept = plan.columns[max(len(path) - len(plan.rows), 0) :]
    for slot in itertools.chain(*empty):
        give(slot, (item for d, items in unswept if d == dealt.deal_of[slot] for item in items))
    for slot, d in dealt.deal_of.items():
        if slot not in held:
            give(slot, range(len(left[d])))
    return dealt.state(held)

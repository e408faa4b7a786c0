"""Finds the slots and the items that a question cannot tell apart."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from verifier.bits import members
from verifier.compile.counting.cells import ItemClass
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.residuals import Residual, below
from verifier.engines import tuning
from verifier.engines.counting.shared import work_of


def classes_of(dealt: DealtQuestion, root: Residual, deals: Iterable[int]) -> list[ItemClass]:
    found: dict[tuple[int, int], list[int]] = {}
    for d in deals:
        for item, leader in enumerate(dealt.leaders(d, root)):
            found.setdefault((d, leader), []).append(item)
    return [ItemClass(d, tuple(items)) for (d, _), items in found.items()]


@lru_cache(maxsize=1)
def zones_of(dealt: DealtQuestion, root: Residual) -> list[list[int]]:
    """The slots that the root mentions, in zones. A cheap test proposes; `is_zone` decides."""
    parts = below(root)
    groups = {part.variables for part in parts}
    around: dict[int, list[int]] = {slot: [] for slot in members(root.variables)}
    for group in sorted(groups, key=int.bit_count):
        for slot in members(group):
            around[slot].append(group)
    profiles: dict[int, set[Hashable]] = {slot: set() for slot in around}
    for part in parts:
        if part.op == "leaf":
            profiles[part.data[0]].add(part.data[1])

    def may_swap(a: int, b: int) -> bool:
        both = 1 << a | 1 << b
        return all(group >> b & 1 or group ^ both in groups for group in around[a])

    def swaps(a: int, b: int) -> bool:
        return work_of(dealt.residuals.events) < deadline and dealt.is_zone([a, b], root)

    deadline = work_of(dealt.residuals.events) + tuning.ZONE_SEARCH
    alike: dict[Hashable, list[list[int]]] = {}
    for slot in around:
        _place(slot, alike.setdefault((frozenset(profiles[slot]), len(around[slot])), []), may_swap)
    zones: list[list[int]] = []
    for proposal in (proposal for proposals in alike.values() for proposal in proposals):
        pieces = [proposal]
        if not dealt.is_zone(proposal, root):
            pieces = []
            for slot in proposal:
                _place(slot, pieces, swaps)
        zones += pieces
    return sorted(zones)


def _place(slot: int, zones: list[list[int]], alike: Callable[[int, int], bool]) -> None:
    """Add the slot to a zone that it fits, trying only the latest few, or else start one."""
    for zone in zones[: -tuning.ZONES_TRIED - 1 : -1]:
        if alike(zone[0], slot):
            zone.append(slot)
            return
    zones.append([slot])

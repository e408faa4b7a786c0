"""The space of states as independent deals, and the few formulas that count them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from verifier.compile.shapes import Shape
from verifier.language.domains import Listed, Permutations, Subsets
from verifier.language.values import Domain, Value


class Deal(NamedTuple):
    """Each slot gets one copy of an item; copies count as different objects.

    A set of k out of n members is a deal of k copies of True and n - k of False to the members.
    That makes each set `repeats` = k! (n - k)! times; every other deal has `repeats` = 1.
    """

    slots: list[int]
    items: tuple[Value, ...]
    copies: tuple[int, ...]
    replace: bool
    repeats: int = 1

    def ways(self, copies: int, slots: int) -> int:
        """The ways to fill so many given slots from so many copies."""
        return int(copies**slots) if self.replace else math.perm(copies, slots)

    def capacity(self, copies: int, slots: int) -> int:
        """How many of so many slots can be filled from so many copies."""
        return slots if self.replace and copies else min(copies, slots)

    def stock(self, items: Sequence[int]) -> int:
        return sum(self.copies[item] for item in items)


def deals_of(shapes: Sequence[Shape]) -> list[Deal]:
    """Slots are numbered in the file's order. Draws with replacement from equal stocks are one."""
    deals: dict[Hashable, Deal] = {}
    pending, first = list(reversed(shapes)), 0
    while pending:
        shape = pending.pop()
        if shape.has_free_parts:
            pending += reversed(shape.parts)
        elif shape.slots:
            deal = _deal(shape.domain)
            deal = deals.setdefault((deal.items, deal.copies) if deal.replace else first, deal)
            deal.slots.extend(range(first, first + len(shape.slots)))
            first += len(shape.slots)
    return list(deals.values())


def _deal(domain: Domain) -> Deal:
    if isinstance(domain, Subsets) and domain.length is not None:
        copies = len(domain.pool) - domain.length, domain.length
        return Deal([], (False, True), copies, False, math.prod(map(math.factorial, copies)))
    if isinstance(domain, Subsets):
        return Deal([], (False, True), (1, 1), True)
    stock = domain.copies if isinstance(domain, Listed | Permutations) else Counter(domain)
    return Deal([], tuple(stock), tuple(stock.values()), not isinstance(domain, Permutations))


def multinomial(counts: Sequence[int]) -> int:
    ways, total = 1, 0
    for count in counts:
        total += count
        ways *= math.comb(total, count)
    return ways


def splits(total: int, limits: Sequence[int]) -> Iterator[tuple[tuple[int, int], ...]]:
    """Each way to share out a total within the limits, as pairs of place and non-zero share."""
    room = [0] * (len(limits) + 1)
    for place in reversed(range(len(limits))):
        room[place] = room[place + 1] + limits[place]
    pending: list[tuple[int, int, tuple[tuple[int, int], ...]]] = [(0, total, ())]
    while pending:
        first, rest, shares = pending.pop()
        if not rest:
            yield shares
            continue
        for place in reversed(range(first, len(limits))):
            for share in range(max(1, rest - room[place + 1]), min(rest, limits[place]) + 1):
                pending.append((place + 1, rest - share, (*shares, (place, share))))

"""Where kinds of item are interchangeable, as ranks are in a full house, a count goes by pattern.

A pattern says how often each kind comes, but not which kind is which: 3-2, or 2-2-1.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from verifier.compile.counting.cells import ItemClass
from verifier.compile.counting.deals import multinomial
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.kernel.proofs.counting import ProposedPlan, Zones
from verifier.language.values import Value

_MOST_DRAWN = 15  # which has 176 patterns

Factors = list[tuple[str, int]]


class Kinds(NamedTuple):
    """`fill` gives the item in each slot, for one state with a pattern."""

    number: int
    size: int
    drawn: int
    replace: bool
    fill: Callable[[Sequence[int]], list[tuple[int, int]]]


def kinds_of(dealt: DealtQuestion, plan: ProposedPlan) -> Kinds | None:
    """The interchangeable kinds that a sweep went through, if it did nothing else."""
    rows, zones = plan.rows, plan.zones
    if len(dealt.deals) > 1 or (rows and zones):
        return None
    found = _columns(dealt, plan) if zones else _rows(dealt, rows)
    return found if found and 0 < found.drawn <= _MOST_DRAWN and found.number > 2 else None


def _rows(dealt: DealtQuestion, rows: Zones) -> Kinds | None:
    """A set of a given size, whose possible members fall into equal groups."""
    (deal,), root = dealt.deals, dealt.root
    size = len(deal.slots) // max(len(rows), 1)
    if deal.repeats == 1 or size < 2 or [*map(len, rows)] != [size] * len(rows):
        return None
    if size * len(rows) < len(deal.slots):
        return None
    for cycle in (rows[:2], rows):
        moves = (pair for a, b in zip(cycle, [*cycle[1:], cycle[0]]) for pair in zip(a, b))
        if dealt.renaming(*moves)[root] is not root:
            return None

    def fill(pattern: Sequence[int]) -> list[tuple[int, int]]:
        counts = [*pattern, *[0] * len(rows)]
        return [(slot, int(i < n)) for row, n in zip(rows, counts) for i, slot in enumerate(row)]

    return Kinds(len(rows), size, deal.copies[1], False, fill)


def _columns(dealt: DealtQuestion, plan: ProposedPlan) -> Kinds | None:
    """One zone of a list, whose items fall into equal classes."""
    (deal,), (zone, *others) = dealt.deals, plan.zones
    columns = [ItemClass(d, items) for d, items in plan.columns]
    if others or len(zone) > _MOST_DRAWN:
        return None
    if not Sweep(dealt, dealt.root, SweepPlan([], [zone], columns)).aligned:
        return None

    def fill(pattern: Sequence[int]) -> list[tuple[int, int]]:
        return list(zip(zone, (c.items[0] for c, n in zip(columns, pattern) for _ in range(n))))

    return Kinds(len(columns), deal.stock(columns[0].items), len(zone), deal.replace, fill)


def patterns(dealt: DealtQuestion, kinds: Kinds) -> Iterator[tuple[str, Factors, Value]]:
    """Each pattern, the factors of its number of ways, and its value."""
    most = kinds.drawn if kinds.replace else kinds.size
    for pattern in _partitions(kinds.drawn, most, kinds.number):
        factors, left = [], kinds.number
        for count, times in Counter(pattern).items():
            factors.append(
                (f"C({left}, {times})" if times > 1 else str(left), math.comb(left, times))
            )
            left -= times
            if not kinds.replace:
                one = f"C({kinds.size}, {count})" if count > 1 else str(kinds.size)
                power = f"{one}^{times}" if times > 1 else one
                factors.append((power, math.comb(kinds.size, count) ** times))
        if kinds.replace:
            factors.append((f"{kinds.size}^{kinds.drawn}", kinds.size**kinds.drawn))
            factors.append(
                (f"C({kinds.drawn}; {', '.join(map(str, pattern))})", multinomial(pattern))
            )
        value = dealt.filling(*kinds.fill(pattern))[dealt.root].data
        yield "-".join(map(str, pattern)), factors, value


def _partitions(total: int, largest: int, parts: int) -> Iterator[tuple[int, ...]]:
    if not total:
        yield ()
    for first in range(min(total, largest), 0, -1) if parts else ():
        yield from ((first, *rest) for rest in _partitions(total - first, first, parts - 1))

"""Rewrites a residual over slots as one over cells, so that it can be swept class by class.

A residual that no reordering of a zone changes depends only on how many of the zone's slots hold
each class. Its parts need not be so even-handed: in `sum(x == y for x, y in pairs)` each part
singles out two slots. But reordering then permutes the parts of a sum or an extreme, and a whole
orbit of them is one part, taken over every way to choose the slots that it singles out:

    the sum of f(x) over the slots x  =  the sum of cell(c) * f(c) over the classes c

and so on for a second slot, which finds one fewer of class c left in the zone.
"""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from verifier.bits import bit_set
from verifier.compile.counting.outcome import Outcome
from verifier.compile.counting.residuals import Residual
from verifier.compile.terms import Unsupported

_WORK_LIMIT = 4_000_000
_DEPTH_LIMIT = 100


class Column(NamedTuple):
    """A class of one deal's items."""

    deal: int
    items: tuple[int, ...]


class _Rest(NamedTuple):
    """The slots of each zone that are not singled out, and the cells of those that are."""

    zones: tuple[tuple[int, ...], ...]
    taken: tuple[int, ...] = ()

    def without(self, zone: int, slot: int, cell: int) -> _Rest:
        zones = list(self.zones)
        zones[zone] = tuple(other for other in zones[zone] if other != slot)
        return _Rest(tuple(zones), (*self.taken, cell))


class Cells:
    """The zones and classes must be those of any residual that is rewritten."""

    def __init__(
        self, outcome: Outcome, zones: Sequence[Sequence[int]], columns: Sequence[Column]
    ) -> None:
        self.outcome, self.build = outcome, outcome.residuals
        self.zones, self.columns = tuple(map(tuple, zones)), columns
        self._slots = bit_set(slot for zone in zones for slot in zone)
        self._cells: list[list[tuple[int, int]]] = []  # for each zone: variable, and one item
        self._counts: dict[int, Residual] = {}
        for z, zone in enumerate(zones):
            deal = outcome.deal_of[zone[0]]
            own = [(c, column.items) for c, column in enumerate(columns) if column.deal == deal]
            self._cells.append([(self.variable(z, c), items[0]) for c, items in own])
            for c, items in own:
                stock = outcome.deals[deal].stock(items)
                most = len(zone) if outcome.deals[deal].replace else min(len(zone), stock)
                counts = self.build.profile(None, range(most + 1))
                self._counts[self.variable(z, c)] = self.build.leaf(self.variable(z, c), counts)
        self._done: dict[tuple[Residual, _Rest], Residual] = {}
        self._limit = 0

    def variable(self, zone: int, column: int) -> int:
        return len(self.outcome.rules.slots) + column * len(self.zones) + zone

    def rewritten(self, x: Residual) -> Residual:
        self._limit = self.build.work + _WORK_LIMIT
        return self._lift(x, _Rest(self.zones), 0)

    def interchangeable(self, x: Residual) -> bool:
        """Whether no reordering of the columns changes x. They must be of one deal and one size."""
        every = list(range(len(self.columns)))
        for cycle in (every[:2], every):
            moves = zip(cycle, [*cycle[1:], cycle[0]])
            zones = range(len(self.zones))
            names = ((self.variable(z, a), self.variable(z, b)) for a, b in moves for z in zones)
            if self.outcome.renaming(*names)[x] is not x:
                return False
        return True

    def _lift(self, x: Residual, rest: _Rest, depth: int) -> Residual:
        """x must be unchanged by every reordering within the rest of each zone."""
        if not x.variables & self._slots:
            return x
        self._require_room(0, depth)
        if (x, rest) not in self._done:
            self._done[x, rest] = self._rewrite(x, rest, depth + 1)
        return self._done[x, rest]

    def _require_room(self, work: int, depth: int) -> None:
        if self.build.work + work > self._limit or depth > _DEPTH_LIMIT:
            raise Unsupported("the question is too intricate to be put in terms of counts")

    def _rewrite(self, x: Residual, rest: _Rest, depth: int) -> Residual:
        orbits = self._orbits(x, rest)
        if x.op != "leaf" and all(len(orbit) == 1 for orbit in orbits):
            return self.build.build(x.op, x.data, [self._lift(a, rest, depth) for a in x.args])
        if x.op == "sum":
            weight = dict(zip(x.args, x.data))
            return self.build.sum((weight[o[0]], self._total(o, rest, depth)) for o in orbits)
        if x.op in ("min", "max"):
            return self.build.extreme(x.op, [self._best(x.op, o[0], rest, depth) for o in orbits])
        if x.whole:  # such as `a == b` where the zone is just a and b: an orbit of its own
            slots = [(z, s) for z, zone in enumerate(rest.zones) for s in zone if _has(x, s)]
            return self._over("max", x, slots, rest, depth)
        raise Unsupported("the question cannot be put in terms of counts")

    def _orbits(self, x: Residual, rest: _Rest) -> list[list[Residual]]:
        shuffles = [s for zone in rest.zones for s in self.outcome.shuffles(zone)]
        parts = dict(zip(x.args, x.data if x.op == "sum" else [1] * len(x.args)))
        if any({s[a]: weight for a, weight in parts.items()} != parts for s in shuffles):
            raise Unsupported("the question cannot be put in terms of counts")
        orbits, seen = [], set()
        for argument in x.args:
            if argument not in seen:
                seen.add(argument)
                orbits.append(orbit := [argument])
                for member in orbit:
                    for image in (shuffle[member] for shuffle in shuffles):
                        if image not in seen:
                            seen.add(image)
                            orbit.append(image)
        return orbits

    def _singled_out(self, x: Residual, rest: _Rest) -> list[tuple[int, int]]:
        """Slots, with their zones, such that x is unchanged by reordering all the others."""
        found = []
        for z, zone in enumerate(rest.zones):
            odd = [slot for slot in zone if _has(x, slot)]
            if len(odd) == len(zone) > 2:
                unlike = (
                    [s for s in zone if s != pivot and not self.outcome.is_zone((pivot, s), x)]
                    for pivot in (zone[0], zone[-1])
                )
                odd = min(unlike, key=len)
            found += [(z, slot) for slot in odd]
        return found

    def _best(self, op: str, x: Residual, rest: _Rest, depth: int) -> Residual:
        return self._over(op, x, self._singled_out(x, rest), rest, depth)

    def _total(self, orbit: Sequence[Residual], rest: _Rest, depth: int) -> Residual:
        """Choosing the slots in every order meets each part of the orbit equally often."""
        build, slots = self.build, self._singled_out(orbit[0], rest)
        per_zone = Counter(z for z, _ in slots)
        often = math.prod(math.perm(len(rest.zones[z]), k) for z, k in per_zone.items())
        often //= len(orbit)
        total = self._over("sum", orbit[0], slots, rest, depth)
        if often == 1:
            return total

        def divided(x: Residual) -> Residual:
            bounds = x.low // often, x.high // often
            return build.apply(operator.floordiv, bounds, [x, build.const(often)])

        if total.op == "sum" and all(_multiple_of(often, part) for part in total.args):
            return build.sum(zip(total.data, map(divided, total.args)))
        return divided(total)

    def _over(
        self, op: str, x: Residual, slots: Sequence[tuple[int, int]], rest: _Rest, depth: int
    ) -> Residual:
        """The sum or the extreme of x, over every way to choose distinct slots for these."""
        if not slots:
            return self._lift(x, rest, depth)
        build, (zone, slot), later = self.build, slots[0], slots[1:]
        build.work += len(self._cells[zone]) * (1 if x.op == "leaf" else 10)
        self._require_room(math.prod(len(self._cells[z]) for z, _ in slots), depth)
        last = x.op == "leaf" and x.data[0] == slot and not later
        # Classes where x is idle are passed over. A sum can then be known before the last column.
        if op == "sum" and last:  # the commonest value, or among equals that of the latest column
            values = Counter(x.data[1].values[item] for _, item in reversed(self._cells[zone]))
            idle = values.most_common(1)[0][0]
        elif op == "sum":
            idle = 0
        else:
            idle = x.high if op == "min" else x.low
        parts = [build.const(idle * len(rest.zones[zone]) if op == "sum" else idle)]
        for cell, item in self._cells[zone]:
            if last and x.data[1].values[item] == idle:
                continue
            count = build.shift(-rest.taken.count(cell), self._counts[cell])
            if count.high > 0:
                filled = self.outcome.filling((slot, item))[x]
                inner = self._over(op, filled, later, rest.without(zone, slot, cell), depth + 1)
                if op == "sum":
                    parts.append(build.times(count, build.shift(-idle, inner)))
                else:
                    parts.append(build.choose(build.step([1], [0, 1], count), inner, parts[0]))
        return build.sum((1, part) for part in parts) if op == "sum" else build.extreme(op, parts)


def cells_of(outcome: Outcome, zones: Sequence[Sequence[int]], columns: Sequence[Column]) -> Cells:
    """Rewriting is costly, and a plan is wanted thrice: to choose it, to run it and to check it."""
    return _latest(outcome, tuple(map(tuple, zones)), tuple(columns))


_latest = lru_cache(maxsize=4)(Cells)


def _has(x: Residual, slot: int) -> bool:
    return bool(x.variables >> slot & 1)


def _multiple_of(divisor: int, x: Residual) -> bool:
    return x.op == "leaf" and not any(value % divisor for value in x.data[1].values)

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
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from verifier.bits import bit_set
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.residuals import Residual
from verifier.language.errors import Unsupported

DEPTH_LIMIT = 100


class ItemClass(NamedTuple):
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


def _unwatched(cases: int) -> None:
    """However many they are, go on."""


class CellRewriter:
    """The zones and classes must be those of any residual that is rewritten."""

    def __init__(
        self, dealt: DealtQuestion, zones: Sequence[Sequence[int]], columns: Sequence[ItemClass]
    ) -> None:
        self.dealt, self.build = dealt, dealt.residuals
        self.zones, self.columns = tuple(map(tuple, zones)), columns
        self._slots = bit_set(slot for zone in zones for slot in zone)
        self._cells: list[list[tuple[int, int]]] = []  # for each zone: variable, and one item
        self._counts: dict[int, Residual] = {}
        for z, zone in enumerate(zones):
            deal = dealt.deal_of[zone[0]]
            own = [(c, column.items) for c, column in enumerate(columns) if column.deal == deal]
            self._cells.append([(self.variable(z, c), items[0]) for c, items in own])
            for c, items in own:
                stock = dealt.deals[deal].stock(items)
                most = len(zone) if dealt.deals[deal].replace else min(len(zone), stock)
                counts = self.build.profile(None, range(most + 1))
                self._counts[self.variable(z, c)] = self.build.leaf(self.variable(z, c), counts)
        self._done: dict[tuple[Residual, _Rest], Residual] = {}
        self._watch: Callable[[int], None] = _unwatched

    def variable(self, zone: int, column: int) -> int:
        return len(self.dealt.rules.slots) + column * len(self.zones) + zone

    def rewritten(self, x: Residual, watch: Callable[[int], None] = _unwatched) -> Residual:
        """`watch` hears how many cases are about to be tried, and may raise Unsupported."""
        self._watch = watch
        return self._lift(x, _Rest(self.zones), 0)

    def interchangeable(self, x: Residual) -> bool:
        """Whether no reordering of the columns changes x. They must be of one deal and one size."""
        every = list(range(len(self.columns)))
        for cycle in (every[:2], every):
            moves = zip(cycle, [*cycle[1:], cycle[0]])
            zones = range(len(self.zones))
            names = ((self.variable(z, a), self.variable(z, b)) for a, b in moves for z in zones)
            if self.dealt.renaming(*names)[x] is not x:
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

    def _require_room(self, cases: int, depth: int) -> None:
        self._watch(cases)
        if depth > DEPTH_LIMIT:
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
        shuffles = [s for zone in rest.zones for s in self.dealt.shuffles(zone)]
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
                    [s for s in zone if s != pivot and not self.dealt.is_zone((pivot, s), x)]
                    for pivot in (zone[0], zone[-1])
                )
                odd = min(unlike, key=len)
            found += [(z, slot) for slot in odd]
        return found

    def _best(self, op: str, x: Residual, rest: _Rest, depth: int) -> Residual:
        return self._over(op, x, self._singled_out(x, rest), rest, depth)

    def _total(self, orbit: Sequence[Residual], rest: _Rest, depth: int) -> Residual:
        """The sum of an orbit's parts.

        No reordering changes that sum, so it equals its own mean over all reorderings. Every part
        has the mean of the first: its sum over the choices of its slots, divided by their number.
        The orbit's size need not divide that number, since equal parts can differ in form.
        """
        slots = self._singled_out(orbit[0], rest)
        per_zone = Counter(z for z, _ in slots)
        choices = math.prod(math.perm(len(rest.zones[z]), k) for z, k in per_zone.items())
        ratio = Fraction(len(orbit), choices)
        total = self._over("sum", orbit[0], slots, rest, depth)
        return self.build.sum([(ratio.numerator, self._quotient(total, ratio.denominator))])

    def _quotient(self, x: Residual, divisor: int) -> Residual:
        """x must be a multiple of the divisor in every state. Its parts need not be."""
        build = self.build
        if divisor == 1:
            return x
        if x.op == "sum" and all(_multiple_of(divisor, part) for part in x.args):
            return build.sum(zip(x.data, (self._quotient(part, divisor) for part in x.args)))
        bounds = x.low // divisor, x.high // divisor
        return build.apply(operator.floordiv, bounds, [x, build.const(divisor)])

    def _over(
        self, op: str, x: Residual, slots: Sequence[tuple[int, int]], rest: _Rest, depth: int
    ) -> Residual:
        """The sum or the extreme of x, over every way to choose distinct slots for these."""
        if not slots:
            return self._lift(x, rest, depth)
        build, (zone, slot), later = self.build, slots[0], slots[1:]
        if x.op == "leaf":
            build.events.leaf_cells += len(self._cells[zone])
        else:
            build.events.inner_cells += len(self._cells[zone])
        self._require_room(math.prod(len(self._cells[z]) for z, _ in slots), depth)
        last = x.op == "leaf" and x.data[0] == slot and not later
        idle = self._idle(op, x, zone, last)
        parts = [build.const(idle * len(rest.zones[zone]) if op == "sum" else idle)]
        for cell, item in self._cells[zone]:
            if last and x.data[1].values[item] == idle:
                continue
            count = build.shift(-rest.taken.count(cell), self._counts[cell])
            if count.high > 0:
                filled = self.dealt.filling((slot, item))[x]
                inner = self._over(op, filled, later, rest.without(zone, slot, cell), depth + 1)
                if op == "sum":
                    parts.append(build.times(count, build.shift(-idle, inner)))
                else:
                    parts.append(build.choose(build.step([1], [0, 1], count), inner, parts[0]))
        return build.sum((1, part) for part in parts) if op == "sum" else build.extreme(op, parts)

    def _idle(self, op: str, x: Residual, zone: int, last: bool) -> int:
        """A value of x whose classes are passed over, so that a sum may be known before the last
        column. For a sum any value would be right; for an extreme it must never win."""
        if op != "sum":
            return x.high if op == "min" else x.low
        if not last:
            return 0
        # The commonest value, or among equals that of the latest column.
        values = Counter(x.data[1].values[item] for _, item in reversed(self._cells[zone]))
        return int(values.most_common(1)[0][0])


def _has(x: Residual, slot: int) -> bool:
    return bool(x.variables >> slot & 1)


def _multiple_of(divisor: int, x: Residual) -> bool:
    return x.op == "leaf" and not any(value % divisor for value in x.data[1].values)

"""Counts states by filling a few slots at a time, and merging pasts that have the same future.

Think of the table whose rows are zones and whose columns are classes. A plan fills some rows, each
a zone (often of one slot), and then all that is left column by column. A node of the sweep is

    a residual    what is left of the root, and
    a pool        how many items of each class, and how many slots, are left.

All pasts that reach one node have the same continuations, with the same values, so only their
number is kept. Classes merge as soon as the residual can no longer tell them apart.

Where the columns are interchangeable, as the days of the year are, the sweep is *aligned*: it
counts only tables whose occupied columns come first. One with k of n occupied has weight C(n, k).
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.counting.cells import CellRewriter, ItemClass
from verifier.compile.counting.deals import multinomial, splits
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.relabelling import Relabelling, Stock
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.substitution import Substitution
from verifier.language.errors import Unsupported
from verifier.language.values import Value
from verifier.model.tallies import Tally

ROW_LIMIT = 20_000  # ways to fill one zone


class SweepPlan(NamedTuple):
    """No slot is named twice. A deal with columns has all its items in them, and only such a deal
    has `zones`. A plan of rows alone may `relabel` the items left after each; a plan of single
    slots may be a `sieve`, which counts by inclusion and exclusion."""

    rows: Sequence[Sequence[int]]
    zones: Sequence[Sequence[int]] = ()
    columns: Sequence[ItemClass] = ()
    sieve: bool = False
    relabel: bool = False

    @property
    def literal(self) -> bool:
        """Whether each path of the sweep stands for states that can be read off it."""
        return not (self.sieve or self.relabel)


class Filling(NamedTuple):
    """One way to take a step: the item for each slot of a row, or the count in each cell."""

    choice: tuple[tuple[int, int], ...]
    fill: Substitution
    ways: int
    pool: Remainder


class Remainder:
    """Each deal's stock and number of empty slots; and each zone's number of empty slots."""

    def __init__(
        self, stocks: tuple[Stock, ...], empty: tuple[int, ...], zones: tuple[int, ...]
    ) -> None:
        self.stocks, self.empty, self.zones = stocks, empty, zones
        self.merged: dict[int, Remainder] = {}


SweepNode = tuple[Residual, Remainder]


class Sweep:
    """`tally` gathers the number of states with each value, as `run` goes."""

    def __init__(
        self,
        dealt: DealtQuestion,
        root: Residual,
        plan: SweepPlan,
        cells: CellRewriter | None = None,
    ) -> None:
        """`cells`, if given, must have been made for the plan's zones and columns."""
        self.dealt, self.deals, self.plan = dealt, dealt.deals, plan
        self.steps = len(plan.rows) + len(plan.columns)
        self.tally: Tally = {}
        self.nodes = 0
        self._root = root
        self._events = dealt.residuals.events
        self.cells = cells or CellRewriter(dealt, plan.zones, plan.columns)
        self._by_columns = {column.deal for column in plan.columns}
        self._planned = Counter(dealt.deal_of[s] for z in (*plan.rows, *plan.zones) for s in z)
        self._zones_of = {
            d: [z for z, zone in enumerate(plan.zones) if dealt.deal_of[zone[0]] == d]
            for d in self._by_columns
        }
        self._shares = cache(self._share_out)
        self._pools: dict[tuple[Stock, ...], dict[object, Remainder]] = {}
        self._branches: dict[tuple[int, Remainder], list[Filling]] = {}
        self._relabellings: dict[tuple[Residual, int], Relabelling] = {}
        self._relabelled: dict[tuple[SweepNode, int], SweepNode] = {}

    @cached_property
    def start(self) -> SweepNode:
        root = self.cells.rewritten(self._root)
        stocks = [
            tuple((c.items[0], deal.stock(c.items)) for c in self.plan.columns if c.deal == d)
            or tuple((item, copies) for item, copies in enumerate(deal.copies) if copies)
            for d, deal in enumerate(self.deals)
        ]
        empty = [self._planned[d] for d in range(len(self.deals))]
        pool = self._pool(stocks, empty, [len(zone) for zone in self.plan.zones])
        return root, self._merge(pool, root)

    @cached_property
    def aligned(self) -> bool:
        (root, pool), columns = self.start, self.plan.columns
        if len(self._by_columns) != 1 or len(columns) < 3:
            return False
        if pool.empty[columns[0].deal] != sum(pool.zones):  # rows will draw on the columns too
            return False
        equal = len({copies for _, copies in pool.stocks[columns[0].deal]}) == 1
        return equal and self.cells.interchangeable(root)

    def run(self) -> Iterator[int]:
        """Yields after each node, and within a wide one: how many nodes would remain, if no later
        layer were wider."""
        dealings: Tally = {}
        layer: dict[SweepNode, int] = {self.start: 1}
        for step in range(self.steps + 1):
            following: dict[SweepNode, int] = {}
            for (residual, pool), weight in layer.items():
                if not residual.variables and not self._half_aligned(pool):
                    finished = weight * self._ways_to_finish(pool)
                    dealings[residual.data] = dealings.get(residual.data, 0) + finished
                elif weight:
                    for filling in self._fillings(step, pool)[thresholds.MANY_BRANCHES :]:
                        _ = filling.fill[residual]  # which is kept for `branches`
                        yield len(layer) * (self.steps - step)
                    for _, ways, node in self.branches(step, residual, pool):
                        following[node] = following.get(node, 0) + weight * ways
                self.nodes += 1
                yield max(len(layer), len(following)) * (self.steps - step)
            layer = following
        unplanned = self._ways_outside_the_plan()
        self.tally = {v: self.dealt.states_among(n * unplanned) for v, n in dealings.items() if n}

    def count(self) -> Tally:
        for _ in self.run():
            pass
        return self.tally

    def _half_aligned(self, pool: Remainder) -> bool:
        """Whether the pool's weight still lacks its binomial, so that it cannot be finished yet."""
        return self.aligned and 0 < sum(pool.zones) < sum(self.start[1].zones)

    def _ways_to_finish(self, pool: Remainder) -> int:
        """To fill the plan's empty slots, once it no longer matters what they hold."""
        ways = 1
        for deal, stock, empty in zip(self.deals, pool.stocks, pool.empty):
            ways *= deal.ways(sum(copies for _, copies in stock), empty)
        return ways

    def _ways_outside_the_plan(self) -> int:
        """To fill the slots that the plan does not name, from what the others leave."""
        ways = 1
        for d, deal in enumerate(self.deals):
            left = sum(deal.copies) - (0 if deal.replace else self._planned[d])
            ways *= deal.ways(left, len(deal.slots) - self._planned[d])
        return ways

    def branches(
        self, step: int, residual: Residual, pool: Remainder
    ) -> list[tuple[Filling, int, SweepNode]]:
        """Each way to go on from a node, with its weight and the node that it leads to."""
        known = self._fillings(step, pool)
        self._events.nodes += 1
        self._events.branches += len(known)
        found = []
        for branch in known:
            _, fill, ways, left = branch
            after = fill[residual]
            merged = left.merged.get(after.splits) or self._merge(left, after)
            found.append((branch, ways, (after, merged)))
        if self.plan.sieve:
            found = self._sieved(found, pool)
        if self.plan.relabel:
            d = self.dealt.deal_of[self.plan.rows[step][0]]
            found = [(branch, ways, self._relabel(node, d)) for branch, ways, node in found]
        return found

    def _fillings(self, step: int, pool: Remainder) -> list[Filling]:
        if (step, pool) not in self._branches:
            self._branches[step, pool] = list(self._branches_from(step, pool))
        return self._branches[step, pool]

    def _relabel(self, node: SweepNode, d: int) -> SweepNode:
        if (node, d) not in self._relabelled:
            residual, pool = node
            if (residual, d) not in self._relabellings:
                self._relabellings[residual, d] = Relabelling(self.dealt, residual, d)
            residual, stock = self._relabellings[residual, d].of(pool.stocks[d])
            pool = self._pool(_put(pool.stocks, d, stock), pool.empty, pool.zones)
            self._relabelled[node, d] = residual, self._merge(pool, residual)
        return self._relabelled[node, d]

    def _sieved(
        self, branches: Sequence[tuple[Filling, int, SweepNode]], pool: Remainder
    ) -> list[tuple[Filling, int, SweepNode]]:
        """Take the usual residual whatever the slot holds, leaving it empty to be filled at the
        end; then, for each item that leads elsewhere, take that back and count the true one."""
        ways: Counter[Residual] = Counter()
        for _, weight, (after, _) in branches:
            ways[after] += weight
        usual = max(ways, key=ways.__getitem__)
        found = [(branches[0][0], 1, (usual, self._merge(pool, usual)))]
        for branch, weight, node in branches:
            if node[0] is not usual:
                found += [
                    (branch, weight, node),
                    (branch, -weight, (usual, self._merge(branch.pool, usual))),
                ]
        return found

    def _branches_from(self, step: int, pool: Remainder) -> Iterator[Filling]:
        rows = self.plan.rows
        if step >= self.steps:
            raise Unsupported("the plan leaves out a slot that matters")
        if step < len(rows):
            return self._row(rows[step], pool)
        return self._column(step - len(rows), pool)

    def _row(self, slots: Sequence[int], pool: Remainder) -> Iterator[Filling]:
        """Share the slots out among the classes. They are alike, so one order stands for all."""
        d = self.dealt.deal_of[slots[0]]
        deal, stock = self.deals[d], pool.stocks[d]
        if len(slots) > 1 and math.comb(len(slots) + len(stock) - 1, len(slots)) > ROW_LIMIT:
            raise Unsupported("there are too many ways to fill one zone")
        empty = _put(pool.empty, d, pool.empty[d] - len(slots))
        after = self._pool(pool.stocks, empty, pool.zones)
        limits = [len(slots) if deal.replace else copies for _, copies in stock]
        for shares in splits(len(slots), limits):
            self._events.splits += 1
            ways, items = multinomial([taken for _, taken in shares]), []
            for place, taken in shares:
                item, copies = stock[place]
                ways *= deal.ways(copies, taken)
                items += [item] * taken
            if not deal.replace:
                self._events.classes += len(stock)
                after = self._pool(_put(pool.stocks, d, _less(stock, shares)), empty, pool.zones)
            choice = tuple(zip(slots, items))
            yield Filling(choice, self.dealt.filling(*choice), ways, after)

    def _column(self, number: int, pool: Remainder) -> Iterator[Filling]:
        """Some empty slots of each zone take the class; the others never will."""
        d, items = self.plan.columns[number]
        deal, empty = self.deals[d], pool.empty[d]
        copies = dict(pool.stocks[d]).get(items[0], 0)
        later = tuple([entry for entry in pool.stocks[d] if entry[0] != items[0]])
        stocks = _put(pool.stocks, d, later)
        pools = self._pools.setdefault(stocks, {})
        cells = [self.cells.variable(z, number) for z in self._zones_of[d]]
        self._events.columns += 1
        self._events.classes += len(later)
        # The class takes no more slots than it can fill, and leaves no more than later ones can.
        most = deal.capacity(copies, empty)
        least = empty - deal.capacity(sum(n for _, n in later), empty)
        aligning = self.aligned and empty > 0
        if aligning:  # the occupied columns come first
            least = max(least, 1)
        for total in range(least, most + 1):
            ways_to_fill = deal.ways(copies, total)
            if aligning and total == empty:  # the last occupied column: any as many would do
                ways_to_fill *= math.comb(len(self.plan.columns), number + 1)
            still_empty = _put(pool.empty, d, empty - total)
            for counts, ways_to_place, zones in self._shares(d, total, pool.zones):
                self._events.column_fills += 1
                choice, key = tuple(zip(cells, counts)), (still_empty, zones)
                after = pools.get(key) or pools.setdefault(key, Remainder(stocks, *key))
                yield Filling(
                    choice, self.dealt.filling(*choice), ways_to_place * ways_to_fill, after
                )

    def _share_out(
        self, d: int, total: int, room: tuple[int, ...]
    ) -> list[tuple[list[int], int, tuple[int, ...]]]:
        """For so many of a deal's slots: how many lie in each of its zones, in how many ways,
        and the room that this leaves in every zone."""
        own, found = self._zones_of[d], []
        for shares in splits(total, [room[z] for z in own]):
            self._events.splits += 1
            counts = dict.fromkeys(own, 0) | {own[i]: n for i, n in shares}
            ways = math.prod(math.comb(room[z], n) for z, n in counts.items())
            left = tuple(n - counts.get(z, 0) for z, n in enumerate(room))
            found.append((list(counts.values()), ways, left))
        return found

    def _pool(
        self, stocks: Sequence[Stock], empty: Sequence[int], zones: Sequence[int]
    ) -> Remainder:
        pools, key = self._pools.setdefault(tuple(stocks), {}), (tuple(empty), tuple(zones))
        return pools.get(key) or pools.setdefault(key, Remainder(tuple(stocks), *key))

    def _merge(self, pool: Remainder, residual: Residual) -> Remainder:
        """The pool as the residual sees it. No later residual can see more."""
        if len(self._by_columns) == len(self.deals):
            return pool.merged.setdefault(residual.splits, pool)
        if residual.splits not in pool.merged:
            stocks = list(pool.stocks)
            for d in set(range(len(stocks))) - self._by_columns:
                leaders, merged = self.dealt.leaders(d, residual), dict[int, int]()
                for item, copies in stocks[d]:
                    merged[leaders[item]] = merged.get(leaders[item], 0) + copies
                self._events.merges += 1
                self._events.classes += len(stocks[d])
                stocks[d] = tuple(sorted(merged.items()))
            pool.merged[residual.splits] = self._pool(stocks, pool.empty, pool.zones)
        return pool.merged[residual.splits]


def _less(stock: Stock, shares: Iterable[tuple[int, int]]) -> Stock:
    """What is left when so many copies are taken from each of these places."""
    left = list(stock)
    for place, taken in shares:
        item, copies = stock[place]
        left[place] = item, copies - taken
    return tuple([entry for entry in left if entry[1]])


def _put(values: tuple[Value, ...], index: int, value: Value) -> tuple[Value, ...]:
    return (*values[:index], value, *values[index + 1 :])

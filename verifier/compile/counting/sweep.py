"""Counts states by filling a few slots at a time, and merging pasts that have the same future.

Think of the table whose rows are zones and whose columns are classes. A plan fills some rows, each
a zone (often of one slot), and then all that is left column by column. A node of the sweep is

    a residual    what is left of the outcome, and
    a pool        how many items of each class, and how many slots, are left.

All pasts that reach one node have the same continuations, with the same outcomes, so only their
number is kept. Classes merge as soon as the residual can no longer tell them apart.

Where the columns are interchangeable, as the days of the year are, the sweep is *packed*: it counts
only tables whose occupied columns come first, and weighs one with k of n occupied by C(n, k).
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from verifier.compile.counting.cells import Column, cells_of
from verifier.compile.counting.deals import multinomial, splits
from verifier.compile.counting.outcome import Outcome
from verifier.compile.counting.relabelling import Relabelling, Stock
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.substitution import Substitution
from verifier.compile.terms import Unsupported
from verifier.language.values import Value

Tally = dict[Value, int]
_SLICE = 2_000  # work between reports
_ROW_LIMIT = 20_000  # ways to fill one zone, which are all listed before any report


class Plan(NamedTuple):
    """No slot is named twice. A deal with columns has all its items in them, and only such a deal
    has `zones`. A plan of rows alone may `relabel` the items left after each; a plan of single
    slots may be a `sieve`, which counts by inclusion and exclusion."""

    rows: Sequence[Sequence[int]]
    zones: Sequence[Sequence[int]] = ()
    columns: Sequence[Column] = ()
    sieve: bool = False
    relabel: bool = False

    @property
    def literal(self) -> bool:
        """Whether each path of the sweep stands for states that can be read off it."""
        return not (self.sieve or self.relabel)


class Draw(NamedTuple):
    """One way to take a step: the item for each slot of a row, or the count in each cell."""

    choice: tuple[tuple[int, int], ...]
    fill: Substitution
    ways: int
    pool: Pool


class Pool:
    """Each deal's stock and number of empty slots; and each zone's number of empty slots."""

    def __init__(
        self, stocks: tuple[Stock, ...], empty: tuple[int, ...], zones: tuple[int, ...]
    ) -> None:
        self.stocks, self.empty, self.zones = stocks, empty, zones
        self.merged: dict[int, Pool] = {}


Node = tuple[Residual, Pool]


class Sweep:
    """`tally` gathers the number of states with each outcome, as `run` goes."""

    def __init__(self, outcome: Outcome, root: Residual, plan: Plan) -> None:
        self.outcome, self.deals, self.plan = outcome, outcome.deals, plan
        self.steps = len(plan.rows) + len(plan.columns)
        self.tally: Tally = {}
        self.nodes = 0
        self._root = root
        self._cells = cells_of(outcome, plan.zones, plan.columns)
        self._by_columns = {column.deal for column in plan.columns}
        self._planned = Counter(outcome.deal_of[s] for z in (*plan.rows, *plan.zones) for s in z)
        self._zones_of = {
            d: [z for z, zone in enumerate(plan.zones) if outcome.deal_of[zone[0]] == d]
            for d in self._by_columns
        }
        self._shares = cache(self._share_out)
        self._pools: dict[tuple[Stock, ...], dict[object, Pool]] = {}
        self._draws: dict[tuple[int, Pool], list[Draw]] = {}
        self._relabellings: dict[tuple[Residual, int], Relabelling] = {}
        self._relabelled: dict[tuple[Node, int], Node] = {}

    @cached_property
    def start(self) -> Node:
        root = self._cells.rewritten(self._root)
        stocks = [
            tuple((c.items[0], deal.stock(c.items)) for c in self.plan.columns if c.deal == d)
            or tuple((item, copies) for item, copies in enumerate(deal.copies) if copies)
            for d, deal in enumerate(self.deals)
        ]
        empty = [self._planned[d] for d in range(len(self.deals))]
        pool = self._pool(stocks, empty, [len(zone) for zone in self.plan.zones])
        return root, self._merge(pool, root)

    @cached_property
    def packed(self) -> bool:
        (root, pool), columns = self.start, self.plan.columns
        if len(self._by_columns) != 1 or len(columns) < 3:
            return False
        if pool.empty[columns[0].deal] != sum(pool.zones):  # rows will draw on the columns too
            return False
        equal = len({copies for _, copies in pool.stocks[columns[0].deal]}) == 1
        return equal and self._cells.interchangeable(root)

    def run(self) -> Iterator[int]:
        """Yields, now and then, a guess at the number of nodes still to come."""
        build, due = self.outcome.residuals, 0
        layer: dict[Node, int] = {self.start: 1}
        for step in range(self.steps + 1):
            following: dict[Node, int] = {}
            for (residual, pool), weight in layer.items():
                if not residual.variables and not self._half_packed(pool):
                    self._finish(residual.data, weight, pool)
                elif weight:
                    for _, ways, node in self.branches(step, residual, pool):
                        following[node] = following.get(node, 0) + weight * ways
                self.nodes += 1
                if build.work >= due:
                    due = build.work + _SLICE
                    yield max(len(layer), len(following)) * (self.steps - step)
            layer = following
        unplanned = math.prod(
            deal.ways(sum(deal.copies) - (0 if deal.replace else n), len(deal.slots) - n)
            for d, deal in enumerate(self.deals)
            for n in [self._planned[d]]
        )
        self.tally = {v: w * unplanned // self.outcome.repeats for v, w in self.tally.items() if w}

    def count(self) -> Tally:
        for _ in self.run():
            pass
        return self.tally

    def _half_packed(self, pool: Pool) -> bool:
        """Whether the pool's weight still lacks its binomial, so that it cannot be finished yet."""
        return self.packed and 0 < sum(pool.zones) < sum(self.start[1].zones)

    def _finish(self, value: Value, weight: int, pool: Pool) -> None:
        for deal, stock, empty in zip(self.deals, pool.stocks, pool.empty):
            weight *= deal.ways(sum(copies for _, copies in stock), empty)
        self.tally[value] = self.tally.get(value, 0) + weight

    def branches(self, step: int, residual: Residual, pool: Pool) -> list[tuple[Draw, int, Node]]:
        """Each way to go on from a node, with its weight and the node that it leads to."""
        draws = self._draws.get((step, pool))
        if draws is None:
            draws = self._draws[step, pool] = list(self._draw(step, pool))
        self.outcome.residuals.work += 2 + 2 * len(draws)
        found = []
        for draw in draws:
            after = draw.fill[residual]
            merged = draw.pool.merged.get(after.splits) or self._merge(draw.pool, after)
            found.append((draw, draw.ways, (after, merged)))
        if self.plan.sieve:
            found = self._sieved(found, pool)
        if self.plan.relabel:
            d = self.outcome.deal_of[self.plan.rows[step][0]]
            found = [(draw, ways, self._relabel(node, d)) for draw, ways, node in found]
        return found

    def _relabel(self, node: Node, d: int) -> Node:
        if (node, d) not in self._relabelled:
            residual, pool = node
            if (residual, d) not in self._relabellings:
                self._relabellings[residual, d] = Relabelling(self.outcome, residual, d)
            residual, stock = self._relabellings[residual, d].of(pool.stocks[d])
            pool = self._pool(_put(pool.stocks, d, stock), pool.empty, pool.zones)
            self._relabelled[node, d] = residual, self._merge(pool, residual)
        return self._relabelled[node, d]

    def _sieved(
        self, branches: Sequence[tuple[Draw, int, Node]], pool: Pool
    ) -> list[tuple[Draw, int, Node]]:
        """Take the usual residual whatever the slot holds, leaving it empty to be filled at the
        end; then, for each item that leads elsewhere, take that back and count the true one."""
        ways: Counter[Residual] = Counter()
        for _, weight, (after, _) in branches:
            ways[after] += weight
        usual = max(ways, key=ways.__getitem__)
        found = [(branches[0][0], 1, (usual, self._merge(pool, usual)))]
        for draw, weight, node in branches:
            if node[0] is not usual:
                found += [
                    (draw, weight, node),
                    (draw, -weight, (usual, self._merge(draw.pool, usual))),
                ]
        return found

    def _draw(self, step: int, pool: Pool) -> Iterator[Draw]:
        rows = self.plan.rows
        if step < len(rows):
            return self._row(rows[step], pool)
        return self._column(step - len(rows), pool)

    def _row(self, slots: Sequence[int], pool: Pool) -> Iterator[Draw]:
        """The slots are alike, so one order of the items stands for all."""
        d = self.outcome.deal_of[slots[0]]
        deal, stock = self.deals[d], pool.stocks[d]
        empty = _put(pool.empty, d, pool.empty[d] - len(slots))
        after = self._pool(pool.stocks, empty, pool.zones)
        if len(slots) > 1 and math.comb(len(slots) + len(stock) - 1, len(slots)) > _ROW_LIMIT:
            raise Unsupported("there are too many ways to fill one zone")
        for shares in splits(len(slots), [len(slots) if deal.replace else n for _, n in stock]):
            self.outcome.residuals.work += 8 if deal.replace else 10 + len(stock) // 4
            ways = multinomial([n for _, n in shares])
            ways *= math.prod(deal.ways(stock[c][1], n) for c, n in shares)
            choice = tuple(zip(slots, (stock[c][0] for c, n in shares for _ in range(n))))
            if not deal.replace:
                left = list(stock)
                for c, n in shares:
                    left[c] = stock[c][0], stock[c][1] - n
                stocks = _put(pool.stocks, d, tuple([pair for pair in left if pair[1]]))
                after = self._pool(stocks, empty, pool.zones)
            yield Draw(choice, self.outcome.filling(*choice), ways, after)

    def _column(self, number: int, pool: Pool) -> Iterator[Draw]:
        """Some empty slots of each zone take the class; the others never will."""
        d, items = self.plan.columns[number]
        deal, copies = self.deals[d], dict(pool.stocks[d]).get(items[0], 0)
        rest = tuple([pair for pair in pool.stocks[d] if pair[0] != items[0]])
        spare, stocks = sum(n for _, n in rest), _put(pool.stocks, d, rest)
        pools = self._pools.setdefault(stocks, {})
        cells = [self._cells.variable(z, number) for z in self._zones_of[d]]
        self.outcome.residuals.work += 10 + len(rest) // 5
        most = pool.empty[d] if deal.replace and copies else min(copies, pool.empty[d])
        least = 0 if deal.replace and spare else max(pool.empty[d] - spare, 0)
        packing = self.packed and pool.empty[d] > 0
        for total in range(max(least, packing), most + 1):
            last = packing and total == pool.empty[d]
            orders = math.comb(len(self.plan.columns), number + 1) if last else 1
            empty = _put(pool.empty, d, pool.empty[d] - total)
            for counts, ways, zones in self._shares(d, total, pool.zones):
                self.outcome.residuals.work += 3
                choice, key = tuple(zip(cells, counts)), (empty, zones)
                after = pools.get(key) or pools.setdefault(key, Pool(stocks, *key))
                ways *= orders * deal.ways(copies, total)
                yield Draw(choice, self.outcome.filling(*choice), ways, after)

    def _share_out(
        self, d: int, total: int, room: tuple[int, ...]
    ) -> list[tuple[list[int], int, tuple[int, ...]]]:
        """For so many of a deal's slots: how many lie in each of its zones, in how many ways,
        and the room that this leaves in every zone."""
        own, found = self._zones_of[d], []
        for shares in splits(total, [room[z] for z in own]):
            self.outcome.residuals.work += 10
            counts = dict.fromkeys(own, 0) | {own[i]: n for i, n in shares}
            ways = math.prod(math.comb(room[z], n) for z, n in counts.items())
            left = tuple(n - counts.get(z, 0) for z, n in enumerate(room))
            found.append((list(counts.values()), ways, left))
        return found

    def _pool(self, stocks: Sequence[Stock], empty: Sequence[int], zones: Sequence[int]) -> Pool:
        pools, key = self._pools.setdefault(tuple(stocks), {}), (tuple(empty), tuple(zones))
        return pools.get(key) or pools.setdefault(key, Pool(tuple(stocks), *key))

    def _merge(self, pool: Pool, residual: Residual) -> Pool:
        """The pool as the residual sees it. No later residual can see more."""
        if len(self._by_columns) == len(self.deals):
            return pool
        if residual.splits not in pool.merged:
            stocks = list(pool.stocks)
            for d in set(range(len(stocks))) - self._by_columns:
                leaders, merged = self.outcome.leaders(d, residual), dict[int, int]()
                for item, copies in stocks[d]:
                    merged[leaders[item]] = merged.get(leaders[item], 0) + copies
                self.outcome.residuals.work += 3 + len(stocks[d]) // 4
                stocks[d] = tuple(sorted(merged.items()))
            pool.merged[residual.splits] = self._pool(stocks, pool.empty, pool.zones)
        return pool.merged[residual.splits]


def _put(values: tuple[Value, ...], index: int, value: Value) -> tuple[Value, ...]:
    return (*values[:index], value, *values[index + 1 :])

"""Steps on sets of states, read from a table for all moves at once. `SetSpace` is its twin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial

import numpy as np

from verifier.bits import union
from verifier.compile import thresholds
from verifier.compile.packed.arcs import distinct_of, slices
from verifier.compile.vectors import Array, distinct
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import ADAPTIVE, PAIRS, Grouping, Renaming, Word
from verifier.kernel.strategy.arrays.classes import (
    CompiledClasses,
    as_mask,
    as_states,
    numbered_by_move,
)
from verifier.kernel.strategy.arrays.symmetry import Leaders, MoveMatcher
from verifier.kernel.strategy.arrays.table import NEVER
from verifier.kernel.strategy.spaces import Option, Options, OptionsOf, Part, capacities
from verifier.language.instance import Instance
from verifier.language.values import INF, Move, Number
from verifier.model.frozen import Frozen
from verifier.model.knowledge import InfoSet


class ArraySpace(Frozen):
    """A `Space` whose states are classes. It counts in two ways: a set's states, and its worlds.
    No move changes a world, so states of different worlds never merge."""

    def __init__(self, instance: Instance, grouping: Grouping, priced: bool) -> None:
        require(grouping.view != PAIRS, "pairs of states are not kept in arrays")
        self._view = grouping.view
        self._classes = instance.derived(CompiledClasses, grouping, priced)
        self.table = table = numbered_by_move(self._classes.table)
        self.size, self.full = table.gone, (1 << table.gone) - 1
        self.step_count, self._matcher = len(table.costs), MoveMatcher(table)
        self._tolls, self._may_lose = table.tolls, bool((table.after[:, 0] == table.lost).any())
        self._goes_on = np.array([outcome.sight is not None for outcome in table.outcomes])
        self._has_tolls = bool(self._tolls.any())
        self._least = self._least_cost()
        self.cheapest = table.amount(self._least)
        self._endings: list[int] = table.endings.tolist()
        self._end = cache(lambda ending: as_mask(table.endings == ending, self.size))
        self._is_each_a_world = len(distinct_of(table.worlds)) == self.size
        ways, self._by_worlds, self._by_states = self._floors()
        self.shows_nothing = ways == 1 and not self._has_tolls
        self._amounts = cache(table.amount)

    def move(self, step: int) -> Move:
        return self._classes.move(step)

    def masks(self, sets: Iterable[InfoSet]) -> list[int]:
        masks = list(map(self._classes.mask, sets))
        return masks if self._view == ADAPTIVE else [union(masks)]

    def may_end(self, mask: int) -> bool:
        if not mask:
            return True
        ending = self._endings[mask.bit_length() - 1]
        return ending >= 0 and (mask.bit_count() == 1 or mask & self._end(ending) == mask)

    # Counting

    def floor(self, mask: int) -> Number:
        if floor := self._floor_by_size[mask.bit_count()]:
            return floor
        return 0 if self.may_end(mask) else self.cheapest

    @cached_property
    def _floor_by_size(self) -> list[Number]:
        return list(map(self._amounts, self._by_states.tolist()))

    def _least_cost(self) -> int:
        table = self.table
        if not self._has_tolls:
            return int(table.costs.min(initial=NEVER))
        costs = self._tolls.take(table.seen) + table.costs
        return int(costs.min(initial=NEVER, where=table.after != table.lost))

    def _floors(self) -> tuple[int, Array, Array]:
        """The most sights of a move, and the floors by a set's number of worlds and of states. Each
        state takes its first draw, which is a stop only if all are."""
        table, size = self.table, self.size
        ways, stopped, removed = 1, 0, 0
        for moves in slices(self.step_count, self._batch(len(table.outcomes))):
            after, seen = table.after[:, :, moves], table.seen[:, :, moves]
            counts = tally(seen.reshape(-1, seen.shape[2]), len(table.outcomes))
            ways = max(ways, int((counts[self._goes_on] > 0).sum(axis=0).max()))
            stopped = max(stopped, int(_count(after[:, 0] == table.gone).max()))
            if not self._is_each_a_world:
                images = self._images(after[:, :1], seen[:, :1], len(table.outcomes))
                kept = np.bitwise_count(images[:, self._goes_on]).sum(axis=(1, 2), dtype=np.int64)
                removed = max(removed, int((_count(after[:, 0] != table.lost) - kept).max()))
        endings, worlds = table.endings, distinct(table.worlds)[1]
        in_ends = distinct_of((endings * size + worlds)[endings >= 0]) // max(size, 1)
        by_worlds = self._floors_from(in_ends, stopped, ways)
        if self._is_each_a_world:
            return ways, by_worlds, by_worlds
        return ways, by_worlds, self._floors_from(endings[endings >= 0], removed, ways)

    def _floors_from(self, endings: Array, removed: int, ways: int) -> Array:
        at_an_end = int(np.bincount(endings).max(initial=0))
        most = capacities(self.size, at_an_end, removed, ways)
        moves = np.searchsorted(most, np.arange(self.size + 2))
        return np.where(
            moves == len(most), NEVER, moves * min(self._least, NEVER // (self.size + 2))
        )

    # Steps

    def options_under(self, symmetries: Sequence[Renaming], products: Sequence[Word]) -> OptionsOf:
        if not symmetries:
            return self.options
        return partial(self.options, leaders=Leaders(self._matcher, symmetries, products))

    def options(self, mask: int, below: Number, leaders: Leaders | None = None) -> Options:
        """First the worlds of each part are counted, which is quick. Where that is not the same as
        counting its states, all the parts that are left are then worked out and counted."""
        if self._next is not None:
            return self._blind_options(mask, below)
        table, states, limit = self.table, as_states(mask), self.table.units(below)
        moves = leaders.of(states) if leaders else None
        if self._may_lose:
            safe = (_block(table.after[:, :1], states, moves) != table.lost).all(axis=0)[0]
            moves = safe.nonzero()[0] if moves is None else moves[safe]
        seen, outcomes = _block(table.seen, states, moves), np.arange(len(table.outcomes))
        if len(outcomes) > thresholds.FEW_OUTCOMES:
            outcomes, seen = distinct(seen)
        if not seen.size:
            return Options((), INF)
        apart = seen[:, 0] if self._is_each_a_world else seen[self._one_of_each_world(states), 0]
        sizes = tally(apart, len(outcomes))
        costs = table.costs if moves is None else table.costs[moves]
        bounds = costs + self._dearest(self._by_worlds, sizes, outcomes)
        kept = (bounds < limit).nonzero()[0]
        rest = int(bounds.min(initial=NEVER, where=bounds >= limit))
        moves, sizes = kept if moves is None else moves[kept], sizes[:, kept]
        images_of = partial(self._images_of, states, seen, len(outcomes), moves, kept)
        if len(apart) < len(states) * seen.shape[1] and len(kept):
            images = images_of(np.arange(len(kept)))
            sizes = np.bitwise_count(images).sum(axis=2, dtype=np.intp).T
            bounds = costs[kept] + self._dearest(self._by_states, sizes, outcomes)
            rest = int(bounds.min(initial=rest, where=bounds >= limit))
            kept = (bounds < limit).nonzero()[0]
            moves, sizes = moves[kept], sizes[:, kept]
            images_of = partial(images[kept].take, axis=0)
        batches = self._batches(moves, sizes[self._goes_on[outcomes]], outcomes, images_of)
        return Options(batches, self._amounts(min(rest, NEVER)))

    def _one_of_each_world(self, states: Array) -> Array:
        return np.unique(self.table.worlds[states], return_index=True)[1]

    def _dearest(self, floors: Array, sizes: Array, outcomes: Array) -> Array:
        """For each move, a lower bound on the toll and the rest of play after its worst outcome."""
        goes_on = self._goes_on[outcomes]
        if not self._has_tolls:
            return np.asarray(floors.take(sizes[goes_on].max(axis=0, initial=0)))
        later = floors.take(sizes) * goes_on[:, None] + self._tolls[outcomes, None] * (sizes > 0)
        return np.asarray(later.max(axis=0))

    def _batches(
        self, moves: Array, sizes: Array, outcomes: Array, images_of: partial[Array]
    ) -> Iterator[list[Option]]:
        """The evenest split comes first and alone, since it is often enough."""
        if not len(moves):
            return
        largest = sizes.max(axis=0, initial=0)
        best = (largest == largest.min()).nonzero()[0]
        first = best[np.square(sizes[:, best], dtype=np.int64).sum(axis=0).argmin(), None]
        tolls, met = self._tolls[outcomes].tolist(), set[tuple[int, bytes]]()
        yield self._read(moves[first], images_of(first), tolls, met)
        ranking = np.lexsort((np.square(sizes, dtype=np.int64).sum(axis=0), largest))
        for part in slices(len(moves), thresholds.OPTIONS_AT_ONCE):
            yield self._read(moves[ranking[part]], images_of(ranking[part]), tolls, met)

    def _read(
        self, moves: Array, images: Array, tolls: list[int], met: set[tuple[int, bytes]]
    ) -> list[Option]:
        """Moves that do just what an earlier one did are left out."""
        options: list[Option] = []
        width, full, amount = 8 * images.shape[2], self.full, self._amounts
        rows = images.reshape(len(moves), -1).view(f"V{images[0].size}")[:, 0].tolist()
        for move, cost, row in zip(moves.tolist(), self.table.costs[moves].tolist(), rows):
            if (cost, row) not in met:
                met.add((cost, row))
                whole, parts = int.from_bytes(row, "little"), []
                for toll in tolls:
                    if whole & full or (toll and whole >> self.size & 1):
                        parts.append((amount(cost + toll), whole & full))
                    whole >>= width
                parts.sort(key=_size, reverse=True)
                options.append((move, parts or [(amount(cost), 0)]))
        return options

    def successor(self, mask: int, step: int) -> Part:
        after = self.table.after[as_states(mask), :, step]
        return self._amounts(int(self.table.costs[step])), as_mask(after, self.size + 2) & self.full

    def successors(self, mask: int) -> Iterable[tuple[int, Number, int]]:
        table, states = self.table, as_states(mask)
        sets: Iterable[tuple[int, int, int]]
        if self._next is None:
            rows = self._images(table.after[states], np.zeros((1, 1, 1), np.int8), 1)[:, 0]
            effects = zip(table.costs.tolist(), rows.view(f"V{rows.shape[1]}")[:, 0].tolist())
            found = dict(zip(effects, range(self.step_count)))
            sets = ((move, cost, int.from_bytes(x, "little")) for (cost, x), move in found.items())
        else:
            words = np.bitwise_or.reduce(self._next.take(states, axis=0))
            moves = self._firsts(words)
            sets = zip(moves.tolist(), table.costs[moves].tolist(), words[moves].tolist())
        full, lost, amount = self.full, 1 << table.lost, self._amounts
        return [(move, amount(cost), later & full) for move, cost, later in sets if later < lost]

    @cached_property
    def _next(self) -> Array | None:
        """If nothing is shown and a set fits a word: for each state and move, all that may come."""
        if not self.shows_nothing or self.size + 2 > thresholds.WORD_STATES:
            return None
        return np.asarray(np.bitwise_or.reduce(_bits(self.table.after, self.size + 2), axis=1))

    def _firsts(self, words: Array) -> Array:
        """The first move of each cost and word. To sort one key for all three is far quicker."""
        keys, move_bits, shift = self._move_keys
        if self.size + 2 + shift > 63:
            words = distinct(words)[1]
        ordered = np.left_shift(words, shift, dtype=np.int64)
        ordered |= keys
        ordered.sort()
        is_new = np.ones(len(ordered), bool)
        is_new[1:] = (ordered[1:] ^ ordered[:-1]) >> move_bits
        return np.asarray(ordered[is_new] & (1 << move_bits) - 1)

    @cached_property
    def _move_keys(self) -> tuple[Array, int, int]:
        """Each move's number behind one for its cost; and the bits of the former, and of both."""
        move_bits = self.step_count.bit_length()
        keys = distinct(self.table.costs)[1] << move_bits | np.arange(self.step_count)
        return keys, move_bits, max(move_bits, int(keys.max(initial=0)).bit_length())

    def _blind_options(self, mask: int, below: Number) -> Options:
        rest: Number = INF
        options: list[Option] = []
        for move, cost, later in sorted(self.successors(mask), key=lambda x: x[2].bit_count()):
            if (least := cost + self.floor(later)) < below:
                options.append((move, [(cost, later)]))
            elif least < rest:
                rest = least
        return Options([options], rest)

    # Images. For each move and outcome, the bytes of a set in which `gone` and `lost` have bits.

    def _images_of(
        self, states: Array, seen: Array, ways: int, moves: Array, columns: Array, some: Array
    ) -> Array:
        after = _block(self.table.after, states, moves[some])
        return self._images(after, seen.take(columns[some], axis=2), ways)

    def _images(self, after: Array, seen: Array, ways: int) -> Array:
        width, count = self.size + 2, after.shape[2]
        if width <= thresholds.WORD_STATES and ways <= thresholds.FEW_WAYS:
            bits = _bits(after, width).reshape(-1, count)
            flags = [(seen == way).reshape(-1, seen.shape[2]) for way in range(ways)]
            words = [np.bitwise_or.reduce(bits * x if ways > 1 else bits) for x in flags]
            stacked = np.stack(words, axis=1).astype(bits.dtype.newbyteorder("<"), copy=False)
            return stacked[:, :, None].view(np.uint8)
        images = np.empty((count, ways, (width + 7) // 8), np.uint8)
        for some in slices(count, self._batch(ways)):
            held = np.zeros((some.stop - some.start, ways, width), bool)
            firsts = np.arange(0, held.size, ways * width)
            if ways > 1:
                firsts = firsts + np.multiply(seen[:, :, some], width, dtype=np.intp)
            held.reshape(-1)[firsts + after[:, :, some]] = True
            images[some] = np.packbits(held, axis=2, bitorder="little")
        return images

    def _batch(self, ways: int) -> int:
        """So many moves are worked out at once."""
        return max(1, 8 * thresholds.TABLE_BATCH_ENTRIES // (ways * (self.size + 2)))


def _bits(states: Array, width: int) -> Array:
    return np.asarray(np.left_shift(1, states, dtype=np.int32 if width < 32 else np.int64))


def _size(part: tuple[Number, int]) -> int:
    return part[1].bit_count()


def _block(array: Array, states: Array, moves: Array | None) -> Array:
    """Some states and some moves of a table. To copy whole rows is quicker, unless few are used."""
    if moves is None:
        return array.take(states, axis=0) if array.flags.c_contiguous else array[states]
    if len(moves) * thresholds.SPARSE_MOVES < array.shape[2]:
        return np.asarray(array[states[:, None], :, moves].transpose(0, 2, 1))
    return np.asarray(array[states].take(moves, axis=2))


def _count(flags: Array) -> Array:
    """Along the last axis but one, in the narrowest type that will do, which is far the fastest."""
    length = flags.shape[-2]
    kind = np.uint8 if length < 2**8 else np.uint16 if length < 2**16 else np.int64
    return np.asarray(flags.view(np.uint8).sum(axis=-2, dtype=kind))


def tally(seen: Array, ways: int) -> Array:
    """For each outcome and each column, how many rows have it."""
    if ways <= thresholds.FEW_OUTCOMES:
        return _count(seen == np.arange(ways, dtype=seen.dtype)[:, None, None])
    columns = seen.shape[1]
    places = np.multiply(seen, columns, dtype=np.intp) + np.arange(columns)
    return np.bincount(places.ravel(), minlength=ways * columns).reshape(ways, columns)

"""A table on classes of states. Unlike `ClassTable`, it requires the states of a class to be alike
in every way, so the classes make the very same puzzle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from verifier.compile import thresholds
from verifier.compile.vectors import Array, holding
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import BLIND, CompiledStates, Grouping
from verifier.kernel.strategy.arrays.guard import guarded_table
from verifier.kernel.strategy.arrays.table import Outcome, Table
from verifier.kernel.strategy.steps import SetStep, make_step
from verifier.language.instance import Instance
from verifier.language.values import Number
from verifier.model.frozen import Frozen
from verifier.model.knowledge import InfoSet


def as_mask(states: Array, size: int) -> int:
    flags = np.zeros(size, bool)
    flags[states] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def as_states(mask: int) -> Array:
    octets = np.frombuffer(mask.to_bytes((mask.bit_length() + 7) // 8, "little"), np.uint8)
    return np.unpackbits(octets, bitorder="little").view(bool).nonzero()[0]


def in_order(table: Table, after: Array, seen: Array) -> tuple[Array, Array]:
    """The draws of each state and move, so that the same outcomes give the same rows: ascending,
    with the least in place of each repeat. Where one is lost, all are."""
    if after.shape[1] == 1:
        return after, seen
    bits, kind = len(table.outcomes).bit_length(), holding(2 * len(table.outcomes) * table.lost + 2)
    both = after.astype(np.promote_types(kind, np.int16)) << bits | seen
    both = np.ascontiguousarray(both.transpose(0, 2, 1))
    both.sort()
    repeats = both[..., 1:] == both[..., :-1]
    if repeats.any():
        np.copyto(both[..., 1:], both[..., :1].copy(), where=repeats)
        both.sort()
    np.copyto(both, table.lost << bits, where=both[..., -1:] >> bits == table.lost)
    both = np.ascontiguousarray(both.transpose(0, 2, 1))
    return (both >> bits).astype(after.dtype), (both & (1 << bits) - 1).astype(seen.dtype)


def merged(table: Table, classes: Sequence[int], observing: bool = True) -> Table:
    """A player who is not `observing` takes everything that may be seen for one thing, and is let
    off the tolls. The draws are `in_order`."""
    class_of = np.array(classes, np.int64)
    numbers, firsts = np.unique(class_of, return_index=True)
    count = len(numbers)
    fits = len(class_of) == table.gone and np.array_equal(numbers, np.arange(count))
    require(fits, "each state needs a class, and each class a state")
    if not observing:
        seen = (table.after < table.gone).view(np.int8)
        table = table._replace(seen=seen, outcomes=(Outcome(None, 0), Outcome((0, 0), 0)))
    if np.array_equal(class_of, np.arange(table.gone)):
        after, seen = in_order(table, table.after, table.seen)
        return table._replace(after=after, seen=seen).sealed()
    small = table._replace(endings=table.endings[firsts])
    renamed = np.append(class_of, [count, count + 1]).astype(holding(count + 1))
    after, seen = in_order(small, renamed.take(table.after), table.seen)
    for array in (table.endings, after, seen):
        require(np.array_equal(array, array[firsts[class_of]]), "the states of a class differ")
    after, worlds = after[firsts], table.worlds[firsts]
    stays = np.append(worlds, [0, 0]).take(after) == worlds[:, None, None]
    if not (stays | (after >= count)).all():
        worlds = np.zeros_like(worlds)
    return small._replace(after=after, seen=seen[firsts], worlds=worlds).sealed()


def numbered_by_move(table: Table) -> Table:
    """Sights are only ever compared within one move. Where they name its picks, as the result of a
    race names the horses, there are many in all and few of each move; so each numbers its own."""
    if len(table.outcomes) <= thresholds.FEW_OUTCOMES:
        return table
    moves = np.arange(len(table.costs))
    is_met = np.zeros((len(table.outcomes), len(moves)), bool)
    is_met[table.seen, moves] = True
    alike: dict[tuple[bool, Number], list[int]] = defaultdict(list)
    for code, (sight, toll) in enumerate(table.outcomes):
        alike[sight is not None, toll].append(code)
    renamed, outcomes = np.empty(is_met.shape, table.seen.dtype), list[Outcome]()
    for (goes_on, toll), codes in alike.items():
        counts = is_met[codes].cumsum(axis=0, dtype=renamed.dtype)
        renamed[codes] = counts + (len(outcomes) - 1)
        sights = range(counts.max(initial=1))
        outcomes += [Outcome(sight if goes_on else None, toll) for sight in sights]
    table = table._replace(outcomes=tuple(outcomes))
    after, seen = in_order(table, table.after, renamed[table.seen, moves])
    return table._replace(after=after, seen=seen).sealed()


class CompiledClasses(Frozen):
    """It has the methods of `ClassTable`, which is its twin."""

    def __init__(self, instance: Instance, grouping: Grouping, priced: bool) -> None:
        require(isinstance(grouping.listed, CompiledStates), "arrays need a compiled table")
        self._states = instance.derived(guarded_table, grouping.listed, priced)
        self.table = merged(self._states.table, grouping.classes, grouping.view != BLIND)
        self._class_of, self.count = np.array(grouping.classes, np.intp), self.table.gone
        self.move = self._states.move

    def mask(self, states: InfoSet) -> int:
        return as_mask(self._class_of[self._states.places(states)], self.count)

    def ends(self) -> list[int]:
        by_ending: dict[int, int] = defaultdict(int)
        for number, ending in enumerate(self.table.endings.tolist()):
            by_ending[ending] |= 1 << number
        return sorted(classes for ending, classes in by_ending.items() if ending >= 0)

    def steps(self) -> dict[SetStep, int]:
        """The tolls are left out."""
        table, steps = self.table, dict[SetStep, int]()
        columns = np.concatenate([table.after, table.seen]).transpose(2, 0, 1)
        firsts: dict[tuple[int, bytes], int] = {}
        for move, (cost, column) in enumerate(zip(table.costs.tolist(), columns)):
            firsts.setdefault((cost, column.tobytes()), move)
        for (cost, _), move in firsts.items():
            after, seen = table.after[:, :, move], table.seen[:, :, move]
            sources, _ = going = np.nonzero(after < table.gone)
            branches: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
            edges = (x.tolist() for x in (sources, after[going] - sources, seen[going]))
            for source, shift, outcome in zip(*edges):
                branches[outcome][shift] |= 1 << source
            losing = as_mask(after[:, 0] == table.lost, self.count)
            steps.setdefault(make_step(table.amount(cost), losing, branches.values()), move)
        return steps

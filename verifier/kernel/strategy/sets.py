"""A strategy puzzle as steps on sets, each of which is some shifts of their bits.

The view ADAPTIVE is the real puzzle, or an easier one if moves are fixed beforehand. For fixed
moves alone, BLIND ignores observations, which is right without `know`, and PAIRS is right with it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from verifier.bits import bit_set, members, union
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    PAIRS,
    EvaluatedStates,
    Grouping,
    Renaming,
    Word,
)
from verifier.kernel.strategy.classes import ClassTable
from verifier.kernel.strategy.hitting_sets import HittingSets, only_stop
from verifier.kernel.strategy.pairs import paired, pairs_within
from verifier.kernel.strategy.spaces import (
    Option,
    Options,
    OptionsOf,
    Part,
    capacities,
    require_permutation,
)
from verifier.kernel.strategy.steps import SetStep, image, renamed
from verifier.language.instance import Instance
from verifier.language.values import INF, Move, Number
from verifier.model.frozen import Frozen
from verifier.model.knowledge import InfoSet

if TYPE_CHECKING:
    from verifier.kernel.strategy.arrays.classes import CompiledClasses


class SetSpace(Frozen):
    """A `Space` whose "states" are classes, or pairs of them. Stored evidence rests on the order of
    `steps`, and on `floor` and `options` being at least as sharp as they are."""

    def __init__(self, instance: Instance, grouping: Grouping, priced: bool) -> None:
        self._view, self._classes = grouping.view, _classes(instance, grouping, priced)
        size = width = self._classes.count
        ends, moves = self._classes.ends(), self._classes.steps()
        if grouping.view == PAIRS:
            size, ends = width**2, [pairs_within(ends, width)]
            moves = {paired(step, width): move for step, move in moves.items()}
        self.size, self.full, self.ends = size, (1 << size) - 1, tuple(ends)
        self._moves, self.steps = moves, tuple(sorted(self._granted(moves)))
        self.step_count = len(self.steps)
        self.shows_nothing = all(len(step.branches) <= 1 for step in self.steps)
        self.cheapest: Number = min((step.cost for step in self.steps), default=INF)
        self._end_with = {state: end for end in ends for state in members(end)}
        self._capacities = capacities(
            size,
            at_an_end=max((end.bit_count() for end in ends), default=0),
            removed=max((_most_removed(step, size) for step in self.steps), default=0),
            ways=max([1, *(len(step.branches) for step in self.steps)]),
        )
        self._hitting_sets = self._as_hitting_sets()

    def _granted(self, steps: Iterable[SetStep]) -> Iterable[SetStep]:
        return steps

    def _as_hitting_sets(self) -> HittingSets | None:
        unfinished = self.full & ~union(self.ends)
        return HittingSets(self.steps, unfinished) if only_stop(self.steps) else None

    def move(self, step: int) -> Move:
        return self._classes.move(self._moves[self.steps[step]])

    def masks(self, sets: Iterable[InfoSet]) -> list[int]:
        masks = list(map(self._classes.mask, sets))
        if self._view == ADAPTIVE:
            return masks
        return [pairs_within(masks, self._classes.count) if self._view == PAIRS else union(masks)]

    def may_end(self, mask: int) -> bool:
        """The ends are disjoint, so only the one with the set's last state can hold it all."""
        end = self._end_with.get(mask.bit_length() - 1, 0)
        return mask & end == mask

    def floor(self, mask: int) -> Number:
        moves = bisect_left(self._capacities, mask.bit_count())
        if moves == len(self._capacities):
            return INF
        if self._hitting_sets:
            moves = max(moves, len(list(self._hitting_sets.apart(mask))))
        if moves:
            return moves * self.cheapest
        return 0 if self.may_end(mask) else self.cheapest

    def _openings(self, mask: int) -> Sequence[int]:
        """Steps of which one begins a best way to finish the set, if there is any way."""
        if self._hitting_sets:
            for state in self._hitting_sets.apart(mask):
                return self._hitting_sets.of(state)
        return range(self.step_count)

    def options(self, mask: int, below: Number) -> Options:
        rest: Number = INF
        found: dict[tuple[Number, tuple[int, ...]], int] = {}
        for number in self._openings(mask):
            cost, losing, branches = self.steps[number]
            if mask & losing:
                continue
            parts = [part for branch in branches if (part := image(mask, branch))] or [0]
            parts.sort(key=int.bit_count, reverse=True)
            if (least := cost + self.floor(parts[0])) >= below:
                rest = min(rest, least)
            else:
                found.setdefault((cost, tuple(parts)), number)
        ranked = sorted(found, key=lambda effect: [*map(int.bit_count, effect[1]), 0, effect[0]])
        options: list[Option] = [
            (found[cost, parts], [(cost, part) for part in parts]) for cost, parts in ranked
        ]
        return Options([options], rest)

    def options_under(self, symmetries: Sequence[Renaming], products: Sequence[Word]) -> OptionsOf:
        for renaming in symmetries:
            require_permutation(renaming, self.size)
            ends = {bit_set(renaming[s] for s in members(end)) for end in self.ends}
            steps = {renamed(step, renaming) for step in self.steps}
            kept = ends == set(self.ends) and steps == set(self.steps)
            require(kept, "this is no symmetry of the rules")
        return self.options

    def successor(self, mask: int, step: int) -> Part:
        cost, _, branches = self.steps[step]
        return cost, image(mask, branches[0]) if branches else 0

    def successors(self, mask: int) -> Iterator[tuple[int, Number, int]]:
        for number, (cost, losing, branches) in enumerate(self.steps):
            if not mask & losing:
                yield number, cost, image(mask, branches[0]) if branches else 0


class ClosedSpace(SetSpace):
    """The player may also make every image of a step under some renamings, and may end on any set
    that is no larger than an end. That can only help the player, and it makes the renamings
    symmetries. A sorting network needs this, since its goal tells the wires apart."""

    def __init__(
        self, instance: Instance, grouping: Grouping, priced: bool, renamings: tuple[Renaming, ...]
    ) -> None:
        self._renamings = renamings
        super().__init__(instance, grouping, priced)

    def _granted(self, steps: Iterable[SetStep]) -> Iterable[SetStep]:
        for renaming in self._renamings:
            require_permutation(renaming, self.size)
        granted = set(steps)
        new = set(granted)
        while new := {renamed(step, each) for step in new for each in self._renamings} - granted:
            granted |= new
        return granted

    def _as_hitting_sets(self) -> None:
        """Their argument needs the true ends."""

    def may_end(self, mask: int) -> bool:
        return mask.bit_count() <= self._capacities[0]

    def options_under(self, symmetries: Sequence[Renaming], products: Sequence[Word]) -> OptionsOf:
        require(symmetries == self._renamings, "this is no symmetry of the rules")
        return self.options


def _classes(instance: Instance, grouping: Grouping, priced: bool) -> ClassTable | CompiledClasses:
    if isinstance(grouping.listed, EvaluatedStates):
        return ClassTable(instance, grouping.listed, grouping, priced)
    # Imported here, since the level "rules" loads no compiler and no NumPy.
    from verifier.kernel.strategy.arrays.classes import CompiledClasses

    return instance.derived(CompiledClasses, grouping, priced)


def _most_removed(step: SetStep, size: int) -> int:
    """How many fewer the safe states become, if each takes the first outcome that it has."""
    undecided, kept = (1 << size) - 1, 0
    for branch in step.branches:
        reached = 0
        for shift, sources in branch:
            reached |= image(undecided, ((shift, sources),))
            undecided &= ~sources
        kept += reached.bit_count()
    return max(0, size - step.losing.bit_count() - kept)

"""A strategy puzzle as steps on sets, which is at most as hard as the puzzle itself.

The view ADAPTIVE is the real puzzle, or an easier one if moves are fixed beforehand. For fixed
moves alone, BLIND ignores observations, which is right without `know`, and PAIRS is right with it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from verifier.bits import bit_set, members, union
from verifier.kernel.proofs.strategy import ADAPTIVE, BLIND, PAIRS, Grouping
from verifier.kernel.strategy.classes import ClassTable
from verifier.kernel.strategy.hitting_sets import HittingSets, only_stop
from verifier.kernel.strategy.listed import tabulate
from verifier.kernel.strategy.pairs import paired, pairs_within
from verifier.kernel.strategy.steps import SetStep, image
from verifier.language.instance import Instance
from verifier.language.values import INF, Move, Number
from verifier.model.frozen import Frozen
from verifier.model.knowledge import InfoSet


class SetSpace(Frozen):
    """Here a "state" is a class, or a pair of them. Stored evidence rests on the order of `steps`,
    and on `floor` and `openings` being at least as sharp as they are."""

    def __init__(self, instance: Instance, grouping: Grouping, priced: bool) -> None:
        self._grouping, self._transitions = grouping, tabulate(instance, grouping.listed)
        classes = ClassTable(self._transitions, grouping.classes, observing=grouping.view != BLIND)
        self._width = width = classes.count
        size, ends, moves = width, classes.ends(), classes.steps(priced)
        if grouping.view == PAIRS:
            size, ends = width**2, [pairs_within(ends, width)]
            moves = {paired(step, width): move for step, move in moves.items()}
        self.size, self.full = size, (1 << size) - 1
        self.ends, self.steps = tuple(ends), tuple(sorted(moves))
        self.cheapest = min((step.cost for step in self.steps), default=INF)
        self._moves = moves
        self._end_with = {state: end for end in ends for state in members(end)}
        self._capacities = _capacities(self.steps, size, ends)
        unfinished = self.full & ~union(ends)
        self._hitting_sets = HittingSets(self.steps, unfinished) if only_stop(self.steps) else None

    def move(self, step: SetStep) -> Move:
        return self._transitions.move(self._moves[step])

    def masks(self, sets: Iterable[InfoSet]) -> list[int]:
        """Sets of this space, each of which is at most as hard as these together."""
        place = self._transitions.place
        class_of, view = self._grouping.classes, self._grouping.view
        masks = [bit_set(class_of[place[s]] for s in states if s in place) for states in sets]
        if view == ADAPTIVE:
            return masks
        return [pairs_within(masks, self._width) if view == PAIRS else union(masks)]

    def may_end(self, mask: int) -> bool:
        """The ends are disjoint, so only the one with the set's last state can hold it all."""
        end = self._end_with.get(mask.bit_length() - 1, 0)
        return mask & end == mask

    def openings(self, mask: int) -> Sequence[SetStep]:
        """Steps of which one begins a best way to finish the set, if there is any way."""
        if self._hitting_sets:
            for state in self._hitting_sets.apart(mask):
                return self._hitting_sets.of(state)
        return self.steps

    def floor(self, mask: int) -> Number:
        """A lower bound on the cost of finishing this set, by counting."""
        moves = bisect_left(self._capacities, mask.bit_count())
        if moves == len(self._capacities):
            return INF
        if self._hitting_sets:
            moves = max(moves, len(list(self._hitting_sets.apart(mask))))
        if moves:
            return moves * self.cheapest
        return 0 if self.may_end(mask) else self.cheapest


def _capacities(steps: Sequence[SetStep], size: int, ends: Sequence[int]) -> list[int]:
    """Item d is a size that no set exceeds if d moves can finish it. The list stops once it covers
    every set, or cannot grow.

    Give each state one outcome. Then a move removes at most `drop` states, by stopping or merging
    them, and shares the rest among at most `ways` observations.
    """
    drop = max((_most_removed(step, size) for step in steps), default=0)
    ways = max([1, *(len(step.branches) for step in steps)])
    sizes = [max((end.bit_count() for end in ends), default=0)]
    while sizes[-1] < min(size, drop + ways * sizes[-1]):
        sizes.append(drop + ways * sizes[-1])
    return sizes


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

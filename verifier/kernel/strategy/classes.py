"""Transitions between states, read as steps between classes of them.

A class's bit says that *some* state of the class is possible. A class gets only the outcomes that
*all* of its states have, which can only weaken the adversary, so any grouping is sound.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from verifier.bits import bit_set
from verifier.kernel.evidence import index, require
from verifier.kernel.proofs.strategy import BLIND, EvaluatedStates, Grouping
from verifier.kernel.strategy.members import require_states
from verifier.kernel.strategy.steps import SetStep, make_step
from verifier.kernel.strategy.transitions import Transitions
from verifier.language.instance import Instance
from verifier.language.values import Number, Value
from verifier.model.knowledge import InfoSet

DrawColumn = tuple[
    Sequence[int], Sequence[Value]
]  # for one draw: each state's next place, and sight
_REMEMBERED = 64  # moves, so that one with the same effect as a recent one is not read again


class ClassTable:
    """In the view BLIND, the player takes everything that may be seen for one thing."""

    def __init__(
        self, instance: Instance, listed: EvaluatedStates, grouping: Grouping, priced: bool
    ) -> None:
        require_states(instance, listed.states)
        transitions, class_of = Transitions(instance, listed.states, listed.draws), grouping.classes
        observing, self.move, self._priced = grouping.view != BLIND, transitions.move, priced
        require(len(class_of) == len(transitions.live), "each state needs a class")
        self._transitions, self._class_of, self._observing = transitions, class_of, observing
        self.count = max((index(k, len(class_of)) for k in class_of), default=-1) + 1
        self._members = [0] * self.count
        for place, k in enumerate(class_of):
            self._members[k] |= 1 << place
        require(all(self._members), "a class is empty")
        self._each_alone = list(class_of) == list(range(self.count))
        self._within = cache(self._classes_within)

    def _classes_within(self, states: int) -> int:
        return sum(1 << k for k, inside in enumerate(self._members) if inside & states == inside)

    def _whole(self, states: int) -> int:
        """The classes that have all of their states among these."""
        return states if self._each_alone else self._within(states)

    def mask(self, states: InfoSet) -> int:
        place = self._transitions.place
        return bit_set(self._class_of[place[s]] for s in states if s in place)

    def ends(self) -> list[int]:
        """For each ending, the classes that have it. Play may end on any subset of one of these."""
        play = self._transitions.play
        by_ending: dict[Value, int] = defaultdict(int)
        for number, k in zip(self._transitions.live, self._class_of):
            by_ending[play.ending(number)] |= 1 << k
        with_repeats = sum(classes.bit_count() for classes in by_ending.values())
        require(with_repeats == self.count, "a class must end alike")
        return sorted(classes for ending, classes in by_ending.items() if ending is not None)

    def steps(self) -> dict[SetStep, int]:
        """Each distinct step, with the number of the first move that makes it. A move whose cost
        varies is charged the least."""
        stand_in = self._stand_ins().__getitem__
        step_of = lru_cache(_REMEMBERED)(self._step)
        steps: dict[SetStep, int] = {}
        for move, after, observed, costs in self._transitions.effects():
            columns = frozenset(
                (tuple(map(stand_in, places)), tuple(sights))
                for places, sights in zip(after, observed)
            )
            steps.setdefault(step_of(columns, min(map(min, costs)) if self._priced else 1), move)
        return steps

    def _stand_ins(self) -> list[int]:
        """For each place, the first that has its class and looks the same. As the end of a move,
        either does as well, and so more moves are seen to have one effect."""
        transitions = self._transitions
        first: dict[tuple[int, Value], int] = {}
        looks = zip(self._class_of, transitions.sights)
        alike = [first.setdefault(look, place) for place, look in enumerate(looks)]
        return [*alike, transitions.gone, transitions.lost]

    def _step(self, columns: Iterable[DrawColumn], cost: Number) -> SetStep:
        class_of, transitions = self._class_of, self._transitions
        sights, gone, lost = transitions.sights, transitions.gone, transitions.lost
        losing = 0
        ways: dict[tuple[Value, Value, int], int] = defaultdict(int)
        for after, observations in columns:
            for source, (target, observed) in enumerate(zip(after, observations)):
                if target < gone:
                    shift = class_of[target] - class_of[source]
                    ways[observed, sights[target], shift] |= 1 << source
                elif target == lost:
                    losing |= 1 << source
        by_sight: dict[Value, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for (observed, sight, shift), sources in ways.items():
            seen = (observed, sight) if self._observing else None
            by_sight[seen][shift] |= sources & ~losing
        branches = (
            {shift: self._whole(sources) for shift, sources in branch.items()}
            for branch in by_sight.values()
        )
        return make_step(cost, self._whole(losing), branches)

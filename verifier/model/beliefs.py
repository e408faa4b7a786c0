"""A world as one player has it who cannot see the state. Any other player follows a rule.

A *belief* gives a whole weight to each true stage that the player thinks possible, in lowest terms.
It is all that the past tells of the future, so the best play depends on nothing else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, count
from math import gcd, lcm
from typing import NamedTuple

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value, order
from verifier.model.graph import Chance, mean, mean_amount
from verifier.model.information_sets import InformationSets
from verifier.model.world import Option, Stage, TrueWorld, World

THEIR_MOVE = "their move"
_ENDED = -1  # the lesson that play is over, and so the true stage counts


class _Effect(NamedTuple):
    """What an option does to one true stage, apart from what the viewer learns."""

    afters: tuple[Stage, ...]
    weights: tuple[int, ...]
    cost: Number
    gain: Number


class _Sequel(NamedTuple):
    """An effect, and what is learnt in each of its draws. Both go by number, to compare quickly."""

    effect: int
    lessons: tuple[int, ...]


class Beliefs(World):
    """Its stages are `((), turn, belief)`. Once play has ended, they are the true ones."""

    def __init__(self, instance: Instance, truth: TrueWorld, viewer: int) -> None:
        self.instance, self.followers = instance, truth.followers
        self._truth, self._viewer, self.may_be_infinite = truth, viewer, True
        self._information = instance.derived(InformationSets, viewer)
        self._sequels = cache(self._find_sequels)
        self._effects: list[_Effect] = []
        self._numbers: dict[_Effect, int] = {}
        self._lessons: dict[Value, int] = {}
        self._shared: dict[Stage, Stage] = {}
        self.options = cache(self._options)
        weights = _whole(truth.start.weights)
        starts = zip(truth.start.children, weights)
        self.start = self._sorted((self._lesson(stage, ()), stage, w) for stage, w in starts)

    def state(self, stage: Stage) -> State:
        return stage[0] or min((true[0] for true, _ in stage[2]), key=order)

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        """Of moves that do the same to each true stage, and tell the same ones apart, only the
        first is kept."""
        state, turn, belief = stage
        if state:
            return ()
        if turn == self._viewer:
            self._information.legal(frozenset(true[:2] for true, _ in belief))
        weights = [weight for _, weight in belief]
        tables = [self._sequels(true) for true, _ in belief]
        options: dict[Value, Option] = {}
        for label, *sequels in zip(tables[0], *(table.values() for table in tables)):
            effects, lessons_by_stage = zip(*sequels)
            lessons = list(chain.from_iterable(lessons_by_stage))
            first_place: dict[int, int] = {}
            alike = effects, tuple(map(first_place.setdefault, lessons, count()))
            if alike not in options:
                options[alike] = self._option(label, weights, effects, lessons)
        return tuple(options.values())

    def _option(
        self, label: Move | str, weights: list[int], numbers: Iterable[int], lessons: list[int]
    ) -> Option:
        effects = [self._effects[number] for number in numbers]
        totals = [sum(effect.weights) for effect in effects]
        scale = lcm(*totals)
        shares = [
            weight * scale // total * share
            for effect, weight, total in zip(effects, weights, totals)
            for share in effect.weights
        ]
        chance = self._sorted(zip(lessons, chain.from_iterable(e.afters for e in effects), shares))
        cost = mean_amount(weights, [effect.cost for effect in effects])
        gain = mean_amount(weights, [effect.gain for effect in effects])
        return Option(label, chance, (cost,) * len(chance.weights), (gain,) * len(chance.weights))

    def _find_sequels(self, stage: Stage) -> Mapping[Move | str, _Sequel]:
        """In an order that all the stages of a belief share, since they have the same labels."""
        options, own = self._truth.options(stage), stage[1] == self._viewer
        assert own or len(options) == 1
        sequels = {}
        for label, chance, costs, gains, moves, observed in options:
            weights = _whole(chance.weights)
            effect = _Effect(chance.children, weights, mean(weights, costs), mean(weights, gains))
            if self._numbers.setdefault(effect, len(self._effects)) == len(self._effects):
                self._effects.append(effect)
            lessons = tuple(
                self._lesson(after, (move, seen) if own else ())
                for after, move, seen in zip(chance.children, moves, observed)
            )
            sequels[label if own else THEIR_MOVE] = _Sequel(self._numbers[effect], lessons)
        return dict(sorted(sequels.items(), key=lambda entry: order(entry[0])))

    def _lesson(self, stage: Stage, from_the_move: Value) -> int:
        """A number for all that the viewer learns on coming to a true stage."""
        dynamics = self._truth.dynamics
        if not dynamics.remembered_moves(stage[:2]):
            return _ENDED
        learnt = from_the_move, dynamics.shown(stage[:2], self._viewer)
        return self._lessons.setdefault(learnt, len(self._lessons))

    def _sorted(self, branches: Iterable[tuple[Value, Stage, int]]) -> Chance:
        """The belief that each thing learnt would leave, with its weight."""
        groups: dict[Value, dict[Stage, int]] = {}
        for learnt, stage, weight in branches:
            group = groups.setdefault(learnt, {})
            group[stage] = group.get(stage, 0) + weight
        following: dict[Stage, int] = defaultdict(int, groups.pop(_ENDED, {}))
        for group in groups.values():
            unit = gcd(*group.values())
            belief = frozenset([(stage, weight // unit) for stage, weight in group.items()])
            believed = (), next(iter(group))[1], belief
            following[self._shared.setdefault(believed, believed)] += sum(group.values())
        return Chance(tuple(following.values()), tuple(following))


def _whole(weights: Value) -> tuple[int, ...]:
    scale = lcm(*(weight.denominator for weight in weights))
    return tuple([int(weight * scale) for weight in weights])

"""A world as one player has it who cannot see the state. Any other player follows a rule.

A *belief* gives a whole weight to each true stage that the player thinks possible, in lowest terms.
It is all that the past tells of the future, so the best play depends on nothing else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from math import gcd, lcm
from typing import NamedTuple

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value, order
from verifier.model.graph import Chance, mean
from verifier.model.onlooker import Onlooker
from verifier.model.world import Option, Stage, TrueWorld, World

THEIR_MOVE = "their move"


class _Effect(NamedTuple):
    """What an option does to one true stage, as the viewer has it."""

    total: int
    branches: tuple[tuple[Value, Stage, int], ...]  # what is learnt, where it leads, its weight
    cost: Number
    gain: Number


class Beliefs(World):
    """Its stages are `((), turn, belief)`. Once play has ended, they are the true ones."""

    def __init__(self, instance: Instance, truth: TrueWorld, viewer: int) -> None:
        self.instance, self.followers = instance, truth.followers
        self._truth, self._viewer, self.may_be_infinite = truth, viewer, True
        self._onlooker = instance.derived(Onlooker, viewer)
        self._effects = cache(self._find_effects)
        self._shared: dict[Stage, Stage] = {}
        self.options = cache(self._options)
        weights = _whole(truth.start.weights)
        starts = zip(truth.start.children, weights)
        self.start = self._sorted((self._learnt(stage, ()), stage, w) for stage, w in starts)

    def state(self, stage: Stage) -> State:
        return stage[0] or min((true[0] for true, _ in stage[2]), key=order)

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        """Of moves with one effect on the belief, only the first is kept."""
        state, turn, belief = stage
        if state:
            return ()
        if turn == self._viewer:
            self._onlooker.legal(frozenset(true[:2] for true, _ in belief))
        weights = [weight for _, weight in belief]
        tables = [self._effects(true) for true, _ in belief]
        options: dict[Value, Option] = {}
        for label in _labels(tables):
            effects = [table[label] for table in tables]
            scale = lcm(*[effect.total for effect in effects])
            chance = self._sorted(
                (learnt, after, weight * scale // effect.total * share)
                for effect, weight in zip(effects, weights)
                for learnt, after, share in effect.branches
            )
            cost = _mean(weights, [effect.cost for effect in effects])
            gain = _mean(weights, [effect.gain for effect in effects])
            key = frozenset(zip(chance.children, chance.weights)), len(chance.weights), cost, gain
            if key not in options:
                draws = len(chance.weights)
                options[key] = Option(label, chance, (cost,) * draws, (gain,) * draws)
        return tuple(options.values())

    def _find_effects(self, stage: Stage) -> Mapping[Move | str, _Effect]:
        options, own = self._truth.options(stage), stage[1] == self._viewer
        assert own or len(options) == 1
        effects = {}
        for label, chance, costs, gains, moves, observed in options:
            weights = _whole(chance.weights)
            branches = tuple(
                (self._learnt(after, (move, seen) if own else ()), after, weight)
                for after, weight, move, seen in zip(chance.children, weights, moves, observed)
            )
            effect = _Effect(sum(weights), branches, mean(weights, costs), mean(weights, gains))
            effects[label if own else THEIR_MOVE] = effect
        return effects

    def _learnt(self, stage: Stage, from_the_move: Value) -> Value:
        """None where play has ended, and the true stage counts."""
        dynamics = self._truth.dynamics
        if not dynamics.remembered_moves(stage[:2]):
            return None
        return from_the_move, dynamics.shown(stage[:2], self._viewer)

    def _sorted(self, branches: Iterable[tuple[Value, Stage, int]]) -> Chance:
        """The belief that each thing learnt would leave, with its weight."""
        groups: dict[Value, dict[Stage, int]] = {}
        for learnt, stage, weight in branches:
            group = groups.setdefault(learnt, {})
            group[stage] = group.get(stage, 0) + weight
        following: dict[Stage, int] = defaultdict(int, groups.pop(None, {}))
        for group in groups.values():
            unit = gcd(*group.values())
            belief = frozenset([(stage, weight // unit) for stage, weight in group.items()])
            believed = (), next(iter(group))[1], belief
            following[self._shared.setdefault(believed, believed)] += sum(group.values())
        return Chance(tuple(following.values()), tuple(following))


def _labels(tables: list[Mapping[Move | str, _Effect]]) -> Iterable[Move | str]:
    """In one order, whichever stage of a belief comes first."""
    first = list(tables[0])
    return first if all(list(table) == first for table in tables) else sorted(first, key=order)


def _whole(weights: Value) -> list[int]:
    scale = lcm(*(weight.denominator for weight in weights))
    return [int(weight * scale) for weight in weights]


def _mean(weights: list[int], values: list[Number]) -> Number:
    return values[0] if values.count(values[0]) == len(values) else mean(weights, values)

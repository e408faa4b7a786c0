"""How a process goes, by the reference evaluator. A *stage* is a state with all else that the
future depends on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value
from verifier.model.frozen import Frozen
from verifier.model.graph import Chance, Node

Stage: TypeAlias = tuple[State, int, Value]  # the state, whose turn it is, and what is remembered
NO_PLAYER = 0


class Option(NamedTuple):
    """A legal move. The columns have an entry for each stage that chance may then lead to."""

    move: Move
    chance: Chance
    costs: tuple[Number, ...]
    gains: tuple[Number, ...]


class World(Frozen):
    """Engines and the kernel share one, so that each move is worked out once."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self._stages: dict[Stage, Stage] = {}  # so that equal stages are one object
        starts = Counter(instance.starts())
        self.start = Chance(tuple(starts.values()), tuple(map(self._stage, starts)))
        self.options: Callable[[Stage], tuple[Option, ...]] = cache(self._options)

    def _stage(self, state: State) -> Stage:
        stage = state, NO_PLAYER, ()
        return self._stages.setdefault(stage, stage)

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        """None where play has ended."""
        state = stage[0]
        moves = [] if self.instance.holds("stop", state) else self.instance.moves(state)
        return tuple([self._option(state, move) for move in moves])

    def _option(self, state: State, move: Move) -> Option:
        _, states, _, weights, costs, gains = zip(*self.instance.outcomes(state, move))
        return Option(move, Chance(weights, tuple(map(self._stage, states))), costs, gains)


class Conditioned(World):
    """Bayes' rule: each draw is weighed by the chance that the condition follows it."""

    def __init__(self, world: World, likelihood: Callable[[Node], Number]) -> None:
        self.instance, self._world, self._likelihood = world.instance, world, likelihood
        self.start, _ = self._weighed(world.start)
        self.options = cache(self._options)

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        options = []
        for move, chance, costs, gains in self._world.options(stage):
            weighed, kept = self._weighed(chance)
            options.append(Option(move, weighed, _only(kept, costs), _only(kept, gains)))
        return tuple(options)

    def _weighed(self, chance: Chance) -> tuple[Chance, list[int]]:
        """With the places of the draws that are still possible."""
        weights = [w * self._likelihood(stage) for w, stage in zip(chance.weights, chance.children)]
        kept = [place for place, weight in enumerate(weights) if weight]
        return Chance(_only(kept, weights), _only(kept, chance.children)), kept


def _only(places: Iterable[int], column: Value) -> tuple[Value, ...]:
    return tuple([column[place] for place in places])

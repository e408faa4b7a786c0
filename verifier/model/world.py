"""How a process or a game goes, when some of its players follow a rule.

A *stage* is a state, a turn, and what each follower remembers. Two plays that come to one stage
have the same future.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from verifier.language.arithmetic import divide
from verifier.language.errors import Failure
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value
from verifier.language.weights import Weighted
from verifier.model.dynamics import SOLO, Dynamics, Situation, Turn, Upshot
from verifier.model.following import Follower, RuleFollower, moves_of
from verifier.model.frozen import Frozen
from verifier.model.graph import Chance
from verifier.model.information_sets import InformationSets

Stage: TypeAlias = tuple[State, Turn, Value]
FORFEIT = "forfeit"  # the turn once a rule has failed; the memory is then its player and its move
MIX, NO_MOVE = "mix", "no move"  # in place of a move


class Option(NamedTuple):
    """A move, or a mix of moves. The columns have an entry for each stage that may follow."""

    label: Move | str
    chance: Chance
    costs: tuple[Number, ...]
    gains: tuple[Number, ...]
    moves: tuple[Move | str, ...] = ()  # these two only where the state is hidden
    observed: tuple[Value, ...] = ()


class World(Frozen):
    """Engines and the kernel share one, so that each move is worked out once."""

    instance: Instance
    followers: tuple[Follower, ...]
    start: Chance
    may_be_infinite: bool
    options: Callable[[Stage], tuple[Option, ...]]  # none where play has ended

    def follower(self, turn: Turn) -> Follower | None:
        return next((follower for follower in self.followers if follower.player == turn), None)

    def state(self, stage: Stage) -> State:
        """For messages, and where play has ended."""
        return stage[0]


class TrueWorld(World):
    """Its stages hold the true state. Play begins after the given moves, which no rule binds."""

    def __init__(
        self, instance: Instance, followers: tuple[Follower, ...] = (), after: Sequence[Move] = ()
    ) -> None:
        self.instance, self.followers = instance, followers
        self.dynamics = dynamics = instance.derived(Dynamics)
        self.may_be_infinite = any(follower.remembers_all for follower in followers)
        self._hidden = instance.puzzle.hides_state
        self._information = [
            instance.derived(InformationSets, f.player) for f in followers if self._hidden
        ]
        once = not followers and not self._hidden  # whether each situation is one stage
        self._moves = dynamics.moves if once else dynamics.remembered_moves
        self._results = dynamics.results if once else dynamics.remembered_results
        self._shared: dict[Value, Value] = {}
        self.options = cache(self._options)
        weights, situations = zip(*dynamics.starts)
        stages = tuple((*situation, self._first_memories(situation)) for situation in situations)
        for move in after:
            stages = (self._after_opening(stages[0], move),)
        self.start = Chance(weights, stages)

    def _after_opening(self, stage: Stage, move: Move) -> Value:
        legal = self._moves(stage[:2])
        if move not in legal:
            fault = f"{move} is illegal" if legal else f"the game is over before {move}"
            raise Failure(f"in `after`, {fault}")
        return self.option(stage, move).chance.children[0]

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        state, turn, memories = stage
        legal, follower = self._moves((state, turn)), self.follower(turn)
        if not (legal and follower):
            return tuple([self.option(stage, move) for move in legal])
        place = self.followers.index(follower)
        memory, possible = memories[place]
        if self._hidden:
            legal = self._information[place].legal(possible)
        advice = follower.advice(memory, [s for s, _ in possible] or [state], legal)
        allowed = frozenset(legal)
        options = [
            self.option(stage, move) if move in allowed else _forfeit(stage, move)
            for move in moves_of(advice)
        ]
        if isinstance(advice, Weighted) and len(options) > 1:
            return (_mixed(options, advice.copies.values()),)
        in_a_hidden_game = self._hidden and follower.player != SOLO
        if len(options) > 1 and in_a_hidden_game and isinstance(follower, RuleFollower):
            raise follower.several(state)
        return tuple(options) or (_forfeit(stage, None),)

    def option(self, stage: Stage, move: Move) -> Option:
        results = self._results(stage[:2], move)
        weights, _, observed, costs, gains = zip(*results)
        stages = [(*r.situation, self._memories(stage, move, r)) for r in results]
        chance = Chance(self._one_copy(weights), tuple(map(self._one_copy, stages)))
        learnt = ((move,) * len(results), observed) if self._hidden else ((), ())
        return Option(move, chance, self._one_copy(costs), self._one_copy(gains), *learnt)

    def _one_copy(self, value: Value) -> Value:
        return self._shared.setdefault(value, value)

    def _first_memories(self, situation: Situation) -> Value:
        if not self._hidden:
            return tuple((follower.first_memory(0), ()) for follower in self.followers)
        if not self._moves(situation):
            return ()
        memories = []
        for follower, information in zip(self.followers, self._information):
            shown = self.dynamics.shown(situation, follower.player)
            memories.append((follower.first_memory(shown), information.start[0, shown]))
        return tuple(memories)

    def _memories(self, stage: Stage, move: Move, result: Upshot) -> Value:
        """For each follower: what the rule reads, and where much is hidden, what is possible."""
        if not self.followers or isinstance(result.situation[1], str):
            return ()
        if not self._hidden:
            pairs = zip(self.followers, stage[2])
            return tuple((f.remember(memory, move, 0, 0), ()) for f, (memory, _) in pairs)
        if not self._moves(result.situation):
            return ()
        memories = []
        for follower, information, (memory, possible) in zip(
            self.followers, self._information, stage[2]
        ):
            own_move = move if stage[1] == follower.player else None
            sight = result.observed, self.dynamics.shown(result.situation, follower.player)
            later = follower.remember(memory, own_move, *sight)
            memories.append((later, information.after(possible, own_move)[sight]))
        return tuple(memories)


def _forfeit(stage: Stage, move: Move | None) -> Option:
    """The move is not made, and is not counted."""
    state, player, _ = stage
    lost = state, FORFEIT, (player, move or ())
    label = move or NO_MOVE
    return Option(label, Chance((1,), (lost,)), (0,), (0,), (label,), (0,))


def _mixed(options: Sequence[Option], weights: Iterable[int]) -> Option:
    shares = [
        divide(weight * w, sum(option.chance.weights))
        for option, weight in zip(options, weights)
        for w in option.chance.weights
    ]
    children = tuple(child for option in options for child in option.chance.children)
    columns = (sum(parts, ()) for parts in zip(*(option[2:] for option in options)))
    return Option(MIX, Chance(tuple(shares), children), *columns)


class Conditioned(World):
    """Bayes' rule: each draw is weighed by the chance that the condition follows it."""

    def __init__(self, world: World, likelihood: Callable[[Stage], Number]) -> None:
        self.instance, self.followers = world.instance, world.followers
        self._world, self._likelihood, self.may_be_infinite = world, likelihood, False
        self.start, _ = self._weighed(world.start)
        self.options = cache(self._options)

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        options = []
        for option in self._world.options(stage):
            weighed, kept = self._weighed(option.chance)
            costs, gains = _only(kept, option.costs), _only(kept, option.gains)
            options.append(Option(option.label, weighed, costs, gains))
        return tuple(options)

    def _weighed(self, chance: Chance) -> tuple[Chance, list[int]]:
        """With the places of the draws that are still possible."""
        weights = [w * self._likelihood(stage) for w, stage in zip(chance.weights, chance.children)]
        kept = [place for place, weight in enumerate(weights) if weight]
        return Chance(_only(kept, weights), _only(kept, chance.children)), kept


def _only(places: Iterable[int], column: Value) -> tuple[Value, ...]:
    return tuple([column[place] for place in places])

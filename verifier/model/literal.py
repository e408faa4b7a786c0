"""A game as the reference evaluator plays it. A position is a state and its mover."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.values import Move, Value
from verifier.model.arena import ENDINGS, Alternative, Arena, Position, tells_players_apart
from verifier.model.varieties import only_alternates


class Literal(Arena):
    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.puzzle.stuck, has_gains=True)
        self.instance = instance
        if not only_alternates(instance.puzzle):
            raise Unsupported("an arena knows nothing of `random`, `weight`, `again` or `see`")
        self.partisan = tells_players_apart(instance.puzzle)
        self._endings = [key for key in ENDINGS if key in instance.puzzle.rules]
        self._moves, self._step = lru_cache(2**14)(instance.moves), lru_cache(2**18)(self._work_out)

    def position(self, state: State, player: int) -> Position:
        return state, player if self.partisan else 1

    def _work_out(self, position: Position, move: Move) -> tuple[Position, Value]:
        state, player = position
        (outcome,) = self.instance.outcomes(state, move, player)
        for key in self._endings:
            if self.instance.holds(key, outcome.state, player):
                return ENDINGS[key], outcome.gain
        return self.position(outcome.state, 3 - player), outcome.gain

    def moves(self, position: Position) -> Sequence[Move]:
        return self._moves(*position)

    def each_option(self, position: Position) -> Iterator[Alternative]:
        return ((move, self._step(position, move)[0]) for move in self._moves(*position))

    def play(self, position: Position, choice: Move) -> Position | None:
        legal = self.instance.is_legal(position[0], choice, position[1])
        return self._step(position, choice)[0] if legal else None

    def follow(self, position: Position, move: Move, player: int) -> Position:
        return self._step(position, move)[0]

    def move(self, choice: Move, player: int) -> Move:
        return choice

    def gain(self, position: Position, choice: Move) -> Value:
        return self._step(position, choice)[1]

    def is_normal(self, position: Position) -> bool:
        both = [self.options(self.position(position[0], player)) for player in (1, 2)]
        first, second = ({(move, child[0]) for move, child in side} for side in both)
        ends = any(type(child) is str for side in both for _, child in side)
        return self.stuck == "loses" and first == second and not ends


def _start(instance: Instance) -> State:
    return next(instance.starts())


def origin(question: Question) -> tuple[Position, int]:
    """The position that the question is about, and the player to move there."""
    instance, arena = question.instance, question.instance.derived(Literal)
    position, player = arena.position(instance.derived(_start), 1), 1
    for move in question.arguments.get("after", ()):
        if type(position) is str:
            raise question.error(f"in `after`, the game is over before {move}")
        state, position, player = position[0], arena.play(position, move), 3 - player
        if position is None:
            raise question.error(f"in `after`, {move} is illegal", instance.situation(state))
    return position, player

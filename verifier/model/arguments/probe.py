"""Single moves and draws, for puzzles that have too many of them to list."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from verifier.language.domains import combined
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, Outcome, State
from verifier.language.values import Move
from verifier.model.dynamics import SOLO


class Spot(NamedTuple):
    """A state and its mover. Without a move it stands for every move, and likewise for draws."""

    state: State
    player: int
    move: Move | None = None
    draws: State | None = None


class Probe(Instance):
    @staticmethod
    def of(instance: Instance) -> Probe:
        return Probe(instance.puzzle, instance.params)

    @property
    def players(self) -> tuple[int, ...]:
        """The first of them begins."""
        return (1, 2) if self.puzzle.kind == "game" else (SOLO,)

    def first_starts(self, tries: int) -> Iterator[State]:
        for state in islice(combined(self.start_domains), tries):
            with suppress(PuzzleError):
                if self.is_start(state):
                    yield state

    def outcome(self, state: State, move: Move, player: int, draws: State) -> Outcome | None:
        """Of a legal move, if it can have these draws. It fails where `outcomes` would."""
        rule, scope = self.puzzle.moves[move.name], self.scope_of_move(state, move, player)
        for (name, node), value in zip(rule.draws.items(), draws, strict=True):
            # The domain's first value is drawn only to meet any error that drawing raises.
            next(self._drawn([((), 1)], rule, name, scope, self.puzzle.kind != "strategy"), None)
            if value not in (domain := self.domain(node, scope)):
                return None
            scope[name] = domain.own_copy(value)
        return self.outcome_of(rule, state, draws, 1, scope)

    def tries(self, state: State, player: int) -> Iterator[Spot]:
        """Each move with each draw, one by one, as their domains give them. Some may be illegal."""
        for rule in self.puzzle.moves.values():
            scope = self.scope(state, player)
            for picks in self.choices(rule.picks, scope):
                move, when = Move(rule.name, picks), rule.keys.get("when")
                if when and not self.datum(when, scope):
                    yield Spot(state, player, move, (0,) * len(rule.draws))
                    continue
                for draws in self.choices(rule.draws, scope.copy()):
                    yield Spot(state, player, move, draws)

    @property
    def space(self) -> int:
        """How many pairs of a state and a mover the domains allow."""
        return self.state_count * len(self.players)

"""What one player of a game or a process thinks possible, where the state is hidden."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import MappingProxyType
from typing import TypeAlias

from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance
from verifier.language.values import Move, Value, order
from verifier.model.dynamics import Dynamics, Situation
from verifier.model.frozen import Frozen

Possible: TypeAlias = frozenset[Situation]
Sortings: TypeAlias = Mapping[Value, Possible]  # by what is observed, and what is then shown


class InformationSets(Frozen):
    """Knows the rules, the moves of their own, each showing, and that play has not ended."""

    def __init__(self, instance: Instance, player: int) -> None:
        self.dynamics, self.player = instance.derived(Dynamics), player
        self.start = self._sorted((0, situation) for _, situation in self.dynamics.starts)
        self.after: Callable[[Possible, Move | None], Sortings] = cache(self._after)
        self.legal: Callable[[Possible], tuple[Move, ...]] = cache(self._legal)

    def _after(self, possible: Possible, own_move: Move | None) -> Sortings:
        """After a move of the player's own, or after any of the other's."""
        dynamics = self.dynamics
        return self._sorted(
            (result.observed, result.situation)
            for situation in possible
            for move in ([own_move] if own_move else dynamics.remembered_moves(situation))
            for result in dynamics.remembered_results(situation, move)
        )

    def _sorted(self, arrivals: Iterable[tuple[Value, Situation]]) -> Sortings:
        groups: dict[Value, set[Situation]] = defaultdict(set)
        for observed, situation in arrivals:
            if self.dynamics.remembered_moves(situation):
                groups[observed, self.dynamics.shown(situation, self.player)].add(situation)
        return MappingProxyType({sight: frozenset(group) for sight, group in groups.items()})

    def _legal(self, possible: Possible) -> tuple[Move, ...]:
        """The player's moves, which must be the same in all of these."""
        moves = self.dynamics.remembered_moves
        some = moves(next(iter(possible)))
        if all(moves(situation) == some for situation in possible):
            return some
        first, *others = sorted(possible, key=order)
        for other in others:
            if disputed := set(moves(first)) ^ set(moves(other)):
                raise self._cannot_tell(min(disputed, key=order), first, other)
        return moves(first)

    def _cannot_tell(self, move: Move, one: Situation, other: Situation) -> PuzzleError:
        instance = self.dynamics.instance
        legal, illegal = sorted((one, other), key=lambda s: move not in self.dynamics.moves(s))
        who = f"player {self.player}" if self.player else "the player"
        return PuzzleError(
            f"{who} cannot tell whether {move} is legal; show what that depends on in `rules.see`",
            instance.puzzle.moves[move.name].place,
            f"it is legal {instance.situation(legal[0])}, but not {instance.situation(illegal[0])}",
        )

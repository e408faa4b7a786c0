"""A move that a file writes, as `take(7)`, is a mistake if no state could offer its picks."""

from __future__ import annotations

import math
from itertools import product, takewhile
from typing import Protocol

from verifier.language.domains import Listed, combined
from verifier.language.errors import Failure, OverLimit, PuzzleError
from verifier.language.puzzle import Puzzle
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Domain, Move, Value

_STATES_TO_SCAN = 20_000


class Host(Protocol):
    """The part of an `Instance` that this needs."""

    puzzle: Puzzle
    variables: tuple[str, ...]

    @property
    def domains(self) -> list[Domain]: ...

    def scope(self, state: tuple[Value, ...] = (), player: int = 0) -> Scope: ...

    def misfit(self, picks: dict[str, Node], move: Move, scope: Scope) -> str: ...


class _Circular(PuzzleError):
    """Whether there is such a move depends on whether there is."""


class WrittenMoves:
    def __init__(self, instance: Host) -> None:
        self._instance = instance
        self._possible: set[Move] = set()
        self._in_doubt: set[Move] = set()

    def require(self, move: Move) -> None:
        if move in self._possible:
            return
        if move in self._in_doubt:
            message = f"the picks of {move} depend on that move itself; compare its picks instead"
            raise _Circular(message, self._instance.puzzle.moves[move.name].place)
        self._in_doubt.add(move)
        try:
            self._require_fit(move)
        finally:
            self._in_doubt.remove(move)
        self._possible.add(move)

    def _require_fit(self, move: Move) -> None:
        instance = self._instance
        picks = instance.puzzle.moves[move.name].picks
        fixed = dict(takewhile(lambda pick: not pick[1].reads, picks.items()))
        if name := instance.misfit(fixed, move, instance.scope()):
            written = picks[name].place.text
            raise Failure(f"there is no move {move}: `{name}` is picked from `{written}`")
        if len(fixed) < len(picks) and self._fits_nowhere(picks, move):
            raise Failure(f"there is no move {move}: in no state do its domains hold these picks")

    def _fits_nowhere(self, picks: dict[str, Node], move: Move) -> bool:
        """Tries all values of the variables that the picks read, unless they are too many."""
        instance, unread = self._instance, Listed((0,))
        read = frozenset[str]().union(*(node.reads for node in picks.values()))
        domains = [d if v in read else unread for v, d in zip(instance.variables, instance.domains)]
        if math.prod(domain.size for domain in domains) > _STATES_TO_SCAN:
            return False
        for state, player in product(combined(domains), (1, 2)):
            try:
                if not instance.misfit(picks, move, instance.scope(state, player)):
                    return False
            except _Circular:
                raise
            except PuzzleError:  # play may never reach this state
                continue
            except OverLimit:  # it may fit there
                return False
        return True

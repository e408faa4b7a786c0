"""What evidence calls a state, a start or a move must be one of this puzzle's."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.kernel.evidence import require
from verifier.language.instance import Instance, State
from verifier.language.values import Move
from verifier.model.knowledge import Play


def require_states(instance: Instance, states: Sequence[State]) -> None:
    domains = instance.domains
    require(all(len(state) == len(domains) for state in states), "a state has the wrong length")
    for domain, values in zip(domains, zip(*states)):
        require(all(value in domain for value in values), "a state lies outside its domains")


def require_starts(play: Play, starts: Sequence[State]) -> None:
    require_states(play.instance, starts)
    require(all(map(play.instance.is_start, starts)), "this is not a start")


def require_move(instance: Instance, move: Move) -> None:
    """Of the right name and arity. Whether it is legal is for the checker to ask."""
    rule = instance.puzzle.moves.get(move.name)
    require(rule and len(rule.picks) == len(move.picks), "this is not a move")

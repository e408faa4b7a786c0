"""Evidence about an author's argument, and evidence that rests on one."""

from __future__ import annotations

from verifier.kernel.proofs import Compiled, Proof
from verifier.language.values import Move, Value


class FlawedStart(Proof):
    """A start at which the invariant does not hold."""

    state: tuple[Value, ...]


class FlawedState(Proof):
    """A state with a flaw. The kernel tries the move and the draws that are given, or else all."""

    state: tuple[Value, ...]
    player: int = 0
    move: Move | None = None
    draws: tuple[Value, ...] | None = None


class EveryState(Proof):
    """The kernel goes through every state of the domains, and finds nothing."""


class NoFlaw(Compiled):
    """One start, and LRAT refutations: of a flawed start, and of a flaw for each player to move."""

    start: tuple[Value, ...]
    starts: str
    moves: tuple[str, ...]


class NoObstacle(Compiled):
    """For each player to move, an LRAT refutation of an obstacle to a conclusion."""

    lrats: tuple[str, ...]


class Inference(Proof):
    """The named argument is valid, and leaves no obstacle to the named conclusion."""

    argument: str
    conclusion: str
    validity: EveryState | NoFlaw
    clearance: EveryState | NoObstacle


class Deduction(Proof):
    """Conclusions that settle a question between them."""

    inferences: tuple[Inference, ...]


Evidence = FlawedStart | FlawedState | EveryState | NoFlaw | Deduction

"""Evidence that the one model of play gives for any kind of puzzle with moves."""

from __future__ import annotations

from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.bounds import Bound, Valuations
from verifier.language.values import Value

Mixes = tuple[tuple[Value, Value], ...]  # each past of a player, with a table from moves to weights


class Equilibrium(Proof):
    """A mixed strategy for each player of a game with hidden state."""

    first: Mixes
    second: Mixes


class Exploration(Proof):
    """The kernel goes through all that play can reach."""


class Unbounded(Proof):
    """The expected gain has no greatest value. `ending` is a lower bound on `answers.sure_to_end`.
    `approach` has the nodes and the choices of one play, which may lead into the `loop`."""

    ending: Bound
    approach: tuple[tuple[Value, Value], ...]
    loop: Bound


Evidence = Valuations | Unbounded | Equilibrium | Exploration

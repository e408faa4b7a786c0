"""Evidence about a process whose objects are interchangeable. `model.interchange` has the words."""

from __future__ import annotations

from typing import NamedTuple

from verifier.kernel.proofs import Compiled
from verifier.kernel.proofs.bounds import Valuations
from verifier.language.values import Value
from verifier.model.interchange import Casting, Role


class Indifference(NamedTuple):
    """A refutation of the clauses that ask for a difference, given how picks and draws change."""

    castings: tuple[Casting, ...]
    lrat: str


class Quotient(Compiled):
    """The first indifference is the question's, and then there is one for each rule of moves. The
    valuations are of graphs whose states are representatives."""

    objects: tuple[Value, ...]
    ring: bool
    roles: tuple[Role, ...]
    indifferences: tuple[Indifference, ...]
    valuations: Valuations


Evidence = Quotient

"""Evidence about games."""

from __future__ import annotations

from typing import NamedTuple

from verifier.kernel.proofs import Compiled, Proof
from verifier.language.values import Number, Value

WIN, HOLD, DELAY = 1, 0, -1


class Reply(NamedTuple):
    """What the mover at a position plays, and with what outlook:

    WIN    a win within so many moves, of both players together
    HOLD   no loss, ever
    DELAY  no loss in fewer than so many moves
    """

    position: Value
    choice: Value
    outlook: int
    moves: int


class Replies(Proof):
    """A strategy for either player or both, with the answer that it backs."""

    answer: Value
    replies: tuple[Reply, ...]


class Walk(Compiled):
    """The same in few bytes: only the choices and the numbers of moves, in the order in which the
    kernel's walk meets their positions. Each column is the lowest byte of all its numbers, then
    the next of all, and so on."""

    answer: Value
    choices: tuple[bytes, ...]
    lengths: tuple[bytes, ...] = ()


class Margins(Proof):
    """The mover's points less the other's from each position, after all that it leads to."""

    margins: tuple[tuple[Value, Number], ...]


class Nimber(NamedTuple):
    """A part has this nimber; or, given a reply that has it, does not."""

    part: Value
    nimber: int
    reply: Value | None = None


class Nimbers(Proof):
    """Each entry follows from those before it. A symmetry gives the image of each live move."""

    entries: tuple[Nimber, ...]
    symmetries: tuple[tuple[int, ...], ...] = ()


class InForm(Compiled):
    """The same about a compiled form of the game. `pieces` has each live move's piece and role."""

    form: str
    proof: Replies | Walk | Margins | Nimbers
    pieces: tuple[tuple[int, int], ...] | None = None


Evidence = Replies | Margins | Nimbers | InForm

"""What a bound on sets of states, and the search for it, may ask of a *space*.

A set is an integer with a bit for each state of the space. The space is at most as hard as the
puzzle. `sets.py` keeps its steps as shifts, and `arrays/space.py` as the rows of a table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from verifier.kernel.evidence import pick, require
from verifier.kernel.proofs.strategy import Renaming, Word
from verifier.language.values import Move, Number
from verifier.model.knowledge import InfoSet

Part = tuple[Number, int]  # a cost, and the set that is then left
Option = tuple[int, Sequence[Part]]  # a step's number, and one part or more, the largest first


class Options(NamedTuple):
    """The steps that are safe on a set, and may finish it below some cost."""

    batches: Iterable[Sequence[Option]]  # the most promising first
    rest: Number  # a lower bound for the steps that are left out, which is at least that cost


OptionsOf = Callable[[int, Number], Options]  # for a set, and a cost


class Space(Protocol):
    size: int
    full: int
    cheapest: Number  # no step costs less
    step_count: int
    shows_nothing: bool  # whether each step has one cost, and leaves one set

    def move(self, step: int) -> Move: ...

    def masks(self, sets: Iterable[InfoSet]) -> list[int]:
        """Sets of this space, each of which is at most as hard as these together."""

    def may_end(self, mask: int) -> bool: ...

    def floor(self, mask: int) -> Number:
        """A lower bound on the cost of finishing this set, by counting."""

    def options(self, mask: int, below: Number) -> Options: ...

    def options_under(self, symmetries: Sequence[Renaming], products: Sequence[Word]) -> OptionsOf:
        """Checks that each renaming takes steps to steps and endings to endings, and so keeps all
        costs. The result may leave out a step that is the image of another on that set."""

    def successor(self, mask: int, step: int) -> Part:
        """Of a safe step, where nothing is shown."""

    def successors(self, mask: int) -> Iterable[tuple[int, Number, int]]:
        """Each safe step with its `successor`, but perhaps not two with the same one."""


def capacities(size: int, at_an_end: int, removed: int, ways: int) -> list[int]:
    """Item d is a size that no set exceeds if d moves can finish it. The list stops once it covers
    every set, or cannot grow.

    Give each state one outcome. Then a move removes at most so many states, by stopping or merging
    them, and shares the rest among at most `ways` observations.
    """
    sizes = [at_an_end]
    while sizes[-1] < min(size, removed + ways * sizes[-1]):
        sizes.append(removed + ways * sizes[-1])
    return sizes


def require_permutation(renaming: Renaming, size: int) -> None:
    require(sorted(renaming) == list(range(size)), "a symmetry must be a permutation")


def applied(word: Word, renamings: Sequence[Renaming], states: Iterable[int]) -> Renaming:
    for letter in word:
        states = list(map(pick(renamings, letter).__getitem__, states))
    return tuple(states)


def with_products(symmetries: Sequence[Renaming], products: Sequence[Word]) -> list[Renaming]:
    renamings = list(symmetries)
    for word in products:
        renamings.append(applied(word[1:], renamings, pick(renamings, word[0])))
    return renamings

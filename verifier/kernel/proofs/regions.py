"""Evidence about infinitely many cases at once: every n, real numbers, and walks with no bound."""

from __future__ import annotations

from verifier.kernel.proofs import Perishable, Proof
from verifier.language.values import Number, Value


class Contradiction(Perishable):
    """Positive multiples of products of a region's facts, whose sum is plainly false."""

    terms: tuple[tuple[Number, tuple[int, ...]], ...]


class Carries(Perishable):
    """Some of a region's facts, which no binary digits can meet."""

    facts: tuple[int, ...]


class Cut(Perishable):
    """The region is empty where a polynomial is zero or more, and where it is below zero."""

    polynomial: tuple[tuple[tuple[int, ...], Number], ...]
    above: Contradiction | Carries | Cut
    below: Contradiction | Carries | Cut


Refutation = Contradiction | Carries | Cut


class Guess(Proof):
    """An argument that the file does not have, with the text of each of its keys."""

    written: tuple[tuple[str, str], ...]


class Cover(Perishable):
    """The kernel cuts the cases into regions, and asks of each in turn whether it is empty.
    `refutations` are the replies. It may rely on the named arguments of the file, and on the
    guesses, once it has checked them. `witness` is a state that shows `possible`."""

    refutations: tuple[Contradiction | Carries | Cut | None, ...]
    arguments: tuple[tuple[str, str], ...] = ()  # each with the conclusion that it is for, if any
    guesses: tuple[Guess, ...] = ()
    witness: tuple[Value, ...] | None = None


class FailingCase(Proof):
    """A value from each of a claim's `for` lists."""

    values: tuple[Value, ...]


class FlawedCase(Perishable):
    """What to choose in checking an argument, so as to meet a flaw: the state, a move and so on."""

    chosen: tuple[tuple[str, Value], ...]


Evidence = Cover | FailingCase | FlawedCase

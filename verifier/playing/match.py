"""What the dialogue needs of a puzzle that is being played."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from random import Random
from typing import Generic, NamedTuple, TypeVar

from verifier.language.instance import Instance, State
from verifier.language.solutions import Rule
from verifier.language.values import Move, Number
from verifier.model.following import Advice
from verifier.playing.timing import Thinker, gathered
from verifier.report.wording import state_in_words

P = TypeVar("P")  # a position, which never changes, so that a move can be taken back


class Hint(NamedTuple):
    """The best moves, each with its chance, and what is known of them. There is seldom a mix."""

    mix: dict[Move, Number]
    reason: str
    is_best: bool = True  # otherwise the reason says all that is known


class View(NamedTuple):
    """What a player is shown, and the states that they think possible, unless too many."""

    lines: list[str]
    possible: Collection[State] | None


class Match(Generic[P]):
    """`rules` are those that some player follows throughout."""

    aim: str  # what best play is for

    def __init__(self, instance: Instance, rules: tuple[Rule, ...], seconds: float) -> None:
        self.instance, self.rules, self.seconds = instance, rules, seconds
        self.thinker = Thinker(instance, seconds)

    def in_words(self, state: State) -> str:
        return state_in_words(self.instance, state, 80 if self.instance.puzzle.picture else 2000)

    def start(self, random: Random) -> tuple[P, list[str]]:
        """With anything that there is to say."""
        raise NotImplementedError

    def after(self, position: P, move: Move, random: Random) -> tuple[P, list[str]]:
        """For a legal move. What is said of it may be told to every player."""
        raise NotImplementedError

    def mover(self, position: P) -> int:
        raise NotImplementedError

    def ending(self, position: P) -> str:
        """How play has ended, or nothing if it goes on."""
        raise NotImplementedError

    def view(self, position: P, player: int) -> View:
        raise NotImplementedError

    def legal(self, position: P) -> Iterator[Move]:
        raise NotImplementedError

    def is_stuck(self, position: P) -> bool:
        """Whether it is quickly seen that no move is legal."""
        _, is_all = gathered(self.legal(position), 0)
        return is_all

    def objection(self, position: P, move: Move) -> str:
        """Nothing if the move is legal."""
        raise NotImplementedError

    def hint(self, position: P, insist: bool) -> Hint | None:
        """If there is none, the thinker knows why."""
        raise NotImplementedError

    def advice(self, position: P, rule: Rule) -> Advice:
        raise NotImplementedError

"""What the look over a claim may ask about the play that its evidence covers."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verifier.language.instance import State
from verifier.language.questions import Formula
from verifier.language.values import Move
from verifier.model.dynamics import Situation


class Reached:
    """This one has nothing to show, as the evidence of an argument has not."""

    is_whole = False  # whether it covers all the play in the question

    def dead_ends(self) -> Iterator[Situation]:
        """Where no move is legal, though the rules have not ended play."""
        return iter(())

    def endless(self, event: Formula) -> Iterator[State]:
        """States where the event holds, and from which play never ends."""
        return iter(())

    def moves(self, name: str, read: Collection[str]) -> Iterator[tuple[Situation, Move]]:
        """Where a move of this name is made, for each value of the variables that are read."""
        return iter(())

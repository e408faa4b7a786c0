"""A strategy puzzle as a graph in which the player chooses too."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.language.questions import Question
from verifier.language.values import INF, Value
from verifier.model.following import BLANK, Follower
from verifier.model.graph import NO_CHOICE, Edge, End
from verifier.model.ruled_strategy import BEGINNING, CostOfRule, Known


class FreePlay(CostOfRule):
    """The player is free, from what is known on. After each move comes a node of the adversary's,
    which is the player's node with the move added."""

    def __init__(self, question: Question, known: Known = BEGINNING[0]) -> None:
        super().__init__(question)
        self.root, self.follower = (known, BLANK), Follower(0)

    def is_max(self, node: Value) -> bool:
        return len(node) == 2 and node != BEGINNING

    def edges(self, node: Value) -> Sequence[Edge]:
        known, memory, *made = node
        if node == BEGINNING:
            return super().edges(node)
        if made:
            return list(self._after(known, memory, *made))
        if self.may_end(known):
            return [(NO_CHOICE, 0, End(0))]
        moves: list[Edge] = [(move, 0, (known, memory, move)) for move in self._legal(known)]
        return moves or [(NO_CHOICE, 0, End(-INF))]

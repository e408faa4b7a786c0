"""A decision graph of a strategy puzzle, as a graph of play in which only the adversary chooses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from verifier.language.values import INF, Move, Value
from verifier.model.graph import NO_CHOICE, Edge, End, Graph, Vertex
from verifier.model.knowledge import STOPPED, InfoSet, Play

Continuations = tuple[tuple[Value, int], ...]  # the next decision, for each thing that may be seen
_SUCCESS, _FAILURE = End(0), End(-INF)
_ROOT = "the start"


class Decision(NamedTuple):
    move: Move
    then: Continuations


class Following(Graph):
    """A node is a decision's number with the states that are possible there, and Min picks what is
    seen next. A decision of None ends play. Play is worth minus its cost, and -inf if it fails."""

    root, forever = _ROOT, -INF

    def __init__(
        self,
        play: Play,
        decisions: Sequence[Decision | None],
        first: Mapping[InfoSet, int],
        priced: bool,
    ) -> None:
        self._play, self._decisions, self._first, self._priced = play, decisions, first, priced
        self.flaw = ""  # the reason for the last failure that was met

    def is_max(self, node: Vertex) -> bool:
        return False

    def edges(self, node: Vertex) -> Sequence[Edge]:
        if node == _ROOT:
            starts = [(states, 0, self._at(n, states)) for states, n in self._first.items()]
            return starts or [(NO_CHOICE, 0, _SUCCESS)]
        number, possible = cast(tuple[int, InfoSet], node)
        move, then = cast(Decision, self._decisions[number])
        sightings = self._play.advance(possible, move)
        if sightings is None:
            return [(NO_CHOICE, 0, self._fail(f"its move {move} is illegal, or can lose"))]
        following = dict(then)
        targets = {seen: self._at(following.get(seen), x) for seen, x in sightings.items()}
        if not self._priced:
            edges = [(seen, -1, target) for seen, target in targets.items()]
            return edges or [(NO_CHOICE, -1, _SUCCESS)]  # play has stopped in every state
        charges = self._play.charges(possible, move)
        targets[STOPPED] = _SUCCESS
        return [(seen, -cost, targets[seen]) for seen, cost in charges.items()]

    def _at(self, number: int | None, possible: InfoSet) -> Vertex | End:
        if number is None or not 0 <= number < len(self._decisions):
            return self._fail("it has no decision for something that may be seen")
        if self._decisions[number] is not None:
            return number, possible
        return _SUCCESS if self._play.may_end(possible) else self._fail("it ends play too early")

    def _fail(self, flaw: str) -> End:
        self.flaw = flaw
        return _FAILURE

"""A strategy puzzle in which the player always knows the state, as a graph of play."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from verifier.language.errors import Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import INF, Move
from verifier.model.dynamics import SOLO
from verifier.model.graph import NO_CHOICE, Chance, Edge, End, Graph
from verifier.model.knowledge import LOST, STOPPED, Play
from verifier.model.world import Stage

_UNSURE = "the player may not know the state"
_FIRST_STARTS = 20  # which often show that, at a fraction of the cost of them all


class KnownState(Graph):
    """A play is worth minus its cost. Here it is the adversary who picks a child of a Chance."""

    forever, ceiling = -INF, 0

    def __init__(self, question: Question, stops_at_goal: bool) -> None:
        self.play = play = question.instance.derived(Play)
        self._is_priced, self._stops_at_goal = question.has(Trait.COSTS), stops_at_goal
        first_starts = islice(question.instance.starts(), _FIRST_STARTS)
        self._among([(0, play.number(state)) for state in first_starts])
        if "know" in play.rules or play.start() is None:
            raise Unsupported(_UNSURE)
        for rule in question.instance.puzzle.moves.values() if self._is_priced else ():
            if "cost" in rule.keys and not rule.keys["cost"].free.isdisjoint(rule.draws):
                raise Unsupported("a cost depends on the adversary's choice")
        self.root = self._among([(0, play.number(state)) for state in question.instance.starts()])

    def is_max(self, node: Stage) -> bool:
        return True

    def edges(self, node: Stage) -> Sequence[Edge]:
        play, number = self.play, self.play.number(node[0])
        if play.status(number) is LOST:
            return [(NO_CHOICE, 0, End(-INF))]
        at_goal = self._stops_at_goal and play.status(number) is not STOPPED
        if play.status(number) is STOPPED or (at_goal and play.ending(number) is not None):
            return [(NO_CHOICE, 0, End(0))]
        edges = [self._edge(number, move) for move in play.instance.moves(node[0])]
        return edges or [(NO_CHOICE, 0, End(-INF))]

    def _edge(self, number: int, move: Move) -> Edge:
        cost = max(self.play.charges(frozenset([number]), move).values()) if self._is_priced else 1
        return move, -cost, self._among(self.play.arrivals(number, move) or ())

    def _among(self, arrivals: Sequence[tuple[object, int]]) -> Chance:
        play, by_clue = self.play, dict[object, int]()
        for observed, number in arrivals:
            if play.status(number) not in (LOST, STOPPED):
                clue = play.adaptive and (observed, play.sight(number))
                if by_clue.setdefault(clue, number) != number:
                    raise Unsupported(_UNSURE)
        numbers = dict.fromkeys(number for _, number in arrivals)
        return Chance((1,) * len(numbers), tuple((play.state(n), SOLO, ()) for n in numbers))

"""The states that play can reach, for `always` and `reachable`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verifier.language.errors import PlacedError
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.aims import AIMLESS, Staged
from verifier.model.graph import NO_CHOICE, Vertex, children
from verifier.model.ruled_strategy import Wanderings
from verifier.model.trail import Trail
from verifier.model.worlds import watched_world


class Walk:
    """Goes through every node, the nearest first, and remembers the way to each."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.graph: Wanderings | Staged
        if question.kind == "strategy":
            self.graph = Wanderings(question)
        else:
            self.graph = Staged(question, watched_world(question), AIMLESS)
        self.trail = Trail()

    def states(self) -> Iterator[tuple[State, Vertex]]:
        """Each state once, with the first node that holds it."""
        graph, trail = self.graph, self.trail
        queue = [node for node in children(graph.root) if trail.meets(node, None, NO_CHOICE)]
        seen: set[State] = set()
        for node in queue:
            for state in self._states_of(node):
                if state not in seen:
                    seen.add(state)
                    yield state, node
            try:
                edges = graph.edges(node)
            except PlacedError as error:
                raise trail.explained(error, node) from None
            for label, _, onward in edges:
                queue += [child for child in children(onward) if trail.meets(child, node, label)]

    def _states_of(self, node: Vertex) -> Iterable[State]:
        return self.graph.states(node) if isinstance(self.graph, Wanderings) else [node[0]]

    def breach(self) -> tuple[State, Vertex] | None:
        """A nearest state in which the condition is false."""
        holds = self.question.arguments["condition"].holds
        return next(((state, node) for state, node in self.states() if not holds(state)), None)


def answer(question: Question) -> Value:
    if question.name == "always":
        return Walk(question).breach() is None
    condition = question.arguments.get("condition")
    return sum(not condition or condition.holds(state) for state, _ in Walk(question).states())

"""A table of promises, as a policy: on the stages of a world, or on any graph of play."""

from __future__ import annotations

from collections.abc import Callable

from verifier.kernel.proofs.bounds import Promise, Valuation
from verifier.language.values import Number
from verifier.model.graph import Chance, End, Graph, Vertex
from verifier.model.world import Stage, World
from verifier.report.explain.policy import Choice, Line, P, Policy, shortest_line


def promises(valuation: Valuation, upper: bool = False) -> dict[Vertex, Promise]:
    """The lower bounds hold Max's way to play, and the upper ones Min's."""
    bound = valuation.upper if upper and valuation.upper is not None else valuation.lower
    return {promise.node: promise for promise in bound}


class _Tabled(Policy[P]):
    """The table leaves out the positions at which play is over."""

    table: dict[Vertex, Promise]

    def options(self, position: P) -> list[Choice[P]]:
        """All that may be played there, by this policy or not."""
        raise NotImplementedError

    def is_frontier(self, position: P) -> bool:
        """Whether a table that covers only a part of the graph stops here."""
        return position in self.table and self.table[position].choice is None

    def any_line_to(self, is_sought: Callable[[P], bool]) -> Line[P] | None:
        """A shortest play of any moves at all, which stops short of the frontier."""

        def covered(position: P) -> list[Choice[P]]:
            return [] if self.is_frontier(position) else self.options(position)

        return shortest_line(self.starts, covered, is_sought)


class OnWorld(_Tabled[Stage]):
    """It makes no move at a stage whose value is `hopeless`, since there none matters."""

    def __init__(
        self, world: World, table: dict[Vertex, Promise], hopeless: Number | None = None
    ) -> None:
        self.world, self.table, self._hopeless = world, table, hopeless
        self.starts = world.start.children

    def choice(self, position: Stage) -> Choice[Stage] | None:
        promise = self.table.get(position)
        if promise is None or promise.choice is None or promise.bound == self._hopeless:
            return None
        for option in self.world.options(position):
            if option.label == promise.choice:
                return Choice(option.label, option.chance.children)
        return None

    def options(self, position: Stage) -> list[Choice[Stage]]:
        return [Choice(each.label, each.chance.children) for each in self.world.options(position)]

    def has_a_choice(self, stage: Stage) -> bool:
        return len(self.world.options(stage)) > 1

    def is_over(self, stage: Stage) -> bool:
        return not self.is_frontier(stage) and not self.world.options(stage)


class OnGraph(_Tabled[Vertex | End]):
    """A move is the label of an edge, and the last position of a finished play is its `End`."""

    def __init__(self, graph: Graph, table: dict[Vertex, Promise]) -> None:
        self.graph, self.table, self.starts = graph, table, _outcomes(graph.root)

    def choice(self, position: Vertex | End) -> Choice[Vertex | End] | None:
        if position not in self.table:
            return next(iter(self.options(position)), None)
        edge = self.graph.edge(position, self.table[position].choice)
        if edge is None:
            return None
        label, _, onward = edge
        return Choice(label, _outcomes(onward))

    def options(self, position: Vertex | End) -> list[Choice[Vertex | End]]:
        if isinstance(position, End):
            return []
        return [Choice(label, _outcomes(onward)) for label, _, onward in self.graph.edges(position)]


def _outcomes(onward: Vertex | End | Chance) -> tuple[Vertex | End, ...]:
    return onward.children if isinstance(onward, Chance) else (onward,)

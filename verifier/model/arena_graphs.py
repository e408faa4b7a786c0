"""The questions about an arena, as graphs of play. A node is a position, and whether Max moves."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.language.values import INF, Value
from verifier.model.arena import OUTCOME, Arena, Position
from verifier.model.graph import NO_CHOICE, Edge, End, Graph

Moment = tuple[Position, bool]
_WON, _NOT_WON, _OVER = End(0), End(-INF), End(0)


class _OnArena(Graph):
    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    def node(self, position: Position, max_moves: bool) -> Moment | End:
        raise NotImplementedError

    def is_max(self, node: Moment) -> bool:
        return node[1]

    def edges(self, node: Moment) -> Sequence[Edge]:
        position, max_moves = node
        edges = self._edges(node, self.arena.options(position))
        return edges or [(NO_CHOICE, 0, self.node(self.arena.stuck, max_moves))]

    def edge(self, node: Moment, label: Value) -> Edge | None:
        if label is NO_CHOICE:
            return None if next(self.arena.each_option(node[0]), None) else self.edges(node)[0]
        child = self.arena.play(node[0], label)
        return None if child is None else self._edges(node, [(label, child)])[0]

    def _edges(self, node: Moment, options: Sequence[tuple[Value, Position]]) -> list[Edge]:
        raise NotImplementedError


class MovesToWin(_OnArena):
    """Max wants to win soon. A play is worth minus its length if Max wins it, and else -inf."""

    forever, ceiling = -INF, 0

    def node(self, position: Position, max_moves: bool) -> Moment | End:
        if type(position) is not str:
            return position, max_moves
        return _WON if OUTCOME[position] == (1 if max_moves else -1) else _NOT_WON

    def _edges(self, node: Moment, options: Sequence[tuple[Value, Position]]) -> list[Edge]:
        max_is_next = not node[1]
        return [(choice, -1, self.node(child, max_is_next)) for choice, child in options]


class Points(_OnArena):
    """A play is worth Max's points less Min's, and must end."""

    forever = None

    def node(self, position: Position, max_moves: bool) -> Moment | End:
        return _OVER if type(position) is str else (position, max_moves)

    def _edges(self, node: Moment, options: Sequence[tuple[Value, Position]]) -> list[Edge]:
        position, max_moves = node
        sign = 1 if max_moves else -1
        return [
            (choice, sign * self.arena.gain(position, choice), self.node(child, not max_moves))
            for choice, child in options
        ]

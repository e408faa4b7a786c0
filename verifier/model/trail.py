"""The play that leads to a node."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.language.errors import PlacedError
from verifier.language.values import Move, Value
from verifier.model.graph import Vertex

_SHOWN_MOVES = 40


class Trail:
    """How a walk of a graph first came to each node, so that an error can show the play."""

    def __init__(self) -> None:
        self._came_by: dict[Vertex, tuple[Vertex | None, Value]] = {}

    def meets(self, node: Vertex, parent: Vertex | None, label: Value) -> bool:
        """Whether this is the first time."""
        is_new = node not in self._came_by
        if is_new:
            self._came_by[node] = parent, label
        return is_new

    def to(self, node: Vertex) -> list[tuple[Value, Vertex]]:
        """Each label on the way, with the node that it led to."""
        way = []
        while node is not None:
            parent, label = self._came_by[node]
            way.append((label, node))
            node = parent
        return way[::-1]

    def explained(self, error: PlacedError, node: Vertex) -> PlacedError:
        return with_the_play(error, [label for label, _ in self.to(node)])


def moves_among(labels: Sequence[Value]) -> list[Move]:
    """A label is a move, or begins with one, or is no move at all."""
    firsts = (label[0] if type(label) is tuple and label else label for label in labels)
    return [first for first in firsts if isinstance(first, Move)]


def with_the_play(error: PlacedError, labels: Sequence[Value]) -> PlacedError:
    moves = [str(move) for move in moves_among(labels)]
    if len(moves) > _SHOWN_MOVES:
        moves[_SHOWN_MOVES // 2 : -_SHOWN_MOVES // 2] = ["..."]
    if moves:
        error.context = f"{error.context}, after the play {', '.join(moves)}".lstrip(", ")
    return error

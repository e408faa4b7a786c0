"""Depth-first walks that use no recursion, however deep the game."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T", bound=Hashable)
Task: TypeAlias = Generator[Any, None, None]  # yields the tasks that must be finished first


class Loop(Exception):
    """Play can return to a position."""

    def __init__(self, position: Any) -> None:
        super().__init__()
        self.position = position


def finish(task: Task) -> None:
    stack = [task]
    while stack:
        if first := next(stack[-1], None):
            stack.append(first)
        else:
            stack.pop()


def children_first(roots: Iterable[T], children: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """All that the roots lead to, each after its children."""
    finished: dict[T, bool] = {}
    path: list[T] = []
    stack = [iter(roots)]
    while stack:
        for node in stack[-1]:
            if node not in finished:
                finished[node] = False
                path.append(node)
                stack.append(iter(children(node)))
                break
            if not finished[node]:
                raise Loop(node)
        else:
            stack.pop()
            if path:
                finished[path[-1]] = True
                yield path.pop()

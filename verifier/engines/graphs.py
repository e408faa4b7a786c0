"""Walks of directed graphs, whose nodes are any hashable values. None of them uses recursion."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T", bound=Hashable)
Visit: TypeAlias = Generator[Any, None, None]  # yields the visits that must be finished first
_DONE = sys.maxsize  # higher than any place on a stack


class Loop(Exception):
    """A node leads back to itself."""

    def __init__(self, node: Any) -> None:
        super().__init__()
        self.node = node


def finish(visit: Visit) -> None:
    """Runs a depth-first search that is written as a generator, however deep it goes."""
    stack = [visit]
    while stack:
        if first := next(stack[-1], None):
            stack.append(first)
        else:
            stack.pop()


def reach(roots: Iterable[T], children: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The roots and all that they lead to, the nearest first. Each is yielded, then expanded."""
    queue = list(dict.fromkeys(roots))
    seen = set(queue)
    for node in queue:
        yield node
        for child in children(node):
            if child not in seen:
                seen.add(child)
                queue.append(child)


def children_first(roots: Iterable[T], children: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The roots and all that they lead to, each after its children. Raises Loop at a cycle."""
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


def components(roots: Iterable[T], children: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """The strongly connected components (Tarjan, 1972), each after all those that it leads to."""
    low: dict[T, int] = {}  # the lowest place on the stack that a node is known to reach
    stack: list[T] = []
    path: list[tuple[T, int, Iterator[T]]] = []

    def enter(node: T) -> None:
        low[node] = len(stack)
        path.append((node, len(stack), iter(children(node))))
        stack.append(node)

    for root in roots:
        if root not in low:
            enter(root)
        while path:
            node, place, untried = path[-1]
            for child in untried:
                if child not in low:
                    enter(child)
                    break
                if low[child] < low[node]:
                    low[node] = low[child]
            else:
                path.pop()
                if low[node] < place:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[node])
                    continue
                component = stack[place:]
                del stack[place:]
                for member in component:
                    low[member] = _DONE
                yield component


def attractor(
    options: Mapping[T, Sequence[Iterable[T]]],
    is_target: Callable[[T], bool],
    needs_every: Callable[[T], bool] = lambda node: False,
) -> dict[T, int]:
    """The nodes that are drawn to a target, the nearest first. The targets are left out.

    Each option of a node lists the nodes that it may lead to, and counts once one of them is a
    target or is drawn. A node is drawn once one of its options counts, or all do if it
    `needs_every`. It comes with the number of the option that counted last.
    """
    arrivals: dict[T, list[tuple[T, int]]] = defaultdict(list)
    for node, some in options.items():
        for number, option in enumerate(() if is_target(node) else some):
            for child in option:
                arrivals[child].append((node, number))
    drawn: dict[T, int] = {}
    counted: set[tuple[T, int]] = set()
    counts = Counter[T]()
    queue = list(filter(is_target, arrivals))
    for child in queue:
        for node, number in arrivals[child]:
            if node not in drawn and (node, number) not in counted:
                counted.add((node, number))
                counts[node] += 1
                if counts[node] == len(options[node]) or not needs_every(node):
                    drawn[node] = number
                    queue.append(node)
    return drawn

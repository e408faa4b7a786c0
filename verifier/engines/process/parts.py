"""The strongly connected parts of a graph (Tarjan, 1972), without recursion."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator


def parts(size: int, successors: Callable[[int], Iterable[int]]) -> Iterator[list[int]]:
    """Each part comes after all those that it leads to."""
    unseen, done = -1, size
    low = [unseen] * size  # the lowest place on the stack that a node is known to reach
    stack: list[int] = []
    path: list[tuple[int, int, Iterator[int]]] = []

    def enter(node: int) -> None:
        low[node] = len(stack)
        path.append((node, len(stack), iter(successors(node))))
        stack.append(node)

    for root in range(size):
        if low[root] == unseen:
            enter(root)
        while path:
            node, place, untried = path[-1]
            for after in untried:
                if low[after] == unseen:
                    enter(after)
                    break
                low[node] = min(low[node], low[after])
            else:
                path.pop()
                if low[node] < place:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[node])
                    continue
                part = stack[place:]
                del stack[place:]
                for member in part:
                    low[member] = done
                yield part

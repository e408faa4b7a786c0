"""Checked expressions. Every name is resolved, and all sugar is gone.

op         data                 parts
const      the value
local      name                                  a pick, a draw, or a lambda's or loop's name
param      name
state      name                                  a state variable, or `player`
define     name                 body
recursive  name                                  a defined function that leads back to itself
builtin    name                                  a named function as a value, as in `key=len`
move       name                                  a move's name, as a function of its picks
apply      (name, keywords)     arguments        a strict operation; keyword arguments come last
and, or                         operands
if                              test, then, otherwise
for        pattern              source, body     for each item of source, all that body yields
when                            test, body       what body yields, if test holds
yield                           item             a single item
list, any, all                  a `for`          any and all stop at the first item that decides
first                           a `for`          a list of its first item, if it has any
lambda     parameter names      body
call       keywords             function, list of positional arguments, keyword arguments
question   (name, keywords)     arguments
at         parameter names      body, values

A pattern is a name or a tuple of patterns.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from verifier.language.errors import Place

PLAYER = "player"
STATE = "$"  # before a state variable's name, where it could be taken for a local one
MEMO = "#memo"  # where a scope keeps the values of the definitions met so far in its state
_NO_NAMES: frozenset[str] = frozenset()


class Node:
    """`free` holds the outer local names that it uses, `reads` the state variables."""

    __slots__ = ("asks", "data", "free", "op", "parts", "place", "reads")

    def __init__(self, op: str, data: Any, parts: tuple[Node, ...], place: Place) -> None:
        self.op, self.data, self.parts, self.place = op, data, parts, place
        free = [part.free for part in parts]
        if op == "for":
            free[1] -= pattern_names(data)
        elif op == "lambda":
            free[0] -= frozenset(data)
        self.free: frozenset[str] = frozenset([data]) if op == "local" else _union(free)
        self.reads: frozenset[str] = (
            frozenset([data]) if op == "state" else _union([p.reads for p in parts])
        )
        self.asks: bool = op == "question" or any(part.asks for part in parts)

    @property
    def constant(self) -> bool:
        """Whether the parameters alone fix its value."""
        return not (self.free or self.reads or self.asks or self.op in ("for", "when", "yield"))

    def __repr__(self) -> str:
        return f"<{self.op} {self.place.text}>"


def _union(sets: list[frozenset[str]]) -> frozenset[str]:
    """Most nodes use no name, and share one empty set."""
    return _NO_NAMES.union(*sets) if any(sets) else _NO_NAMES


def pattern_names(pattern: Any) -> frozenset[str]:
    if isinstance(pattern, str):
        return frozenset([pattern])
    return frozenset().union(*map(pattern_names, pattern))


def opened(node: Node) -> Node:
    """What a definition stands for."""
    while node.op == "define":
        (node,) = node.parts
    return node


def operator_of(node: Node) -> str:
    """The name of the operation that it applies, if that has no keywords."""
    return node.data[0] if node.op == "apply" and not node.data[1] else ""


def is_combinatorial(node: Node) -> bool:
    """Whether it is written as a domain of lists or of sets."""
    node = opened(node)
    name = node.parts[0].data if node.op == "call" else node.op == "apply" and node.data[0]
    return name in ("array", "permutations", "product", "subsets")


def is_a_chain(node: Node) -> bool:
    """Whether it is written as `a < b < c`, and not with `and`."""
    return node.op == "and" and all(link.place == node.place for link in node.parts)


def parts_below(roots: Iterable[Node], definitions: Mapping[str, Node]) -> Iterator[Node]:
    """The roots and all that they use, each once, in the order of the text."""
    pending, seen = list(roots)[::-1], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += [definitions[node.data]] if node.op == "recursive" else node.parts[::-1]

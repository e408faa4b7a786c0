"""What some subexpressions were unrolled to, for the guard to hold against the evaluator."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from weakref import WeakKeyDictionary

from verifier.compile.shapes import Shape
from verifier.compile.symbolic import Symbolic
from verifier.compile.terms import Condition
from verifier.language.instance import Instance
from verifier.language.setting import Scope
from verifier.language.tree import Node


class Part(NamedTuple):
    """Where the `path` holds, the node fails just if one of the `failures` does. Wherever it does
    not fail it has this value, though if it `recurses` only on the path."""

    node: Node
    scope: Scope
    path: Sequence[Condition]
    value: Symbolic
    failures: Sequence[Condition]
    recurses: bool
    size: int  # how many nodes were unrolled for it


class Trace:
    """Of one compiled system. A node in a loop is unrolled again and again, so only its first,
    second, fourth, eighth... parts are kept."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.shapes: Sequence[Shape] = ()  # of the state
        self.parts: list[Part] = []  # those that the guard has yet to see
        self.unrolled = 0
        self._times: Counter[Node] = Counter()
        instance.derived(Traces).add(self)

    def wants(self, node: Node) -> bool:
        self.unrolled += 1
        times = self._times[node] = self._times[node] + 1
        return times.bit_count() == 1


class Traces:
    """Those of an instance's compiled systems that are still in use."""

    def __init__(self, instance: Instance) -> None:
        self._in_use: WeakKeyDictionary[Trace, None] = WeakKeyDictionary()
        self._keepers: list[list[Trace]] = []

    def add(self, trace: Trace) -> None:
        self._in_use[trace] = None
        for kept in self._keepers:
            kept.append(trace)

    @contextmanager
    def kept(self) -> Iterator[list[Trace]]:
        """Gives a list of them, which each new one joins."""
        self._keepers.append(kept := list(self._in_use))
        try:
            yield kept
        finally:
            self._keepers.pop()

"""The conditions under which an expression fails, gathered as it is unrolled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from verifier.compile.graph import TermGraph
from verifier.compile.lifted.total import Undefined
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Term


class Failures:
    def __init__(self, graph: TermGraph) -> None:
        self._graph = graph
        self.path: list[Condition] = []  # what must hold for evaluation to have come this way
        self.found: list[Condition] = []

    def note(self, condition: Condition) -> None:
        if not never(condition):
            self.found.append(self._graph.all([*self.path, condition]))

    @contextmanager
    def assuming(self, condition: Condition) -> Iterator[None]:
        """Work that is reached only under a condition. If it always fails, it is abandoned."""
        depth = len(self.path)
        self.path.append(condition)
        try:
            yield
        except Undefined:
            if not isinstance(condition, Term):
                raise
        finally:
            del self.path[depth:]

    def confine(self, first: int, conditions: Sequence[Condition]) -> int:
        """Those found from the `first` on count only where the conditions hold. Returns the number
        of the next one."""
        for i in range(first, len(self.found)):
            self.found[i] = self._graph.all([self.found[i], *conditions])
        return len(self.found)

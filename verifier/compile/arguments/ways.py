"""The ways to choose a move's picks and draws."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import islice

from verifier.compile import thresholds
from verifier.compile.lifted.unlisted import SymbolicRange
from verifier.compile.moves import Working
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import Symbolic, is_plain, never
from verifier.compile.terms import Condition, Term
from verifier.language.domains import Range, span_of
from verifier.language.tree import Node
from verifier.language.values import Domain, Value


class Chosen(Working):
    """Some choices so far. `guard` says that they are allowed, and `failures` what may fail on the
    way to them. `values` may hold variables of their own, which `shapes` then has."""

    def __init__(self, rules: CompiledRules, player: int) -> None:
        super().__init__(rules, rules.scope(player))
        self.values: tuple[Symbolic, ...] = ()
        self.shapes: tuple[Shape | None, ...] = ()

    def fork(self) -> Chosen:
        fork = copy(self)
        fork.scope, fork.failures = self.scope.copy(), self.failures.copy()
        return fork

    def assume(self, condition: Condition) -> Chosen:
        fork = self.fork()
        fork.narrow(condition)
        return fork

    def every(self, choices: Sequence[tuple[str, Node]]) -> Iterator[Chosen]:
        """Ways that cover all choices between them. One that is never allowed is cut short."""
        if not choices or never(self.guard):
            yield self
            return
        (name, node), *later = choices
        whole = self._choosing(name, node, None)
        domain = whole._domain_of_last()
        each = self._each(name, node, domain) if self._is_few(node, domain) else [whole]
        for way in each:
            yield from way.every(later)

    def some(self, choices: Sequence[tuple[str, Node]]) -> Iterator[Chosen]:
        """Ways with no variables of their own. Where there are few choices, they are all there."""
        if not choices or never(self.guard):
            yield self
            return
        (name, node), *later = choices
        domain = self._choosing(name, node, None)._domain_of_last()
        each = self._each(name, node, domain)
        if not self._is_few(node, domain) and (
            domain.size > thresholds.PICKS_TRIED or not node.constant
        ):
            each = (self.given(name, node, value) for value in self._likely(node, domain))
        for way in each:
            yield from way.some(later)

    def given(self, name: str, node: Node, value: Symbolic) -> Chosen:
        """With this value, which is allowed where it lies in the domain."""
        if is_plain(value):
            return self._choosing(name, node, value)
        way = self.fork()
        way.admit(name, way.offer(node), value)
        way.values, way.shapes = (*self.values, value), (*self.shapes, None)
        return way

    def _choosing(self, name: str, node: Node, fixed: Value) -> Chosen:
        way = self.fork()
        shape = way.choose(name, node, fixed)
        way.values, way.shapes = (*self.values, shape.value), (*self.shapes, shape)
        return way

    def _domain_of_last(self) -> Domain:
        assert self.shapes[-1]
        return self.shapes[-1].domain

    def _each(self, name: str, node: Node, domain: Domain) -> Iterator[Chosen]:
        for value in dict.fromkeys(value for value, _ in domain.weighed()):
            yield self._choosing(name, node, value)

    def _is_few(self, node: Node, domain: Domain) -> bool:
        size = domain.unweighted_size
        if not isinstance(next(iter(domain)), int):
            return size <= thresholds.OTHER_PICKS
        is_amount = isinstance(domain, Range) and bool(node.reads)
        return size <= max(
            thresholds.FEW_PICKS,
            0 if is_amount else thresholds.PICKS_PER_SLOT * len(self.rules.slots),
        )

    def _likely(self, node: Node, domain: Domain) -> Iterable[Symbolic]:
        source, graph = self.fork().offer(node).source, self.graph
        if isinstance(source, SymbolicRange):
            sign = 1 if source.step > 0 else -1
            firsts = (
                graph.sum([(1, source.start), (i, source.step)])
                for i in range(thresholds.PICKS_AT_AN_END)
            )
            lasts = (
                graph.sum([(1, source.stop), (-1 - i, sign)])
                for i in range(thresholds.PICKS_AT_AN_END)
            )
            return [*firsts, *lasts]
        if not is_plain(source) and not isinstance(source, Term):
            return [item for _, item in self.algebra.bag(source)]
        if span := span_of(domain):
            return [*span[: thresholds.PICKS_AT_AN_END], *span[-thresholds.PICKS_AT_AN_END :]]
        return list(islice(domain, thresholds.PICKS_TRIED))

"""The reference evaluator, on unknown numbers. An `OpenInstance` belongs to one run in one region,
and so does all that its evaluator remembers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from verifier.kernel.regions.domains import Span, is_open, opened, total
from verifier.kernel.regions.numbers import current
from verifier.kernel.regions.operations import OPEN_OPERATIONS
from verifier.kernel.regions.region import OutOfReach, Region
from verifier.language.closures import Closure, Recursive, in_order
from verifier.language.errors import Failure, OverLimit, Place, located
from verifier.language.evaluator import Evaluator, bind
from verifier.language.instance import Instance
from verifier.language.operators import plus
from verifier.language.setting import Code, Scope
from verifier.language.tree import Node, operator_of
from verifier.language.tree import opened as written_out
from verifier.language.values import Domain, Value, items, kind, require_data

# Gives the result of a recursive function by an argument, or else by unfolding it.
Recall: TypeAlias = Callable[["OpenRecursive", tuple[Value, ...]], Value]


class OpenRecursive(Recursive):
    instance: OpenInstance

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        arguments = tuple(map(current, in_order(self.node.data, args, keywords)))
        return self.instance.recall(self, arguments)

    def unfold(self, arguments: tuple[Value, ...]) -> Value:
        return super().__call__(*arguments)


class _OpenEvaluator(Evaluator):
    operations = OPEN_OPERATIONS
    instance: OpenInstance

    def _lookup(self, loop: Node) -> None:
        """It groups items by hashing them."""

    def _function(self, sort: type[Closure], mention: Node, written: Node) -> Code:
        return super()._function(OpenRecursive if sort is Recursive else sort, mention, written)

    def _apply(self, node: Node) -> Code:
        name, last = operator_of(node), written_out(node.parts[-1]) if node.parts else node
        if name == "sum" and len(node.parts) == 1:
            return self._sum(node.parts[0])
        if name == "len" and len(node.parts) == 1 and last.op == "list":
            return lambda scope: self._added(last.parts[0], scope, lambda _: 1)
        if name in ("in", "len") and operator_of(last) == "set" and last.parts:
            # As in `x in {0, n}` and `len({a, b, c})`, which need no set to be built.
            parts, members = self._parts(node)[:-1], self[last.parts[0]]
            operation = self.operations[name]
            return lambda scope: operation(*(p(scope) for p in parts), _distinct(members(scope)))
        return super()._apply(node)

    def _sum(self, terms: Node) -> Code:
        if terms.op == "list":
            return lambda scope: self._added(terms.parts[0], scope, lambda item: item)

        def run(scope: Scope) -> Value:
            if isinstance(row := self[terms](scope), Span):
                return self._over(row, lambda item: item)
            return self.operations["sum"](row)

        return run

    def _any(self, node: Node) -> Code:
        """Over an unknown range, by counting the items that would decide it."""
        (loop,), usual, deciding = node.parts, super()._any(node), node.op == "any"

        def run(scope: Scope) -> Value:
            if not isinstance(self[loop.parts[0]](scope), Span):
                return usual(scope)
            return (self._added(loop, scope, lambda item: bool(item) == deciding) > 0) == deciding

        return run

    _all = _any

    def _added(self, node: Node, scope: Scope, term: Callable[[Value], Value]) -> Value:
        """The sum of a term for each item that a loop, or its body, yields."""
        first = self[node.parts[0]](scope)
        if node.op == "yield":
            return term(first)
        if node.op == "when":
            return self._added(node.parts[1], scope, term) if first else 0

        def inner(item: Value) -> Value:
            bind(node.data, item, extended := scope.copy())
            return self._added(node.parts[1], extended, term)

        return self._over(first, inner)

    def _over(self, collection: Value, term: Callable[[Value], Value]) -> Value:
        if isinstance(collection, Span) and collection:
            return total(self.instance.region, collection, lambda x: (plus(0, term(x)),))[0]
        return self.operations["sum"](tuple(map(term, items(collection))))


def _distinct(collection: Value) -> Value:
    row = require_data(items(collection))
    if not is_open(row):
        return frozenset(row)
    if any(kind(item) != "number" for item in row):
        return OPEN_OPERATIONS["set"](row)
    return tuple(item for place, item in enumerate(row) if item not in row[:place])


class OpenInstance(Instance):
    checks_moves = False  # that would list states; each move that is made is tested for legality
    evaluator = _OpenEvaluator

    def __init__(
        self, base: Instance, params: Mapping[str, Value], region: Region, recall: Recall
    ) -> None:
        """`base` is a plain instance of the same puzzle."""
        super().__init__(base.puzzle, {name: x for name, x in params.items() if not is_open(x)})
        self.params = dict(params)
        self.base, self.region, self.recall = base, region, recall

    def at(self, changes: Mapping[str, Value], place: Place | None = None) -> OpenInstance:
        self.require_fit(changes, place)
        return OpenInstance(self.base, self.params | dict(changes), self.region, self.recall)

    def domain(self, node: Node, scope: Scope | None = None) -> Domain:
        if node in self._domains:
            return self._domains[node]
        try:
            domain = opened(self.value(node, scope))
            if domain.is_endless and node not in self.puzzle.state.values():
                raise OutOfReach("a move cannot choose from an endless domain")
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None
        if node.constant:
            self._domains[node] = domain
        return domain

"""Comprehensions, unrolled item by item.

`any`, `all` and `first` stop at the item that decides, so a later item's failure counts only where
no earlier one has decided.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

from verifier.compile.lifted.total import Undefined
from verifier.compile.symbolic import (
    Entry,
    Symbolic,
    SymbolicList,
    SymbolicSet,
    is_plain,
    kind_of,
    make_list,
    never,
)
from verifier.compile.terms import Condition
from verifier.compile.unroll.scopes import involves_variables
from verifier.language import limits
from verifier.language.domains import Range
from verifier.language.errors import Failure, OverLimit, PuzzleError, Unsupported
from verifier.language.setting import Scope
from verifier.language.tree import Node

if TYPE_CHECKING:
    from verifier.compile.unroll import Unroller

_HEAD = 2_000  # items of a range that is too long to list, within which a loop must stop
_MOST_PAIRS = 200_000  # that the evaluator tests, as unrolling cannot be paused
# Takes an item's guard, its expression and its scope, and says whether the loop is over.
ItemVisitor = Callable[[Condition, Node, Scope], bool]


class Loops:
    def __init__(self, unroller: Unroller) -> None:
        self._unroller, self._graph = unroller, unroller.graph

    def listed(self, node: Node, scope: Scope) -> Symbolic:
        entries = []

        def visit(guard: Condition, item: Node, scope: Scope) -> bool:
            entries.append((guard, self._unroller.value(item, scope)))
            return False

        self._loop(node.parts[0], scope, True, visit)
        return make_list(entries)

    def quantified(self, node: Node, scope: Scope) -> Condition:
        """`any` or `all`."""
        graph, failures, is_any = self._graph, self._unroller.failures, node.op == "any"
        if (deciders := self._deciders(node, scope)) is not None:
            return graph.any(deciders) if is_any else graph.all(map(graph.negate, deciders))
        undecided: list[Condition] = []
        confined = len(failures.found)

        def visit(guard: Condition, item: Node, scope: Scope) -> bool:
            nonlocal confined
            truth = self._unroller.truth(item, scope)
            confined = failures.confine(confined, undecided)
            deciding = truth if is_any else graph.negate(truth)
            if not never(deciding):
                undecided.append(graph.negate(graph.all([guard, deciding])))
            return bool(undecided) and never(undecided[-1])

        try:
            self._loop(node.parts[0], scope, True, visit)
        except Undefined:
            if not undecided:
                raise
        failures.confine(confined, undecided)
        return graph.negate(graph.all(undecided)) if is_any else graph.all(undecided)

    def first(self, node: Node, scope: Scope) -> Symbolic:
        """A list of the first item, if there is any."""
        graph, failures, options = self._graph, self._unroller.failures, list[Entry]()
        none_yet: Condition = True
        confined = len(failures.found)

        def visit(guard: Condition, item: Node, scope: Scope) -> bool:
            nonlocal confined, none_yet
            options.append((guard, self._unroller.value(item, scope)))
            confined = failures.confine(confined, [none_yet])
            none_yet = graph.all([none_yet, graph.negate(guard)])
            return never(none_yet)

        try:
            self._loop(node.parts[0], scope, True, visit)
        except Undefined:
            if not options:
                raise
        failures.confine(confined, [none_yet])
        if not options:
            return ()
        return make_list([(graph.negate(none_yet), self._unroller.algebra.select(options))])

    def _deciders(self, node: Node, scope: Scope) -> list[Condition] | None:
        """Where only the presence of each item is symbolic, as in `all(f(u) for u in taken)`, the
        evaluator tests the items: the guards of those that decide. None if it cannot."""
        loop, scope = node.parts[0], scope.copy()
        pattern, (source, body) = loop.data, loop.parts
        names = (pattern,) if type(pattern) is str else pattern
        if tuple in map(type, names) or involves_variables(body, scope | dict.fromkeys(names, 0)):
            return None
        is_of_pairs = type(pattern) is not str
        entries = self._paired(loop, scope) if is_of_pairs else self._source(source, scope)
        if entries is None or not all(is_plain(item) for _, item in entries):
            return None
        tests, is_any = self._unroller.instance.code(body, scope), node.op == "any"
        quantifier, deciders = any if is_any else all, []
        try:
            if is_of_pairs:
                for (guard, item), (other_guard, other) in combinations(entries, 2):
                    scope.update(zip(names, (item, other)))
                    if quantifier(tests(scope)) is is_any:
                        deciders.append(self._graph.all([guard, other_guard]))
            else:
                for guard, item in entries:
                    scope[pattern] = item
                    if quantifier(tests(scope)) is is_any:
                        deciders.append(guard)
        except (PuzzleError, Failure, OverLimit):
            return None
        return deciders

    def _paired(self, loop: Node, scope: Scope) -> Sequence[Entry] | None:
        """The entries of xs, if it is `for a, b in combinations(xs, 2)`. Then only a pair that
        decides needs a term, such as two squares from which queens attack each other."""
        node = loop.parts[0]
        is_combinations = node.op == "apply" and node.data == ("combinations", ())
        if not (is_combinations and len(node.parts) == len(loop.data) == 2):
            return None
        collection, size = (self._unroller.value(part, scope) for part in node.parts)
        if not (isinstance(collection, SymbolicList | SymbolicSet) and type(size) is int):
            return None
        entries = self._unroller.algebra.entries(collection)
        if size != 2 or (pairs := math.comb(len(entries), 2)) > _MOST_PAIRS:
            return None
        self._unroller.count_steps(pairs)
        return entries

    def _loop(self, node: Node, scope: Scope, guard: Condition, visit: ItemVisitor) -> bool:
        """Visit each `yield` of a comprehension with its guard, until a visit returns True."""
        if node.op == "yield":
            return visit(guard, node.parts[0], scope)
        if node.op == "when":
            entries: Any = [(self._unroller.truth(node.parts[0], scope), None)]
        else:
            entries, scope = self._source(node.parts[0], scope, in_turn=True), scope.copy()
        for present, item in entries:
            if never(present):
                continue
            with self._unroller.failures.assuming(present):
                if node.op == "for":
                    self._bind(node.data, item, scope)
                inner = present if guard is True else self._graph.all([guard, present])
                if self._loop(node.parts[1], scope, inner, visit):
                    return True
        return False

    def _source(self, node: Node, scope: Scope, in_turn: bool = False) -> Any:
        """Its entries. A caller that takes them `in_turn` may stop short of a long range's end."""
        source = self._unroller.value(node, scope)
        if in_turn and isinstance(source, Range) and source.size > limits.ITEMS:
            return _head(source)
        if kind_of(source) in ("number", "function"):
            raise self._unroller.algebra.undefined()
        entries = self._unroller.algebra.entries(source)
        self._unroller.count_steps(len(entries))
        return entries

    def _bind(self, pattern: Any, value: Symbolic, scope: Scope) -> None:
        if isinstance(pattern, str):
            scope[pattern] = value
            return
        if type(value) is tuple and len(value) == len(pattern) and tuple not in map(type, pattern):
            scope.update(zip(pattern, value))
            return
        algebra = self._unroller.algebra
        parts = algebra.entries(algebra.apply("unpack", value, len(pattern)))
        for inner, (_, part) in zip(pattern, parts):
            self._bind(inner, part, scope)


def _head(numbers: Range) -> Iterator[Entry]:
    yield from ((True, number) for number in numbers.span[:_HEAD])
    raise Unsupported(f"a loop over a wide range is not seen to stop within {_HEAD:,} items")

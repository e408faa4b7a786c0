"""Functions as values: how they are called, and how they follow an `at`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import Self

from verifier.language.depth import nested
from verifier.language.errors import Failure
from verifier.language.operations import FUNCTIONS, require_arguments
from verifier.language.operators import Operation
from verifier.language.remembering import Results, exactly
from verifier.language.setting import Code, Scope, Setting
from verifier.language.tree import MEMO, Node
from verifier.language.values import Function, Move, Table, Value, require_data, show

_RESULTS_KEPT = 2_000_000  # by one recursive function


def in_order(names: Sequence[str], args: Sequence[Value], keywords: Scope) -> Sequence[Value]:
    """The arguments of a call, in the order of the parameters' names."""
    if len(args) == len(names) and not keywords:
        return args
    if len(args) > len(names) or set(keywords) != set(names[len(args) :]):
        raise Failure(f"this takes the arguments ({', '.join(names)})")
    return (*args, *(keywords[name] for name in names[len(args) :]))


def scope_at(scope: Scope, used: Iterable[str], changes: Scope) -> Scope:
    """The scope under other parameters. Its data stay, but its functions see the change."""
    moved = {name: each_function(scope[name], lambda f: f.at(changes)) for name in used}
    return scope | moved | {MEMO: {}}


def each_function(value: Value, change: Callable[[Parametric], Function]) -> Value:
    if type(value) is tuple:
        return tuple(each_function(item, change) for item in value)
    if type(value) is Table:
        return Table((key, each_function(item, change)) for key, item in value.items())
    return change(value) if isinstance(value, Parametric) else value


class Parametric(Function):
    """A function that depends on the parameters. It follows an `at` that it is passed into, except
    in the parameters that were `pinned` by an `at` that it came out of: the inner one wins."""

    instance: Setting
    pinned: frozenset[str] = frozenset()

    def at(self, changes: Scope) -> Self:
        moved = copy(self)
        moved.instance = self.instance.at(self._unpinned(changes))
        return moved

    def pinning(self, names: Iterable[str]) -> Self:
        pinned = copy(self)
        pinned.pinned = self.pinned.union(names)
        return pinned

    def _unpinned(self, changes: Scope) -> Scope:
        return {name: value for name, value in changes.items() if name not in self.pinned}


class Closure(Parametric):
    def __init__(self, node: Node, body: Code, scope: Scope, instance: Setting) -> None:
        self.node, self.body, self.scope, self.instance = node, body, scope, instance

    def at(self, changes: Scope) -> Self:
        moved = super().at(changes)
        moved.body = moved.instance.code(self.node.parts[0], self.scope)
        moved.scope = scope_at(self.scope, self.node.free, self._unpinned(changes))
        return moved

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        names, scope = self.node.data, self.scope.copy()
        if len(names) == len(args) == 1 and not keywords:
            scope[names[0]] = args[0]
        else:
            scope.update(zip(names, in_order(names, args, keywords)))
        return self.body(scope)

    def __str__(self) -> str:
        captured = "".join(f" with {n} = {show(self.scope[n])}" for n in sorted(self.node.free))
        pinned = "".join(f" at {n} = {show(self.instance.params[n])}" for n in sorted(self.pinned))
        return self.node.place.text + captured + pinned


class Recursive(Closure):
    """A defined function that calls itself. There is one for each instance, or for each state if it
    reads the state, so its arguments alone fix its result."""

    def __init__(self, node: Node, body: Code, scope: Scope, instance: Setting) -> None:
        super().__init__(node, body, scope, instance)
        self._results: dict[Hashable, Value] = {}
        self._under_way: set[Hashable] = set()

    def at(self, changes: Scope) -> Self:
        moved = super().at(changes)
        moved._results, moved._under_way = {}, set()
        return moved

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        arguments = tuple(in_order(self.node.data, args, keywords))
        key = exactly(arguments)
        if (result := self._results.get(key)) is None:
            if key in self._under_way:
                raise Failure("this call needs its own result; see that the recursion ends")
            scope = self.scope.copy()
            scope.update(zip(self.node.data, arguments))
            self._under_way.add(key)
            try:
                result = nested(self.body, scope)
            finally:
                self._under_way.remove(key)
            if len(self._results) >= _RESULTS_KEPT:
                self._results.clear()
            self._results[key] = result
        return result


class Remembered(Closure):
    """A defined function that is dear, and whose arguments alone fix its result."""

    def __init__(self, node: Node, body: Code, scope: Scope, instance: Setting) -> None:
        super().__init__(node, body, scope, instance)
        self._results = Results()

    def at(self, changes: Scope) -> Self:
        moved = super().at(changes)
        moved._results = Results()
        return moved

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        results = self._results
        if keywords or not results.pays or not results.suits(args):
            return super().__call__(*args, **keywords)
        if (result := results.recall(args)) is None:
            result = super().__call__(*args)
            results.keep(args, result)
        return result


class Builtin(Function):
    def __init__(self, name: str, operations: Mapping[str, Operation] = FUNCTIONS) -> None:
        self.name, self._operations = name, operations

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        require_arguments(self.name, len(args), tuple(keywords))
        return self._operations[self.name](*args, **keywords)

    def __str__(self) -> str:
        return self.name


class MoveMaker(Parametric):
    def __init__(self, instance: Setting, name: str) -> None:
        self.instance, self.name = instance, name

    def __call__(self, /, *args: Value, **keywords: Value) -> Move:
        picks = list(self.instance.puzzle.moves[self.name].picks)
        move = Move(self.name, require_data(tuple(in_order(picks, args, keywords))))
        if self.instance.checks_moves:
            self.instance.require_move(move)
        return move

    def __str__(self) -> str:
        return self.name

"""The reference evaluator: what an expression means.

Each node is turned, once, into a Python closure from a scope to the node's value. A scope is a
dict that holds the local names, each state variable under STATE + its name, and:

    MEMO    the values of the definitions met so far in this state
    ORACLE  who answers questions

`remembering` saves work that would be repeated, and changes no meaning.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import islice
from operator import itemgetter
from typing import Any, Self

from verifier.language import limits, remembering
from verifier.language.errors import Failure, PuzzleError
from verifier.language.numerals import COMPARING, refuse_numerals
from verifier.language.operations import (
    FUNCTIONS,
    ON_INTEGERS,
    OPERATIONS,
    Operation,
    require_arguments,
)
from verifier.language.schema import OVER_THE_STATE
from verifier.language.setting import Deferred, Query, Setting
from verifier.language.tree import STATE, Node, pattern_names
from verifier.language.values import (
    Domain,
    Function,
    Move,
    Table,
    Value,
    describe,
    items,
    require_data,
    show,
)

Scope = dict[str, Any]
Code = Callable[[Scope], Value]
MEMO, ORACLE = "#memo", "#oracle"


class Evaluator(dict[Node, Code]):
    """Each node's code, made when it is first looked up."""

    def __init__(self, instance: Setting) -> None:
        self.instance = instance
        self._steady: set[Node] = set()  # parts that stay the same while a loop or the state moves
        self._counting_truths: set[Node] = set()  # loops whose False items make no difference

    def __missing__(self, node: Node) -> Code:
        self._counting_truths.update(remembering.loops_counting_truths(node))
        code: Code = getattr(self, "_" + node.op)(node)
        if node.constant and node.parts:
            code = remembering.once(code)
        elif node in self._steady:
            code = remembering.until_changed(code, remembering.inputs(node))
        self[node] = code
        return code

    def _parts(self, node: Node) -> list[Code]:
        return [self[part] for part in node.parts]

    def _const(self, node: Node) -> Code:
        value = node.data
        return lambda scope: value

    def _param(self, node: Node) -> Code:
        value = self.instance.params[node.data]
        return lambda scope: value

    def _builtin(self, node: Node) -> Code:
        function = Builtin(node.data)
        return lambda scope: function

    def _move(self, node: Node) -> Code:
        return lambda scope: MoveMaker(self.instance, node.data)

    def _local(self, node: Node) -> Code:
        return itemgetter(node.data)

    def _state(self, node: Node) -> Code:
        return itemgetter(STATE + node.data)

    def _define(self, node: Node) -> Code:
        (body,) = self._parts(node)
        name = node.data

        def run(scope: Scope) -> Value:
            memo = scope[MEMO]
            if name not in memo:
                memo[name] = body(scope)
            return memo[name]

        return body if node.constant else run

    def _apply(self, node: Node) -> Code:
        name, keywords = node.data
        operation, parts = OPERATIONS[name], self._parts(node)
        if name in COMPARING:
            return _comparing(node, operation, self.instance, *parts)
        if not keywords and len(parts) in (1, 2):
            return (_unary if len(parts) == 1 else _binary)(node, operation, *parts)
        split = len(parts) - len(keywords)

        def run(scope: Scope) -> Value:
            values = [part(scope) for part in parts]
            try:
                if keywords:
                    return operation(*values[:split], **dict(zip(keywords, values[split:])))
                return operation(*values)
            except Failure as failure:
                raise _located(failure, node) from None

        return run

    def _and(self, node: Node) -> Code:
        *guards, last = self._parts(node)
        deciding = node.op == "or"

        def run(scope: Scope) -> Value:
            for guard in guards:
                value = guard(scope)
                if bool(value) is deciding:
                    return value
            return last(scope)

        return run

    _or = _and

    def _if(self, node: Node) -> Code:
        test, then, otherwise = self._parts(node)
        return lambda scope: then(scope) if test(scope) else otherwise(scope)

    def _for(self, node: Node) -> Code:
        source, pattern, inner = self[node.parts[0]], node.data, node.parts[1]
        self._steady.update(remembering.steady_parts(inner, pattern_names(pattern)))
        # The usual bodies, `yield` and `when ... yield`, are run in place.
        test = self[inner.parts[0]] if inner.op == "when" else None
        inner = inner.parts[1] if test else inner
        item_of, body = self[inner.parts[0]] if inner.op == "yield" else None, self[inner]
        simple, lookup = isinstance(pattern, str), self._lookup(node)

        def run(outer: Scope) -> Iterator[Value]:
            collection, scope = source(outer), outer.copy()
            try:
                lazy = isinstance(collection, Domain) and not collection.is_weighted
                walked = collection if lazy or type(collection) is tuple else items(collection)
                if lookup and (lazy or len(walked) >= remembering.WORTH_GROUPING):
                    # A claim's comparisons are each searched for numerals, so none is passed over.
                    searched = scope[ORACLE] and self.instance.may_spell_numbers
                    walked = walked if searched else lookup.candidates(walked, scope)
                for item in walked:
                    if simple:
                        scope[pattern] = item
                    else:
                        bind(pattern, item, scope)
                    if test and not test(scope):
                        continue
                    if item_of:
                        yield item_of(scope)
                    else:
                        yield from body(scope)
            except Failure as failure:
                raise _located(failure, node.parts[0]) from None

        return run

    def _lookup(self, loop: Node) -> remembering.Lookup | None:
        if not (equation := remembering.equation(loop, loop in self._counting_truths)):
            return None
        key = self[equation.key]

        def key_of(item: Value, scope: Scope) -> Value:
            bind(loop.data, item, scope)
            return key(scope)

        return remembering.Lookup(loop, equation, key_of, self[equation.wanted])

    def _when(self, node: Node) -> Code:
        test, body = self._parts(node)
        return lambda scope: body(scope) if test(scope) else ()

    def _yield(self, node: Node) -> Code:
        (item,) = self._parts(node)
        return lambda scope: (item(scope),)

    def _list(self, node: Node) -> Code:
        (loop,) = self._parts(node)
        source, body = node.parts[0].parts
        # Where nothing is filtered out of a fixed domain, the refusal need not wait.
        whole = self[source] if source.constant and body.op == "yield" else None

        def run(scope: Scope) -> Value:
            if not (whole and isinstance(d := whole(scope), Domain) and d.size > limits.ITEMS):
                listed = tuple(islice(loop(scope), limits.ITEMS + 1))
                if len(listed) <= limits.ITEMS:
                    return listed
            raise PuzzleError(f"a list may hold at most {limits.ITEMS:,} items", node.place)

        return run

    def _any(self, node: Node) -> Code:
        (loop,) = self._parts(node)
        quantifier = any if node.op == "any" else all
        return lambda scope: quantifier(loop(scope))

    _all = _any

    def _lambda(self, node: Node) -> Code:
        (body,) = self._parts(node)
        return lambda scope: Closure(node, body, scope.copy(), self.instance)

    def _call(self, node: Node) -> Code:
        callee, positional, *named = self._parts(node)

        def run(scope: Scope) -> Value:
            function = callee(scope)
            try:
                if not isinstance(function, Function):
                    raise Failure(f"{describe(function)} is not a function, so takes no arguments")
                if not named:
                    return function(*positional(scope))
                return function(
                    *positional(scope), **{k: v(scope) for k, v in zip(node.data, named)}
                )
            except Failure as failure:
                raise _located(failure, node) from None

        return run

    def _question(self, node: Node) -> Code:
        name, roles = node.data
        for part in node.parts:
            state = remembering.inputs(part) - part.free
            self._steady.update(remembering.steady_parts(part, state))

        def run(scope: Scope) -> Value:
            arguments = {
                role: Deferred(part, {n: scope[n] for n in part.free})
                if role in OVER_THE_STATE
                else self[part](scope)
                for role, part in zip(roles, node.parts)
            }
            return scope[ORACLE](Query(self.instance, name, arguments, node.place))

        return run

    def _at(self, node: Node) -> Code:
        values = [self[part] for part in node.parts[1:]]

        def run(scope: Scope) -> Value:
            changes = {name: value(scope) for name, value in zip(node.data, values)}
            body, instance = node.parts[0], self.instance.at(changes, node.place)
            result = instance.value(body, _scope_at(scope, body.free, changes))
            return _each_function(result, lambda function: function.pinning(node.data))

        return run


def _unary(node: Node, operation: Operation, *parts: Code) -> Code:
    (operand,) = parts

    def run(scope: Scope) -> Value:
        try:
            return operation(operand(scope))
        except Failure as failure:
            raise _located(failure, node) from None

    return run


def _binary(node: Node, operation: Operation, *parts: Code) -> Code:
    left, right = parts
    on_integers = ON_INTEGERS.get(node.data[0])

    def run(scope: Scope) -> Value:
        try:
            a, b = left(scope), right(scope)
            if on_integers and type(a) is int and type(b) is int:
                return on_integers(a, b)
            return operation(a, b)
        except Failure as failure:
            raise _located(failure, node) from None

    return run


def _comparing(node: Node, operation: Operation, instance: Setting, *parts: Code) -> Code:
    left, right = parts
    name = node.data[0]
    on_integers = ON_INTEGERS.get(name, operation)

    def run(scope: Scope) -> Value:
        try:
            a, b = left(scope), right(scope)
            if type(a) is int and type(b) is int:
                return on_integers(a, b)
            if scope[ORACLE] and instance.may_spell_numbers:  # only a claim has an oracle
                refuse_numerals(name, a, b)
            return operation(a, b)
        except Failure as failure:
            raise _located(failure, node) from None

    return run


def _located(failure: Failure, node: Node) -> PuzzleError:
    return PuzzleError(str(failure), node.place)


def bind(pattern: Any, value: Value, scope: Scope) -> None:
    if isinstance(pattern, str):
        scope[pattern] = value
    else:
        for part, item in zip(pattern, OPERATIONS["unpack"](value, len(pattern))):
            bind(part, item, scope)


def in_order(names: Sequence[str], args: Sequence[Value], keywords: Scope) -> Sequence[Value]:
    """The arguments of a call, in the order of the parameters' names."""
    if len(args) == len(names) and not keywords:
        return args
    if len(args) > len(names) or set(keywords) != set(names[len(args) :]):
        raise Failure(f"this takes the arguments ({', '.join(names)})")
    return (*args, *(keywords[name] for name in names[len(args) :]))


def _scope_at(scope: Scope, used: Iterable[str], changes: Scope) -> Scope:
    """The scope under other parameters. Its data stay, but its functions see the change."""
    moved = {name: _each_function(scope[name], lambda f: f.at(changes)) for name in used}
    return scope | moved | {MEMO: {}}


def _each_function(value: Value, change: Callable[[Parametric], Function]) -> Value:
    if type(value) is tuple:
        return tuple(_each_function(item, change) for item in value)
    if type(value) is Table:
        return Table((key, _each_function(item, change)) for key, item in value.items())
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
        moved.body = moved.instance.code(self.node.parts[0])
        moved.scope = _scope_at(self.scope, self.node.free, self._unpinned(changes))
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


class Builtin(Function):
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        require_arguments(self.name, len(args), tuple(keywords))
        return FUNCTIONS[self.name](*args, **keywords)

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

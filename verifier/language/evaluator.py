"""The reference evaluator: what an expression means.

Each node is turned, once, into a Python closure from a scope to the node's value. A scope is a
dict that holds the local names, each state variable under STATE + its name, and:

    MEMO    the values of the definitions met so far in this state
    ORACLE  who answers questions

`remembering` saves work that would be repeated, and changes no meaning.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import Any

from verifier.language import limits, remembering
from verifier.language.closures import (
    Builtin,
    Closure,
    MoveMaker,
    Recursive,
    Remembered,
    each_function,
    scope_at,
)
from verifier.language.errors import Failure, OverLimit, located
from verifier.language.kinds import OVER_THE_STATE
from verifier.language.numerals import COMPARING, refuse_numerals
from verifier.language.operations import (
    ON_INTEGERS,
    OPERATIONS,
)
from verifier.language.operators import Operation
from verifier.language.setting import Code, Deferred, Query, Scope, Setting
from verifier.language.tree import MEMO, STATE, Node, pattern_names
from verifier.language.values import (
    Domain,
    Function,
    Value,
    describe,
    items,
)

ORACLE = "#oracle"


class Evaluator(dict[Node, Code]):
    """Each node's code, made when it is first looked up."""

    operations = OPERATIONS

    def __init__(self, instance: Setting, refuses_numerals: bool = False) -> None:
        self.instance, self._refuses_numerals = instance, refuses_numerals
        self._functions: dict[Node, Code] = {}  # every mention of a definition shares its results
        self._steady: set[Node] = set()  # parts that stay the same while a loop or the state moves
        self._recurring: set[Node] = set()  # parts that meet the same inputs again and again
        self._counting_truths: set[Node] = set()  # loops whose False items make no difference

    def __missing__(self, node: Node) -> Code:
        self._counting_truths.update(remembering.loops_counting_truths(node))
        self._recurring.update(remembering.recurring_parts(node))
        code: Code = getattr(self, "_" + node.op)(node)
        if node in self._recurring:
            code = remembering.by_inputs(code, remembering.inputs(node))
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
        function = Builtin(node.data, self.operations)
        return lambda scope: function

    def _move(self, node: Node) -> Code:
        return lambda scope: MoveMaker(self.instance, node.data)

    def _local(self, node: Node) -> Code:
        return itemgetter(node.data)

    def _state(self, node: Node) -> Code:
        return itemgetter(STATE + node.data)

    def _define(self, node: Node) -> Code:
        (written,) = node.parts
        if node.constant and remembering.is_dear_function(written):
            return self._function(Remembered, node, written)
        return self[written] if node.constant else _once_in_a_state(written, self[written])

    def _recursive(self, node: Node) -> Code:
        return self._function(Recursive, node, self.instance.puzzle.definitions[node.data])

    def _function(self, sort: type[Closure], mention: Node, written: Node) -> Code:
        def make(scope: Scope) -> Value:
            return sort(written, self[written.parts[0]], scope.copy(), self.instance)

        code = remembering.once(make) if mention.constant else _once_in_a_state(written, make)
        return self._functions.setdefault(written, code)

    def _apply(self, node: Node) -> Code:
        name, keywords = node.data
        operation, parts = self.operations[name], self._parts(node)
        if name == "{:}" and self.instance.puzzle.names.may_weigh_any_table:
            operation = self.operations["{+}"]
        if name in COMPARING:
            return _comparing(node, operation, self._refuses_numerals, *parts)
        if not keywords and len(parts) in (1, 2):
            return (_unary if len(parts) == 1 else _binary)(node, operation, *parts)
        split = len(parts) - len(keywords)

        def run(scope: Scope) -> Value:
            values = [part(scope) for part in parts]
            try:
                if keywords:
                    return operation(*values[:split], **dict(zip(keywords, values[split:])))
                return operation(*values)
            except (Failure, OverLimit) as problem:
                raise located(problem, node.place) from None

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
        is_a_pair = not simple and list(map(type, pattern)) == [str, str]

        def run(outer: Scope) -> Iterator[Value]:
            collection, scope = source(outer), outer.copy()
            try:
                lazy = isinstance(collection, Domain) and not collection.is_weighted
                walked = collection if lazy or type(collection) is tuple else items(collection)
                if lookup and (lazy or len(walked) >= remembering.WORTH_GROUPING):
                    walked = lookup.candidates(walked, scope)
                for item in walked:
                    if simple:
                        scope[pattern] = item
                    elif is_a_pair and type(item) is tuple and len(item) == 2:
                        scope[pattern[0]], scope[pattern[1]] = item
                    else:
                        bind(pattern, item, scope)
                    if test and not test(scope):
                        continue
                    if item_of:
                        yield item_of(scope)
                    else:
                        yield from body(scope)
            except (Failure, OverLimit) as problem:
                raise located(problem, node.parts[0].place) from None

        return run

    def _lookup(self, loop: Node) -> remembering.Lookup | None:
        if self._refuses_numerals:  # each comparison is searched, so none may be passed over
            return None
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
            raise OverLimit(f"a list may hold at most {limits.ITEMS:,} items", node.place)

        return run

    def _any(self, node: Node) -> Code:
        (loop,) = self._parts(node)
        quantifier = any if node.op == "any" else all
        return lambda scope: quantifier(loop(scope))

    _all = _any

    def _first(self, node: Node) -> Code:
        (loop,) = self._parts(node)
        return lambda scope: tuple(islice(loop(scope), 1))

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
            except (Failure, OverLimit) as problem:
                raise located(problem, node.place) from None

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
            result = instance.value(body, scope_at(scope, body.free, changes))
            return each_function(result, lambda function: function.pinning(node.data))

        return run


def _once_in_a_state(definition: Node, body: Code) -> Code:
    """A definition is known by its body. The compiler may give one name another."""

    def run(scope: Scope) -> Value:
        memo = scope[MEMO]
        if definition not in memo:
            memo[definition] = body(scope)
        return memo[definition]

    return run


def _unary(node: Node, operation: Operation, *parts: Code) -> Code:
    (operand,) = parts

    def run(scope: Scope) -> Value:
        try:
            return operation(operand(scope))
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None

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
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None

    return run


def _comparing(node: Node, operation: Operation, refuses_numerals: bool, *parts: Code) -> Code:
    left, right = parts
    name = node.data[0]
    on_integers = ON_INTEGERS.get(name, operation)

    def run(scope: Scope) -> Value:
        try:
            a, b = left(scope), right(scope)
            if type(a) is int and type(b) is int:
                return on_integers(a, b)
            if refuses_numerals:
                refuse_numerals(name, a, b)
            return operation(a, b)
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None

    return run


def bind(pattern: Any, value: Value, scope: Scope) -> None:
    if isinstance(pattern, str):
        scope[pattern] = value
    else:
        for part, item in zip(pattern, OPERATIONS["unpack"](value, len(pattern))):
            if type(part) is str:
                scope[part] = item
            else:
                bind(part, item, scope)

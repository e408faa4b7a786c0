"""Puts what is known into an expression, so that its uses of the arrays lie open."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping

from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.tree import Node, opened, operator_of, pattern_names
from verifier.language.values import Value

# Their values follow from their parts, and only `for` and `lambda` bind names.
_PLAIN = frozenset(
    ["apply", "and", "or", "if", "for", "when", "yield", "list", "any", "all", "lambda", "call"]
)
Bindings = Mapping[str, Node]


def constant(value: Value, like: Node) -> Node:
    return Node("const", value, (), like.place)


def applied(name: str, *parts: Node) -> Node:
    return Node("apply", (name, ()), parts, parts[0].place)


def rebuilt(node: Node, change: Callable[[Node], Node]) -> Node:
    if node.op not in _PLAIN and node.op != "define":
        raise Unsupported("a question, `at` or recursion depends on the state")
    return Node(node.op, node.data, tuple(map(change, node.parts)), node.place)


class Inliner:
    """`known` has the values of some state variables, and `lengths` the lengths of the others.

    The result has the value of the original, and fails where that does. What is put in for a local
    name has no free name itself, so no name is captured. It cannot fail either, since it is a
    constant or a variable.
    """

    def __init__(
        self, instance: Instance, known: Mapping[str, Value], lengths: Mapping[str, int]
    ) -> None:
        self._instance, self._known, self._lengths = instance, known, lengths
        self._done: dict[Hashable, Node] = {}

    def inlined(self, node: Node, names: Bindings) -> Node:
        used = {name: names[name] for name in node.free & names.keys()}
        if not (node.reads or used):
            return node
        if (key := (node, frozenset(used.items()))) not in self._done:
            self._done[key] = self._inlined(node, used)
        return self._done[key]

    def _inlined(self, node: Node, names: Bindings) -> Node:
        if node.op == "local":
            return names[node.data]
        if node.op == "state":
            return constant(self._known[node.data], node) if node.data in self._known else node
        inner = names
        if node.op in ("for", "lambda"):
            inner = {name: x for name, x in names.items() if name not in pattern_names(node.data)}
        new = rebuilt(node, lambda x: self.inlined(x, inner if x is node.parts[-1] else names))
        if operator_of(new) == "len" and (array := opened(new.parts[0])).op == "state":
            return constant(self._lengths[array.data], node)
        return self._called(new) if new.op == "call" and new.reads else new

    def _called(self, call: Node) -> Node:
        """The function's body, if each argument is an array or is the same in every state.
        Raises PuzzleError if one of those fails."""
        function, listed = opened(call.parts[0]), call.parts[1]
        if function.op != "lambda" or call.data or operator_of(listed) != "[,]":
            return call
        arguments = list(map(opened, listed.parts))
        simple = all(x.op == "state" or x.constant for x in arguments)
        if not simple or len(arguments) != len(function.data):
            return call
        given = [x if x.reads else constant(self._instance.value(x), x) for x in arguments]
        return self.inlined(function.parts[0], dict(zip(function.data, given)))

"""What the evaluator needs of the world outside an expression, and how it asks a question."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from verifier.language.errors import Place
from verifier.language.puzzle import Puzzle
from verifier.language.tree import Node
from verifier.language.values import Move, Value

Scope = dict[str, Any]  # the value of each name; `evaluator` says what else it holds
Code = Callable[[Scope], Value]


class Setting(Protocol):
    """A puzzle with its parameters fixed. `Instance` is the one that there is."""

    puzzle: Puzzle
    params: dict[str, Value]
    checks_moves: bool

    def code(self, node: Node, scope: Scope) -> Code: ...

    def at(self, changes: Mapping[str, Value], place: Place | None = None) -> Setting: ...

    def value(self, node: Node, scope: Scope | None = None) -> Value: ...

    def require_move(self, move: Move) -> None: ...


class Deferred(NamedTuple):
    """An argument that is worked out on each state, with the local names that it uses."""

    node: Node
    bound: dict[str, Value]


class Query(NamedTuple):
    """A question as it is met, before its arguments are checked."""

    setting: Setting
    name: str
    arguments: dict[str, Value]
    place: Place


Oracle = Callable[[Query], Value]

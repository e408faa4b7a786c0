"""A question about one instance of a puzzle, with its arguments checked."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, NamedTuple

from verifier.language.errors import Failure, Place, PuzzleError
from verifier.language.schema import KINDS
from verifier.language.tree import Node
from verifier.language.values import INF, Move, Value, describe, items, kind, show, show_bindings

if TYPE_CHECKING:
    from verifier.language.instance import Instance, State

Oracle = Callable[["Question"], Value]


class Formula(NamedTuple):
    """An expression over the state, such as the event of `P`, with the local names that it uses."""

    instance: Instance
    node: Node
    bound: dict[str, Value]
    oracle: Oracle

    def value(self, state: State) -> Value:
        scope = self.instance.scope(state, oracle=self.oracle)
        scope.update(self.bound)
        try:
            return self.instance.datum(self.node, scope)
        except PuzzleError as error:
            raise error.during(self.instance.situation(state)) from None

    def holds(self, state: State) -> bool:
        return bool(self.value(state))


class Question:
    """`arguments` holds only those given: a Formula, a tuple of moves or an integer."""

    def __init__(
        self, instance: Instance, name: str, arguments: dict[str, Value], place: Place
    ) -> None:
        self.instance, self.name, self.place = instance, name, place
        self.kind = instance.puzzle.kind
        roles = [role.rstrip("?") for role in KINDS[self.kind].questions[name]]
        self.arguments = {
            role: _checked(instance, role, arguments[role])
            for role in roles
            if role in arguments and not (role == "within" and arguments[role] == INF)
        }
        self._bound = {
            name: value
            for argument in self.arguments.values()
            if isinstance(argument, Formula)
            for name, value in sorted(argument.bound.items())
        }

    @property
    def identity(self) -> Hashable:
        """Equal for two questions only if they must have the same answer."""
        arguments = tuple(
            (role, value.node.place.source[value.node.place.start : value.node.place.end])
            if isinstance(value, Formula)
            else (role, value)
            for role, value in self.arguments.items()
        )
        scopes = tuple(v.node.free for v in self.arguments.values() if isinstance(v, Formula))
        return self.instance, self.name, arguments, scopes, tuple(self._bound.items())

    def __str__(self) -> str:
        optional = KINDS[self.kind].questions[self.name]
        arguments = (
            (f"{role}=" if role + "?" in optional and role != "event" else "")
            + (value.node.place.text if isinstance(value, Formula) else show(value))
            for role, value in self.arguments.items()
        )
        bound = show_bindings(self._bound, self._bound.values())
        return f"{self.name}({', '.join(arguments)})" + (f" with {bound}" if bound else "")

    def error(self, message: str, context: str = "") -> PuzzleError:
        """The question has no answer, as `nimber()` has none in a game with draws."""
        return PuzzleError(message, self.place, context)


def _checked(instance: Instance, role: str, value: Value) -> Value:
    if role in ("plan", "after"):
        if kind(value) != "list":
            raise Failure(f"`{role}` must be a list of moves, not {describe(value)}")
        for move in items(value):
            if not isinstance(move, Move):
                name = next(iter(instance.puzzle.moves))
                raise Failure(f"`{role}` holds {describe(move)}; write a move as `{name}(...)`")
            instance.require_move(move)
        return items(value)
    if role == "within" and not isinstance(value, int):
        raise Failure(f"`within` must be a whole number of moves, not {describe(value)}")
    if role == "p" and value not in (1, 2):
        raise Failure(f"the players are 1 and 2, not {describe(value)}")
    return int(value) if role in ("within", "p") else value

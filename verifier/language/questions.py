"""A question about one instance of a puzzle, with its arguments checked."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass

from verifier.language.errors import Failure, OverLimit, Place, PlacedError, PuzzleError, located
from verifier.language.instance import Instance, State
from verifier.language.kinds import SIGNATURES, Signature, Trait
from verifier.language.remembering import exactly
from verifier.language.setting import Deferred, Oracle, Query
from verifier.language.solutions import Argument, Mention, Rule, Valuing
from verifier.language.tree import Node
from verifier.language.values import (
    INF,
    Move,
    Value,
    describe,
    items,
    kind,
    require_exact,
    show,
    show_bindings,
)


@dataclass(frozen=True, eq=False)  # a local name may hold a function, which cannot be compared
class Formula:
    """An expression over the state, such as the event of `P`, with the local names that it uses."""

    instance: Instance
    node: Node
    bound: dict[str, Value]
    oracle: Oracle | None

    def value(self, state: State) -> Value:
        scope = self.instance.scope(state, oracle=self.oracle)
        scope.update(self.bound)
        try:
            return self.instance.datum(self.node, scope)
        except PlacedError as error:
            raise error.during(self.instance.situation(state)) from None

    def holds(self, state: State) -> bool:
        return bool(self.value(state))


class Question:
    """`arguments` holds only those given: a Formula, a tuple of moves, an integer, an Argument, or
    for `following` a tuple of Rules in the order of their players.

    `works(RULE)` is the question that it stands for, `solvable` or `wins`, under its own spelling.
    """

    def __init__(
        self, instance: Instance, name: str, arguments: dict[str, Value], place: Place
    ) -> None:
        self.instance, self.place, self.kind = instance, place, instance.puzzle.kind
        self._spelling = ""
        if name == "works" and isinstance(mention := next(iter(arguments.values())), Mention):
            (rule,) = _followed(instance, mention)
            name = "wins" if self.kind == "game" else "solvable"
            arguments = {"p": rule.player, "following": mention}
            self._spelling = f"works({mention})"
        self.name, self._signature = name, SIGNATURES[self.kind][name]
        roles = [role.rstrip("?") for role in self._signature.parameters]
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
        if name == "count" and instance.is_boundless:
            raise Failure("there are infinitely many states, so they have no count; ask for `P`")
        if name == "count" and any(domain.is_weighted for domain in instance.start_domains):
            raise Failure("the states of a weighted domain have chances, and no count; ask for `P`")

    def moved(self, instance: Instance, arguments: dict[str, Value]) -> Question:
        """To another evaluator of the same puzzle."""
        moved = copy(self)
        moved.instance, moved.arguments = instance, arguments
        return moved

    def has(self, trait: Trait) -> bool:
        return trait in self._signature.traits

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Those that play follows."""
        return tuple(self.arguments.get("following", ()))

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
        bound = tuple((name, exactly(require_exact(x))) for name, x in self._bound.items())
        return self.instance, self._spelling or self.name, arguments, scopes, bound

    def __str__(self) -> str:
        if self._spelling:
            return self._spelling
        signature, arguments = self._signature.parameters, []
        for role, value in self.arguments.items():
            is_keyword = role + "?" in signature and role not in ("event", "condition")
            arguments.append((f"{role}=" if is_keyword else "") + _written(role, value))
        bound = show_bindings(self._bound, self._bound.values())
        return f"{self.name}({', '.join(arguments)})" + (f" with {bound}" if bound else "")

    def error(self, message: str, context: str = "") -> PuzzleError:
        """The question has no answer, as `nimber()` has none in a game with draws."""
        return PuzzleError(message, self.place, context)


class ForEvery(Question):
    """Whether a claim holds at each of the endless combinations of its last `for` lists. The answer
    is True, or else a table of the values at which it fails."""

    def __init__(
        self, instance: Instance, lists: list[tuple[str, Node]], that: Node, oracle: Oracle
    ) -> None:
        self.instance, self.place, self.kind = instance, that.place, instance.puzzle.kind
        self.lists, self.that, self.oracle = lists, that, oracle
        self.name, self.arguments = "for", {}
        self._signature = Signature((), "condition", Trait(0))

    @property
    def identity(self) -> Hashable:
        return self.instance, self.that

    def __str__(self) -> str:
        return f"the claim for every {', '.join(dict(self.lists))}" if self.lists else "the claim"


def oracle_of(answer: Callable[[Question], Value], inner: Oracle | None = None) -> Oracle:
    """What the evaluator calls on meeting a question. `inner` takes those inside it, if given."""

    def oracle(query: Query) -> Value:
        instance = query.setting
        assert isinstance(instance, Instance)
        arguments = {
            role: Formula(instance, *value, inner or oracle)
            if isinstance(value, Deferred)
            else value
            for role, value in query.arguments.items()
        }
        try:
            question = Question(instance, query.name, arguments, query.place)
        except (Failure, OverLimit) as problem:
            raise located(problem, query.place) from None
        return answer(question)

    return oracle


def _written(role: str, value: Value) -> str:
    if role == "following":
        names = ", ".join(rule.name for rule in value)
        return names if len(value) == 1 else f"[{names}]"
    if isinstance(value, Argument | Valuing):
        return value.name
    return value.node.place.text if isinstance(value, Formula) else show(value)


def _followed(instance: Instance, value: Value) -> tuple[Rule, ...]:
    rules = instance.puzzle.strategies
    mentions = items(value) if kind(value) == "list" else (value,)
    for mention in mentions or (value,):
        if not (isinstance(mention, Mention) and mention.name in rules):
            raise Failure(_not_a("a strategy", mention, "strategies"))
    followed = sorted((rules[mention.name] for mention in mentions), key=lambda rule: rule.player)
    if len({rule.player for rule in followed}) < len(followed):
        raise Failure("`following` takes one strategy for each player, and these are for the same")
    return tuple(followed)


def _not_a(wanted: str, value: Value, table: str) -> str:
    given = f"`{value}` is {value.noun_phrase}" if isinstance(value, Mention) else ""
    given = given or f"this is {describe(value)}"
    return f"{given}; give the name of {wanted} from [{table}], without quotes"


def _checked(instance: Instance, role: str, value: Value) -> Value:
    if role == "strategy":  # a name would have made this another question
        raise Failure(_not_a("a strategy", value, "strategies"))
    if role == "following":
        return _followed(instance, value)
    if role == "argument":
        arguments = instance.puzzle.arguments | instance.puzzle.valuings
        if not (isinstance(value, Mention) and value.name in arguments):
            raise Failure(_not_a("an argument", value, "arguments"))
        return arguments[value.name]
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

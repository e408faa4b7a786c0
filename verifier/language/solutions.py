"""The author's own solution: strategies given as rules, and arguments about play."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NoReturn

from verifier.language.errors import Failure, PuzzleError
from verifier.language.tree import Node
from verifier.language.values import Function, Value

# What a rule may read of its player's knowledge. A node reads each as KNOWN + its name, which no
# state variable can be called.
KNOWN = "@"
KNOWLEDGE = ("history", "last", "seen", "observed", "candidates")


def knowledge_read(node: Node) -> list[str]:
    return [name for name in KNOWLEDGE if KNOWN + name in node.reads]


def refuse_knowledge(node: Node) -> None:
    if names := knowledge_read(node):
        message = f"only the rule of a strategy can read `{names[0]}`; to mean another, declare it"
        raise PuzzleError(message, node.place)


@dataclass(frozen=True, eq=False)
class Rule:
    """`[strategies.NAME]`. Its `player` is 0 outside a game."""

    name: str
    player: int
    play: Node


@dataclass(frozen=True, eq=False)
class Argument:
    """`[arguments.NAME]`."""

    name: str
    invariant: Node
    decreasing: Node | None
    following: Rule | None


@dataclass(frozen=True, eq=False)
class Valuing:
    """`[arguments.NAME]` with `answers`: a question, and its answer from each state."""

    name: str
    answers: Node
    value: Node
    invariant: Node
    decreasing: Node | None = None
    budget: Node | None = None
    best: Node | None = None

    @property
    def written(self) -> dict[str, Node]:
        """By their keys."""
        return {key: node for key, node in vars(self).items() if isinstance(node, Node)}


class Mention(Function):
    """The name of a strategy or an argument, as a value. Like a function, it is only passed on."""

    def __init__(self, name: str, noun: str) -> None:
        self.name, self.noun = name, noun

    def __call__(self, /, *args: Value, **keywords: Value) -> NoReturn:
        self.uncalled()

    def uncalled(self, *_: object) -> NoReturn:
        use = f"following={self}" if self.noun == "strategy" else f"valid({self})"
        raise Failure(f"`{self}` is the name of {self.noun_phrase}; give it to a question: `{use}`")

    __bool__ = __eq__ = __ne__ = uncalled
    __hash__ = object.__hash__

    @property
    def noun_phrase(self) -> str:
        return "a strategy" if self.noun == "strategy" else "an argument"

    def __str__(self) -> str:
        return self.name

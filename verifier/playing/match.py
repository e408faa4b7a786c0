"""What the dialogue needs of a puzzle that is being played."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Generic, NamedTuple, TypeVar

from verifier.language.errors import Place, PlacedError, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.questions import Formula, Question, oracle_of
from verifier.language.solutions import Rule
from verifier.language.tree import Node
from verifier.language.values import Move, Number, Value, items, show
from verifier.model.following import Advice
from verifier.playing.patience import GLANCE, Thinker, in_time
from verifier.report.wording import state_in_words

P = TypeVar("P")  # a position, which never changes, so that a move can be taken back


class Hint(NamedTuple):
    """The best moves, each with its chance, and what is known of them. There is seldom a mix."""

    mix: dict[Move, Number]
    reason: str
    is_best: bool = True  # otherwise the reason says all that is known


class View(NamedTuple):
    """What a player is shown, and the states that they think possible, unless too many."""

    lines: list[str]
    possible: Collection[State] | None


class Match(Generic[P]):
    """`rules` are those that some player follows throughout."""

    aim: str  # what best play is for

    def __init__(self, instance: Instance, rules: tuple[Rule, ...], seconds: float) -> None:
        self.instance, self.rules, self.seconds = instance, rules, seconds
        self.thinker = Thinker(instance, seconds)

    def in_words(self, state: State) -> str:
        return state_in_words(self.instance, state, 80 if self.instance.puzzle.picture else 2000)

    def start(self, random: Random) -> tuple[P, list[str]]:
        """With anything that there is to say."""
        raise NotImplementedError

    def after(self, position: P, move: Move, random: Random) -> tuple[P, list[str]]:
        """For a legal move. What is said of it may be told to every player."""
        raise NotImplementedError

    def mover(self, position: P) -> int:
        raise NotImplementedError

    def ending(self, position: P) -> str:
        """How play has ended, or nothing if it goes on."""
        raise NotImplementedError

    def view(self, position: P, player: int) -> View:
        raise NotImplementedError

    def legal(self, position: P) -> Iterator[Move]:
        raise NotImplementedError

    def objection(self, position: P, move: Move) -> str:
        """Nothing if the move is legal."""
        raise NotImplementedError

    def hint(self, position: P, insist: bool) -> Hint | None:
        """If there is none, the thinker knows why."""
        raise NotImplementedError

    def advice(self, position: P, rule: Rule) -> Advice:
        raise NotImplementedError


class _Asked(Exception):
    pass


def aim_of(instance: Instance, suitable: Collection[str], written: str | None) -> Question | None:
    """The question that the author names, or else the first suitable one that a claim asks."""
    puzzle = instance.puzzle
    nodes = [puzzle.expression(written, "--aim")] if written else [c.that for c in puzzle.claims]
    for node in nodes:
        question = in_time(GLANCE, partial(_first_question, instance, node))
        if question and question.name in suitable and "given" not in question.arguments:
            return question
    if written:
        names = ", ".join(f"`{name}`" for name in suitable)
        raise PuzzleError(
            f"to play this for, name one of {names}, without `given=`", nodes[0].place
        )
    return None


def _first_question(instance: Instance, node: Node) -> Question | None:
    def stop(question: Question) -> Value:
        raise _Asked(question)

    try:
        with suppress(PlacedError):
            instance.value(node, instance.scope(oracle=oracle_of(stop)))
    except _Asked as asked:
        question: Question = asked.args[0]
        return question
    return None


def asked(instance: Instance, name: str, **arguments: Value) -> Question:
    """`following` takes rules, and an event may come from another instance."""
    rules = arguments.pop("following", ())
    for role, value in arguments.items():
        if isinstance(value, Formula):
            arguments[role] = replace(value, instance=instance)
    question = Question(instance, name, arguments, Place(instance.puzzle.file))
    question.arguments |= {"following": rules} if rules else {}
    return question


def begun_in(instance: Instance, states: Iterable[State]) -> Instance:
    """The same puzzle with these starts. It is said in the file's terms, for every engine."""
    puzzle, starts = instance.puzzle, frozenset(states)

    def node(text: str) -> Node:
        return puzzle.names.resolve(Place(puzzle.file, source=text))

    columns = dict(zip(instance.variables, map(frozenset, zip(*starts))))
    varying = [name for name, values in columns.items() if len(values) > 1]
    start = {n: node(show(items(values)[0])) for n, values in columns.items() if n not in varying}
    rules = {key: rule for key, rule in puzzle.rules.items() if key != "given"}
    if varying:
        rows = (tuple(v for n, v in zip(columns, each) if n in varying) for each in starts)
        rules["given"] = node(f"[{', '.join(varying)}] in {show(frozenset(rows))}")
    return Instance(replace(puzzle, start=start, rules=rules), instance.params)

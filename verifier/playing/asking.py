"""The questions that an adviser puts to the engines."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verifier.language.errors import Place, PlacedError, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.questions import Formula, Question, oracle_of
from verifier.language.tree import Node
from verifier.language.values import Value, items, show
from verifier.playing.timing import BRIEF, in_time
from verifier.solving import Settled, Solver


def settled(question: Question) -> Settled:
    """By search alone, since a solver cannot be stopped in this process. The kernel checks it."""
    return Solver("search").settle(question)


class _Asked(Exception):
    pass


def aim_of(instance: Instance, suitable: Collection[str], written: str | None) -> Question | None:
    """The question that the author names, or else the first suitable one that a claim asks."""
    puzzle = instance.puzzle
    nodes = [puzzle.expression(written, "--aim")] if written else [c.that for c in puzzle.claims]
    for node in nodes:
        question = in_time(BRIEF, partial(_first_question, instance, node))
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
    if rules:
        question.arguments["following"] = rules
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

"""Moves as they are typed, and as they are listed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verifier.language.errors import Failure, PuzzleError, suggestion
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule, Puzzle
from verifier.language.values import Move, describe
from verifier.model.following import AnyMove

_CONSTANTS = ("True", "False", "true", "false", "inf")
_OPERATORS = ("and", "or", "not", "in", "if")


def forms(puzzle: Puzzle) -> str:
    return " or ".join(map(_form, puzzle.moves.values()))


def _form(rule: MoveRule) -> str:
    return f"{rule.name}({', '.join(rule.picks)})"


def read(instance: Instance, line: str, commands: list[str]) -> Move:
    """Any expression will do. So will `take 7` or `call heads`, and with one sort of move, `7`."""
    puzzle, (word, *_) = instance.puzzle, re.split(r"\W", line)
    rest = line.removeprefix(word).strip()
    if word in puzzle.moves and not rest.startswith("("):
        line = f"{word}({_picks(puzzle, rest)})"
    elif word in puzzle.moves and rest.endswith(")"):
        line = f"{word}({_picks(puzzle, rest[1:-1])})"
    elif len(puzzle.moves) == 1 and re.match(r"""[-\d{\['"]""", line):
        line = f"{next(iter(puzzle.moves))}({_picks(puzzle, line)})"
    elif word.isidentifier() and word not in puzzle.moves | puzzle.definitions and line[-1] != "]":
        near = suggestion(word, [*puzzle.moves, *commands])
        raise Failure(f"`{word}` is no move or command{near}")
    try:
        node = puzzle.expression(line)
        if node.asks:
            raise Failure("a move cannot ask a question; try `hint`")
        move = instance.derived(_any_move).datum(node, instance.scope())
    except PuzzleError as error:
        raise Failure(error.message) from None
    if not isinstance(move, Move):
        raise Failure(f"that is {describe(move)}, and no move")
    return move


def _picks(puzzle: Puzzle, text: str) -> str:
    """Plain numbers and words need no commas, and a word that has no value needs no quotes."""
    words = text.replace(",", " ").split()
    if not all(re.fullmatch(r"-?\d+|\w+", word) and word not in _OPERATORS for word in words):
        return text
    known = {*puzzle.params, *puzzle.definitions, *_CONSTANTS}
    return ", ".join(repr(w) if w.isidentifier() and w not in known else w for w in words)


def _any_move(instance: Instance) -> Instance:
    return AnyMove(instance.puzzle, instance.params)


def objection(instance: Instance, state: State, move: Move, player: int) -> str:
    """Why an illegal move is so, in the file's own words, which give nothing hidden away."""
    rule, scope = instance.puzzle.moves[move.name], instance.scope(state, player)
    for (name, node), value in zip(rule.picks.items(), move.picks):
        if value not in instance.domain(node, scope):
            return f"`{name}` is picked from `{node.place.text}`"
        scope[name] = value
    return f"it needs `{rule.keys['when'].place.text}`"


def legal(instance: Instance, state: State, player: int) -> Iterator[Move]:
    """As `Instance.moves`, but one at a time, since they may be too many to list."""
    for rule in instance.puzzle.moves.values():
        met = set()
        for picks in instance.choices(rule.picks, instance.scope(state, player)):
            move = Move(rule.name, picks)
            if picks not in met and instance.is_legal(state, move, player):
                met.add(picks)
                yield move

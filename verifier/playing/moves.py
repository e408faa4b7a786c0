"""Moves as they are typed, and as they are listed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verifier.language.errors import Failure, PuzzleError, suggestion
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule, Puzzle
from verifier.language.values import Move, describe
from verifier.model.following import AnyMove


def forms(puzzle: Puzzle) -> str:
    return " or ".join(map(_form, puzzle.moves.values()))


def _form(rule: MoveRule) -> str:
    return f"{rule.name}({', '.join(rule.picks)})"


def read(instance: Instance, line: str, commands: list[str]) -> Move:
    """Any expression will do. So will `take 7`, and where there is one sort of move, `7`."""
    puzzle, (word, *_) = instance.puzzle, re.split(r"\W", line)
    rest = line.removeprefix(word).strip()
    if word in puzzle.moves and not rest.startswith("("):
        line = f"{word}({_picks(rest)})"
    elif len(puzzle.moves) == 1 and re.match(r"""[-\d{\['"]""", line):
        line = f"{next(iter(puzzle.moves))}({_picks(line)})"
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


def _picks(text: str) -> str:
    return ", ".join(text.split()) if re.fullmatch(r"[-\d\s]+", text) else text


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

"""Moves as they are typed, and as they are listed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verifier.language.errors import Failure, PlacedError, suggestion
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule, Puzzle
from verifier.language.tree import opened
from verifier.language.values import Move, describe
from verifier.model.following import AnyMove

_CONSTANTS = ("True", "False", "true", "false", "inf")
_OPERATORS = ("and", "or", "not", "in", "if")
_ATOM = re.compile(r"""-?\d+(/\d+|\.\d+)?|\w+|'[^']*'|"[^"]*"|[(\[{].*[)\]}]""")


def forms(puzzle: Puzzle) -> str:
    return " or ".join(map(_form, puzzle.moves.values()))


def _form(rule: MoveRule) -> str:
    return f"{rule.name}({', '.join(rule.picks)})"


def read(instance: Instance, line: str, commands: list[str]) -> Move:
    """Any expression will do. So will `take 7` or `call heads`, and with one sort of move, `7`."""
    puzzle, (word, *_) = instance.puzzle, re.split(r"\W", line)
    rest = line.removeprefix(word).strip()
    if word in puzzle.moves:
        line = _call(puzzle, puzzle.moves[word], rest)
    elif len(puzzle.moves) == 1 and re.match(r"""[-\d{\['"]|\(.*,""", line):
        line = _call(puzzle, next(iter(puzzle.moves.values())), line)
    elif word.lower() in commands:
        raise Failure(f"type `{word.lower()}` alone")
    elif word.isidentifier() and word not in puzzle.moves | puzzle.definitions and line[-1] != "]":
        near = suggestion(word, [*puzzle.moves, *commands])
        raise Failure(f"`{word}` is no move or command{near}")
    try:
        node = puzzle.expression(line)
        if node.asks:
            raise Failure("a move cannot ask a question; try `hint`")
        move = instance.derived(_any_move).datum(node, instance.scope())
    except PlacedError as error:
        raise Failure(error.message) from None
    if not isinstance(move, Move):
        raise Failure(f"that is {describe(move)}, and no move")
    return move


def _call(puzzle: Puzzle, rule: MoveRule, text: str) -> str:
    """Plain picks need no commas, and a word that has no value needs no quotes. The items of a
    move's one pick need no brackets."""
    if text.startswith("(") and _atoms(text) == [text]:
        text = text[1:-1]
    if (atoms := _atoms(text)) is None:
        return f"{rule.name}({text})"
    known = {*puzzle.params, *puzzle.definitions, *_CONSTANTS}
    picks = ", ".join(repr(x) if x.isidentifier() and x not in known else x for x in atoms)
    if len(rule.picks) == 1:
        domain = opened(*rule.picks.values())
        is_whole = len(atoms) == 1 and (atoms[0][0] == "{" or atoms[0] in puzzle.definitions)
        if domain.op == "apply" and domain.data[0] == "subsets" and not is_whole:
            picks = f"set([{picks}])"
        elif len(atoms) > 1:
            picks = f"[{picks}]"
    return f"{rule.name}({picks})"


def _atoms(text: str) -> list[str] | None:
    """Its numbers, words, strings and bracketed groups, if only commas and blanks part them."""
    atoms, depth = [""], 0
    for token in re.findall(r"""'[^']*'|"[^"]*"|.""", text):
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        if depth or not (token == "," or token.isspace()):
            atoms[-1] += token
        else:
            atoms.append("")
    atoms = list(filter(None, atoms))
    are_plain = all(_ATOM.fullmatch(atom) and atom not in _OPERATORS for atom in atoms)
    return atoms if are_plain and not depth else None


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

"""Reads `-p NAME=VALUE`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from verifier.language.errors import Place, PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import Puzzle
from verifier.language.values import Value, items, kind
from verifier.run.planning import MOST_SETTINGS


def split(assignments: Sequence[str]) -> dict[str, str]:
    written: dict[str, str] = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not (name and equals):
            raise PuzzleError(f"-p takes NAME=VALUE, as in `-p n=8`, not `{assignment}`")
        if name in written:
            raise PuzzleError(
                f"-p sets `{name}` twice; to try several values, write `{name}=2,4,8`"
            )
        written[name] = text
    return written


def grid(puzzle: Puzzle, written: Mapping[str, str]) -> dict[str, Sequence[Value]]:
    """The values for each parameter, read according to the kind of its value in the file."""
    return {name: _values(puzzle, name, text) for name, text in written.items()}


def _values(puzzle: Puzzle, name: str, text: str) -> Sequence[Value]:
    wanted = kind(puzzle.params.get(name, ""))
    if wanted == "string":
        quoted = re.fullmatch(r"""(['"])(.*)\1""", text)
        return [quoted[2] if quoted else text]
    if wanted != "number":
        return [_evaluate(puzzle, name, text)]
    values: list[Value] = []
    for part in text.split(","):
        if span := re.fullmatch(r"\s*(-?\d{1,99})\s*\.\.\s*(-?\d{1,99})\s*", part):
            first, last = map(int, span.groups())
            if not 0 <= last - first < MOST_SETTINGS:
                message = f"a range runs upwards, over at most {MOST_SETTINGS:,} values"
                raise PuzzleError(message, Place(f"-p {name}", source=part, end=len(part)))
            values += range(first, last + 1)
        else:
            values.append(_evaluate(puzzle, name, part))
    return list(dict.fromkeys(values))


def _evaluate(puzzle: Puzzle, name: str, text: str) -> Value:
    if re.fullmatch(r"\s*[A-Za-z]+\s*", text) and text.strip().lower() not in ("true", "false"):
        raise PuzzleError(f"expected a value like the file's, not `{text}`", Place(f"-p {name}"))
    node = puzzle.expression(text, f"-p {name}")
    if node.asks:
        raise PuzzleError("a parameter cannot ask a question", node.place)
    value = Instance(puzzle).value(node)
    return items(value) if kind(value) == "list" else value

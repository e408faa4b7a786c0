"""Reads `-p NAME=VALUE`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from verifier.language.errors import Place, PuzzleError
from verifier.language.puzzle import Puzzle
from verifier.language.values import Value, kind
from verifier.results import Answer
from verifier.run.planning import MOST_SETTINGS, Choices
from verifier.run.pool import Pool
from verifier.run.tasks import Options, ParameterValues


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


def grid(puzzle: Puzzle, written: Mapping[str, str], options: Options) -> Choices:
    """The values for each parameter, read according to the kind of its value in the file."""
    return {name: _values(puzzle, name, text, options) for name, text in written.items()}


def _values(puzzle: Puzzle, name: str, text: str, options: Options) -> Sequence[Value]:
    wanted = kind(puzzle.params.get(name, ""))
    if wanted == "string":
        quoted = re.fullmatch(r"""(?s)(['"])(.*)\1""", text)
        return [quoted[2] if quoted else text]
    if wanted != "number":
        return _evaluate(puzzle, name, [text], options)
    parts = [_span(name, part) or part for part in text.split(",")]
    texts = [part for part in parts if isinstance(part, str)]
    evaluated = iter(_evaluate(puzzle, name, texts, options) if texts else ())
    values: dict[Value, None] = {}
    for part in dict.fromkeys((next(evaluated),) if isinstance(p, str) else p for p in parts):
        values |= dict.fromkeys(part)
        if len(values) > MOST_SETTINGS:  # which is already too many for the run
            break
    return list(values)


def _span(name: str, text: str) -> range | None:
    """The integers in `2..12`, or the one in `8`."""
    span = re.fullmatch(r"\s*(-?\d{1,99})\s*(?:\.\.\s*(-?\d{1,99})\s*)?", text)
    if not span:
        return None
    first, last = int(span[1]), int(span[2] or span[1])
    if not 0 <= last - first < MOST_SETTINGS:
        message = f"a range runs upwards, over at most {MOST_SETTINGS:,} values"
        raise PuzzleError(message, Place(f"-p {name}", source=text, end=len(text)))
    return range(first, last + 1)


def _evaluate(puzzle: Puzzle, name: str, texts: list[str], options: Options) -> Sequence[Value]:
    place = Place(f"-p {name}")
    for text in texts:
        if re.fullmatch(r"\s*[A-Za-z]+\s*", text) and text.strip().lower() not in ("true", "false"):
            raise PuzzleError(f"expected a value like the file's, not `{text}`", place)
    limits = Options(time_limit=options.time_limit, memory_limit=options.memory_limit)
    with Pool(fork=True) as pool:
        reply = pool.run_one(ParameterValues(place.file, puzzle, texts, limits))
    if isinstance(reply, Exception):
        raise reply
    if reply.result.reason or not isinstance(reply.result, Answer):
        raise PuzzleError(f"this could not be worked out: {reply.result.reason}", place)
    return tuple(reply.result.found)

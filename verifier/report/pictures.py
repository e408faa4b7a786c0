"""A puzzle's `picture` of a state, as rows of cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from verifier.language.errors import (
    Failure,
    OverLimit,
    PlacedError,
    columns_taken,
    located,
)
from verifier.language.instance import Instance, State
from verifier.language.setting import Scope
from verifier.language.tree import Node, opened
from verifier.language.values import Value, brief, describe, items, kind, require_data
from verifier.report.blocks import Block, Board, Boards, Cells
from verifier.report.numbers import counted
from verifier.report.quoting import printable

UNSEEN, CUT = "?", "…"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 24, 32, 16
_BRIEF_BOARDS, _FULL_BOARDS = 13, 48
_BRIEF_ROWS, _FULL_ROWS = 65, 240  # of all the boards in a strip


class Frame(NamedTuple):
    """A state to draw, and in a game the player who is to move there."""

    label: str
    state: State
    player: int = 0


def easel(instance: Instance) -> Instance:
    """A copy for drawing, which may be stopped at any point with no harm to what verdicts use."""
    return instance.derived(_copy)


def _copy(instance: Instance) -> Instance:
    return Instance(instance.puzzle, instance.params)


def strip(instance: Instance, caption: str, frames: Iterable[Frame], full: bool) -> list[Block]:
    """Nothing is worked out yet, not even the frames: `run.drawing` does that, under a limit."""
    if not instance.puzzle.picture:
        return []
    return [Boards(caption, _boards(easel(instance), frames, full))]


def _boards(instance: Instance, frames: Iterable[Frame], full: bool) -> Iterator[Board]:
    """A long play keeps its beginning and its end."""

    def drawn(some: Iterable[Frame]) -> list[Board]:
        return [Board(label, cells(instance, state, player)) for label, state, player in some]

    every = list(frames)
    for first in drawn(every[:1]):
        boards, rows = (_FULL_BOARDS, _FULL_ROWS) if full else (_BRIEF_BOARDS, _BRIEF_ROWS)
        most = max(3, min(boards, rows // max(1, len(first.cells))))
        yield first
        if len(every) <= most:
            yield from drawn(every[1:])
            return
        tail = most // 3
        head = most - tail - 1
        yield from drawn(every[1:head])
        yield Board(counted(len(every) - head - tail, "more board"), (), is_gap=True)
        yield from drawn(every[-tail:])


def cells(instance: Instance, state: State, player: int = 0) -> Cells:
    """Short rows are filled out, and a large picture keeps its top left corner."""
    picture = instance.puzzle.picture
    assert picture
    try:
        rows = _rows(picture, instance, instance.scope(state, player))
    except PlacedError as error:
        raise error.during(instance.situation(state)) from None
    width = max(map(len, rows), default=0)
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS:] = [[CUT] * width]
    return tuple((*row, *[""] * (width - len(row))) for row in rows)


def _rows(picture: Node, instance: Instance, scope: Scope) -> list[list[str]]:
    """Of a comprehension, only the rows that are shown are worked out."""
    try:
        if (whole := opened(picture)).op == "list":
            rows = instance.value(whole.parts[0], scope)
            value = require_data(tuple(islice(rows, _MOST_ROWS + 1)))
        else:
            value = instance.datum(picture, scope)
        if kind(value) != "list":
            raise Failure(f"a picture is a list of rows, not {describe(value)}")
        return [_row(row) for row in islice(value, _MOST_ROWS + 1)]
    except (Failure, OverLimit) as problem:
        raise located(problem, picture.place) from None


def _row(row: Value) -> list[str]:
    if kind(row) not in ("list", "set", "string"):
        raise Failure(
            f"a row of a picture is a list of cells or a string, not {describe(row)}; "
            "for a single row, put the whole in brackets"
        )
    if kind(row) != "list":
        row = _characters(row) if kind(row) == "string" else items(row)
    texts = [_text(cell) for cell in islice(row, _MOST_COLUMNS + 1)]
    return texts if len(texts) <= _MOST_COLUMNS else [*texts[:-1], CUT]


def _characters(text: str) -> list[str]:
    """As a reader counts them: an accent belongs to its letter."""
    found: list[str] = []
    for character in text:
        if found and not columns_taken(character):
            found[-1] += character
        else:
            found.append(character)
    return found


def _text(cell: Value) -> str:
    if type(cell) is bool:
        return "#" if cell else "."
    text = printable(cell.replace("\t", " ")).strip() if type(cell) is str else brief(cell)
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + CUT


def overlaid(instance: Instance, states: Iterable[State], player: int = 0) -> Cells:
    """What is the same in all of these states. It tells a player nothing that they do not know."""
    pictures = {cells(instance, state, player) for state in states}
    return tuple(
        tuple(
            same[0] if len(set(same)) == 1 else UNSEEN for same in zip_longest(*rows, fillvalue="")
        )
        for rows in zip_longest(*pictures, fillvalue=())
    )

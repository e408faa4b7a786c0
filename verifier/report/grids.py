"""Boards as lines of text, for a terminal or a Markdown listing."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest

from verifier.language.errors import columns_taken
from verifier.report.blocks import Board, Cells
from verifier.report.pictures import CUT
from verifier.report.quoting import printable

WIDTH = 92
_LABEL = 20  # columns that a label may take, however narrow its board is
_BETWEEN = "  "


def framed(cells: Cells, widths: list[int] | None = None) -> list[str]:
    widths = widths or column_widths([cells])
    rows = (zip_longest(map(printable, row), widths, fillvalue="") for row in cells)
    lines = [_within(" ".join(_padded(c, int(w)) for c, w in row), WIDTH - 4) for row in rows]
    width = max(map(columns_taken, lines), default=0)
    edge = f"+{'-' * (width + 2)}+"
    return [edge, *(f"| {_padded(line, width)} |" for line in lines), edge]


def side_by_side(boards: Iterable[Board]) -> list[str]:
    """As many as fit go on one shelf. A column is equally wide in all of them."""
    boards = list(boards)
    widths = column_widths([board.cells for board in boards])
    shelves: list[list[list[str]]] = []
    room = 0
    for board in boards:
        panel = _panel(board, widths)
        needed = columns_taken(panel[0]) + len(_BETWEEN)
        if needed > room:
            shelves.append([])
            room = WIDTH + len(_BETWEEN)
        shelves[-1].append(panel)
        room -= needed
    return [line for shelf in shelves for line in _shelf(shelf)]


def _panel(board: Board, widths: list[int]) -> list[str]:
    """A board under its label, in lines of one width."""
    body = ["", CUT] if board.is_gap else framed(board.cells, widths)
    label = _within(printable(board.label), max(_LABEL, columns_taken(body[0])))
    width = max(map(columns_taken, [label, *body]))
    return [_padded(line, width) for line in [label, *body]]


def _shelf(panels: list[list[str]]) -> list[str]:
    height = max(map(len, panels))
    columns = (panel + [" " * columns_taken(panel[0])] * (height - len(panel)) for panel in panels)
    lines = [_BETWEEN.join(parts).rstrip() for parts in zip(*columns)]
    return lines if lines[0] else lines[1:]


def column_widths(pictures: list[Cells]) -> list[int]:
    columns = zip_longest(*(row for cells in pictures for row in cells), fillvalue="")
    return [max(1, *(columns_taken(printable(cell)) for cell in column)) for column in columns]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns_taken(text))


def _within(text: str, width: int) -> str:
    if columns_taken(text) <= width:
        return text
    text = text[: 2 * width]
    while columns_taken(text) >= width:
        text = text[:-1]
    return text + CUT

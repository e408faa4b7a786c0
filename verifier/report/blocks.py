"""The parts of an explanation. Every string in them is plain text, never markup."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias


class Text(NamedTuple):
    text: str


class Steps(NamedTuple):
    """A numbered list: a plan, or a line of play."""

    caption: str
    steps: list[str]


class Rows(NamedTuple):
    caption: str
    headers: list[str]
    rows: list[list[str]]


class Branch(NamedTuple):
    label: str
    children: list[Branch]


class Tree(NamedTuple):
    """Explainers cut a large tree short themselves, and end the cut branches with a note."""

    caption: str
    branches: list[Branch]


class Grid(NamedTuple):
    """Filled and empty cells, such as which states are still possible after each move."""

    caption: str
    rows: list[str]
    columns: list[str]
    filled: list[list[bool]]


class Chart(NamedTuple):
    """Bars: a label for each, and its exact height."""

    caption: str
    x_label: str
    y_label: str
    bars: list[tuple[str, int | Fraction]]


Corner: TypeAlias = tuple[Fraction, Fraction]


class Shapes(NamedTuple):
    """Convex polygons in the plane, each with whether it is filled."""

    caption: str
    x_label: str
    y_label: str
    polygons: list[tuple[list[Corner], bool]]


Cells: TypeAlias = tuple[tuple[str, ...], ...]  # rows of one length
START = "start"  # the label of the first board of a play


class Board(NamedTuple):
    label: str
    cells: Cells
    is_gap: bool = False  # it stands for boards that are left out


class Boards(NamedTuple):
    """States, drawn by the puzzle's `picture`. An explainer gives them as a lazy iterator, which
    `run.drawing` turns into a tuple."""

    caption: str
    boards: Iterable[Board]


Figure: TypeAlias = Steps | Rows | Tree | Grid | Chart | Shapes | Boards
Block: TypeAlias = Text | Figure


def caption(figure: Figure) -> str:
    """Without its last stop, which each medium supplies in its own way."""
    return figure.caption.strip().rstrip(".:")

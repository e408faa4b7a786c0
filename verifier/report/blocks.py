"""The parts of an explanation. Every string in them is plain text, never markup."""

from __future__ import annotations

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


Figure: TypeAlias = Steps | Rows | Tree | Grid | Chart
Block: TypeAlias = Text | Figure


def caption(figure: Figure) -> str:
    """Without its last stop, which each medium supplies in its own way."""
    return figure.caption.strip().rstrip(".:")

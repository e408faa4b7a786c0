"""Long lists and tables, cut to what a terminal or, with `full`, a report has room for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from verifier.report.blocks import Block, Rows, Steps, Text
from verifier.report.numbers import counted

T = TypeVar("T")


def most_steps(full: bool) -> int:
    return 300 if full else 40


def most_rows(full: bool) -> int:
    return 60 if full else 15


def numbered(
    caption: str,
    steps: Sequence[T],
    full: bool,
    write: Callable[[T], str] = str,
    noun: str = "move",
) -> Steps:
    """It keeps the beginning and the last step. No other is written out."""
    most = most_steps(full)
    if len(steps) <= most:
        return Steps(caption, list(map(write, steps)))
    first = steps[: most - 1]
    rest = f"... {counted(len(steps) - len(first), f'more {noun}')}, ending with {write(steps[-1])}"
    return Steps(caption, [*map(write, first), rest])


def cut(caption: str, headers: list[str], rows: list[list[str]], total: int) -> list[Block]:
    """The rows are the first of this total."""
    rest = f"... and {counted(total - len(rows), 'more row')}."
    return [Rows(caption, headers, rows), *([Text(rest)] if total > len(rows) else [])]

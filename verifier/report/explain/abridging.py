"""Long lists, tables and trees, cut to what a terminal or, with `full`, a report has room for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from verifier.language.values import Value
from verifier.report.blocks import Block, Branch, Rows, Steps, Text
from verifier.report.numbers import counted

T = TypeVar("T")


class Mapped(Sequence[T]):
    """The function of each item, worked out only for those that are read."""

    def __init__(self, function: Callable[[Value], T], items: Sequence[Value]) -> None:
        self._function, self._items = function, items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return map(self._function, self._items)

    def __getitem__(self, index: int | slice) -> Value:
        if isinstance(index, slice):
            return Mapped(self._function, self._items[index])
        return self._function(self._items[index])


def most_steps(full: bool) -> int:
    return 300 if full else 40


def most_rows(full: bool) -> int:
    return 60 if full else 15


def numbered(caption: str, steps: Sequence[object], full: bool, noun: str = "move") -> Steps:
    """It keeps the beginning and the last step. No other is read."""
    most = most_steps(full)
    if len(steps) <= most:
        return Steps(caption, list(map(str, steps)))
    first = steps[: most - 1]
    rest = f"... {counted(len(steps) - len(first), f'more {noun}')}, ending with {steps[-1]}"
    return Steps(caption, [*map(str, first), rest])


def cut(caption: str, headers: list[str], rows: list[list[str]], total: int) -> list[Block]:
    """The rows are the first of this total."""
    blocks: list[Block] = [Rows(caption, headers, rows)]
    if total > len(rows):
        blocks.append(Text(f"... and {counted(total - len(rows), 'more row')}."))
    return blocks


def more_cases(number: int) -> Branch:
    return Branch(f"... and {counted(number, 'more case')}", [])

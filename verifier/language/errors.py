"""Errors that say where the input is wrong and how to mend it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Self
from unicodedata import category, east_asian_width


class Place(NamedTuple):
    """A key of a file, and a span of the text written there."""

    file: str
    line: int = 0
    key: str = ""
    source: str = ""
    start: int = 0
    end: int = 0

    def span(self, start: int, end: int) -> Place:
        return Place(self.file, self.line, self.key, self.source, start, end)

    @property
    def text(self) -> str:
        """The span, on one line."""
        return " ".join(line.strip() for line in self.source[self.start : self.end].split("\n"))

    def heading(self) -> str:
        line = self.line + self.source.count("\n", 0, self.start)
        where = f"{self.file}:{line}" if self.line else self.file
        return f"{where}: {self.key}" if self.key else where

    def excerpt(self) -> list[str]:
        """The line that the span starts on, with carets under the span."""
        if not self.source:
            return []
        before = self.source[: self.start].rpartition("\n")[2].lstrip()
        rest = self.source[self.start :].partition("\n")[0]
        before = before if len(before) <= 70 else "..." + before[-60:]
        rest = rest if len(rest) <= 90 else rest[:80] + "..."
        carets = "^" * max(1, columns_taken(rest[: self.end - self.start]))
        return [(before + rest).replace("\t", " "), " " * columns_taken(before) + carets]


def columns_taken(text: str) -> int:
    """Its width on a terminal."""
    spacing = (c for c in text if category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in spacing)


class PlacedError(Exception):
    """A message about a place in a file. Catch it only to add to it, or to show it."""

    def __init__(self, message: str, place: Place | None = None, context: str = "") -> None:
        super().__init__(message)
        self.message, self.place, self.context = message, place, context

    def during(self, context: str) -> Self:
        """Name the state and move at fault, unless something nearer already has."""
        self.context = self.context or context
        return self

    def __str__(self) -> str:
        lines = [self.message]
        if self.place:
            lines = [f"{self.place.heading()}: {self.message}", *self.place.excerpt()]
        return "\n    ".join([*lines, self.context] if self.context else lines)


class PuzzleError(PlacedError):
    """Bad input: a malformed file, or a rule that fails in a state that play can reach."""


class OverLimit(PlacedError):
    """A value is too large for us to work out. That says nothing of the puzzle, so this is neither
    a PuzzleError nor a Failure: a checker that takes those for facts cannot catch it."""

    def as_bad_input(self) -> PuzzleError:
        """For the user, once no verdict can come of it."""
        return PuzzleError(self.message, self.place, self.context)


class Failure(Exception):
    """An operation has no value. The evaluator adds the place, making it a PuzzleError."""


class Unsupported(Exception):
    """This method does not apply, or would be too large. Another may still serve."""


def located(problem: Failure | OverLimit, place: Place) -> PlacedError:
    """What an operation raised, as an error at this place, unless it has a nearer one."""
    if isinstance(problem, Failure):
        return PuzzleError(str(problem), place)
    problem.place = problem.place or place
    return problem


def suggestion(name: str, known: Iterable[str]) -> str:
    """The tail of a message about an unknown name: the near one, if there is one."""
    from difflib import get_close_matches

    spelling = {k.lower(): k for k in known}
    near = get_close_matches(name.lower(), spelling, n=1)
    return f"; did you mean `{spelling[near[0]]}`?" if near else ""

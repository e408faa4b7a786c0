"""Which files to prove, by their tags, and with which answers. All three ways in use this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING
from unicodedata import normalize

from verifier.language.errors import PuzzleError, suggestion
from verifier.language.puzzle import Puzzle
from verifier.run.tasks import Task

if TYPE_CHECKING:
    from verifier.bank.answers import Bank


def _folded(tag: str) -> str:
    return normalize("NFC", tag.casefold())


class Selection:
    """The files that have any of these tags, in any case. With no tags, all files."""

    def __init__(self, tags: Iterable[str], bank: Bank | None) -> None:
        self._bank = bank
        self._wanted = {_folded(tag.strip()) for tag in tags}
        self._met: set[str] = set()

    def takes(self, puzzle: Puzzle) -> bool:
        """A file that is left out still counts as its row's file."""
        if self._bank:
            self._bank.meet(puzzle)
        tags = set(map(_folded, puzzle.tags))
        self._met |= tags
        return not self._wanted or bool(self._wanted & tags)

    def answered(
        self, puzzle: Puzzle, tasks: Iterator[Task], complain: Callable[[PuzzleError], None]
    ) -> Iterator[Task]:
        return self._bank.answered(puzzle, tasks, complain) if self._bank else tasks

    def unmatched(self) -> list[str]:
        return self._bank.unmatched() if self._bank else []

    def errors(self) -> Iterator[PuzzleError]:
        """A misspelt tag must not pass for a selection with nothing wrong in it."""
        for tag in sorted(self._wanted - self._met):
            listed = f"; the tags are {', '.join(sorted(self._met)[:30])}" if self._met else ""
            remedy = suggestion(tag, self._met) or listed
            yield PuzzleError(f"none of these puzzles has the tag `{tag}`{remedy}")

"""Which of a bank's files to prove, by their tags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verifier.language.errors import PuzzleError, suggestion
from verifier.language.puzzle import Puzzle


class Selection:
    """The files that have any of these tags, in any case. With no tags, all files."""

    def __init__(self, tags: Iterable[str]) -> None:
        self._wanted = {tag.strip().casefold() for tag in tags}
        self._met: set[str] = set()

    def takes(self, puzzle: Puzzle) -> bool:
        tags = {tag.casefold() for tag in puzzle.tags}
        self._met |= tags
        return not self._wanted or bool(self._wanted & tags)

    def errors(self) -> Iterator[PuzzleError]:
        """A misspelt tag must not pass for a selection with nothing wrong in it."""
        for tag in sorted(self._wanted - self._met):
            listed = f"; the tags are {', '.join(sorted(self._met)[:30])}" if self._met else ""
            remedy = suggestion(tag, self._met) or listed
            yield PuzzleError(f"none of these puzzles has the tag `{tag}`{remedy}")

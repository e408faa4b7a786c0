"""A folder of reports. Each page records its row of the index, and the file that it was made from,
so that a later run can tell whether it still holds."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from verifier import sources
from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.language.puzzle import Puzzle
from verifier.report import html, index, markdown, paths, site
from verifier.report.page import RECORD, Badge, Page
from verifier.run import files, outputs
from verifier.run.tasks import Options

_RENDERERS = (markdown, html)
_ENDINGS = [renderer.ENDING for renderer in _RENDERERS]
_PAGE_BYTES, _RECORD_BYTES = 500_000_000, 1_000_000
_CHANGED = (
    "A later run did not find the puzzle file as it was when this page was written, "
    "so these verdicts may no longer hold."
)
_BEGUN = "A later run began, and has not finished."


class _Record(NamedTuple):
    name: str  # the page's, so that a copy of it is left alone
    file: str  # the way to it from this folder, or else from the current one; or a bundled name
    checksum: str
    row: index.IndexEntry


class Folder:
    def __init__(self, path: str, console: Console) -> None:
        self.path, self.console = path, console
        self.written: list[str] = []
        self.index = os.path.join(path, index.NAME)
        self._records: dict[str, _Record] = {}

    @property
    def rows(self) -> dict[str, index.IndexEntry]:
        return {name: record.row for name, record in self._records.items()}

    def begin(self) -> None:
        """Should this run be killed, the last one's index must not pass for its own."""
        if self._has_index():
            with outputs.alone_in(self.path):
                self._stamp(self.index, _BEGUN)

    def add(self, name: str, subject: site.Subject) -> bool:
        """Whether a page was written."""
        name = f"{name}-puzzle" if name.casefold() == index.NAME else name
        puzzle, origin = subject.puzzle, sources.origin(subject.puzzle, self.path)
        try:
            with outputs.alone_in(self.path):
                base = outputs.stem_for(os.path.join(self.path, name), _ENDINGS, origin)
                name = os.path.basename(base)
                record = _Record(name, self._way(puzzle), _checksum(puzzle), index.entry(subject))
                if self._write(base, site.page(subject, origin)._replace(record=record)):
                    self._records[name] = record
                    return True
        except PuzzleError as error:
            self.console.error(error)
        return False

    def finish(self, run: index.Run, options: Options) -> None:
        if self._records or self._has_index():
            with outputs.alone_in(self.path):
                self._write(self.index, index.page(run, dict(self._earlier(options))))

    def _has_index(self) -> bool:
        return any(_is_ours(self.index + ending) for ending in _ENDINGS)

    def _way(self, puzzle: Puzzle) -> str:
        if not os.path.isfile(puzzle.file):
            return paths.public(puzzle.file)
        return paths.way(puzzle.file, self.path) or paths.public(puzzle.file)

    def _earlier(self, options: Options) -> Iterator[tuple[str, index.IndexEntry]]:
        """The rows of other runs' pages whose files are unchanged. The rest are stamped."""
        checksums: dict[str, set[str]] = {}
        for file in os.listdir(self.path):
            name, ending = os.path.splitext(file)
            base = os.path.join(self.path, name)
            is_of_this_run = name == index.NAME or name in self._records
            if ending != html.ENDING or is_of_this_run or not _is_ours(base + ending):
                continue
            record = _read_record(base + ending)
            if record and record.name != name:
                continue
            if record and record.file not in checksums:
                checksums[record.file] = set(self._checksums(record.file, options))
            if record and record.checksum in checksums[record.file]:
                yield name, record.row
            else:
                self._stamp(base, _CHANGED)

    def _checksums(self, file: str, options: Options) -> Iterator[str]:
        """Of each puzzle that a record may mean."""
        for path in filter(os.path.isfile, [os.path.normpath(os.path.join(self.path, file)), file]):
            with suppress(PuzzleError):
                yield _checksum(running.read(path, options))
        if file in sources.bundled():
            yield _checksum(sources.read_bundled(file))

    def _stamp(self, base: str, notice: str) -> None:
        for renderer in _RENDERERS:
            path = base + renderer.ENDING
            try:
                if _is_ours(path):
                    text = files.read_bytes(path, _PAGE_BYTES).decode(errors="replace")
                    if (stamped := renderer.out_of_date(text, notice)) != text:
                        files.write_whole(path, stamped.encode())
            except PuzzleError as error:
                self.console.error(error)

    def _write(self, base: str, page: Page) -> bool:
        """Whether any was written. Someone's own notes.md may well lie beside notes.toml."""
        before = len(self.written)
        for renderer in _RENDERERS:
            try:
                path = base + renderer.ENDING
                outputs.write(path, renderer.render(page).encode(), outputs.REPORT)
                self.written.append(path)
            except PuzzleError as error:
                self.console.error(error)
        return len(self.written) > before


def _is_ours(path: str) -> bool:
    try:
        return outputs.is_a(outputs.REPORT, path)
    except PuzzleError:  # someone else's, which we may not even read
        return False


def _checksum(puzzle: Puzzle) -> str:
    return blake2b(puzzle.text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _read_record(path: str) -> _Record | None:
    found = re.search(RECORD, files.read_start(path, _RECORD_BYTES).decode(errors="replace"))
    try:
        name, file, checksum, row = json.loads(found[1] if found else "")
        title, kind, badge, id_, tags, source, published, true_value = row
        labels, answers = (str(id_), str(tags), str(source)), tuple(map(_badge, published))
        row = index.IndexEntry(
            str(title), str(kind), _badge(badge), *labels, answers, str(true_value)
        )
    except (ValueError, TypeError, RecursionError):
        return None
    return _Record(str(name), str(file), str(checksum), row)


def _badge(written: list[str]) -> Badge:
    text, tone = written
    if tone not in ("good", "open", "bad"):
        raise ValueError(tone)
    return Badge(str(text), tone)

"""`verifier report`: write a Markdown and an HTML page for each puzzle."""

from __future__ import annotations

import os
from argparse import Namespace
from itertools import groupby

from verifier import sources
from verifier.cli import running
from verifier.cli.closing import Closing
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.report import html, index, markdown, site
from verifier.report.naming import stem
from verifier.report.numbers import counted
from verifier.report.page import Page
from verifier.report.quoting import printable
from verifier.run import files, outputs
from verifier.run.tasks import Task

_RENDERERS = (markdown, html)
_INDEX_BYTES = 500_000_000


def run(arguments: Namespace, console: Console) -> None:
    bank = running.bank(arguments)
    folder, closing = _Folder(arguments.out, console), Closing(arguments.json, bank)
    unmatched: list[str] = []
    found = running.verdicts(arguments, running.options(arguments, full=True), console, bank)
    try:
        for _, group in groupby(found, lambda entry: (entry[0].name, entry[0].params)):
            tasks, verdicts, entries = zip(*group)
            withheld = {task.goal for task in tasks if task.withheld}
            folder.add(tasks[0], site.Subject(tasks[0].puzzle, list(verdicts), withheld))
            for verdict, entry in zip(verdicts, entries):
                closing.add(verdict, entry)
        unmatched = bank.unmatched() if bank else []
    finally:
        folder.write_index(unmatched)
    start = os.path.join(arguments.out, index.NAME + html.ENDING)
    if start in folder.written and not arguments.json:
        wrote = counted(len(folder.written), "file")
        console.print(printable(f"Wrote {wrote}; start at {start}"))
    closing.print(console, files=folder.written)


class _Folder:
    def __init__(self, path: str, console: Console) -> None:
        self.path, self.console = path, console
        self.written: list[str] = []
        self._entries: dict[str, index.IndexEntry] = {}

    def add(self, task: Task, subject: site.Subject) -> None:
        name = stem(task.name, task.naming_params)
        name += "-puzzle" * (name.casefold() == index.NAME)
        origin = sources.origin(task.puzzle, self.path)
        endings = [renderer.ENDING for renderer in _RENDERERS]
        try:
            with outputs.alone_in(self.path):
                base = outputs.stem_for(os.path.join(self.path, name), endings, origin)
                if self._write(base, site.page(subject, origin)):
                    puzzle = subject.puzzle
                    labels = puzzle.id, ", ".join(puzzle.tags), puzzle.source
                    entry = index.IndexEntry(subject.title, puzzle.kind, subject.badge, *labels)
                    self._entries[os.path.basename(base)] = entry
        except PuzzleError as error:
            self.console.error(error)

    def write_index(self, remarks: list[str]) -> None:
        if not self._entries:
            return
        base = os.path.join(self.path, index.NAME)
        with outputs.alone_in(self.path):
            listed = self._earlier(base + html.ENDING) | self._entries
            self._write(base, index.page(listed, remarks))

    def _earlier(self, path: str) -> dict[str, index.IndexEntry]:
        """The rows of the present index whose pages are still there."""
        if not (os.path.isfile(path) and outputs.may_replace(path, outputs.REPORT)):
            return {}
        listed = index.entries(files.read_bytes(path, _INDEX_BYTES).decode(errors="replace"))
        return {
            name: entry
            for name, entry in listed.items()
            if os.path.exists(os.path.join(self.path, name + html.ENDING))
        }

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

"""`verifier report`: write a Markdown and an HTML page for each puzzle."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from verifier.cli import ending, running
from verifier.cli.closing import Closing
from verifier.cli.console import Console
from verifier.cli.folder import Folder
from verifier.language.values import Value
from verifier.report import html, index, paths, site, wording
from verifier.report.commands import Flags
from verifier.report.naming import stem
from verifier.report.numbers import counted
from verifier.report.quoting import error_text, named, printable
from verifier.results import ANSWER, Json, Verdict
from verifier.run.tasks import Options, Task

if TYPE_CHECKING:
    from verifier.bank.answers import Bank

Found = tuple[Task, Verdict, Json]


def run(arguments: Namespace, console: Console) -> None:
    folder, options = Folder(arguments.out, console), running.options(arguments, full=True)
    typed, outcomes = ending.typed_paths(arguments), Counter[str]()
    bank: Bank | None = None

    def write_index(cut_short: str) -> None:
        errors = [paths.with_public_paths(error_text(error), typed) for error in console.errors]
        unmatched = _unmatched(bank) if bank and not cut_short else ([], [])
        folder.finish(index.Run(folder.rows, outcomes, errors, cut_short, *unmatched), options)

    folder.begin()
    with ending.always(write_index, console):
        bank = running.bank(arguments)
        closing = Closing(arguments.json, bank)
        for found in _by_page(running.verdicts(arguments, options, console, bank)):
            task, subject = found[0][0], _subject(found, typed, console)
            if folder.add(stem(task.name, _setting(task)), subject):
                outcomes += wording.outcomes(subject.verdicts)
            for _, verdict, entry in found:
                closing.add(verdict, entry)
    start = folder.index + html.ENDING
    if start in folder.written and not arguments.json:
        wrote = counted(len(folder.written), "file")
        console.print(printable(f"Wrote {wrote}; start at {start}"))
    closing.print(console, files=folder.written)


def _setting(task: Task) -> dict[str, Value]:
    return {k: v for k, v in task.params.items() if not (task.published and k == ANSWER)}


def _by_page(found: Iterable[Found]) -> Iterator[list[Found]]:
    """A page is about one setting of a puzzle's parameters, with all its published answers."""
    for _, group in groupby(found, lambda f: (f[0].name, None if f[0].published else f[0].params)):
        pages: dict[str, list[Found]] = defaultdict(list)
        for one in group:
            pages[stem("", _setting(one[0]))].append(one)
        yield from pages.values()


def _subject(found: list[Found], typed: list[str], console: Console) -> site.Subject:
    first, puzzle = found[0][0], found[0][0].puzzle
    subject = site.Subject(
        puzzle,
        [replace(v, reason=paths.with_public_paths(v.reason, typed)) for _, v, _ in found],
        withheld={
            task.goal for task, _, _ in found if isinstance(task.goal, int) and task.withheld
        },
        flags=_flags(first.options),
    )
    if not first.published:
        return subject
    from verifier.bank.answers import rests_on_answer

    return subject._replace(
        resting={n for n, claim in enumerate(puzzle.claims, 1) if rests_on_answer(puzzle, claim)},
        has_errors=any(e.place and e.place.file == puzzle.file for e in console.errors),
    )


def _flags(options: Options) -> Flags:
    usual, solving, limits = Options(), [], []
    if options.engine != usual.engine:
        solving += ["--engine", options.engine]
    if options.cross_check:
        solving += ["--cross-check"]
    if options.require != usual.require:
        limits += ["--require", options.require]
    if options.time_limit != usual.time_limit:
        limits += ["--time-limit", f"{options.time_limit:.10g}"]
    if options.memory_limit != usual.memory_limit:
        megabytes = f"{options.memory_limit / 2**20:f}".rstrip("0").rstrip(".")
        limits += ["--memory-limit", f"{megabytes}M"]
    return Flags(solving, limits)


def _unmatched(bank: Bank) -> tuple[list[str], list[str]]:
    rows = [f"{named(row.id) or 'no id'} ({row.place.key})" for row in bank.rows_with_no_file]
    return [named(paths.public(file)) for file in bank.files_with_no_row], rows

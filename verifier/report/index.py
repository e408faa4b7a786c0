"""The index of a folder of reports. It describes the latest run, and lists earlier pages apart."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verifier.report import wording
from verifier.report.numbers import counted
from verifier.report.page import (
    Badge,
    Fold,
    Heading,
    Line,
    Link,
    Page,
    Paragraph,
    Part,
    Span,
    Tabular,
    Verbatim,
)
from verifier.report.published import linked
from verifier.report.site import Subject, colophon

NAME = "index"
_TITLE = "Puzzle reports"
_ADDRESS_SHOWN = 24  # characters
_UNFOLDED = 5  # errors, or names


class IndexEntry(NamedTuple):
    title: str
    kind: str
    badge: Badge
    id: str = ""
    tags: str = ""
    source: str = ""
    published: tuple[Badge, ...] = ()  # each accepted answer, with how it fared
    true_value: str = ""


class Run(NamedTuple):
    """What the latest run came to. Its rows go by the names of their pages."""

    rows: Mapping[str, IndexEntry]
    outcomes: Counter[str]
    errors: Sequence[str] = ()
    cut_short: str = ""  # why it did not finish
    files_with_no_row: Sequence[str] = ()
    rows_with_no_file: Sequence[str] = ()


def entry(subject: Subject) -> IndexEntry:
    puzzle, compared = subject.puzzle, subject.compared
    answers: dict[str, str] = {}
    for answer in (row.published for row in compared):
        tones = answer.tone, answers.get(answer.text, "good")
        answers[answer.text] = min(tones, key=wording.worst_first)
    return IndexEntry(
        subject.title,
        puzzle.kind,
        subject.badge,
        puzzle.id,
        ", ".join(puzzle.tags),
        puzzle.source,
        tuple(Badge(*answer) for answer in answers.items()),
        "; ".join(dict.fromkeys(row.true_value for row in compared if row.true_value)),
    )


def page(run: Run, earlier: Mapping[str, IndexEntry]) -> Page:
    parts = [Heading(1, _TITLE), *_summary(run), *_table(run.rows), *_unmatched(run)]
    if earlier:
        parts += [
            Heading(2, "From earlier runs"),
            Paragraph(
                f"This run did not check {counted(len(earlier), 'more puzzle')}. Each file is as "
                "it was when its page was written, though a published answer may not be."
            ),
            *_table({name: _as_earlier(earlier[name]) for name in sorted(earlier, key=_natural)}),
        ]
    return Page(_TITLE, [*parts, colophon()])


def _summary(run: Run) -> Iterator[Part]:
    if run.cut_short:
        yield Paragraph([Badge("Not finished", "bad"), f" {run.cut_short}"])
    if run.rows:
        tally = wording.write_tally(run.outcomes)
        yield Paragraph(f"{counted(len(run.rows), 'puzzle')}, with {tally}.")
    else:
        yield Paragraph("This run gave no verdict.")
    if run.errors:
        errors = counted(len(run.errors), "error")
        yield Paragraph([Badge(errors, "bad"), " What an error stopped has not been checked."])
        yield _listed(f"All {errors}", run.errors)


def _unmatched(run: Run) -> Iterator[Part]:
    for names, noun, lacking in (
        (run.files_with_no_row, "file", "row"),
        (run.rows_with_no_file, "row", "file"),
    ):
        summary = f"{counted(len(names), noun)} with no {lacking}"
        if len(names) > _UNFOLDED:
            few = ", ".join(names[:_UNFOLDED])
            yield Paragraph(f"{summary}: {few}, and {len(names) - _UNFOLDED:,} more", "warning")
            yield _listed(f"All {summary}", names)
        elif names:
            yield Paragraph(f"{summary}: {', '.join(names)}", "warning")


def _listed(summary: str, items: Sequence[str]) -> Part:
    listing = Verbatim("\n".join(items), "text")
    return listing if len(items) <= _UNFOLDED else Fold(summary, [listing])


def _as_earlier(row: IndexEntry) -> IndexEntry:
    """It is not green, since this run did not check it."""

    def faded(badge: Badge, prefix: str = "") -> Badge:
        return Badge(prefix + badge.text, "earlier" if badge.tone == "good" else badge.tone)

    return row._replace(
        badge=faded(row.badge, "Earlier run, "), published=tuple(map(faded, row.published))
    )


def _table(listed: Mapping[str, IndexEntry]) -> Iterator[Part]:
    """Wrong answers come first, and then open ones. A column that no row fills is left out."""
    names = sorted(listed, key=lambda name: _natural(listed[name].id))
    names.sort(key=lambda name: wording.worst_first(listed[name].badge.tone))
    if rows := [_cells(name, listed[name]) for name in names]:
        headers = [header for header in rows[0] if any(row[header] for row in rows)]
        yield Tabular(headers, [[row[header] for header in headers] for row in rows], "records")


def _natural(text: str) -> list[str | tuple[int, str]]:
    """So that q9 comes before q10."""
    pieces = re.split("([0-9]+)", text.casefold())
    return [
        (len(piece.lstrip("0")), piece.lstrip("0")) if number % 2 else piece
        for number, piece in enumerate(pieces)
    ]


def _cells(name: str, row: IndexEntry) -> dict[str, Line]:
    several: list[Span] = [span for answer in row.published for span in (" ", answer)]
    return {
        "Id": row.id,
        "Puzzle": Link(row.title, name),
        "Published": row.published[0].text if len(row.published) == 1 else several[1:],
        "True value": row.true_value,
        "Outcome": row.badge,
        "Kind": row.kind,
        "Tags": row.tags,
        "Source": linked(row.source, _ADDRESS_SHOWN),
    }

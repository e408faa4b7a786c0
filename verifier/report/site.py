"""The pages of `verifier report`: Markdown and HTML for each puzzle, and an index over them.

They hold no date, time or path, so the same verdicts always give the same bytes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier import __version__
from verifier.language.puzzle import Puzzle
from verifier.report import claims, html, markdown, wording
from verifier.report.naming import stem
from verifier.report.numbers import counted
from verifier.report.page import (
    Badge,
    Code,
    Fields,
    Fold,
    Heading,
    Line,
    Link,
    Listing,
    Page,
    Paragraph,
    Part,
    Table,
)
from verifier.report.reading import reading
from verifier.results import Verdict

INDEX = "index"
_PARAGRAPH = re.compile(r"\n\s*\n|\n(?= *(?:[-*•]|\d\d?[.)]) )")  # an item of a list is one too
_TRUST = {
    "rules": "the kernel checked the evidence by evaluating the rules themselves. "
    "Neither the solver nor the translation into its terms was trusted.",
    "compiled": "the kernel checked the evidence against a compiled form of the rules, which it "
    "rebuilt from the file. The compiler was trusted; the solver was not.",
}


class _Subject(NamedTuple):
    """A puzzle, at one setting of its parameters."""

    puzzle: Puzzle
    verdicts: list[Verdict]

    @property
    def title(self) -> str:
        first = self.verdicts[0]
        setting = wording.bindings(first.params)
        return (self.puzzle.title or first.puzzle) + (f" ({setting})" if setting else "")

    @property
    def missing(self) -> list[int]:
        """The claims that ended in an error, and so have no verdict."""
        settled = {verdict.number for verdict in self.verdicts}
        return [n for n in range(1, len(self.puzzle.claims) + 1) if n not in settled]

    @property
    def outcome(self) -> Badge:
        tally = wording.tally(self.verdicts)
        if self.missing:
            return Badge(f"{tally}; {len(self.missing)} more with no verdict", "bad")
        return Badge(tally, wording.tone(self.verdicts))


def pages(found: Sequence[tuple[Puzzle, Verdict]]) -> dict[str, str]:
    """The text of each file, by its name."""
    subjects: dict[str, _Subject] = {}
    for puzzle, verdict in found:
        name = stem(verdict.puzzle, verdict.params)
        name += "-puzzle" * (name.casefold() == INDEX)
        subjects.setdefault(name, _Subject(puzzle, [])).verdicts.append(verdict)
    made = {name: Page(s.title, list(_report(s))) for name, s in subjects.items()}
    made |= {INDEX: Page("Puzzle reports", list(_index(subjects)))} if subjects else {}
    return {
        name + renderer.ENDING: renderer.render(page)
        for name, page in made.items()
        for renderer in (markdown, html)
    }


def _index(subjects: dict[str, _Subject]) -> Iterator[Part]:
    verdicts = [verdict for subject in subjects.values() for verdict in subject.verdicts]
    yield Heading(1, "Puzzle reports")
    yield Paragraph(f"{counted(len(subjects), 'puzzle')}, with {wording.tally(verdicts)}.")
    rows: list[list[Line]] = [
        [Link(subject.title, name), subject.puzzle.kind, subject.outcome]
        for name, subject in subjects.items()
    ]
    yield Table(["Puzzle", "Kind", "Outcome"], rows)
    yield _colophon()


def _report(subject: _Subject) -> Iterator[Part]:
    puzzle, verdicts = subject
    yield Heading(1, subject.title)
    for paragraph in filter(None, _PARAGRAPH.split(puzzle.statement)):
        yield Paragraph(paragraph, "statement")
    if puzzle.source:
        yield Paragraph(f"Source: {puzzle.source}", "aside")
    yield Heading(2, "Verdicts")
    yield Paragraph(subject.outcome)
    for warning in dict.fromkeys(warning for v in verdicts for warning in v.warnings):
        yield Paragraph(f"Warning: {warning}", "warning")
    yield Table(["No.", "Claim", "Verdict"], _summary(subject))
    yield from reading(puzzle, verdicts[0].params)
    yield Heading(2, "The claims, one by one")
    yield from claims.cards(puzzle, verdicts)
    yield from _assurance(subject)
    yield _colophon()


def _summary(subject: _Subject) -> list[list[Line]]:
    rows: dict[int, list[Line]] = {
        v.number: [Link(v.text, anchor=claims.anchor(v.number)), claims.badge(v)]
        for v in subject.verdicts
    }
    for number in subject.missing:
        rows[number] = [subject.puzzle.claims[number - 1].text, Badge("ERROR, no verdict", "bad")]
    return [[str(number), *rows[number]] for number in sorted(rows)]


def _assurance(subject: _Subject) -> Iterator[Part]:
    yield Heading(2, "Why believe it")
    yield Paragraph(
        "A solver's word counts for nothing here. Each answer came with evidence, and a small, "
        "separate checker, the kernel, accepted that evidence before the verdict was given."
    )
    levels = {verdict.trust for verdict in subject.verdicts}
    yield Fields(
        [(["At the level ", Code(name)], text) for name, text in _TRUST.items() if name in levels],
        " ",
    )
    file = claims.file_name(subject.puzzle)
    yield Paragraph(
        [
            "No program can check that the rules are the puzzle that was meant, so read them. "
            "To try another reading, edit the file below and give it to ",
            Code("verifier prove"),
            ".",
        ]
    )
    saved_as = file if "." in file else f"{file}.toml"
    yield Fold(f"The puzzle file, {saved_as}", [Listing(subject.puzzle.text, "toml", saved_as)])


def _colophon() -> Paragraph:
    return Paragraph(f"Written by puzzle-verifier {__version__}.", "aside")

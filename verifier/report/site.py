"""The page that `verifier report` writes for a puzzle.

It holds no date or time, so the same verdicts always give the same bytes.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from verifier import __version__
from verifier.language.puzzle import Puzzle
from verifier.report import claims, wording
from verifier.report.data import meta_fields
from verifier.report.page import (
    Badge,
    Fields,
    Fold,
    Heading,
    InlineCode,
    Line,
    Link,
    Page,
    Paragraph,
    Part,
    Tabular,
    Verbatim,
)
from verifier.report.reading import reading
from verifier.results import Verdict

_PARAGRAPH = re.compile(r"\n\s*\n|\n(?= *(?:[-*•]|\d\d?[.)]) )")  # an item of a list is one too
_TRUST = {
    "rules": "the kernel checked the evidence by evaluating the rules themselves. "
    "Neither the solver nor the translation into its terms was trusted.",
    "compiled": "the kernel checked the evidence against a compiled form of the rules, which it "
    "rebuilt from the file. The compiler was trusted; the solver was not.",
}


class Subject(NamedTuple):
    """A puzzle, at one setting of its parameters."""

    puzzle: Puzzle
    verdicts: list[Verdict]
    withheld: Collection[int] = ()  # the claims for which a bank's sheet has no answer

    @property
    def title(self) -> str:
        first = self.verdicts[0]
        setting = wording.setting(first)
        return (self.puzzle.title or first.puzzle) + (f" ({setting})" if setting else "")

    @property
    def missing(self) -> list[int]:
        """The claims that ended in an error, and so have no verdict."""
        settled = {verdict.number for verdict in self.verdicts}
        return [n for n in range(1, len(self.puzzle.claims) + 1) if n not in settled]

    @property
    def badge(self) -> Badge:
        tally = wording.tally(self.verdicts)
        if self.missing:
            return Badge(f"{tally}; {len(self.missing)} more with no verdict", "bad")
        return Badge(tally, wording.tone(self.verdicts))


def page(subject: Subject, origin: str = "") -> Page:
    return Page(subject.title, list(_report(subject)), origin)


def _report(subject: Subject) -> Iterator[Part]:
    puzzle, verdicts, withheld = subject
    yield Heading(1, subject.title)
    for paragraph in filter(None, _PARAGRAPH.split(puzzle.statement)):
        yield Paragraph(paragraph, "statement")
    if puzzle.source:
        yield Paragraph(f"Source: {puzzle.source}", "aside")
    labels = {"Id": puzzle.id, "Tags": ", ".join(puzzle.tags)}
    if fields := [
        *(label for label in labels.items() if label[1]),
        *meta_fields(puzzle.meta).items(),
    ]:
        yield Fields(fields)
    yield Heading(2, "Verdicts")
    yield Paragraph(subject.badge)
    for warning in dict.fromkeys(warning for v in verdicts for warning in v.warnings):
        yield Paragraph(f"Warning: {warning}", "warning")
    yield Tabular(["No.", "Claim", "Verdict"], _summary(subject))
    yield from reading(puzzle, verdicts[0].params)
    yield Heading(2, "The claims, one by one")
    yield from claims.cards(puzzle, verdicts, withheld)
    yield from _assurance(subject)
    yield colophon()


def _summary(subject: Subject) -> list[list[Line]]:
    rows: dict[int, list[Line]] = {
        v.number: [Link(v.text, anchor=claims.anchor(v.number)), claims.badge(v)]
        for v in subject.verdicts
    }
    for number in subject.missing:
        rows[number] = [subject.puzzle.claims[number - 1].text, Badge("ERROR, no verdict", "bad")]
    return [[str(number), *rows[number]] for number in sorted(rows)]


def _assurance(subject: Subject) -> Iterator[Part]:
    yield Heading(2, "Why believe it")
    yield Paragraph(
        "A solver's word counts for nothing here. Each answer came with evidence, and a small, "
        "separate checker, the kernel, accepted that evidence before the verdict was given."
    )
    levels = {verdict.trust for verdict in subject.verdicts}
    yield Fields(
        [
            (["At the level ", InlineCode(name)], text)
            for name, text in _TRUST.items()
            if name in levels
        ],
        " ",
    )
    if any(verdict.recomputed for verdict in subject.verdicts):
        yield Paragraph(
            "Where an answer is said to be recomputed, the kernel worked it out a second time, "
            "by the same code. That catches a forged answer, but not a fault in that code."
        )
    file = claims.file_name(subject.puzzle)
    yield Paragraph(
        [
            "No program can check that the rules are the puzzle that was meant, so read them. "
            "To try another reading, edit the file below and give it to ",
            InlineCode("verifier prove"),
            ".",
        ]
    )
    saved_as = file if "." in file else f"{file}.toml"
    yield Fold(f"The puzzle file, {saved_as}", [Verbatim(subject.puzzle.text, "toml", saved_as)])


def colophon() -> Paragraph:
    return Paragraph(f"Written by puzzle-verifier {__version__}.", "aside")

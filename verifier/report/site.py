"""The page that `verifier report` writes for a puzzle.

It holds no date or time, so the same verdicts always give the same bytes.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from verifier import __version__
from verifier.language.comments import closed_up
from verifier.language.puzzle import Puzzle
from verifier.report import claims, published, wording
from verifier.report.commands import Flags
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


class Compared(NamedTuple):
    """A published answer, in the tone of a claim's verdict on it, beside the true one."""

    published: Badge
    true_value: str
    verdict: Verdict
    card: Link


class Subject(NamedTuple):
    """A puzzle, at one setting of its parameters."""

    puzzle: Puzzle
    verdicts: list[Verdict]
    withheld: Collection[int] = ()  # the claims for which a bank's sheet has no answer
    resting: Collection[int] = ()  # the claims that check a published answer
    has_errors: bool = False  # which may have left one of several answers with no verdict
    flags: Flags = Flags()

    @property
    def title(self) -> str:
        first = self.verdicts[0]
        setting = wording.setting_less_answer(first)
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
        if self.has_errors:
            return Badge(f"{tally}; and an error", "bad")
        return Badge(tally, wording.tone(self.verdicts))

    @property
    def compared(self) -> list[Compared]:
        return [
            Compared(
                Badge(published.as_published(verdict), wording.tone([verdict])),
                published.true_value(self.puzzle.claims[verdict.number - 1], verdict),
                verdict,
                card,
            )
            for verdict, card in zip(self.verdicts, claims.links(self.verdicts))
            if verdict.number in self.resting
        ]


def page(subject: Subject, origin: str = "") -> Page:
    return Page(subject.title, list(_report(subject)), origin)


def _report(subject: Subject) -> Iterator[Part]:
    puzzle, verdicts = subject.puzzle, subject.verdicts
    yield Heading(1, subject.title)
    if subject.resting:
        yield from _side_by_side(subject.compared)
    for paragraph in filter(None, _PARAGRAPH.split(puzzle.statement)):
        yield Paragraph(paragraph, "statement")
    if puzzle.source:
        yield Paragraph(["Source: ", *published.linked(puzzle.source)], "aside")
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
    yield from reading(puzzle, verdicts[0].params, bool(subject.resting or subject.withheld))
    yield Heading(2, "The claims, one by one")
    yield from claims.cards(puzzle, verdicts, subject.withheld, subject.flags)
    yield from _assurance(subject)
    yield colophon()


def _side_by_side(compared: list[Compared]) -> Iterator[Part]:
    headers = ["Published", "True value", "Verdict"]
    has_several_claims = len({row.verdict.number for row in compared}) > 1
    rows: list[list[Line]] = []
    for answer, true_value, verdict, card in compared:
        badge = claims.badge(verdict)
        rows.append([answer.text, true_value, [badge, " ", card] if has_several_claims else badge])
    if rows:
        yield Tabular(headers, rows, "answers")


def _summary(subject: Subject) -> list[list[Line]]:
    has_several_answers = len({verdict.published for verdict in subject.verdicts}) > 1
    rows: list[tuple[int, Line, Badge]] = []
    for verdict, card in zip(subject.verdicts, claims.links(subject.verdicts)):
        which = f" (for {published.as_published(verdict)})" if has_several_answers else ""
        rows.append(
            (verdict.number, card._replace(text=verdict.text + which), claims.badge(verdict))
        )
    for number in subject.missing:
        text = subject.puzzle.claims[number - 1].text
        rows.append((number, text, Badge("ERROR, no verdict", "bad")))
    rows.sort(key=lambda row: row[0])
    return [[str(number), claim, badge] for number, claim, badge in rows]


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
    file = os.path.basename(subject.puzzle.file)
    yield Paragraph(
        [
            "No program can check that the rules are the puzzle that was meant, so read them. "
            "To try another reading, edit the file below and give it to ",
            InlineCode("verifier prove"),
            ".",
        ]
    )
    saved_as = file if "." in file else f"{file}.toml"
    listing = Verbatim(closed_up(subject.puzzle.text), "toml", saved_as)
    yield Fold(f"The puzzle file, {saved_as}, less its comments", [listing])


def colophon() -> Paragraph:
    return Paragraph(f"Written by puzzle-verifier {__version__}.", "aside")

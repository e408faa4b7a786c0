"""The parts of a report, which `markdown` and `html` each know how to write.

As in `blocks`, every string is plain text. Only a renderer makes markup.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from verifier.report.blocks import Block

_SIGNATURE = "<!-- Written by `verifier report`, which will overwrite any edits. -->"
RECORD = r"(?m)^<!-- record (.*) -->\n"
OUT_OF_DATE = "<!-- out of date -->"


class InlineCode(NamedTuple):
    text: str


class Link(NamedTuple):
    """To another page, by its name less the ending; to an anchor on this one; or to the web."""

    text: str
    page: str = ""
    anchor: str = ""
    address: str = ""  # percent-encoded


class Badge(NamedTuple):
    text: str
    tone: str  # "good", "open" or "bad"; or "earlier", for what was good in another run


Span: TypeAlias = str | InlineCode | Link | Badge
Line: TypeAlias = Span | list[Span]


class Heading(NamedTuple):
    level: int
    line: Line


class Paragraph(NamedTuple):
    line: Line
    role: str = ""  # "statement", "warning" or "aside"


class Verbatim(NamedTuple):
    """Text to copy. With a file name, also to download."""

    text: str
    language: str
    file: str = ""

    @property
    def shown(self) -> str:
        """Only a line feed ends a line, as in TOML."""
        return self.text.strip("\ufeff").replace("\r\n", "\n").removesuffix("\n")


class Tabular(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Line]]
    role: str = ""  # "records" or "answers", whose rows a narrow screen shows one by one


class Fields(NamedTuple):
    """Labels, each with its value. Written on one line, they have `link` between them."""

    entries: Sequence[tuple[Line, Line]]
    link: str = ": "


class Fold(NamedTuple):
    summary: str
    parts: Sequence[Part]


class Card(NamedTuple):
    """All about one claim."""

    anchor: str
    tone: str
    parts: Sequence[Part]


Part: TypeAlias = Heading | Paragraph | Verbatim | Tabular | Fields | Fold | Card | Block


class Page(NamedTuple):
    title: str
    parts: Sequence[Part]
    origin: str = ""  # tells its puzzle from others of that name
    record: object = None  # what a later run needs to know of it, as JSON


def signature(page: Page) -> str:
    """The comments by which a later run knows whether it may replace the page."""
    return f"{_SIGNATURE}\n<!-- origin {page.origin} -->" if page.origin else _SIGNATURE


def spans(line: Line) -> list[Span]:
    return line if isinstance(line, list) else [line]

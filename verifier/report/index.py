"""The index of a folder of reports. It is read back, so that one run keeps another's rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from verifier.report import wording
from verifier.report.numbers import counted
from verifier.report.page import Badge, Heading, Line, Link, Page, Paragraph, Part, Tabular
from verifier.report.site import colophon

NAME = "index"
_TITLE = "Puzzle reports"
_ROW = re.compile(
    r'<a href="([^"/]*)\.html"[^>]*>([^<]*)</a></td>\s*<td[^>]*>(\w+)</td>\s*'
    r'<td[^>]*><strong class="badge (good|open|bad)">([^<]*)</strong>'
)


class Entry(NamedTuple):
    title: str
    kind: str
    badge: Badge


def entries(html: str) -> dict[str, Entry]:
    """The rows of an index that we wrote, by the names of their pages."""
    return {
        unquote(name): Entry(unescape(title), kind, Badge(unescape(tally), tone))
        for name, title, kind, tone, tally in _ROW.findall(html)
    }


def page(listed: Mapping[str, Entry]) -> Page:
    total = sum((wording.read_tally(entry.badge.text) for entry in listed.values()), Counter[str]())
    rows: list[list[Line]] = [
        [Link(entry.title, name), entry.kind, entry.badge] for name, entry in listed.items()
    ]
    parts: list[Part] = [
        Heading(1, _TITLE),
        Paragraph(f"{counted(len(listed), 'puzzle')}, with {wording.write_tally(total)}."),
        Tabular(["Puzzle", "Kind", "Outcome"], rows),
        colophon(),
    ]
    return Page(_TITLE, parts)

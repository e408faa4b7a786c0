"""The index of a folder of reports. It is read back, so that one run keeps another's rows."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from verifier.report import wording
from verifier.report.numbers import counted
from verifier.report.page import Badge, Heading, Line, Link, Page, Paragraph, Part, Tabular
from verifier.report.site import colophon

NAME = "index"
_TITLE = "Puzzle reports"
_LINK = re.compile(r'<a href="([^"/]*)\.html"')
_TONE = re.compile(r'<strong class="badge (good|open|bad)">')


class IndexEntry(NamedTuple):
    title: str
    kind: str
    badge: Badge
    id: str = ""
    tags: str = ""
    source: str = ""


def entries(html: str) -> dict[str, IndexEntry]:
    """The rows of an index that we wrote, by the names of their pages."""
    headers, listed = re.findall(r"<th\b[^<>]*>([^<]*)</th>", html), {}
    for row in html.split("<tr>"):
        if (link := _LINK.search(row)) and (tone := _TONE.search(row)):
            texts = (
                re.sub("<[^<>]*>", "", cell.partition("</td>")[0]) for cell in row.split("<td>")
            )
            cells = defaultdict(str, zip(["", *headers], map(unescape, texts)))
            badge = Badge(cells["Outcome"], tone[1])
            labels = cells["Id"], cells["Tags"], cells["Source"]
            listed[unquote(link[1])] = IndexEntry(cells["Puzzle"], cells["Kind"], badge, *labels)
    return listed


def page(listed: Mapping[str, IndexEntry], remarks: Sequence[str] = ()) -> Page:
    """Wrong answers come first, and then open ones. A column that no row fills is left out."""
    total = sum((wording.read_tally(entry.badge.text) for entry in listed.values()), Counter[str]())
    names = sorted(listed, key=lambda name: wording.worst_first(listed[name].badge.tone))
    rows = [_cells(name, listed[name]) for name in names]
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    parts: list[Part] = [
        Heading(1, _TITLE),
        Paragraph(f"{counted(len(listed), 'puzzle')}, with {wording.write_tally(total)}."),
        Tabular(headers, [[row[header] for header in headers] for row in rows]),
        *(Paragraph(remark, "warning") for remark in remarks),
        colophon(),
    ]
    return Page(_TITLE, parts)


def _cells(name: str, entry: IndexEntry) -> dict[str, Line]:
    return {
        "Id": entry.id,
        "Puzzle": Link(entry.title, name),
        "Kind": entry.kind,
        "Outcome": entry.badge,
        "Tags": entry.tags,
        "Source": entry.source,
    }

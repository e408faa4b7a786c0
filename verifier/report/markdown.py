"""Writes a page as Markdown for a code host: CommonMark, with tables."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import assert_never
from urllib.parse import quote

from tabulate import tabulate

from verifier.report import charts, grids
from verifier.report.blocks import (
    Boards,
    Branch,
    Chart,
    Figure,
    Grid,
    Rows,
    Shapes,
    Steps,
    Text,
    Tree,
    caption,
)
from verifier.report.numbers import readable
from verifier.report.page import (
    OUT_OF_DATE,
    Badge,
    Card,
    Fields,
    Fold,
    Heading,
    InlineCode,
    Line,
    Link,
    Page,
    Paragraph,
    Part,
    Span,
    Tabular,
    Verbatim,
    signature,
    spans,
)
from verifier.report.quoting import one_line, printable_lines

ENDING = ".md"
_MARKS = {"good": "✓", "open": "?", "bad": "✗", "earlier": "◦"}
# An underscore inside a word, and a colon that starts no emoji or address, mean nothing.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w/+-])|(?<=www)\.")
_BLOCK_START = re.compile(r"^\d+(?=[.)](?: |$))|^(?=[-+=])")
_UNFOLDED = 24  # lines
_BAR = 24  # characters


def render(page: Page) -> str:
    return "\n\n".join([signature(page), *_parts(page.parts)]) + "\n"


def out_of_date(text: str, notice: str) -> str:
    """A page that we wrote, with a notice at its top."""
    head, _, body = text.partition("\n\n")
    if OUT_OF_DATE in head:
        return text
    return f"{head}\n{OUT_OF_DATE}\n\n> **Out of date.** {_text(notice)}\n\n{body}"


def _text(text: str) -> str:
    escaped = html.escape(printable_lines(text), quote=False)
    return re.sub(r"\s+", " ", _MARKUP.sub(r"\\\g<0>", escaped))


def _fence(text: str, least: int) -> str:
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`+", text)), 0)


def _span(span: Span, in_table: bool) -> str:
    match span:
        case InlineCode():
            text = one_line(span.text)
            # Hosts differ on how a table's cell escapes a bar, once it also has a backslash.
            if not text or (in_table and "|" in text and "\\" in text):
                return _text(text)
            fence, space = _fence(text, 1), " " if "`" in text else ""
            return fence + space + (text.replace("|", r"\|") if in_table else text) + space + fence
        case Link() if span.address:
            return f"[{_text(span.text)}]({span.address.replace('&', '&amp;')})"
        case Link():
            target = quote(span.page + ENDING) if span.page else f"#{span.anchor}"
            return f"[{_text(span.text)}]({target})"
        case Badge():
            return f"**{_MARKS[span.tone]} {_text(span.text)}**"
    return _text(span)


def _line(line: Line, in_table: bool = False) -> str:
    text = "".join(_span(span, in_table) for span in spans(line)).strip()
    return text if in_table else _BLOCK_START.sub(r"\g<0>\\", text)


def _parts(parts: Sequence[Part]) -> Iterator[str]:
    return filter(None, (text for part in parts for text in _part(part)))


def _part(part: Part) -> Iterator[str]:
    match part:
        case Heading():
            yield f"{'#' * part.level} {_line(part.line)}"
        case Paragraph():
            is_quoted = part.role in ("statement", "warning")
            yield f"> {_line(part.line)}" if is_quoted else _line(part.line)
        case Text():
            yield _line(part.text)
        case Verbatim():
            yield _listing(printable_lines(part.shown), part.language)
        case Tabular():
            yield _table(part.headers, part.rows)
        case Fields():
            yield "\n".join(
                f"- {_line([*spans(k), part.link, *spans(v)])}" for k, v in part.entries
            )
        case Fold():
            yield from _folded(part.summary, *_parts(part.parts))
        case Card():
            yield from (f'<a id="{part.anchor}"></a>', *_parts(part.parts))
        case Steps():
            lines = (f"{i}. {_line(step)}" for i, step in enumerate(part.steps, 1))
            yield from _figure(part, "\n".join(lines))
        case Rows():
            yield from _figure(part, _table(part.headers, part.rows))
        case Tree():
            yield from _figure(part, "\n".join(_branches(part.branches, "")))
        case Grid():
            cells = (["●" if cell else "·" for cell in row] for row in part.filled)
            rows = [[name, *row] for name, row in zip(part.rows, cells)]
            yield from _figure(part, _table(["", *part.columns], rows))
        case Chart():
            yield from _figure(part, _table([part.x_label, part.y_label, ""], _bars(part)))
        case Shapes():
            yield from _figure(part, _listing("\n".join(charts.plane_in_text(part)), "text"))
        case Boards():
            yield from _figure(part, _listing("\n".join(grids.side_by_side(part.boards)), "text"))
        case _:
            assert_never(part)


def _listing(text: str, language: str) -> str:
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}"


def _figure(figure: Figure, body: str) -> Sequence[str]:
    if body.count("\n") > _UNFOLDED:
        return _folded(caption(figure), body)
    return [_line(caption(figure)) + ":", body]


def _folded(summary: str, *body: str) -> list[str]:
    return [f"<details><summary>{html.escape(one_line(summary))}</summary>", *body, "</details>"]


def _table(headers: Sequence[str], rows: Sequence[Sequence[Line]]) -> str:
    head, *body = ([_line(cell, in_table=True) for cell in row] for row in (headers, *rows))
    # With no padding, a cell that changes alters only its own line.
    lines = tabulate(body, head, "github", stralign=None, disable_numparse=True).split("\n")
    lines[1] = re.sub("-+", "---", lines[1])
    return "\n".join(lines)


def _branches(branches: Sequence[Branch], margin: str) -> Iterator[str]:
    for branch in branches:
        yield f"{margin}- {_line(branch.label)}"
        yield from _branches(branch.children, margin + "  ")


def _bars(chart: Chart) -> list[list[Line]]:
    lengths = [abs(Fraction(height)) for _, height in chart.bars]
    scale = _BAR / (max(lengths, default=0) or Fraction(1))
    return [
        [label, readable(height), ("█" if height > 0 else "░") * round(length * scale)]
        for (label, height), length in zip(chart.bars, lengths)
    ]

"""Writes a page as one HTML file, with no script and nothing to fetch."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import assert_never
from urllib.parse import quote

from verifier.report import charts
from verifier.report.blocks import (
    START,
    Board,
    Boards,
    Branch,
    Cells,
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
from verifier.report.grids import column_widths
from verifier.report.markup import Markup, joined, tag
from verifier.report.numbers import readable
from verifier.report.page import (
    OUT_OF_DATE,
    RECORD,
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
from verifier.report.quoting import one_line

ENDING = ".html"
_UNFOLDED = 30  # lines of a table, a list or a tree
_HEAD = """\
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""


def render(page: Page) -> str:
    title, main = tag("title", one_line(page.title)), tag("main", _parts(page.parts))
    head = f"<!doctype html>\n{signature(page)}\n{_HEAD}{_record(page)}"
    return f"{head}{title}\n<style>\n{_style()}</style>\n{main}\n</html>\n"


def _record(page: Page) -> str:
    if page.record is None:
        return ""
    text = json.dumps(page.record).replace("<", r"\u003c").replace(">", r"\u003e")
    return f"<!-- record {text} -->\n"


def out_of_date(text: str, notice: str) -> str:
    """A page that we wrote, with a notice at its top, and nothing green."""
    if OUT_OF_DATE in text:
        return text
    banner = _part(Paragraph([Badge("Out of date", "open"), f" {notice}"], "warning"))
    stamp = f"{OUT_OF_DATE}<style>.good {{ --tone: var(--faint); }}</style>{banner}"
    return re.sub(RECORD, "", text, count=1).replace("<main>", f"<main>{stamp}\n", 1)


def fragment(parts: Iterable[Part]) -> str:
    """For another's page. The style sheet is nested in one class, so it touches nothing else."""
    style = re.sub(r"(?m)^ *(?::root|body)(?= \{)", "&", _style())
    return f"<style>.verifier {{\n{style}}}</style>\n{tag('div', _parts(parts), class_='verifier')}"


@cache
def _style() -> str:
    return Path(__file__).with_name("style.css").read_text(encoding="utf-8")


def _span(span: Span) -> str:
    match span:
        case InlineCode():
            return tag("code", span.text)
        case Link() if span.address:
            return tag("a", span.text, href=span.address, rel="noreferrer", dir="auto")
        case Link():
            target = quote(span.page + ENDING) if span.page else f"#{span.anchor}"
            return tag("a", span.text, href=target, dir="auto")
        case Badge():
            return tag("strong", span.text, class_=f"badge {span.tone}")
    return span


def _line(line: Line) -> Markup:
    return joined(map(_span, spans(line)), "")


def _parts(parts: Iterable[Part]) -> Markup:
    return joined(map(_part, parts))


def _part(part: Part) -> Markup:
    match part:
        case Heading():
            return tag(f"h{part.level}", _line(part.line), dir="auto")
        case Paragraph():
            return tag("p", _line(part.line), class_=part.role, dir="auto")
        case Text():
            return tag("p", part.text)
        case Verbatim():
            return _listing(part)
        case Tabular() if part.role:
            return _records(part)
        case Tabular():
            return _table(part.headers, part.rows)
        case Fields():
            pairs = ([tag("dt", _line(k)), tag("dd", _line(v))] for k, v in part.entries)
            return tag("dl", joined(joined(pair, "") for pair in pairs))
        case Fold():
            return _fold(part.summary, _parts(part.parts))
        case Card():
            return tag("section", _parts(part.parts), id=part.anchor, class_=f"card {part.tone}")
        case Steps():
            steps = tag("ol", joined(tag("li", step) for step in part.steps), class_="steps")
            return _figure(part, steps, len(part.steps))
        case Rows():
            return _figure(part, _table(part.headers, part.rows), len(part.rows))
        case Tree():
            return _figure(part, tag("div", _tree(part.branches, _UNFOLDED), class_="tree"))
        case Grid():
            return _figure(part, _grid(part), len(part.rows))
        case Chart():
            return _figure(part, _chart(part))
        case Shapes():
            return _figure(part, charts.plane(part))
        case Boards():
            return _figure(part, _strip(list(part.boards)))
        case _:
            assert_never(part)


def _listing(listing: Verbatim) -> Markup:
    text = tag("pre", tag("code", listing.shown))
    if not listing.file:
        return text
    data = b64encode(listing.text.encode(errors="replace")).decode()
    link = tag("a", "Save it", href=f"data:application/toml;base64,{data}", download=listing.file)
    return joined([tag("p", link), text])


def _fold(summary: str, body: Markup, shown: bool = False) -> Markup:
    return tag("details", joined([tag("summary", summary), body]), open="open" if shown else "")


def _figure(figure: Figure, body: Markup, lines: int = 0) -> Markup:
    if lines > _UNFOLDED:
        return _fold(caption(figure), body)
    return tag("figure", joined([tag("figcaption", caption(figure)), body]))


def _scrolling(table: Markup) -> Markup:
    return tag("div", table, class_="scroll")


def _row(cells: Iterable[Markup]) -> Markup:
    return tag("tr", joined(cells, ""))


def _table(headers: Sequence[str], rows: Sequence[Sequence[Line]]) -> Markup:
    head = _row(tag("th", header) for header in headers)
    body = (_row(tag("td", _line(cell)) for cell in row) for row in rows)
    return _scrolling(tag("table", joined([head, *body])))


def _records(table: Tabular) -> Markup:
    """Each cell carries its heading, for a screen too narrow for columns."""
    head = _row(tag("th", header) for header in table.headers)
    body = (
        _row(tag("td", _line(cell), data_label=header) for header, cell in zip(table.headers, row))
        for row in table.rows
    )
    return _scrolling(tag("table", joined([head, *body]), class_=table.role))


def _tree(branches: Sequence[Branch], room: int) -> Markup:
    """Levels are open from the top for as long as there is room for a whole level more."""
    depth, level = 0, list(branches)
    while level and (room := room - len(level)) >= sum(len(b.children) for b in level):
        depth, level = depth + 1, [child for branch in level for child in branch.children]
    return _branches(branches, depth)


def _branches(branches: Sequence[Branch], open_levels: int) -> Markup:
    items = (
        _fold(label, _branches(children, open_levels - 1), open_levels > 0) if children else label
        for label, children in branches
    )
    return tag("ul", joined(tag("li", item) for item in items))


def _grid(grid: Grid) -> Markup:
    cell = {True: tag("td", "●", class_="on"), False: tag("td", "·")}
    head = _row(tag("th", tag("span", name)) for name in ["", *grid.columns])
    rows = (
        _row([tag("th", name, scope="row"), *(cell[bool(on)] for on in row)])
        for name, row in zip(grid.rows, grid.filled)
    )
    upright = max(map(len, grid.columns), default=0) > 5
    table = tag("table", joined([head, *rows]), class_="grid upright" if upright else "grid")
    key = joined([tag("span", "yes", class_="on"), tag("span", "no")], " ")
    return joined([_scrolling(table), tag("p", key, class_="key")])


def _strip(boards: Sequence[Board]) -> Markup:
    """In a play, the cells that each move has changed are marked."""
    in_play = boards[0].label == START
    earlier = [(), *(board.cells if in_play else () for board in boards)]
    widths = column_widths([board.cells for board in boards])
    panels = (_board(board, before, widths) for board, before in zip(boards, earlier))
    strip = tag("div", joined(panels), class_="strip")
    key = tag("p", tag("span", "changed by the move", class_="new"), class_="key")
    return joined([strip, key]) if in_play and len(boards) > 1 else strip


def _board(board: Board, before: Cells, widths: Sequence[int]) -> Markup:
    label = tag("p", board.label, dir="auto")
    if board.is_gap:
        return tag("div", label, class_="gap")
    old = {(r, c): text for r, row in enumerate(before) for c, text in enumerate(row)}

    def cell(r: int, c: int, text: str) -> Markup:
        room = f"min-width: calc({widths[c]}ch + .6rem)" if r == 0 and widths[c] > 1 else ""
        return tag("td", text, class_="" if old.get((r, c), text) == text else "new", style=room)

    rows = (_row(cell(r, *at) for at in enumerate(row)) for r, row in enumerate(board.cells))
    return tag("div", joined([label, _scrolling(tag("table", joined(rows), class_="board"))]))


def _chart(chart: Chart) -> Markup:
    if not charts.suits_columns(chart):
        return _scrolling(charts.bars(chart))
    rows = [[label, readable(height)] for label, height in chart.bars]
    exact = _fold("The values in the chart", _table([chart.x_label, chart.y_label], rows))
    return joined([charts.columns(chart), exact])

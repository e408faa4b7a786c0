"""The rows of CSV. Typed by hand, it may be well formed and yet give a row the wrong cell."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from verifier.bank.rows import Columns, Row, Sheet, composed, heading, plain
from verifier.language.errors import Place, PuzzleError

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 2**31 - 1  # characters
# Two cells that would be one number, with the comma between them.
_JOINED = re.compile(r"[-+$€£¥]?\d+,\d+ ?[%€]?")
_SURELY_JOINED = re.compile(r"(.*[^\d.])?[1-9]\d{0,2},\d{3}([./]\d+)? ?%?|-?0,\d\d+|-?\d+,\d+ ?%")


class _Record(NamedTuple):
    place: Place
    cells: list[str]
    lines: list[str]  # as they were written

    def cell(self, column: int) -> str:
        return plain(self.cells[column]) if column < len(self.cells) else ""


def read_csv(text: str, path: str, columns: Columns) -> Sheet:
    """The header is the first row that names both columns."""
    lines = io.StringIO(text.replace("\r\r\n", "\n"), newline=None).readlines()
    csv.field_size_limit(_LONGEST_CELL)
    if separator := _separator(lines, columns):
        records = _records(lines, separator, path)
        for header in records:
            if columns.are_in(header.cells):
                return Sheet(list(_Table(header, records, columns, separator).rows()), separator)
    pieces = (re.split(f"[{_SEPARATORS}]", line.strip().replace('"', "")) for line in lines)
    raise columns.missing(pieces, Place(path))


def _separator(lines: list[str], columns: Columns) -> str:
    """The sample is the heading of the ids, with what is beside it. A title, the other headings
    and the rows may hold any punctuation."""
    name = r"[\s_]+".join(map(re.escape, heading(columns.id).split()))
    padding, mark = rf"[^\w{_SEPARATORS}]*", f"[{_SEPARATORS}]"
    beside = re.compile(rf"(^|{mark}\t?){padding}{name}{padding}({mark}|$)")
    for line in lines:
        if found := beside.search(composed(line).casefold()):
            try:
                return csv.Sniffer().sniff(found[0].strip("\n"), _SEPARATORS).delimiter
            except csv.Error:  # the word stands alone
                continue
    return ""


def _records(lines: list[str], separator: str, path: str) -> Iterator[_Record]:
    """Rows are numbered as a spreadsheet does it, and lines as an editor does."""
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for number, cells in enumerate(reader, 1):
        place = Place(path, start + 1, f"row {number}")
        written, start = lines[start : reader.line_num], reader.line_num
        if _has_an_open_quote(written, separator):
            raise PuzzleError("a quote here is never closed; close it, or take it away", place)
        if any(map(str.strip, cells)):
            yield _Record(place, cells, written)


def _has_an_open_quote(lines: list[str], separator: str) -> bool:
    """Quotes that pair off within a line do no harm, even where CSV has no place for them."""
    if len(lines) == 1 and lines[0].count('"') % 2 == 0:
        return False
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _pattern(id_: str) -> str:
    """What ids such as `dice-1` and `coins-12` have in common. A mere word has only itself."""
    id_ = id_.strip().strip('"')
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", id_)) if re.search(r"\d", id_) else id_


class _Table:
    def __init__(
        self, header: _Record, records: Iterator[_Record], columns: Columns, separator: str
    ) -> None:
        self.id, self.answer = (columns.position(c, header.cells, header.place) for c in columns)
        self.width, self.separator = len(header.cells), separator
        # The header may come again, as at the top of each page.
        self.records = [record for record in records if record.cells != header.cells]
        self.narrowest = min((len(record.cells) for record in self.records), default=0)
        following = (record.cell(self.answer + 1) for record in self.records)
        numbers = sum(bool(re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?%?", cell)) for cell in following)
        self.is_before_numbers = numbers > max(1, len(self.records) / 2)

    def rows(self) -> Iterator[Row]:
        for record in self.records:
            flaw = self._merged(record) or self._too_long(record) or self._split(record)
            yield Row(record.cell(self.id), record.cell(self.answer), record.place, flaw)

    def _merged(self, record: _Record) -> str:
        """A quote that was left open may be closed by a stray one in a later row."""
        if len(record.lines) == 1:
            return ""
        first, last = (record.lines[end].split(self.separator) for end in (0, -1))
        if min(len(first), len(last)) <= max(self.id, self.answer):
            return ""
        if _pattern(first[self.id]) != _pattern(last[self.id]):
            return ""
        return (
            f"a quote here is closed only on line {record.place.line + len(record.lines) - 1}, "
            "which looks like another row; close it, or put the cell on one line"
        )

    def _too_long(self, record: _Record) -> str:
        """Empty cells at the end of every row do no harm, unless a number may have been moved."""
        is_padded = len(record.cells) == self.narrowest and not any(record.cells[self.width :])
        may_be_moved = re.match(r"[-+.]?\d", record.cell(self.answer + 1))
        if len(record.cells) <= self.width or (is_padded and not may_be_moved):
            return ""
        return (
            f"this row has {len(record.cells)} cells and the header {self.width}, so a cell "
            "may have been split; put it in double quotes"
        )

    def _split(self, record: _Record) -> str:
        """A row that leaves out its last cell is no longer than the header, even when split."""
        first = record.cell(self.answer)
        both = f"{first},{record.cell(self.answer + 1)}"
        if self.separator != "," or self.is_before_numbers or both not in "".join(record.lines):
            return ""
        is_ragged = self.narrowest < self.width
        if _SURELY_JOINED.fullmatch(both) or (is_ragged and _JOINED.fullmatch(both)):
            return f'the answer may be `{both}`, split by its comma; write "{both}" or "{first}"'
        return ""

"""Finds the ids and the answers in a bank's CSV or JSON. `cells` reads what an answer says."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.language.document import encoding_of
from verifier.language.errors import Place, PuzzleError
from verifier.run.files import read_bytes

_MOST_BYTES = 100_000_000
_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls begin
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a"))


class Numeral(str):
    """A number of JSON, as it was written, so that no float comes between."""


class Members(tuple[tuple[str, Any], ...]):
    """An object of JSON. A dict would hide a key that is given twice."""


class Row(NamedTuple):
    id: str
    answer: Any  # text, which is empty if there is no answer; from JSON also a list or a boolean
    place: Place  # its key is such as "row 7"
    flaw: str = ""  # why its answer cannot be trusted

    @property
    def number(self) -> int:
        return int(self.place.key.removeprefix("row "))


class Sheet(NamedTuple):
    rows: list[Row]
    delimiter: str = ""


def read_sheet(path: str, id_column: str, answer_column: str) -> Sheet:
    data = read_bytes(path, _MOST_BYTES)
    if data.startswith(_WORKBOOKS):
        raise PuzzleError("this is a workbook; save its sheet of answers as CSV", Place(path))
    # An older code page, or a NUL, matters only in an id or an answer, and is refused there.
    text = data.decode(encoding_of(data), errors="replace").strip("\ufeff\x1a\0")
    if not text.strip():
        raise PuzzleError("this file is empty", Place(path))
    reader = _Reader(path, id_column, answer_column)
    sheet = reader.json(text) if _is_json(path, text) else reader.csv(text)
    rows = [row for row in sheet.rows if row.id or row.answer != ""]
    if not rows:
        raise PuzzleError("this holds no answers", Place(path))
    return sheet._replace(rows=rows)


def _is_json(path: str, text: str) -> bool:
    """By the name's ending or, for one that does not tell, as a pipe's, by the first character."""
    ending = path.lower().rpartition(".")[2]
    if ending in ("json", "jsonl", "csv", "tsv"):
        return ending.startswith("json")
    return text.lstrip().startswith(("[", "{"))


def parse_json(text: str) -> Any:
    return json.loads(
        text,
        parse_int=Numeral,
        parse_float=Numeral,
        parse_constant=str,
        object_pairs_hook=Members,
    )


def _likely_cause(text: str, position: int) -> str:
    """What people add to JSON. Pythons differ in whether they point at a last comma, or past it."""
    if text.startswith("```", position):
        return "; take away the code fence around it"
    if text.startswith(("//", "/*", "#"), position):
        return "; JSON has no comments"
    if re.match(r",\s*[\]}]", text[text.rfind(",", 0, position + 1) :]):
        return "; drop the comma after the last item"
    return ""


def _plain(cell: Any) -> Any:
    """Less the blanks around it, and the marks by which a spreadsheet is told to leave it alone."""
    if type(cell) is not str:
        return "" if cell is None else cell
    text = cell.translate(_INVISIBLE).strip()
    guarded = re.fullmatch(r"""="([^"]*)"|'([^']*)""", text)
    return (guarded[1] or guarded[2] or "").strip() if guarded else text


def _heading(name: str) -> str:
    return " ".join(_plain(name).casefold().replace("_", " ").split())


class _Reader:
    def __init__(self, path: str, id_column: str, answer_column: str) -> None:
        self.path, self.id_column, self.answer_column = path, id_column, answer_column

    def csv(self, text: str) -> Sheet:
        """The header is the first row that names both columns, with whichever delimiter."""
        wanted = {_heading(self.id_column), _heading(self.answer_column)}
        likeliest: list[str] = []
        for delimiter in _DELIMITERS:
            records = self._records(text, delimiter)
            for place, cells in records:
                if wanted <= set(map(_heading, cells)):
                    return Sheet(list(self._rows(cells, place, list(records))), delimiter)
                if _likeness(cells, wanted) > _likeness(likeliest, wanted):
                    likeliest = cells
        raise self._no_columns(likeliest, Place(self.path))

    def _records(self, text: str, delimiter: str) -> Iterator[tuple[Place, list[str]]]:
        """Rows are numbered as a spreadsheet does it, and lines as an editor does."""
        lines = io.StringIO(text.replace("\r\r\n", "\n"), newline=None)
        reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
        try:
            for number, cells in enumerate(reader, 1):
                if any(map(str.strip, cells)):
                    yield Place(self.path, line, f"row {number}"), cells
                line = reader.line_num + 1
        except csv.Error as error:
            message = f"this cannot be read as CSV ({error}); is a quote never closed?"
            raise PuzzleError(message, Place(self.path, line)) from None

    def _rows(
        self, header: list[str], at: Place, records: list[tuple[Place, list[str]]]
    ) -> Iterator[Row]:
        columns = [self._column(header, name, at) for name in (self.id_column, self.answer_column)]
        narrowest = min((len(cells) for _, cells in records), default=0)
        for place, cells in records:
            if cells == header:  # again, as at the top of each page
                continue
            id_, answer = (_plain(cells[i]) if i < len(cells) else "" for i in columns)
            # Unquoted, `0,194` would be read as 0. Empty cells at the end of every row do no harm.
            flaw = ""
            if any(cells[len(header) :]) or len(cells) > max(len(header), narrowest):
                flaw = (
                    f"this row has {len(cells)} cells and the header {len(header)}, so a cell "
                    "may have been split; put it in double quotes"
                )
            yield Row(id_, answer, place, flaw)

    def json(self, text: str) -> Sheet:
        """A list of objects, alone or under one key; an object on each line; or a table by id."""
        document = self._parsed(text)
        if isinstance(document, Members):
            lists = [v for _, v in document if isinstance(v, list) and v and type(v[0]) is Members]
            is_one_row = _heading(self.id_column) in (_heading(key) for key, _ in document)
            if len(lists) != 1 and not is_one_row:
                return Sheet([self._keyed(n, *pair) for n, pair in enumerate(document, 1)])
            document = lists[0] if len(lists) == 1 else [document]
        return Sheet([self._listed(n, entry) for n, entry in enumerate(document, 1)])

    def _parsed(self, text: str) -> Any:
        try:
            return parse_json(text)
        except RecursionError:
            raise PuzzleError("this nests too deeply", Place(self.path)) from None
        except json.JSONDecodeError as error:
            if error.msg != "Extra data" or error.colno > 1:
                message = f"this is not valid JSON: {error.msg.lower()}, column {error.colno}"
                message += _likely_cause(text, error.pos)
                raise PuzzleError(message, Place(self.path, error.lineno)) from None
        entries = []
        for number, line in enumerate(text.split("\n"), 1):
            try:
                entries += [parse_json(line)] if line.strip() else []
            except (ValueError, RecursionError):
                message = "expected one JSON document, or a whole object on each line"
                raise PuzzleError(message, Place(self.path, number)) from None
        return entries

    def _keyed(self, number: int, id_: str, entry: Any) -> Row:
        place = Place(self.path, 0, f"row {number}")
        if isinstance(entry, Members):
            return self._row(id_, entry, place)
        return Row(_plain(id_), _plain(entry), place)

    def _listed(self, number: int, entry: Any) -> Row:
        place = Place(self.path, 0, f"row {number}")
        if not isinstance(entry, Members):
            example = json.dumps({self.id_column: "q1", self.answer_column: "7/36"})
            raise PuzzleError(f"expected an object, such as {example}", place)
        id_ = entry[self._column([key for key, _ in entry], self.id_column, place)][1]
        if not isinstance(id_, str | None):
            raise PuzzleError("an id is a text or a number", place)
        return self._row(id_, entry, place)

    def _row(self, id_: str | None, entry: Members, place: Place) -> Row:
        """An object with no answer spoils only its own row."""
        try:
            answer = entry[self._column([key for key, _ in entry], self.answer_column, place)][1]
        except PuzzleError as error:
            return Row(_plain(id_), "", place, error.message)
        return Row(_plain(id_), _plain(answer), place)

    def _column(self, names: Sequence[str], wanted: str, place: Place) -> int:
        found = [i for i, name in enumerate(names) if _heading(name) == _heading(wanted)]
        if len(found) > 1:
            raise PuzzleError(f"there are {len(found)} columns `{wanted}`; keep one", place)
        if not found:
            raise self._no_columns(names, place)
        return found[0]

    def _no_columns(self, names: Sequence[str], place: Place) -> PuzzleError:
        seen = ", ".join(f"`{name.strip()[:40]}`" for name in names[:20] if name.strip())
        return PuzzleError(
            f"expected the columns `{self.id_column}` and `{self.answer_column}`"
            + (f", and found {seen}" if seen else "")
            + "; name others with --id-column and --answer-column",
            place,
        )


def _likeness(cells: Sequence[str], wanted: set[str]) -> tuple[int, int]:
    """How much a row looks like the header that is sought."""
    return len(wanted & set(map(_heading, cells))), sum(map(bool, cells))

"""Finds the ids and the answers in a bank's sheet. `cells` reads what an answer says."""

from __future__ import annotations

import json

from verifier.bank.from_csv import read_csv
from verifier.bank.from_json import read_json
from verifier.bank.from_workbook import read_workbook
from verifier.bank.rows import Columns, Sheet
from verifier.language.errors import Place, PuzzleError
from verifier.run.files import read_bytes

_MOST_BYTES = 100_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls begin


def read_sheet(path: str, columns: Columns) -> Sheet:
    data = read_bytes(path, _MOST_BYTES)
    read = read_workbook if data.startswith(_WORKBOOKS) else _read_text
    sheet = read(data, path, columns)
    rows = [row for row in sheet.rows if row.id or row.answer != ""]
    if not rows:
        raise PuzzleError("this holds no answers", Place(path))
    return sheet._replace(rows=rows)


def _read_text(data: bytes, path: str, columns: Columns) -> Sheet:
    # An older code page, or a NUL, matters only in an id or an answer, and is refused there.
    text = data.decode(json.detect_encoding(data), errors="replace").strip("\ufeff\x1a\0")
    if not text.strip():
        raise PuzzleError("this file is empty", Place(path))
    read = read_json if _is_json(path, text) else read_csv
    return read(text, path, columns)


def _is_json(path: str, text: str) -> bool:
    """By the name's ending or, for one that does not tell, as a pipe's, by the first character."""
    ending = path.lower().rpartition(".")[2]
    if ending in ("json", "jsonl", "csv", "tsv"):
        return ending.startswith("json")
    return text.lstrip().startswith(("[", "{"))

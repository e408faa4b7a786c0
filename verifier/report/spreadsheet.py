"""Answers as CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping

from verifier.language.values import Value, show
from verifier.results import Json

_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_NEGATIVE = re.compile(r"-(inf|\d+/\d+|[\d.]+(e[+-]\d+)?)")


def csv_header(params: Iterable[str]) -> str:
    return _line([*params, "value", "decimal", "engines", "trust"])


def csv_row(params: Mapping[str, Value], entry: Json) -> str:
    found = entry["value"] or "UNKNOWN", entry["decimal"], " ".join(entry["engines"])
    return _line([*map(show, params.values()), *found, entry["trust"]])


def csv_interrupted(params: Iterable[str]) -> str:
    """A last row, so that the table does not pass for the whole."""
    return _line([*("" for _ in params), "INTERRUPTED", "", "", ""])


def _line(cells: Iterable[str | None]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(_inert(cell or "") for cell in cells)
    return text.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula. A negative number stays one."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell) else cell

"""The rows of a workbook. It keeps every number as a float, which may not be what was typed."""

from __future__ import annotations

import io
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from verifier.bank.rows import AS_TEXT, Columns, Row, Sheet, WorkbookNumeral, plain
from verifier.language.errors import Place, PuzzleError

_WHOLE_DIGITS = 15  # a spreadsheet keeps no more
# A quotient such as 1/6 fills all 15, of which the last few may happen to be zeros.
_TYPED_DIGITS = 10
_Grid = list[list[Any]]


def read_workbook(data: bytes, path: str, columns: Columns) -> Sheet:
    """Every worksheet that is not hidden, and has a row that names both columns."""
    grids = _grids(data, path)
    headers = {name: _header(grid, columns) for name, grid in grids.items()}
    starts = {name: start for name, start in headers.items() if start is not None}
    if not starts:
        everything = (list(map(str, cells)) for grid in grids.values() for cells in grid)
        raise columns.missing(everything, Place(path))
    rows: list[Row] = []
    for name, start in starts.items():
        where = f" of {name}" if len(starts) > 1 else ""
        numbered = enumerate(grids[name][start:], start + 1)
        rows += _rows([(Place(path, 0, f"row {n}{where}"), c) for n, c in numbered], columns)
    return Sheet(rows)


def _grids(data: bytes, path: str) -> dict[str, _Grid]:
    from python_calamine import CalamineError, CellError, SheetVisibleEnum, load_workbook

    grids = {}
    try:
        with load_workbook(io.BytesIO(data)) as book:
            for about in book.sheets_metadata:
                if about.visible == SheetVisibleEnum.Visible:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    grids[about.name] = [
                        [cell.value if isinstance(cell, CellError) else cell for cell in cells]
                        for cells in sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    ]
    except CalamineError as error:
        message = f"this cannot be read as a workbook ({error}); save it again, with no password"
        raise PuzzleError(message, Place(path)) from None
    return grids


def _header(grid: _Grid, columns: Columns) -> int | None:
    return next((i for i, cells in enumerate(grid) if columns.are_in(list(map(str, cells)))), None)


def _rows(records: list[tuple[Place, list[Any]]], columns: Columns) -> Iterator[Row]:
    at, header = records[0]
    id_, answer = (columns.position(name, list(map(str, header)), at) for name in columns)
    for place, cells in records:
        if cells != header:
            yield Row(str(_cell(cells[id_])), _cell(cells[answer]), place, _flaw(cells[answer]))


def _cell(value: Any) -> str | bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return WorkbookNumeral(f"{_shortest(value):f}")
    text: str = plain(str(value))
    return text


def _shortest(number: float) -> Decimal:
    """The shortest decimal that gives this float, which is what was typed if that was short."""
    return Decimal(repr(number)).normalize()


def _flaw(value: Any) -> str:
    if isinstance(value, date | time | timedelta):
        return f"the spreadsheet took this answer for a date or a time, {value}; {AS_TEXT}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return ""
    if not abs(value) < 10**_WHOLE_DIGITS:
        return f"a spreadsheet keeps only {_WHOLE_DIGITS} digits of a longer number; {AS_TEXT}"
    if value % 1 and len(_shortest(value).as_tuple().digits) > _TYPED_DIGITS:
        return f"{value} may be a fraction that the spreadsheet rounded; {AS_TEXT}"
    return ""

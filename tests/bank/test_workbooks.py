"""Workbooks as other libraries write them."""

from datetime import date, time
from fractions import Fraction

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from tests.bank.test_sheets import answer, tasks
from verifier.bank.answers import Bank
from verifier.language.errors import PuzzleError


def xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def ods(path, rows):
    book, table = OpenDocumentSpreadsheet(), Table(name="Sheet")
    for row in rows:
        table.addElement(line := TableRow())
        for value in row or [""]:
            line.addElement(ods_cell(value))
    book.spreadsheet.addElement(table)
    book.save(path)


def ods_cell(value):
    if isinstance(value, str):
        cell = TableCell(valuetype="string")
        cell.addElement(P(text=value))
        return cell
    if isinstance(value, bool):
        return TableCell(valuetype="boolean", booleanvalue=value)
    if isinstance(value, date):
        return TableCell(valuetype="date", datevalue=value.isoformat())
    if isinstance(value, time):
        return TableCell(valuetype="time", timevalue=value.strftime("PT%HH%MM%SS"))
    return TableCell(valuetype="float", value=value)


@pytest.fixture(params=[xlsx, ods])
def book(request, tmp_path):
    def save(*rows):
        path = str(tmp_path / f"a.{request.param.__name__}")
        request.param(path, [[], ["Our bank"], ["ID", "Answer"], *rows])
        return Bank(path)

    return save


def test_what_was_typed_is_read_exactly(book):
    typed = [12, 0.194, 5.04, 1e-7, 10**15 - 1, "7/36", str(10**20 + 1)]
    bank = book(*enumerate(typed), ["q", True])
    assert [answer(bank, f"00{n}") for n in range(len(typed))] == [Fraction(str(t)) for t in typed]
    assert answer(bank, like="false") is True


@pytest.mark.parametrize(
    ("cell", "like", "message"),
    [
        (1 / 6, "0", "rounded"),
        (0.166666666666667, "0", "rounded"),
        (10**15 + 1, "0", "only 15 digits"),
        (date(2036, 7, 1), "0", "a date"),
        (date(2026, 1, 2), '""', "a date"),
        (time(1, 2), '""', "a time"),
        (7, '""', "kept as a number"),
        (True, "0", "not a number"),
        ("#DIV/0!", '""', "spreadsheet's error"),
    ],
)
def test_what_a_spreadsheet_may_have_changed_is_refused(book, cell, like, message):
    with pytest.raises(PuzzleError, match=f": row 4: .*{message}"):
        answer(book(["q", cell]), like=like)


def test_every_worksheet_that_shows_answers_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    for number, name in enumerate(["Spring", "Draft", "Autumn"]):
        for row in (["id", "answer"], ["q", number], [name, "=1/6"]):
            (book[name] if name in book else book.create_sheet(name)).append(row)
    book["Draft"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    bank = Bank(str(tmp_path / "a.xlsx"))
    assert [task.params["answer"] for task in tasks(bank, "q")] == [0, 2]
    assert "row 3 of Spring: the answer is empty" in tasks(bank, "Spring")[0].withheld
    with pytest.raises(PuzzleError, match="found `id`, `answer`"):
        Bank(str(tmp_path / "a.xlsx"), answer_column="key")

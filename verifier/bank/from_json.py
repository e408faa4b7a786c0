"""The rows of JSON: a list of objects, an object on each line, or a table by id."""

from __future__ import annotations

import json
import re
from typing import Any

from verifier.bank.rows import Columns, Numeral, Row, Sheet, heading, plain
from verifier.language.errors import Place, PuzzleError


class Members(tuple[tuple[str, Any], ...]):
    """An object of JSON. A dict would hide a key that is given twice."""

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self]

    def has(self, name: str) -> bool:
        return heading(name) in map(heading, self.names)


def parse_json(text: str) -> Any:
    return json.loads(
        text,
        parse_int=Numeral,
        parse_float=Numeral,
        parse_constant=str,
        object_pairs_hook=Members,
    )


def read_json(text: str, path: str, columns: Columns) -> Sheet:
    document = _parsed(text, path)
    if isinstance(document, Members):
        document = _unwrapped(document, columns)
    if not isinstance(document, list | Members):
        raise PuzzleError('expected a list or a table, such as {"q1": "7/36"}', Place(path))
    rows = []
    for number, entry in enumerate(document, 1):
        place = Place(path, 0, f"row {number}")
        id_, held = entry if isinstance(document, Members) else _listed(entry, columns, place)
        rows.append(_row(id_, held, columns, place))
    return Sheet(rows)


def _parsed(text: str, path: str) -> Any:
    try:
        return parse_json(text)
    except RecursionError:
        raise PuzzleError("this nests too deeply", Place(path)) from None
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or error.colno > 1:
            message = f"this is not valid JSON: {error.msg.lower()}, column {error.colno}"
            message += _likely_cause(text, error.pos)
            raise PuzzleError(message, Place(path, error.lineno)) from None
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            entries += [parse_json(line)] if line.strip() else []
        except (ValueError, RecursionError):
            message = "expected one JSON document, or a whole object on each line"
            raise PuzzleError(message, Place(path, number)) from None
    return entries


def _likely_cause(text: str, position: int) -> str:
    """What people add to JSON. Pythons differ in whether they point at a last comma, or past it."""
    if text.startswith("```", position):
        return "; take away the code fence around it"
    if text.startswith(("//", "/*", "#"), position):
        return "; JSON has no comments"
    if re.match(r",\s*[\]}]", text[text.rfind(",", 0, position + 1) :]):
        return "; drop the comma after the last item"
    return ""


def _unwrapped(document: Members, columns: Columns) -> Any:
    """The answers may be under one key, beside a title and the like."""
    lists = [(k, v) for k, v in document if isinstance(v, list) and v and type(v[0]) is Members]
    tables = [(k, v) for k, v in document if type(v) is Members and not v.has(columns.answer)]
    named = [v for k, v in lists + tables if heading(k) in ("answers", heading(columns.answer))]
    if len(named) == 1:
        return named[0]
    if len(lists) == 1:
        return lists[0][1]
    return [document] if document.has(columns.id) else document


def _listed(entry: Any, columns: Columns, place: Place) -> tuple[str, Members]:
    if not isinstance(entry, Members):
        example = json.dumps({columns.id: "q1", columns.answer: "7/36"})
        raise PuzzleError(f"expected an object, such as {example}", place)
    _, id_ = entry[columns.position(columns.id, entry.names, place)]
    if not isinstance(id_, str | None):
        raise PuzzleError("an id is a text or a number", place)
    return id_ or "", entry


def _row(id_: str, held: Any, columns: Columns, place: Place) -> Row:
    """`held` is the answer, or an object that has it. One with none spoils only its own row."""
    if isinstance(held, Members):
        try:
            _, held = held[columns.position(columns.answer, held.names, place)]
        except PuzzleError as error:
            return Row(plain(id_), "", place, error.message)
    if held is None:
        return Row(plain(id_), "", place, 'the answer is null; give one, or "" if there is none')
    return Row(plain(id_), plain(held), place)

"""What every format of sheet comes down to: rows with an id and an answer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from verifier.language.errors import Place, PuzzleError

AS_TEXT = "format the column as text, and type the answer again"
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a"))


class Numeral(str):
    """A number of JSON or of a workbook, as text, so that no float comes between."""


class WorkbookNumeral(Numeral):
    """It may have been typed otherwise, as `007` or `50%`."""


class Row(NamedTuple):
    id: str
    answer: Any  # text, which is empty if there is no answer; or a boolean; from JSON also a list
    place: Place  # its key is such as "row 7", or "row 7 of Sheet2"
    flaw: str = ""  # why its answer cannot be trusted

    @property
    def number(self) -> int:
        return int(self.place.key.split()[1])


class Sheet(NamedTuple):
    rows: list[Row]
    separator: str = ""  # between the cells of CSV


def composed(text: str) -> str:
    """An accent may be part of its letter, or follow it. Both are the same text."""
    return unicodedata.normalize("NFC", text)


def plain(cell: Any) -> Any:
    """Less the blanks around it, and the marks by which a spreadsheet is told to leave it alone."""
    if type(cell) is not str:
        return cell
    text = composed(cell.translate(_INVISIBLE).strip())
    guarded = re.fullmatch(r"""="([^"]*)"|'([^']*)""", text)
    return (guarded[1] or guarded[2] or "").strip() if guarded else text


def heading(name: str) -> str:
    return " ".join(plain(name).casefold().replace("_", " ").split())


class Columns(NamedTuple):
    """The names of the two columns that are read."""

    id: str
    answer: str

    def are_in(self, names: Sequence[str]) -> bool:
        return set(map(heading, self)) <= set(map(heading, names))

    def position(self, wanted: str, names: Sequence[str], place: Place) -> int:
        found = [i for i, name in enumerate(names) if heading(name) == heading(wanted)]
        if len(found) > 1:
            raise PuzzleError(f"there are {len(found)} columns `{wanted}`; keep one", place)
        if not found:
            raise self.missing([names], place)
        return found[0]

    def missing(self, rows: Iterable[Sequence[str]], place: Place) -> PuzzleError:
        """The message quotes whichever row looks most like a header."""
        wanted = set(map(heading, self))

        def likeness(names: Sequence[str]) -> tuple[int, int]:
            return len(wanted & set(map(heading, names))), sum(map(bool, names))

        likeliest: Sequence[str] = max(rows, key=likeness, default=())
        seen = ", ".join(f"`{name.strip()[:40]}`" for name in likeliest[:20] if name.strip())
        return PuzzleError(
            f"expected the columns `{self.id}` and `{self.answer}`"
            + (f", and found {seen}" if seen else "")
            + "; name others with --id-column and --answer-column",
            place,
        )

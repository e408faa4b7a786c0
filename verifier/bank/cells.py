"""Reads a published answer exactly, as the sort of value that its file expects, or refuses it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from verifier.bank.from_json import Members, parse_json
from verifier.bank.rows import AS_TEXT, Numeral, WorkbookNumeral, composed
from verifier.language.errors import Failure
from verifier.language.syntax import read_decimal
from verifier.language.values import INF, Number, Value, exact

MARKS = (".", ",")
_LONGEST = 4000  # characters of a number, which is about as many digits as Python reads
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# Not by NFKC, which would make 102 of 10².
_TYPOGRAPHY = str.maketrans("−–⁄∕’０１２３４５６７８９．，／％－＋", "--//'0123456789.,/%-+")
_SIGNED = re.compile(r"([-+]?) ?[$€£¥]? ?([-+]?)(.*?) ?([%$€£¥]?)")
_FRACTION = re.compile(r"(?:(\d+) )?(0|[1-9]\d*) ?/ ?([1-9]\d*)")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T].*)?|\d\d?[-/]\d{1,4}|\d\d?\.\d\d?\.|\d+月\d+日"
    r"|\d\d?\.?[-/ ]?[^\W\d]{3}\.?([-/ ]\d{2,4})?|[^\W\d]{3,4}\.?[-/ ]?\d\d(, \d{4})?"
)
_TWO_NUMBERS = re.compile(r"[1-9]\d*,(0|[1-9]\d*)|0,\d")  # as `2,3` may be
_LATEX = (
    (r"^\$\$(.+)\$\$$|^\$(.+)\$$|^\\\((.+)\\\)$|^\\\[(.+)\\\]$", r"\1\2\3\4"),
    (r"^ ?\\boxed\{(.+)\} ?$", r"\1"),
    (r"\\[dt]?frac ?(?:\{([^{}]+)\}|(\d)) ?(?:\{([^{}]+)\}|(\d))", r" \1\2/\3\4 "),
    (r"\{([.,])\}|\\([%$])", r"\1\2"),
    (r"\\[, ]", " "),
    (r"\\infty", "∞"),
)


class Marks(NamedTuple):
    """What is known of a sheet's decimal mark."""

    stated: str | None = None  # by the user
    shown: str | None = None  # by the sheet itself


def shown_mark(cells: Iterable[Any], separator: str) -> str | None:
    """The decimal mark that all the numbers which can be read in only one way agree on.

    A sheet with none has points, unless it has the semicolons that go with decimal commas. Without
    those, `2,3` may as well be a list, and so shows no more than that there is a doubt.
    """
    seen, has_decimal_comma = set(), separator == ";"
    for cell in _texts(cells):
        _, figures, unit = _parts(cell)
        readings = _readings(figures)
        if len(readings) == 1:
            seen |= set(readings)
            if "," in readings and "," in figures and separator in ("\t", "|"):
                has_decimal_comma |= bool(unit) or not _TWO_NUMBERS.fullmatch(figures)
    if not seen:
        return None if separator == ";" else "."
    if len(seen) > 1 or (seen == {","} and not has_decimal_comma):
        return None
    return seen.pop()


def _texts(cells: Iterable[Any]) -> Iterator[str]:
    """The cells and the items of lists that may be numbers with marks."""
    waiting = list(cells)
    while waiting:
        cell = _as_list(waiting.pop())
        if isinstance(cell, list):
            waiting += cell
        elif type(cell) is str and len(cell) <= _LONGEST:
            yield cell


def _as_list(cell: Any) -> Any:
    """The list that a text spells in JSON, if it spells one; otherwise the cell itself."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, RecursionError):
            return parse_json(cell)
    return cell


def alternatives(cell: Any, like: Value) -> list[Any]:
    """The accepted answers in a cell: its items, if it is a list of what `like` is."""
    items = _as_list(cell)
    if not isinstance(items, list):
        return [cell]
    if isinstance(like, str) and items is not cell:  # `[1, 2]` is a text as it stands
        is_several = bool(items) and all(type(item) is str for item in items)
    else:
        is_several = _is_deeper(items, like)
    return items if is_several else [cell]


def _is_deeper(cell: Any, like: Value) -> bool:
    """Whether it has a list where the first items of `like` come to something else."""
    if not isinstance(cell, list):
        return False
    if not isinstance(like, tuple):
        return True
    return bool(cell and like) and _is_deeper(cell[0], like[0])


def read_cell(cell: Any, like: Value, marks: Marks) -> Value:
    """`like` is the value that the file itself gives to the parameter."""
    if isinstance(cell, Members) or cell is None:
        raise Failure("is not a number, a boolean, a text or a list of them")
    if isinstance(cell, str) and "\ufffd" in cell:
        raise Failure("is not UTF-8 text; save the sheet as CSV UTF-8")
    if isinstance(cell, str) and "\0" in cell:
        raise Failure("holds a NUL byte, so the file may be damaged; type the cell again")
    if isinstance(cell, str) and re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|#{3,}|Err:\d+", cell):
        raise Failure("is a spreadsheet's error; mend the cell")
    if isinstance(like, tuple):
        return _list(cell, like, marks)
    if isinstance(like, bool):
        if str(cell).lower() not in _TRUTH:
            raise Failure("is not true or false, yes or no, as the file's `answer` is")
        return _TRUTH[str(cell).lower()]
    if not isinstance(cell, str):
        raise Failure(f"is not a {'text' if isinstance(like, str) else 'number'}, as the file's is")
    if isinstance(like, str):
        if isinstance(cell, WorkbookNumeral):
            raise Failure(f"is kept as a number, which may not be how it was typed; {AS_TEXT}")
        return composed(str(cell))
    if len(cell) > _LONGEST:
        raise Failure(f"is longer than the {_LONGEST:,} characters that a number may take")
    return read_decimal(cell) if isinstance(cell, Numeral) else _number(cell, marks)


def _list(cell: Any, like: tuple[Value, ...], marks: Marks) -> Value:
    cell = _as_list(cell)
    if not isinstance(cell, list):
        raise Failure('is not a list, as the file\'s is; write it as in JSON: [1, 0.5, "1/3"]')
    models = [like[min(i, len(like) - 1)] if like else _model(item) for i, item in enumerate(cell)]
    return tuple(read_cell(item, model, marks) for item, model in zip(cell, models))


def _model(item: Any) -> Value:
    """A value of the sort that JSON gives to this item."""
    return 0 if isinstance(item, Numeral) else () if isinstance(item, list) else item


def _parts(cell: str) -> tuple[str, str, str]:
    """The signs, the figures, and the unit: a percent sign or a currency."""
    spelt = re.sub("[¼-¾⅐-⅞]", lambda c: " " + unicodedata.normalize("NFKC", c[0]), cell)
    spelt = _less_latex(" ".join(spelt.translate(_TYPOGRAPHY).split()))
    parts = _SIGNED.fullmatch(spelt.removeprefix("="))
    assert parts
    return parts[1] + parts[2], parts[3].strip(), parts[4]


def _less_latex(text: str) -> str:
    if "$" in text or "\\" in text or "{" in text:
        for pattern, plainly in _LATEX:
            text = re.sub(pattern, plainly, text)
    return " ".join(text.split())


def _number(cell: str, marks: Marks) -> Number:
    signs, figures, unit = _parts(cell)
    size = _size(figures, marks) if len(signs) < 2 else None
    if size is None:
        if cell.startswith("="):
            raise Failure("is a formula; save its value instead")
        if _DATE.fullmatch(figures):
            raise Failure(f"looks like a date, which a spreadsheet makes of a fraction; {AS_TEXT}")
        raise Failure("is not a number, as the file's `answer` is; write 7/36, 0.194 or 12.5%")
    if unit == "%" and size != INF:
        size = exact(Fraction(size) / 100)
    return -size if signs == "-" else size


def _size(figures: str, marks: Marks) -> Number | None:
    if figures.lower() in ("inf", "infinity", "∞"):
        return INF
    if fraction := _FRACTION.fullmatch(figures):
        whole, top, bottom = (int(part or 0) for part in fraction.groups())
        if fraction[1] and (top >= bottom or len(fraction[2]) == 3):
            raise Failure("may be a mixed number, or have a space between its thousands; drop that")
        return exact(whole + Fraction(top, bottom))
    if scientific := re.fullmatch(r"(\d+)(?:[.,](\d+))?([eE])([-+]?\d{1,4})", figures):
        first, rest, letter, exponent = scientific.groups("")
        if letter == "E" and exponent[0] == "+" and int(exponent) > len(rest):
            raise Failure(f"is how a spreadsheet shortens a long number; {AS_TEXT}")
        return read_decimal(f"{first}.{rest}0e{exponent}")
    readings = _readings(figures)
    if marks.stated:
        if readings and marks.stated not in readings:
            raise Failure(f"is not a number with the decimal mark `{marks.stated}`")
        return readings.get(marks.stated)
    if len(set(readings.values())) < 2:
        return next(iter(readings.values()), None)
    if marks.shown and marks.shown in figures:
        return readings[marks.shown]
    raise Failure(
        f"may be {re.sub('[.,]', '', figures)}, or have three decimal places; "
        "say which with --decimal-mark . or --decimal-mark ,"
    )


def _readings(figures: str) -> dict[str, Number]:
    """The number that this is, under each decimal mark with which it is one."""
    readings = {}
    for mark, other in (MARKS, MARKS[::-1]):
        grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{other} '_])\d{{3}}(?:(?P=gap)\d{{3}})*"
        found = re.fullmatch(rf"(?P<whole>{grouped}|\d*)(?:[{mark}](?P<part>\d+))?", figures)
        if found and figures:
            whole = re.sub(r"\D", "", found["whole"])
            readings[mark] = exact(Fraction(f"0{whole}.{found['part'] or 0}"))
    return readings

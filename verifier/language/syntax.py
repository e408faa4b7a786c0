"""From the text of an expression to Python's syntax tree, which is read and never run."""

from __future__ import annotations

import ast
import keyword
import re
import warnings
from bisect import bisect_right
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from unicodedata import normalize

from verifier.language import limits
from verifier.language.errors import Failure, Place, PuzzleError
from verifier.language.values import Number, exact

# What word processors and other keyboards put in place of the plain characters.
TYPOGRAPHY = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "·": "*", "÷": "/", "∞": "inf"}
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\ufeff", "")
    | dict(
        zip(
            "（）［］｛｝，：＝＜＞＋－＊／％！．０１２３４５６７８９",
            "()[]{},:=<>+-*/%!.0123456789",
        )
    )
)

# No string opens at an escaped quote; to try each would take quadratic time.
_STRING = r"""(?<!\\)(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_CURLY_STRING = r"[‘’]([^‘’\n]*)[‘’]|[“”„]([^“”„\n]*)[“”]"
_OPAQUE = re.compile(rf"{_STRING}|#[^\n]*")
_BRACKET = re.compile(r"[][(){}]")
_AFTER_A_NAME = re.compile(r"[\s=#\\]")
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
# A raised dot between digits may be a decimal point, so it stays, to be refused.
_PIECES = rf"{_OPAQUE.pattern}|\d·(?=\d)|{_CURLY_STRING}|(⁻?[⁰¹²³⁴-⁹]+)|([^\x00-\x7f])"

KEYWORDS = frozenset(["and", "or", "not", "in", "is", "if", "else", "for", "lambda"]) | frozenset(
    ["True", "False", "None"]
)
# Python's other keywords, such as `from` and `pass`, are ordinary names here.
_FREED = re.compile(rf"\b({'|'.join(sorted(set(keyword.kwlist) - KEYWORDS))})\b")

_SLIPS = [
    (r"(?<!\d)\d{4000}", "a number here is too long; write a large one as a power"),
    (r"&&", "write `and` for `&&`"),
    (r"\|\|", "write `or` for `||`"),
    (r"\d·\d", "write `.` for a decimal point, or `*` for a product"),
    (r"\b(AND|OR|NOT|IN|IF|And|Or|Not)\b", "write `and`, `or`, `not`, `in`, `if` in lower case"),
    (r"\bthen\b", "write `a if condition else b` for a choice"),
    (r"[\w)\]]\s*!(?!=)", "write `factorial(n)` for n!"),
    (r"===|=<|=>|<>|!==", "the comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`"),
    (r"!(?!=)", "write `not` for `!`"),
    (r"\?", "write `a if condition else b` for a choice"),
    (r"\bmod\b", "write `%` for mod"),
    (r"\d\s*%\s*($|[)\],])", "write a percentage as a fraction, such as `25/100`"),
    (r"\b\d+[A-Za-z(]", "write `*` for a product, as in `2 * n`"),
    (r"\bimport\b", "there are no imports; functions such as `comb` and `gcd` are built in"),
]


class Syntax:
    """A parsed expression, which can give the place of each of its nodes."""

    def __init__(self, place: Place) -> None:
        source = place.source.replace("\r\n", "\n").replace("\r", "\n")
        if not source.isascii():
            source = re.sub(_PIECES, _plain_piece, source)
        self.place = Place(place.file, place.line, place.key, source, 0, len(source))
        self._code = blanked(source)
        self._lines = ("(" + source).split("\n")
        self._line_starts = [-1, *(match.end() for match in re.finditer("\n", source))]
        self.root = self._parse()

    def place_of(self, node: ast.expr | ast.keyword | ast.arg) -> Place:
        start = self._offset(node.lineno, node.col_offset)
        return self.place.span(start, self._offset(node.end_lineno or 1, node.end_col_offset or 0))

    def name(self, node: ast.Name | ast.keyword | ast.arg) -> str:
        """As it was written. Python's parser would read `ℓ` as `l`, and is shown no `from`."""
        place = self.place_of(node)
        written = place.source[place.start : place.end]
        return normalize("NFC", _AFTER_A_NAME.split(written, maxsplit=1)[0])

    def _offset(self, line: int, byte: int) -> int:
        if line > len(self._lines):
            return len(self.place.source)
        text = self._lines[line - 1]
        column = byte if text.isascii() else bisect_right(_byte_ends(text), byte)
        return max(0, self._line_starts[line - 1] + column)

    def _parse(self) -> ast.expr:
        if not _OPAQUE.sub(lambda match: match[0].partition("#")[0], self.place.source).strip():
            raise PuzzleError("this expression is empty", self.place)
        self._require_balance()
        if dots := re.search(r"\w\s*\.\.+\s*[\w(]", self._code):  # Python reads 1..n as (1.).n
            remedy = "write `range(1, 6)` for 1..5; the end is left out"
            raise PuzzleError(remedy, self.place.span(*dots.span()))
        characters = list(self.place.source)
        for freed in _FREED.finditer(self._code):
            characters[freed.start()] = "_"
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("(" + "".join(characters) + "\n)", mode="eval").body
        except SyntaxError as error:
            raise self._explain(error) from None
        except ValueError:
            raise PuzzleError("this holds a character that is not text", self.place) from None
        except (RecursionError, MemoryError):
            raise too_deep(self.place) from None

    def _require_balance(self) -> None:
        opened: list[re.Match[str]] = []
        for bracket in _BRACKET.finditer(self._code):
            if bracket[0] in "([{":
                opened.append(bracket)
                if len(opened) > limits.NESTING:
                    raise too_deep(self.place.span(*bracket.span()))
            elif not opened or opened.pop()[0] + bracket[0] not in ("()", "[]", "{}"):
                message = f"this `{bracket[0]}` has no matching bracket before it"
                raise PuzzleError(message, self.place.span(*bracket.span()))
        if opened:
            message = f"this `{opened[-1][0]}` is never closed"
            raise PuzzleError(message, self.place.span(*opened[-1].span()))

    def _explain(self, error: SyntaxError) -> PuzzleError:
        for pattern, remedy in _SLIPS:
            if slip := re.search(pattern, self._code):
                return PuzzleError(remedy, self.place.span(*slip.span()))
        line = min(error.lineno or 1, len(self._lines))
        start = max(0, self._line_starts[line - 1] + (error.offset or 1) - 1)
        if (error.lineno or 1) > len(self._lines):
            start = len(self.place.source)
        equals = re.compile(r"(?<![=!<>:])=(?!=)").search(self._code, start)
        if equals and (equals.start() == start or "=" in error.msg):
            return PuzzleError("write `==` to compare", self.place.span(*equals.span()))
        problem = error.msg.partition(" (detected")[0].partition("; use sys")[0]
        return PuzzleError(f"cannot read this: {problem}", self.place.span(start, start + 1))


def blanked(source: str) -> str:
    """With spaces in place of its strings and comments."""
    return _OPAQUE.sub(lambda match: " " * len(match[0]), source)


@lru_cache(maxsize=4)
def _byte_ends(line: str) -> list[int]:
    """Where each character ends in UTF-8, which is how Python's parser counts columns."""
    return list(accumulate(len(character.encode()) for character in line))


def _plain_piece(match: re.Match[str]) -> str:
    single, double, exponent, character = match.groups()
    if exponent:
        return "**" + exponent.translate(_RAISED)
    if character:
        return character.translate(TYPOGRAPHY)
    return match[0] if single is None and double is None else repr(single or double or "")


def too_deep(place: Place) -> PuzzleError:
    return PuzzleError(
        f"this is nested more than {limits.NESTING} deep; name its parts in [define], "
        "or write a long sum as `sum([...])`",
        place,
    )


def read_decimal(text: str) -> Number:
    """A number with a point, read exactly."""
    text = text.replace("_", "").lower()
    if text.lstrip("+-") == "inf":
        return float(text)
    if "nan" in text or len(text) > 4000 or abs(int(text.partition("e")[2] or 0)) > 4000:
        raise Failure("this is not a number of a size that can be read exactly")
    return exact(Fraction(text))

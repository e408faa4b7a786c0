"""From the bytes that people really save to TOML tables that remember their lines."""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter
from typing import Any

from verifier.language import limits
from verifier.language.errors import Failure, Place, PuzzleError
from verifier.language.syntax import TYPOGRAPHY, read_decimal, too_deep
from verifier.language.values import Number

Path = tuple[str | int, ...]

STRING = "|".join([
    r'"""(?:[^\\]|\\[\s\S]?)*?(?:"{3,5}|\Z)',
    r"'''[\s\S]*?(?:'{3,5}|\Z)",
    r'"(?:[^"\\\n]|\\.)*"',
    r"'[^'\n]*'",
])  # fmt: skip
TOKEN = re.compile(rf"{STRING}|#[^\n]*|[\w-]+|[^ \t]")
_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
# What `_straightened` meets, in the order in which it tries them.
_PIECE = "|".join([
    # a key's whole value: the quotes between its outer two belong to the text
    r"(?m)^(?P<key>[^=\n#\"'“”„‘’]*=[^\S\n]*)(?P<whole>[“”„].*?[“”\"]|[‘’].*?[‘’'])(?=[^\S\n]*(#|$))",
    STRING,
    r"#.*",
    r"(?P<quoted>[“”„\"][^“”\"\n]*[“”\"]|[‘’'][^‘’'\n]*[‘’'])",
    r"[“”„‘’\"'].*",  # never closed
    r"(?P<character>[^\x00-\x7f])",
])  # fmt: skip
_RARE_END = "[\x85\u2028\u2029]"
LONG_KEY = re.compile(rf"(?m)^[ \t\[]*+(?:[\w\"' \t-]++\.){{{limits.NESTING}}}")


def decode(data: bytes, file: str) -> str:
    _require_size(len(data), file)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        read, at = error.object, error.start
        raise PuzzleError(
            f"this is not {error.encoding.upper()} text (byte 0x{read[at]:02x}), and an older "
            "code page cannot be told from the bytes; save the file as UTF-8",
            Place(file, read.count(b"\n", 0, at) + 1),
        ) from None


def _require_size(size: int, file: str) -> None:
    if size > limits.FILE_BYTES:
        raise PuzzleError(f"a puzzle may hold at most {limits.FILE_BYTES:,} bytes", Place(file))


class Document:
    def __init__(self, text: str, file: str) -> None:
        _require_size(len(text), file)
        self.file = file
        text = tidied(text)
        self.tables = self._parse(text)
        self._lines = _locate(text)

    def place(self, path: Path, source: str = "") -> Place:
        """Where the key stands, or failing that, the nearest table that holds it."""
        found = (self._lines.get(path[:length]) for length in range(len(path), 0, -1))
        key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
        return Place(self.file, next(filter(None, found), 0), key, source, 0, len(source))

    def _parse(self, text: str) -> dict[str, Any]:
        if long := LONG_KEY.search(text):  # tomllib would take quadratic time over it
            raise too_deep(Place(self.file, text.count("\n", 0, long.start()) + 1))
        try:
            return tomllib.loads(text, parse_float=_number)
        except tomllib.TOMLDecodeError as error:
            problem, _, where = str(error).rpartition(" (at ")
            lines = text.split("\n")
            line, column = map(int, re.findall(r"\d+", where) or (len(lines), len(lines[-1]) + 1))
            place = Place(self.file, line, "", lines[line - 1], column - 1, column)
            raise PuzzleError(_advice(problem, place.source), place) from None
        except (Failure, ValueError):
            message = "a number here is too long; write a large one as a power, in quotes"
            found = re.search(r"[\d_]{4000}|\d[eE][-+]?[\d_]{4}", text)
            line = text.count("\n", 0, found.start()) + 1 if found else 0
            raise PuzzleError(message, Place(self.file, line)) from None


def tidied(text: str) -> str:
    """With plain line ends and quotes, and no code fence."""
    text = "\n".join(_unfenced(_lines(text.strip("\ufeff\x1a"))))
    if text.isascii():
        return text
    return re.sub(_PIECE, _straightened, re.sub("[“”„]{3}", '"""', text))


def _number(text: str) -> Number:
    """`nan` is let through, since `[meta]` may hold any TOML. Every other key refuses it."""
    return float(text) if "nan" in text else read_decimal(text)


def _lines(text: str) -> list[str]:
    """Unicode's rarer line ends count too. But few editors break a line at one, so in a file that
    has ordinary line ends, it does not end a comment."""
    if re.search(r"[\r\n]", text.strip()):
        text = re.sub(r"#[^\r\n]*", lambda comment: re.sub(_RARE_END, " ", comment[0]), text)
    return re.split(rf"\r*\n|\r|{_RARE_END}", text)


def _straightened(piece: re.Match[str]) -> str:
    """Plain characters for typographic ones. Strings and comments keep their own."""
    if quoted := piece["whole"] or piece["quoted"]:
        key = (piece["key"] or "").translate(TYPOGRAPHY)
        return key + quoted[0].translate(_QUOTES) + quoted[1:-1] + quoted[-1].translate(_QUOTES)
    return piece[0].translate(TYPOGRAPHY) if piece["character"] else piece[0]


def _advice(problem: str, line: str) -> str:
    key, _, value = (part.strip() for part in line.partition("="))
    if "overwrite" in problem or "twice" in problem:
        return "this key or table is given twice; keep one (each claim starts with `[[claims]]`)"
    if value and value[0] not in "\"'" and re.fullmatch(r"[\w.]+", key):
        if value in ("True", "False"):
            return f"TOML writes this as `{key} = {value.lower()}`"
        return f'an expression or a text needs quotes: {key} = "{value}"'
    if value.count('"') > 2:
        return "inside double quotes, write strings with single quotes: \"side == 'H'\""
    if value[:1] == '"' and value.count('"') == 1:
        return 'this quote is never closed; a text of several lines goes between """ and """'
    return f"this is not valid TOML: {problem[:1].lower()}{problem[1:]}"


def _unfenced(lines: list[str]) -> list[str]:
    """Blank a code fence around the whole text, keeping the numbers of the lines."""
    filled = [i for i, line in enumerate(lines) if line.strip()]
    ends = {filled[0], filled[-1]} if filled else set()
    return ["" if i in ends and re.match(r"\s*(```|~~~)", t) else t for i, t in enumerate(lines)]


def _locate(text: str) -> dict[Path, int]:
    """The line of each key of a valid TOML text; for a string, the line where its text starts."""
    lines: dict[Path, int] = {}
    entries: Counter[Path] = Counter()
    table: Path = ()
    statement: list[str] = []
    line = first = 1
    depth = 0
    for token in TOKEN.findall(text + "\n"):
        if token == "\n" and depth == 0 and statement:
            equals = statement.index("=") if "=" in statement else len(statement)
            key: Path = tuple(t.strip("\"'") for t in statement[:equals] if t not in "[].")
            if statement[:2] == ["[", "["]:
                entries[key] += 1
            if statement[0] == "[":
                table = (key[0], entries[key[:1]] - 1, *key[1:]) if entries[key[:1]] else key
                key = ()
            for length in range(1, len(table + key) + 1):
                lines.setdefault((table + key)[:length], first)
            lines[table + key] = first + statement[-1].startswith(('"""\n', "'''\n"))
            statement = []
        elif token != "\n" and not token.startswith("#"):
            first = first if statement else line
            statement.append(token)
            depth += (token in ("[", "{")) - (token in ("]", "}"))
        line += token.count("\n")
    return lines

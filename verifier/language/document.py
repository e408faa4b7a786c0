"""From the bytes that people really save to TOML tables that remember their lines."""

from __future__ import annotations

import codecs
import re
import tomllib
from collections import Counter
from typing import Any

from verifier.language import limits
from verifier.language.errors import Failure, Place, PuzzleError
from verifier.language.resolver import decimal
from verifier.language.syntax import TYPOGRAPHY

Path = tuple[str | int, ...]

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_STRING = (
    r'"""(?:[^\\]|\\[\s\S])*?"{3,5}' r"|'''[\s\S]*?'{3,5}" r'|"(?:[^"\\\n]|\\.)*"' r"|'[^'\n]*'"
)
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\w-]+|[^ \t]")
_REPAIRS = 2000  # each costs a parse, so a hopeless file must not get one for every line


def decode(data: bytes, file: str) -> str:
    _require_size(len(data), file)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data[:200]:
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise PuzzleError(
            f"this is not {encoding.upper()} text (byte 0x{data[error.start]:02x}), and an older "
            "code page cannot be told from the bytes; save the file as UTF-8",
            Place(file, data.count(b"\n", 0, error.start) + 1),
        ) from None


def _require_size(size: int, file: str) -> None:
    if size > limits.FILE_BYTES:
        raise PuzzleError(f"a puzzle may hold at most {limits.FILE_BYTES:,} bytes", Place(file))


class Document:
    def __init__(self, text: str, file: str) -> None:
        _require_size(len(text), file)
        self.file = file
        lines = _unfenced(re.split(r"\r*\n|[\r\x85\u2028\u2029]", text.strip("\ufeff\x1a")))
        self.tables = self._parse(lines)
        self._lines = _locate("\n".join(lines))

    def place(self, path: Path, source: str = "") -> Place:
        """Where the key stands, or failing that, the nearest table that holds it."""
        found = (self._lines.get(path[:length]) for length in range(len(path), 0, -1))
        key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
        return Place(self.file, next(filter(None, found), 0), key, source, 0, len(source))

    def _parse(self, lines: list[str]) -> dict[str, Any]:
        """Straighten typography only on lines that TOML refuses, so that prose keeps its own."""
        repairs = min(_REPAIRS, 2 * limits.FILE_BYTES // (sum(map(len, lines)) + 1))
        while True:
            try:
                return tomllib.loads("\n".join(lines), parse_float=decimal)
            except tomllib.TOMLDecodeError as error:
                problem, _, where = str(error).partition(" (at ")
                numbers = [int(n) for n in re.findall(r"\d+", where)]
                line, column = numbers or (len(lines), len(lines[-1]) + 1)
            except (Failure, ValueError, RecursionError):
                message = "a number is too long, or is not a number, or brackets nest too deeply"
                raise PuzzleError(message, Place(self.file)) from None
            text = lines[line - 1]
            lines[line - 1] = _straightened(text, column - 1)
            repairs -= 1
            if lines[line - 1] == text or repairs < 0:
                place = Place(self.file, line, "", text, column - 1, column)
                raise PuzzleError(_advice(problem, text), place)


def _straightened(line: str, column: int) -> str:
    """Mend the character that TOML stopped at; for a quote, its partner too."""
    head, rest = line[:column], line[column:]
    if quoted := re.match(r"([“”„]{3}|[“”„‘’])(.*?)([“”]{3}|[“”‘’])?(\s*(#[^“”]*)?)$", rest):
        opening, body, closing, tail = (part or "" for part in quoted.groups()[:4])
        if head.rstrip().endswith("="):
            return head + opening.translate(_QUOTES) + body + closing.translate(_QUOTES) + tail
    return (
        head + rest[:1].translate(_QUOTES).translate(TYPOGRAPHY) + rest[1:]
        if rest[:1] not in ("", *"“”„‘’")
        else line.translate(_QUOTES)
    )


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
    for token in _TOKEN.findall(text + "\n"):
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

"""A file's comments are its author's own. They go as it is read, so that no output can hold one."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from verifier.language.document import LONG_KEY, STRING, tidied
from verifier.language.layout import FILE, Key, Sort

# No string opens at an escaped quote; to try each would take quadratic time.
_STRING = rf"(?<!\\)(?:{STRING})"
_IN_TOML = rf"(?P<string>{_STRING})|(?<![ \t])[ \t]*#[^\n]*"
_IN_AN_EXPRESSION = "|".join([
    r"(?s)(?P<string>(?<!\\)(?:'''(?:[^\\]|\\.)*?'''",
    r'"""(?:[^\\]|\\.)*?"""',
    r"'(?:[^'\\\r\n]|\\.)*+'",
    r'"(?:[^"\\\r\n]|\\.)*+")',
    r"[‘’][^‘’\r\n]*[‘’]",
    r"[“”„][^“”„\r\n]*[“”])",
    r"(?<![ \t])[ \t]*#[^\r\n]*",
])  # fmt: skip
_HASH = r"#|\\u0023|\\U00000023"
# What TOML cannot hold as it stands, and what `tidied` would change.
_NEEDS_AN_ESCAPE = r'["\\\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029“”„]'


def without_comments(text: str) -> str:
    """The puzzle, less the comments of TOML and of its expressions. Each key keeps its line."""
    if not re.search(_HASH, text):
        return text
    text = re.sub(_IN_TOML, _string_or_nothing, tidied(text))
    if not re.search(_HASH, text):
        return text
    pieces = re.split(f"({_STRING})", text)
    for number in _expressions_with_a_hash(pieces):
        pieces[number] = _rewritten(pieces[number])
    return "".join(pieces)


def expression_without_comments(source: str) -> str:
    return re.sub(_IN_AN_EXPRESSION, _string_or_nothing, source)


def closed_up(text: str) -> str:
    """Without the runs of empty lines that comments have left."""
    return re.sub(rf"({_STRING})|\n{{3,}}", lambda found: found[1] or "\n\n", text).lstrip("\n")


def _string_or_nothing(found: re.Match[str]) -> str:
    return found["string"] or ""


def _expressions_with_a_hash(pieces: list[str]) -> list[int]:
    """Every other piece is a string. Each that has a `#` gives way to its own number, so that
    TOML's parser can say which key it belongs to."""
    marks = {f"#{n}": n for n in range(1, len(pieces), 2) if re.search(_HASH, pieces[n])}
    marked = "".join(f'"#{n}"' if f"#{n}" in marks else piece for n, piece in enumerate(pieces))
    try:
        tables = {} if LONG_KEY.search(marked) else tomllib.loads(marked, parse_float=len)
    except (ValueError, RecursionError):  # which is for the reader to report
        return []
    return [marks[source] for source in _expressions(tables, FILE) if source in marks]


def _expressions(value: Any, key: Key) -> Iterator[str]:
    if key.sort in (Sort.EXPRESSION, Sort.CONDITION):
        if isinstance(value, str):
            yield value
    elif isinstance(value, dict):
        for name, item in value.items():
            if inner := key.each or key.keys.get(name):
                yield from _expressions(item, inner)
    elif isinstance(value, list) and key.each:
        for item in value:
            yield from _expressions(item, key.each)


def _rewritten(string: str) -> str:
    """A string of TOML that holds an expression, over as many lines as before."""
    try:
        source = tomllib.loads(f"source = {string}")["source"]
    except ValueError:
        return string
    bare = expression_without_comments(source)
    if bare == source:
        return string
    body = re.sub(_NEEDS_AN_ESCAPE, _escape, bare)
    if "\n" not in string:
        return '"' + body.replace("\n", r"\n") + '"'
    # TOML drops a line end that follows the opening quotes, or a backslash.
    opening = '"""\n' if string[3] == "\n" or body.startswith("\n") else '"""'
    if (opening + body).count("\n") > string.count("\n"):
        body = body.replace("\n", r"\n")
    padding = "\\\n" * (string.count("\n") - (opening + body).count("\n"))
    return f'{opening}{body}{padding}"""'


def _escape(found: re.Match[str]) -> str:
    return "\\" + found[0] if found[0] in '"\\' else f"\\u{ord(found[0]):04x}"

"""Users' text, made safe to print among our own."""

from __future__ import annotations

import re

from verifier.language.errors import PuzzleError

_UNPRINTABLE = (
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufffe\uffff]"
)
# The second character of what a CI runner would obey: `##[error]` or `##vso[...]` anywhere in a
# line, and `::error::` at its start.
_CI_COMMAND = r"(?<=#)#(?=[a-z]{0,8}\[)|(?<=:)(?<!\S:):(?=[A-Za-z][\w-]*+(?: |::))"


def for_a_log(text: str, escape: str = r"\x{:02x}") -> str:
    """With nothing that a CI runner would obey. A string in quotes keeps its value."""
    if "##" not in text and "::" not in text:
        return text
    return re.sub(_CI_COMMAND, lambda mark: escape.format(ord(mark[0])), text)


def printable(text: str) -> str:
    """Users' text stays text: it cannot begin a line, move a cursor, or turn a line around."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """For a place that marks off all of its lines, as a listing does."""
    return "\n".join(map(printable, text.split("\n")))


def one_line(text: str) -> str:
    return " ".join(printable(line).strip() for line in text.strip().split("\n"))


def prose(text: str) -> str:
    """With no long run of spaces either, which would wrap like a new line."""
    return " ".join(one_line(text).split())


def named(name: str) -> str:
    """A puzzle's name, in quotes if it could pass for more than a name."""
    is_plain = not re.search(r"[,:;=\[\]'\"]|\s\s", name) and printable(name) == name
    return name if is_plain else repr(name)


def error_text(error: PuzzleError) -> str:
    """Laid out as `str` does it, with no line but those of the layout."""
    place = error.place
    lines = [f"{place.heading()}: {error.message}", *place.excerpt()] if place else [error.message]
    return "\n    ".join(map(printable, filter(None, [*lines, error.context])))

"""The one test of whether a file that was not named is a puzzle.

It goes by the look of the text, so that a broken puzzle is found, and then reported. Every pytest
run loads it, so it imports nothing of ours.
"""

from __future__ import annotations

import json
import os
import re
from unicodedata import normalize

_LOOK = 1_000_000  # bytes; no puzzle is longer
_QUOTE = "[\"'“”„‘’]*"
_FLAGS = re.IGNORECASE | re.MULTILINE
_HEADER = r"^\[\[?[\w.\"' -]+\]\]? *(#|$)"
_KIND = rf"^{_QUOTE}kind\W+(strategy|game|counting|process){_QUOTE} *(#|$)"
_THAT = rf"(^|[{{,]) *{_QUOTE}that{_QUOTE} *="
_TABLES = ("state", "moves", "claims?")
_OPENING_KEYS = {"kind", "title", "statement", "source", "id", "tags", "meta", "params", "define"}


def has_a_puzzles_name(name: str) -> bool:
    return name.lower().endswith(".toml") and not name.startswith(".")


def leads_back(folder: str) -> bool:
    """Whether it is a link to a folder that it lies in, which no search for puzzles follows."""
    if not os.path.islink(folder):
        return False
    target = os.path.join(os.path.realpath(folder), "")
    way = os.path.abspath(folder)
    while way != (way := os.path.dirname(way)):
        if os.path.join(os.path.realpath(way), "").startswith(target):
            return True
    return False


def is_puzzle(path: str) -> bool:
    """It has two of our `kind`, `state`, `moves`, `claims` and a claim's `that`. Or it has our
    `kind`, and breaks off before any of the others. Raises OSError."""
    with open(path, "rb") as file:
        data = file.read(_LOOK)
    text = normalize("NFKC", data.decode(json.detect_encoding(data), errors="replace"))
    text = "\n".join(line.strip() for line in text.replace("\t", " ").splitlines())
    top = re.split(_HEADER, text, maxsplit=1, flags=_FLAGS)[0]  # what belongs to no table
    has_kind = bool(re.search(_KIND, top, _FLAGS))
    signs = [has_kind, bool(re.search(_THAT, text, _FLAGS))]
    if all(signs):  # as nearly always, and the rest takes longer
        return True
    for name in _TABLES:
        as_header = re.search(rf"^\[\[? *{_QUOTE}{name}{_QUOTE} *[\].]", text, _FLAGS)
        as_key = re.search(rf"^{_QUOTE}{name}{_QUOTE} *(\.\S|= *[\[{{])", top, _FLAGS)
        signs.append(bool(as_header or as_key))
    if signs.count(True) >= 2:
        return True
    keys = re.findall(r"(?m)^([\w-]+)[\w.-]* *=", top) + re.findall(r"(?m)^\[+ *([\w-]+)", text)
    return has_kind and set(keys) <= _OPENING_KEYS

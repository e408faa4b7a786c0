"""The keys of a file, each read as the sort of thing that it must be, or refused with its place."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Collection
from typing import Any

from verifier.language.document import Document, Path
from verifier.language.errors import Place, PuzzleError, suggestion
from verifier.language.kinds import KINDS
from verifier.language.layout import key_at
from verifier.language.syntax import KEYWORDS, TYPOGRAPHY
from verifier.language.values import Value, show


class Keys:
    kind = ""  # until it has been read

    def __init__(self, document: Document) -> None:
        self.document = document

    def written(self, path: Path) -> Place:
        value = self.get(path)
        source = value if isinstance(value, str) else show(self.literal(path, value))
        return self.document.place(path, source)

    def literal(self, path: Path, value: Any) -> Value:
        if isinstance(value, list):
            return tuple(self.literal(path, item) for item in value)
        if isinstance(value, dict) or hasattr(value, "isoformat"):
            raise self.error(path, "expected a number, a list, or text in quotes")
        if isinstance(value, float) and math.isnan(value):
            raise self.error(path, "`nan` is not a number that a puzzle can use")
        return value

    def get(self, path: Path, default: Any = None) -> Any:
        value: Any = self.document.tables
        for key in path:
            if isinstance(key, str) and key not in value:
                return default
            value = value[key]
        return value

    def table(self, *path: str | int) -> dict[str, Any]:
        if path and isinstance(path[-1], str):
            self.table(*path[:-1])
        table = self.get(path, {})
        if not isinstance(table, dict):
            key = path[-1]
            form = f"[{key}]" if len(path) == 1 else f"{key}.NAME = ..."
            raise self.error(path, f"expected a table of names, written `{form}`")
        return table

    def text(self, path: Path) -> str:
        text = self.get(path, "")
        if not isinstance(text, str):
            raise self.error(path, "expected text in quotes")
        return text.strip()

    def label(self, path: Path) -> str:
        return show(label) if type(label := self.get(path)) is int else self.text(path)

    def texts(self, path: Path) -> tuple[str, ...]:
        texts = self.get(path, [])
        if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
            raise self.error(path, f'expected a list of texts: `{path[-1]} = ["one", "two"]`')
        return tuple(text.strip() for text in texts)

    def keyword(self, path: Path) -> str:
        """One of the key's options, in any case; the first if the key is left out."""
        key = key_at(path)
        options = key.options.get(self.kind, key.all_options)
        word = options[0] if self.get(path) is None else _plain(self.text(path))
        if word not in options:
            listed = ", ".join(f'"{option}"' for option in options)
            raise self.error(path, f"expected one of {listed}{suggestion(word, options)}")
        return word

    def require_keys(self, path: Path) -> None:
        """The table at this path has only keys that this kind of puzzle takes."""
        table = key_at(path)
        known = table.keys_for(self.kind)
        for name in self.table(*path):
            if name in table.keys and name not in known:
                owners = " or ".join(k for k in KINDS if k in table.keys[name].kinds)
                message = f"`{name}` is a key of a {owners}, not a {self.kind}"
                raise self.error((*path, name), f"{message}; here you can use {', '.join(known)}")
        self.require_among(path, known, "key")

    def require_among(self, path: Path, known: Collection[str], noun: str) -> None:
        for name in self.table(*path):
            if name not in known:
                remedy = suggestion(name, known) or f"; here you can use {', '.join(known)}"
                raise self.error((*path, name), f"unknown {noun} `{name}`{remedy}")

    def is_missing(self, path: Path) -> bool:
        """Whether this kind of puzzle needs the key, and the file gives nothing for it."""
        return self.kind in key_at(path).needed and self.get(path, {}) == {}

    def require_name(self, path: Path, taken: Collection[str]) -> None:
        name = str(path[-1])
        if not name.isidentifier() or name in KEYWORDS:
            raise self.error(path, f"`{name}` cannot be a name; use letters, digits and `_`")
        if (read := unicodedata.normalize("NFC", name).translate(TYPOGRAPHY)) != name:
            message = f"an expression would read this name as `{read}`; type it that way here too"
            raise self.error(path, message)
        if name in taken:
            raise self.error(path, f"the name `{name}` is already in use; choose another")

    def error(self, path: Path, message: str) -> PuzzleError:
        return PuzzleError(message, self.document.place(path))


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().rstrip(".")

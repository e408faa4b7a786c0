"""The keys of a file, each read as the sort of thing that it must be, or refused with its place."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection
from typing import Any

from verifier.language.document import Document, Path
from verifier.language.errors import Place, PuzzleError, suggestion
from verifier.language.schema import KINDS
from verifier.language.syntax import KEYWORDS, TYPOGRAPHY
from verifier.language.values import Value, show


class Keys:
    kind: str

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

    def keyword(self, path: Path, options: Collection[str]) -> str:
        """One of the options, in any case; the first if the key is left out."""
        word = next(iter(options)) if self.get(path) is None else _plain(self.text(path))
        if word not in options:
            listed = ", ".join(f'"{option}"' for option in options)
            raise self.error(path, f"expected one of {listed}{suggestion(word, options)}")
        return word

    def require_keys(
        self, path: Path, known: Collection[str], noun: str = "key", slot: str = ""
    ) -> None:
        for key in self.table(*path):
            if key in known:
                continue
            listed = f"; here you can use {', '.join(known)}"
            message = f"unknown {noun} `{key}`{suggestion(key, known) or listed}"
            if owners := [kind for kind in KINDS if slot and key in getattr(KINDS[kind], slot)]:
                message = f"`{key}` is a key of a {' or '.join(owners)}, not a {self.kind}{listed}"
            raise self.error((*path, key), message)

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

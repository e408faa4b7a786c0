"""HTML in which every string is escaped, unless it was made here."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from verifier.report.quoting import printable, printable_lines


class Markup(str):
    """Any operation on it gives a plain string again, which is the safe way to fail."""


def joined(pieces: Iterable[str], between: str = "\n") -> Markup:
    safe = (p if isinstance(p, Markup) else escape(printable_lines(p), quote=False) for p in pieces)
    return Markup(between.join(safe))


def tag(name: str, content: str = "", /, **attributes: str) -> Markup:
    """Empty attributes are left out. Write `class_` for class, and `aria_label` for aria-label."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(printable(value))}"'
        for key, value in attributes.items()
        if value
    )
    return Markup(f"<{name}{written}>{joined([content])}</{name}>")

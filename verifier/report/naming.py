"""The names of the files that we write: reports, certificates and exports."""

from __future__ import annotations

import re
import sys
import zlib
from collections.abc import Mapping

from verifier.language.values import Value, show

_LONGEST = 60  # bytes in each part of a name


def stem(name: str, params: Mapping[str, Value], goal: int | str = "") -> str:
    """The name, less the ending, of the files about a puzzle or one of its claims."""
    setting = "-".join(f"{key}={show(value)}" for key, value in sorted(params.items()))
    if isinstance(goal, str) and goal.isdigit():  # an expression, not the claim of that number
        goal = f"({goal})"
    return "-".join(slug(part) for part in (name, setting, str(goal)) if part)


def slug(text: str) -> str:
    """A file name for any text. A checksum keeps apart texts that would otherwise share one."""
    letters = re.UNICODE if sys.getfilesystemencoding() == "utf-8" else re.ASCII
    plain = re.sub(r"[^\w=.-]+", "-", text, flags=letters).strip("-.")
    if plain == text and len(plain.encode()) <= _LONGEST:
        return plain
    checksum = zlib.crc32(text.encode(errors="surrogatepass"))
    return f"{plain.encode()[:_LONGEST].decode(errors='ignore')}-{checksum:08x}".lstrip("-")

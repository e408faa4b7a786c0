"""Where puzzles come from: files, folders, the bundled catalogue, text and dicts."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, time
from fractions import Fraction

from verifier.language import limits
from verifier.language.document import Document, decode
from verifier.language.errors import Place, PuzzleError, suggestion
from verifier.language.kinds import KINDS
from verifier.language.puzzle import Puzzle, read_puzzle
from verifier.run.files import file_error, read_bytes

FOUNDING = ("switches", "switches-door", "coprime", "first-ace")
_PACKAGE = os.path.dirname(os.path.realpath(__file__))
# The wheel ships `encodings/` inside the package; an editable install leaves it beside it.
_CATALOG = (
    f"{_PACKAGE}/catalog" if os.path.isdir(f"{_PACKAGE}/catalog") else f"{_PACKAGE}/../encodings"
)


def bundled() -> list[str]:
    return sorted(file[:-5] for file in os.listdir(_CATALOG) if file.endswith(".toml"))


def template(name: str) -> str:
    """The starting file for a kind of puzzle, or the text of a bundled one."""
    if name not in (*KINDS, *bundled()):
        remedy = suggestion(name, [*KINDS, *bundled()]) or f"; the kinds are {', '.join(KINDS)}"
        raise PuzzleError(f"`{name}` is no kind of puzzle, nor a bundled one{remedy}")
    folder = f"{_PACKAGE}/templates" if name in KINDS else _CATALOG
    return read_bytes(f"{folder}/{name}.toml", limits.FILE_BYTES).decode()


def read_file(path: str | os.PathLike[str], shown_as: str = "") -> Puzzle:
    file = shown_as or os.fspath(path)
    return read_puzzle(_text(os.fspath(path), file), file)


def _text(path: str, shown_as: str) -> str:
    return decode(read_bytes(path, limits.FILE_BYTES), shown_as)


def read_bundled(name: str) -> Puzzle:
    return read_file(f"{_CATALOG}/{name}.toml", name)


def read_named(name: str) -> Puzzle:
    """The file of this name if there is one, and otherwise the bundled puzzle."""
    if os.path.isdir(name) and name not in bundled():
        problem = (
            "holds no puzzle files (*.toml)"
            if expand([name]) == [name]
            else "is no puzzle; name one of its files"
        )
        raise PuzzleError(f"this folder {problem}", Place(name))
    if os.path.exists(name) and not os.path.isdir(name):
        return read_file(name)
    if name in bundled():
        return read_bundled(name)
    nearby = list(_toml_files(os.path.dirname(name) or ".", deep=False))
    remedy = suggestion(name, nearby + bundled()) or "; `verifier list` shows the bundled puzzles"
    raise PuzzleError(f"there is no such file or bundled puzzle{remedy}", Place(name))


def _toml_files(folder: str, deep: bool = True) -> Iterator[str]:
    """Hidden files and virtual environments are passed over."""

    def unreadable(error: OSError) -> None:
        if deep:
            raise file_error(error.filename, "read", error)

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        own = (f for f in folders if f[0] != "." and not os.path.exists(f"{parent}/{f}/pyvenv.cfg"))
        folders[:] = sorted(own) if deep else []
        for file in sorted(files):
            if file.lower().endswith(".toml") and not file.startswith("."):
                yield os.path.join(parent, file).removeprefix("./")


def _may_be_puzzle(path: str) -> bool:
    """Only sound TOML with none of our keys is passed over: a broken puzzle must be reported."""
    try:
        data = read_bytes(path, limits.FILE_BYTES)
        if re.search(rb"(?m)^\[\[claims\]\]", data):  # saves parsing a whole bank twice
            return True
        tables = Document(decode(data, path), path).tables
    except PuzzleError:
        return True
    kind = str(tables.get("kind")).lower()
    return kind in KINDS or bool({"state", "moves", "claims"} & set(tables))


def expand(names: Iterable[str]) -> list[str]:
    """The names, with each folder replaced by the puzzle files below it."""
    expanded: list[str] = []
    for name in names:
        inside = list(filter(_may_be_puzzle, _toml_files(name))) if os.path.isdir(name) else []
        expanded += inside or [name]
    return list(dict.fromkeys(expanded))


def unique_names(files: Sequence[str]) -> list[str]:
    """Each file's name without its ending; where several share one, with their folders too."""
    short = [re.sub(r"(?i)\.toml$", "", os.path.basename(file)) for file in files]
    uses = Counter(name.casefold() for name in short)
    names = [name if uses[name.casefold()] == 1 else file for name, file in zip(short, files)]
    seen: Counter[str] = Counter()
    for i, name in enumerate(names):
        seen[name.casefold()] += 1
        names[i] += f"-{seen[name.casefold()]}" if seen[name.casefold()] > 1 else ""
    return names


def origin(puzzle: Puzzle, folder: str, path: str | None = None) -> str:
    """A checksum that tells a puzzle from its namesakes, among the files written to a folder.

    A file is known by the way to it from that folder, so it may be edited, and the two may be
    moved together. A bundled puzzle is known by its name, and any other by its text.
    """
    from hashlib import blake2b

    path = path or puzzle.file
    known_as = f"bundled {path}" if path in bundled() else f"text {puzzle.text}"
    with suppress(PuzzleError):
        if os.path.isfile(path) and _text(path, path) == puzzle.text:
            known_as = f"file {os.path.relpath(os.path.realpath(path), os.path.realpath(folder))}"
    return blake2b(known_as.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def as_toml(tables: Mapping[str, object]) -> str:
    """A puzzle given as a dict needs a text, since that is what a certificate embeds."""
    return "".join(f"{_toml(str(key))} = {_toml(value)}\n" for key, value in tables.items())


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(str(k))} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, str):
        special = r'["\\\x00-\x1f\x7f\x85\u2028\u2029]'
        return '"' + re.sub(special, lambda c: f"\\u{ord(c[0]):04x}", value) + '"'
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, date | time):
        return value.isoformat()
    remedy = f'; write it as the expression "{value}"' if isinstance(value, Fraction) else ""
    raise PuzzleError(f"a puzzle cannot hold a {type(value).__name__}{remedy}")

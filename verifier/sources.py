"""Where puzzles come from: files, folders, the bundled catalogue, text and dicts."""

from __future__ import annotations

import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, time
from fractions import Fraction

from verifier.language import limits
from verifier.language.comments import without_comments
from verifier.language.document import Document, decode
from verifier.language.errors import Place, PuzzleError, suggestion
from verifier.language.kinds import KINDS
from verifier.language.puzzle import Puzzle, read_puzzle
from verifier.recognition import has_a_puzzles_name, is_puzzle, leads_back
from verifier.report.paths import public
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
    return without_comments(decode(read_bytes(path, limits.FILE_BYTES), shown_as))


def read_bundled(name: str) -> Puzzle:
    return read_file(f"{_CATALOG}/{name}.toml", name)


def read_named(name: str) -> Puzzle:
    """The file of this name, with or without its ending, and otherwise the bundled puzzle."""
    if os.path.exists(name) and not os.path.isdir(name):
        return read_file(name)
    nearby = _toml_files(os.path.dirname(name) or ".")
    meant = [
        file for file in nearby if file.casefold() == f"{name.removeprefix('./')}.toml".casefold()
    ]
    if meant and (name in bundled() or not os.path.isdir(name)):
        return read_file(f"{name}.toml" if f"{name}.toml" in meant else meant[0])
    if os.path.isdir(name) and name not in bundled():
        problem = (
            "holds no puzzle files (*.toml)"
            if expand([name]) == [name]
            else "is no puzzle; name one of its files"
        )
        raise PuzzleError(f"this folder {problem}", Place(name))
    if name in bundled():
        return read_bundled(name)
    remedy = suggestion(name, nearby + bundled()) or "; `verifier list` shows the bundled puzzles"
    raise PuzzleError(f"there is no such file or bundled puzzle{remedy}", Place(name))


def _toml_files(folder: str) -> list[str]:
    try:
        return _among(folder, os.listdir(folder))
    except (OSError, ValueError):
        return []


def _among(folder: str, files: Iterable[str]) -> list[str]:
    named = sorted(filter(has_a_puzzles_name, files))
    return [os.path.join(folder, file).removeprefix("./") for file in named]


def _toml_files_below(top: str) -> Iterator[str]:
    """Hidden folders and virtual environments are passed over. Links are followed last, and no
    folder is entered twice, so each is known by its own name if it can be."""

    def unreadable(error: OSError) -> None:
        raise file_error(error.filename, "read", error)

    starts, seen = deque([top]), set()
    while starts:
        for parent, folders, files in os.walk(starts.popleft(), onerror=unreadable):
            if (real := os.path.realpath(parent)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(f for f in folders if _is_searched(os.path.join(parent, f)))
            starts += filter(os.path.islink, (os.path.join(parent, f) for f in folders))
            yield from _among(parent, files)


def _is_searched(folder: str) -> bool:
    is_hidden = os.path.basename(folder).startswith(".")
    return not (is_hidden or os.path.exists(f"{folder}/pyvenv.cfg") or leads_back(folder))


def _is_wanted(path: str) -> bool:
    """What cannot be read at all may be what is left of a puzzle, and so must be reported."""
    try:
        if is_puzzle(path):
            return True
        Document(_text(path, path), path)
    except (OSError, PuzzleError):
        return True
    return False


def expand(names: Iterable[str]) -> list[str]:
    """The names, with each folder replaced by the puzzle files below it."""
    expanded: list[str] = []
    for name in names:
        inside = list(filter(_is_wanted, _toml_files_below(name))) if os.path.isdir(name) else []
        expanded += inside or [name]
    return list(dict.fromkeys(expanded))


def unique_names(files: Sequence[str]) -> list[str]:
    """Each file's name without its ending; where several share one, with their folders too."""
    short = [re.sub(r"(?i)\.toml$", "", os.path.basename(file)) for file in files]
    uses = Counter(name.casefold() for name in short)
    names = [
        name if uses[name.casefold()] == 1 else public(file) for name, file in zip(short, files)
    ]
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

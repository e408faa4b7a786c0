"""Where puzzles come from: files, folders, the bundled catalogue, text and dicts."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from verifier.language import limits
from verifier.language.document import decode
from verifier.language.errors import Place, PuzzleError, suggestion
from verifier.language.puzzle import Puzzle, read_puzzle
from verifier.run.files import read_bytes

FOUNDING = ("switches", "switches-door", "coprime", "first-ace")
_PACKAGE = Path(__file__).resolve().parent
# The wheel ships `encodings/` inside the package; an editable install leaves it beside it.
_CATALOG = (
    _PACKAGE / "catalog" if (_PACKAGE / "catalog").is_dir() else _PACKAGE.parent / "encodings"
)


def bundled() -> list[str]:
    return sorted(path.stem for path in _CATALOG.glob("*.toml"))


def template(kind: str) -> str:
    return (_PACKAGE / "templates" / f"{kind}.toml").read_text(encoding="utf-8")


def read_file(path: str | os.PathLike[str], shown_as: str = "") -> Puzzle:
    file = shown_as or os.fspath(path)
    return read_puzzle(decode(read_bytes(Path(path), limits.FILE_BYTES), file), file)


def read_bundled(name: str) -> Puzzle:
    return read_file(_CATALOG / f"{name}.toml", name)


def read_named(name: str) -> Puzzle:
    """The file of this name if there is one, and otherwise the bundled puzzle."""
    if os.path.isdir(name) and name not in bundled():
        raise PuzzleError("this is a folder; name one puzzle file", Place(name))
    if os.path.exists(name) and not os.path.isdir(name):
        return read_file(name)
    if name in bundled():
        return read_bundled(name)
    nearby = [str(path) for path in _puzzle_files(Path(name).parent, deep=False)]
    remedy = suggestion(name, nearby + bundled()) or "; `verifier list` shows the bundled puzzles"
    raise PuzzleError(f"there is no such file or bundled puzzle{remedy}", Place(name))


def looks_like_puzzle(path: Path) -> bool:
    """Tells puzzles, broken ones too, from the other TOML files of a project."""
    if path.suffix.lower() != ".toml":
        return False
    try:
        with path.open("rb") as file:
            text = file.read(limits.FILE_BYTES).replace(b"\0", b"").decode("latin-1")
    except OSError:
        return True  # so that reading it reports the problem
    kind = re.search(r"(?i)\bkind\W{1,12}(strategy|game|counting|process)\b", text)
    claims = re.search(r"\[\s*claims?\s*\]", text)
    return sum(map(bool, [kind, claims, re.search(r"\[\s*state\s*\]", text)])) >= 2


def _puzzle_files(folder: Path, deep: bool = True) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder):
        foreign = (f for f in folders if f[0] == "." or Path(parent, f, "pyvenv.cfg").exists())
        folders[:] = sorted(set(folders) - set(foreign)) if deep else []
        found += [Path(parent, file) for file in sorted(files) if not file.startswith(".")]
    return list(filter(looks_like_puzzle, found))


def expand(names: Iterable[str]) -> list[str]:
    """The names, with each folder replaced by the puzzle files below it."""
    expanded: list[str] = []
    for name in names:
        inside = [str(path) for path in _puzzle_files(Path(name))] if os.path.isdir(name) else []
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


def as_toml(tables: Mapping[str, object]) -> str:
    """A puzzle given as a dict needs a text, since that is what a certificate embeds."""
    return "".join(f"{_toml(str(key))} = {_toml(value)}\n" for key, value in tables.items())


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(str(k))} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, str | int | float):
        text = json.dumps(value, ensure_ascii=False)
        return re.sub("[\x7f\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", text)
    remedy = f'; write it as the expression "{value}"' if isinstance(value, Fraction) else ""
    raise PuzzleError(f"a puzzle cannot hold a {type(value).__name__}{remedy}")

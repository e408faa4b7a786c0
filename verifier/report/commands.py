"""The shell commands by which a report's reader checks a claim again."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from verifier.language.puzzle import Puzzle
from verifier.language.values import show
from verifier.report import paths
from verifier.report.page import Paragraph, Part, Verbatim
from verifier.report.quoting import printable_lines
from verifier.results import Verdict


class Flags(NamedTuple):
    """The options of a run that were not at their defaults."""

    solving: Sequence[str] = ()
    limits: Sequence[str] = ()  # which `check` takes too


def recheck(puzzle: Puzzle, verdict: Verdict, flags: Flags) -> Iterator[Part]:
    file = _path(puzzle.file)
    prove = ["verifier", "prove", file, "--claim", str(verdict.number)]
    for name, value in verdict.params.items():
        prove += ["-p", f"{name}='{value}'" if isinstance(value, str) else f"{name}={show(value)}"]
    commands, named = [[*prove, *flags.solving, *flags.limits]], [puzzle.file]
    if verdict.certificate:
        certificate = _path(verdict.certificate)
        commands.append(["verifier", "check", certificate, "--against", file, *flags.limits])
        named.append(verdict.certificate)
    yield Paragraph(f"To re-check it{_from_where(named)}:", "aside")
    yield Verbatim("\n".join(" ".join(map(_word, command)) for command in commands), "sh")


def _from_where(named: Sequence[str]) -> str:
    if named == [named[0].rpartition("/")[2]]:
        return ""
    where = ", from the folder in which this report was made"
    far = [paths.public(path) for path in named if path.startswith("/") and not paths.way(path)]
    return f"{where}, with a copy of {' and '.join(far)} there" if far else where


def _path(typed: str) -> str:
    path = paths.public(typed)
    return f"./{path}" if path.startswith("-") else path


def _word(text: str) -> str:
    """A page would spell out a control character, so `printf` makes it."""
    pieces = []
    for is_shown, characters in groupby(text, lambda c: printable_lines(c) == c):
        run = "".join(characters)
        if is_shown:
            pieces.append(shlex.quote(run))
        else:
            octal = "".join(f"\\{byte:03o}" for byte in run.encode(errors="surrogateescape"))
            pieces.append(f"\"$(printf '{octal}')\"")
    return "".join(pieces)

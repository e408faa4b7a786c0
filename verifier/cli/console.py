"""Standard output for results, standard error for the rest, and the exit status that they earn."""

from __future__ import annotations

import codecs
import io
import os
import sys
from typing import TYPE_CHECKING, Any, TextIO

from verifier.language.errors import PuzzleError, columns_taken
from verifier.report import wording
from verifier.report.quoting import error_text, for_a_log, named, one_line, printable
from verifier.report.terminal import RED, YELLOW, Terminal
from verifier.results import Result, Verdict

if TYPE_CHECKING:
    from verifier.run.tasks import Job, Progress

UNEXPECTED, BAD_INPUT, UNKNOWN, OUR_FAULT = 1, 2, 3, 4
_PLAIN = {
    "≈": "~",
    "×": "*",
    "→": "->",
    "…": "...",
    "−": "-",
    "·": "*",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_PLAIN.get(c) or ascii(c)[1:-1] for c in missing), error.end


def _in_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Console:
    def __init__(self) -> None:
        codecs.register_error("spell-out", _spell_out)
        # A stream may be closed, as by `>&-`. A worker's pipe must not take its descriptor.
        while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
            pass
        os.close(descriptor)
        sys.stdout, sys.stderr = (s or open(os.devnull, "w") for s in (sys.stdout, sys.stderr))  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="spell-out")
        self.terminal = Terminal(_in_colour(sys.stdout))
        self._side = Terminal(_in_colour(sys.stderr))
        self.errors: list[PuzzleError] = []
        self.printed = False
        self._statuses: set[int] = set()
        self._said: set[str] = set()
        self._progress_shown = False

    def print(self, *lines: str) -> None:
        self.clear_progress()
        self.printed = True
        print(*map(for_a_log, lines), sep="\n", flush=True)

    def print_file(self, text: str) -> None:
        """A puzzle file is UTF-8, whatever the locale."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.print(text.removesuffix("\n"))

    def json(self, document: dict[str, Any]) -> None:
        import json

        from verifier.report.data import error_json

        errors = [error_json(error) for error in self.errors]
        self.clear_progress()
        self.printed = True
        for piece in json.JSONEncoder(indent=2).iterencode(document | {"errors": errors}):
            sys.stdout.write(for_a_log(piece, r"\u{:04x}"))
        self.print("")

    def error(self, error: PuzzleError) -> None:
        self.earn(BAD_INPUT)
        if self._once("error", RED, error_text(error)):
            self.errors.append(error)

    def _once(self, word: str, style: str, message: str) -> bool:
        if message in self._said:
            return False
        self._said.add(message)
        self.clear_progress()
        print(f"{self._side.paint(word, style)}: {for_a_log(message)}", file=sys.stderr)
        return True

    def warn(self, message: str) -> None:
        self._once("warning", YELLOW, printable(message))

    def record(self, result: Result) -> None:
        """Give a result's warnings, and count it towards the exit status."""
        for warning in result.warnings:
            self.warn(f"{named(result.puzzle)}: {warning}")
        if result.fault:
            self.earn(OUR_FAULT)
        elif result.trust is None:
            self.earn(UNKNOWN)
        elif isinstance(result, Verdict) and not result.ok:
            self.earn(UNEXPECTED)

    def earn(self, status: int) -> None:
        self._statuses.add(status)

    def status(self) -> int:
        worst_first = (OUR_FAULT, BAD_INPUT, UNEXPECTED, UNKNOWN)
        return next((status for status in worst_first if status in self._statuses), 0)

    def progress(self, task: Job, seconds: float, progress: Progress) -> None:
        if seconds < 1 or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
            return
        line = f"{seconds:.0f} s: {task.name}"
        if progress.question:
            known = f" ({wording.bounds_proved(progress.bounds)})" if progress.bounds else ""
            line += f"{known}, {progress.question}"
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        line = one_line(line)[:width]
        while columns_taken(line) >= width:  # a line that wrapped could not be wiped
            line = line[:-1]
        print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        self._progress_shown = True

    def clear_progress(self) -> None:
        if self._progress_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._progress_shown = False

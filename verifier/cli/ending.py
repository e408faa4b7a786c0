"""However a run ends, the files that it was to write describe it, and not the run before."""

from __future__ import annotations

from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.run import outputs

_STOPPED = "The run was stopped before its end, so some claims may not have been checked."
_FAILED = "The run ended in an error, so some claims may not have been checked."
_BEGUN = "A run began, and has not finished."


@contextmanager
def always(write: Callable[[str], None], console: Console) -> Iterator[None]:
    """`write` is told why the run was cut short, if it was."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, PuzzleError):
            console.error(error)
        is_stopped = isinstance(error, KeyboardInterrupt | SystemExit | BrokenPipeError)
        with suppress(PuzzleError):  # which must not hide the first
            write(_STOPPED if is_stopped else _FAILED)
        raise
    write("")


def begin_junit(path: str) -> None:
    """Should this run be killed, the last one's results must not pass for its own."""
    if outputs.is_a(outputs.JUNIT, path):
        from verifier.report.junit import junit

        outputs.write(path, junit([], [], _BEGUN).encode(), outputs.JUNIT)


def after_bad_usage(argv: Sequence[str], console: Console) -> None:
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--junit")
    parser.add_argument("--out", default="reports")
    with suppress(ArgumentError, PuzzleError):
        named, _ = parser.parse_known_args(argv)
        if argv[0] == "prove" and named.junit:
            begin_junit(named.junit)
        elif argv[0] == "report":
            from verifier.cli.folder import Folder

            Folder(named.out, console).begin()


def typed_paths(arguments: Namespace) -> list[str]:
    options = (getattr(arguments, name, None) for name in ("answers", "certificates", "out"))
    return [*arguments.puzzles, *filter(None, options)]

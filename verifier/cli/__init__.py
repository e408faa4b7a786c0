"""The `verifier` command."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from verifier.cli.arguments import parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(argv)
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except OSError as error:
        # Python would try to flush the rest at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        print(f"error: {error}", file=sys.stderr)
        return 2


def _run(argv: Sequence[str] | None) -> int:
    from verifier.cli import commands
    from verifier.cli.console import Console
    from verifier.language.errors import PuzzleError

    console = Console()
    arguments = parser().parse_args(argv)
    # Unwind on SIGTERM too, so that workers are stopped and no partial file is left.
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        getattr(commands, f"run_{arguments.command}")(arguments, console)
    except PuzzleError as error:
        console.error(error)
        if getattr(arguments, "json", False) and not console.printed:
            console.json({commands.JSON_KEYS[arguments.command]: []})
    finally:
        signal.signal(signal.SIGTERM, previous)
        console.clear_progress()
    return console.status()


def _terminate(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)

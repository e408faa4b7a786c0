"""The `verifier` command. Each subcommand has a module, which is loaded only when it runs.

arguments, params   the grammar, and `-p`
running             from arguments to finished tasks, for the commands that solve
console, closing    what is printed as they go, and last
folder, ending      a folder of reports, and the files that a run leaves however it ends
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from argparse import Namespace

    from verifier.cli.console import Console

_LEAST_MEMORY = 100 * 2**20  # bytes that the command itself may use, whatever the workers get


def main(argv: Sequence[str] | None = None) -> int:
    # Loading makes no garbage, and this process does little else.
    gc.set_threshold(100_000)
    # Unwind on SIGTERM too, so that workers are stopped and no partial file is left.
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        _last_words("\ninterrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _last_words("")
        return 128 + signal.SIGPIPE
    except OSError as error:
        _last_words(f"error: {error}")
        return 2
    except Exception:
        # Left to Python, this would exit with 1, which says that a claim is false.
        import traceback

        _last_words(f"{traceback.format_exc()}error: this is our own fault; please report it")
        return 4
    finally:
        signal.signal(signal.SIGTERM, previous)
        gc.freeze()  # or Python's last collection would walk every module


def _run(argv: Sequence[str]) -> int:
    from verifier.cli.arguments import parse
    from verifier.cli.console import Console
    from verifier.language.errors import PuzzleError

    console = Console()
    try:
        arguments = parse(argv)
    except SystemExit as refusal:
        if argv and refusal.code:
            from verifier.cli.ending import after_bad_usage

            after_bad_usage(argv, console)
        raise
    try:
        _run_confined(arguments, console)
    except PuzzleError as error:
        console.error(error)
        if arguments.json and not console.printed:
            console.json({arguments.json_key: []})
    finally:
        console.clear_progress()
    return console.status()


def _run_confined(arguments: Namespace, console: Console) -> None:
    """Workers do all that may be costly. What remains is to gather results, which fill memory."""
    from verifier.language.errors import PuzzleError
    from verifier.run.confinement import memory_limit

    if arguments.json:  # both processes write it, and a worker inherits what is loaded by now
        import_module("verifier.report.data")
    command = import_module(f"verifier.cli.{arguments.command}")
    limit = max(getattr(arguments, "memory_limit", sys.maxsize), _LEAST_MEMORY)
    with suppress(MemoryError), memory_limit(limit):
        command.run(arguments, console)
        return
    raise PuzzleError(
        f"the puzzles and their results fill the memory limit of {limit / 2**20:,.0f} MB; "
        "ask for fewer at once, or raise --memory-limit"
    )


def _terminate(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def _last_words(message: str) -> None:
    """A stream that cannot be written is given up, or Python would try again at exit."""
    for stream, text in ((sys.stdout, ""), (sys.stderr, message and message + "\n")):
        try:
            stream.write(text)
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

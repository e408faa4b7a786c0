"""`verifier prove`: settle every claim."""

from __future__ import annotations

from argparse import Namespace

from verifier.cli import running
from verifier.cli.closing import Closing
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.run import outputs


def run(arguments: Namespace, console: Console) -> None:
    if arguments.junit:  # as in `--junit puzzles/*.toml`, where the file's name was forgotten
        outputs.require_replaceable(arguments.junit, outputs.JUNIT)
    bank, options = running.bank(arguments), running.options(arguments)
    closing, for_junit, subject = Closing(arguments.json, bank), [], None
    for task, verdict, entry in running.verdicts(arguments, options, console, bank):
        if not arguments.json:
            if subject != (task.name, task.params):
                console.print(console.terminal.heading(task.puzzle.title, verdict), "")
            console.print(*console.terminal.verdict(verdict), "")
        subject = task.name, task.params
        closing.add(verdict, entry)
        if arguments.junit:
            for_junit.append(verdict)
    if arguments.junit:
        from verifier.report.junit import junit

        try:
            outputs.write(arguments.junit, junit(for_junit, console.errors).encode(), outputs.JUNIT)
        except PuzzleError as error:
            console.error(error)
    closing.print(console)

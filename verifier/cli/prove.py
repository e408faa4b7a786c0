"""`verifier prove`: settle every claim."""

from __future__ import annotations

from argparse import Namespace

from verifier.cli import ending, running
from verifier.cli.closing import Closing
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.results import Verdict
from verifier.run import outputs


def run(arguments: Namespace, console: Console) -> None:
    for_junit: list[Verdict] = []

    def write_junit(cut_short: str) -> None:
        if arguments.junit:
            from verifier.report.junit import junit

            text = junit(for_junit, console.errors, cut_short, ending.typed_paths(arguments))
            try:
                outputs.write(arguments.junit, text.encode(), outputs.JUNIT)
            except PuzzleError as error:
                console.error(error)

    if arguments.junit:  # as in `--junit puzzles/*.toml`, where the file's name was forgotten
        outputs.require_replaceable(arguments.junit, outputs.JUNIT)
        ending.begin_junit(arguments.junit)
    with ending.always(write_junit, console):
        bank, options = running.bank(arguments), running.options(arguments)
        closing, subject = Closing(arguments.json, bank), None
        for task, verdict, entry in running.verdicts(arguments, options, console, bank):
            if arguments.junit:
                for_junit.append(verdict)
            if not arguments.json:
                if subject != (task.name, task.params):
                    console.print(console.terminal.heading(task.puzzle.title, verdict), "")
                console.print(*console.terminal.verdict(verdict), "")
            subject = task.name, task.params
            closing.add(verdict, entry)
    closing.print(console)

"""`verifier prove`: settle every claim."""

from __future__ import annotations

from argparse import Namespace

from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.report import wording
from verifier.results import Verdict
from verifier.run import files


def run(arguments: Namespace, console: Console) -> None:
    verdicts: list[Verdict] = []
    for puzzle, verdict in running.verdicts(arguments, running.options(arguments), console):
        if not arguments.json:
            if not verdicts or wording.subject(verdicts[-1]) != wording.subject(verdict):
                console.print(console.terminal.heading(puzzle.title, verdict), "")
            console.print(*console.terminal.verdict(verdict), "")
        verdicts.append(verdict)
    if arguments.junit:
        from verifier.report.junit import junit

        try:
            files.write_whole(arguments.junit, junit(verdicts, console.errors).encode())
        except PuzzleError as error:
            console.error(error)
    conclude(verdicts, arguments.json, console)


def conclude(verdicts: list[Verdict], as_json: bool, console: Console, **more: object) -> None:
    if as_json:
        from verifier.report.data import result_json

        console.json({"claims": [result_json(verdict) for verdict in verdicts], **more})
        return
    if len(set(map(wording.subject, verdicts))) > 1:
        for verdict in (verdict for verdict in verdicts if not verdict.ok):
            where = f"{wording.subject(verdict)}, claim {verdict.number}"
            console.print(wording.printable(f"{where}: {wording.headline(verdict)}"))
    if verdicts:
        console.print(console.terminal.summary(verdicts, len(console.errors)))

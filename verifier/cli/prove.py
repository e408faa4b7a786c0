"""`verifier prove`: settle every claim."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.report import wording
from verifier.results import Json, Verdict
from verifier.run import outputs


def run(arguments: Namespace, console: Console) -> None:
    if arguments.junit:  # as in `--junit puzzles/*.toml`, where the file's name was forgotten
        outputs.require_replaceable(arguments.junit, outputs.JUNIT)
    conclusion, for_junit, subject = Conclusion(arguments.json), [], None
    for task, verdict, entry in running.verdicts(arguments, running.options(arguments), console):
        if not arguments.json:
            if subject != (task.name, task.params):
                console.print(console.terminal.heading(task.puzzle.title, verdict), "")
            console.print(*console.terminal.verdict(verdict), "")
        subject = task.name, task.params
        conclusion.add(verdict, entry)
        if arguments.junit:
            for_junit.append(verdict)
    if arguments.junit:
        from verifier.report.junit import junit

        try:
            outputs.write(arguments.junit, junit(for_junit, console.errors).encode(), outputs.JUNIT)
        except PuzzleError as error:
            console.error(error)
    conclusion.print(console)


class Conclusion:
    """What is printed last. It keeps no more of each verdict than it will print."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._entries: list[Json] = []
        self._verdicts: list[Verdict] = []

    def add(self, verdict: Verdict, entry: Json) -> None:
        if self._as_json:
            self._entries.append(entry)
        else:
            self._verdicts.append(replace(verdict, facts=(), comparison=None, counterexample={}))

    def print(self, console: Console, **more: object) -> None:
        verdicts = self._verdicts
        if self._as_json:
            console.json({"claims": self._entries, **more})
        if len(set(map(wording.subject, verdicts))) > 1:
            for verdict in (verdict for verdict in verdicts if not verdict.ok):
                where = f"{wording.subject(verdict)}, claim {verdict.number}"
                console.print(wording.printable(f"{where}: {wording.headline(verdict)}"))
        if verdicts:
            console.print(console.terminal.summary(verdicts, len(console.errors)))

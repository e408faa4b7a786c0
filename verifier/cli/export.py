"""`verifier export`: write what the solvers were given, for a sceptic's own tools."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.report import wording
from verifier.report.naming import stem
from verifier.run import files
from verifier.run.tasks import Done, Task

_COMMENT = {"cnf": "c", "pbtxt": "#"}


def run(arguments: Namespace, console: Console) -> None:
    if arguments.engine == "search":
        raise PuzzleError("search has no formula to export; use `--engine sat` or `cpsat`")
    options = running.options(arguments, export=True, cross_check=False, certificates=None)
    tasks, written = running.question_tasks(arguments, options), []
    for task, done in running.finished(tasks, arguments.jobs, console):
        if done.result.trust is None:
            console.warn(f"UNKNOWN: {wording.why_unknown(done.result)}")
        elif not done.exhibits:
            console.error(PuzzleError(f"no solver was needed for `{task.goal}`: nothing to export"))
        for name, text in _files(task, done).items():
            written.append(str(Path(arguments.out, name)))
            files.write_whole(written[-1], text.encode())
    if arguments.json:
        console.json({"files": written})
    elif written:
        console.print(*map(wording.printable, written))


def _files(task: Task, done: Done) -> dict[str, str]:
    named: dict[str, str] = {}
    for number, exhibit in enumerate(done.exhibits, 1):
        name = stem(task.name, task.params, task.goal)
        about = wording.one_line(f"{wording.subject(done.result)}: {task.goal}")
        if len(done.exhibits) > 1:
            name += f"-{number}"
            about += f" (problem {number} of {len(done.exhibits)})"
        for ending, text in exhibit.items():
            heading = f"{_COMMENT[ending]} {about}\n" if ending in _COMMENT else ""
            named[f"{name}.{ending}"] = heading + text
    return named

"""`verifier check`: re-check saved certificates, and say what each is a proof of."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from verifier import sources
from verifier.cli.console import UNEXPECTED, Console
from verifier.language.errors import Place, PuzzleError
from verifier.report import wording
from verifier.report.data import result_json
from verifier.report.numbers import readable
from verifier.report.terminal import FAINT, GREEN, RED, YELLOW, indented
from verifier.results import Answer, Result, Verdict
from verifier.run import store
from verifier.run.pool import Pool
from verifier.run.tasks import Options, Recheck


def run(arguments: Namespace, console: Console) -> None:
    entries, paint = [], console.terminal.paint
    with Pool(arguments.jobs, fork=True) as pool:
        for task, outcome in pool.run(_rechecks(arguments, console), console.progress):
            if isinstance(outcome, Exception):
                console.earn(UNEXPECTED)
                status, style, entry = "rejected", RED, {"reason": str(outcome)}
                lines = [str(outcome)]
            elif outcome.result.trust is None:
                console.record(outcome.result)
                status, style, entry = "unknown", YELLOW, {"reason": outcome.result.reason}
                lines = [outcome.result.reason]
            else:
                status, style, entry = "accepted", GREEN, result_json(outcome.result)
                lines = _proof_of(outcome.result)
            entries.append({"file": task.name, "status": status} | entry)
            if not arguments.json:
                heading = f"{paint(status.upper(), style)}: {paint(task.name, FAINT)}"
                console.print(heading, *indented(lines))
    if arguments.json:
        console.json({"certificates": entries})


def _rechecks(arguments: Namespace, console: Console) -> Iterator[Recheck]:
    options = Options(time_limit=arguments.time_limit, memory_limit=arguments.memory_limit)
    against = None if arguments.against is None else sources.read_named(arguments.against)
    for name in arguments.certificates:
        paths = [name]
        if os.path.isdir(name):
            paths = sorted(str(p) for end in store.ENDINGS for p in Path(name).rglob("*" + end))
        if not paths:
            console.error(PuzzleError("this folder holds no certificates", Place(name)))
        for path in paths:
            try:
                yield Recheck(path, store.read(path), options, against)
            except PuzzleError as error:
                console.error(error)


def _proof_of(result: Result) -> list[str]:
    if isinstance(result, Verdict):
        statement = [f"{wording.headline(result)}: {result.text}", result.that, *result.notes]
    else:
        assert isinstance(result, Answer)
        statement = [f"{result.expression} is {readable(result.value)}"]
    return [*statement, f"[{wording.subject(result)}; {wording.basis(result)}]"]

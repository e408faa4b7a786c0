"""`verifier ask`: one value, or a table of them."""

from __future__ import annotations

from argparse import Namespace
from itertools import chain, islice

from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.values import show
from verifier.report import wording
from verifier.report.numbers import readable
from verifier.report.quoting import printable
from verifier.report.terminal import table
from verifier.results import Answer, Result


def run(arguments: Namespace, console: Console) -> None:
    tasks = running.question_tasks(arguments, running.options(arguments))
    first = list(islice(tasks, 2))
    names, is_table = list(first[0].params), len(first) > 1
    options = running.options(arguments, exact_text=arguments.json or arguments.csv or not is_table)
    wanted = (task._replace(options=options) for task in chain(first, tasks))
    finished = (done for _, done in running.finished(wanted, arguments, console))
    if arguments.json:
        console.json({"answers": list(map(running.entry, finished))})
    elif arguments.csv:
        from verifier.report.spreadsheet import csv_header, csv_interrupted, csv_row

        console.print(csv_header(names))
        try:
            for done in finished:
                console.print(csv_row(done.result.params, running.entry(done)))
        except (KeyboardInterrupt, SystemExit):
            console.print(csv_interrupted(names))
            raise
    elif is_table:
        if rows := [_cells(done.result) for done in finished]:
            console.print(*table([*names, arguments.expression, "engine", "trust"], rows))
    else:
        for done in finished:
            assert isinstance(done.result, Answer)
            value = running.entry(done)["value"] or "UNKNOWN"
            console.print(printable(value), *console.terminal.answer(done.result))


def _cells(answer: Result) -> list[str]:
    assert isinstance(answer, Answer)
    setting = list(map(show, answer.params.values()))
    if not answer.known:
        return [*setting, "UNKNOWN", "", wording.why_unknown(answer)]
    return [*setting, readable(answer.value), " ".join(answer.engines), answer.trust or ""]

"""`verifier ask`: one value, or a table of them."""

from __future__ import annotations

from argparse import Namespace

from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.values import show
from verifier.report import wording
from verifier.report.numbers import readable
from verifier.report.terminal import table
from verifier.results import Answer


def run(arguments: Namespace, console: Console) -> None:
    tasks = running.question_tasks(arguments, running.options(arguments))
    results = (done.result for _, done in running.finished(tasks, arguments.jobs, console))
    answers = [result for result in results if isinstance(result, Answer)]
    names = list(tasks[0].params)
    if arguments.json:
        from verifier.report.data import result_json

        console.json({"answers": [result_json(answer) for answer in answers]})
    elif arguments.csv:
        from verifier.report.data import answers_csv

        console.print(answers_csv(answers, names).removesuffix("\n"))
    elif len(tasks) > 1 and answers:
        rows = [[*map(show, answer.params.values()), *_cells(answer)] for answer in answers]
        console.print(*table([*names, arguments.expression, "engine", "trust"], rows))
    elif answers:
        (answer,) = answers
        value = wording.printable(show(answer.value)) if answer.known else "UNKNOWN"
        console.print(value, *console.terminal.answer(answer))


def _cells(answer: Answer) -> list[str]:
    if not answer.known:
        return ["UNKNOWN", "", wording.why_unknown(answer)]
    return [readable(answer.value), " ".join(answer.engines), answer.trust or ""]

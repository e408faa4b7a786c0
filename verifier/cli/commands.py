"""What each command does."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from verifier import sources
from verifier.cli import params
from verifier.cli.console import UNEXPECTED, Console
from verifier.kernel.certificate import SIZE_LIMIT
from verifier.language.errors import Place, PuzzleError
from verifier.language.puzzle import Puzzle
from verifier.language.values import show
from verifier.report import wording
from verifier.report.data import answers_csv, result_json
from verifier.report.numbers import counted, readable
from verifier.report.terminal import FAINT, GREEN, RED, YELLOW, table
from verifier.results import Answer, Result, Verdict
from verifier.run import files, planning
from verifier.run.pool import Pool
from verifier.run.tasks import Done, Options, Recheck, Task

JSON_KEYS = {
    "prove": "claims",
    "report": "claims",
    "ask": "answers",
    "check": "certificates",
    "export": "files",
    "list": "puzzles",
}


def _options(arguments: Namespace) -> Options:
    names = ("engine", "cross_check", "time_limit", "memory_limit", "certificates")
    return Options(**{name: getattr(arguments, name) for name in names})


def _finished(
    tasks: Iterable[Task], arguments: Namespace, console: Console
) -> Iterator[tuple[Task, Done]]:
    """Run the tasks and save their certificates, reporting errors and carrying on."""
    with Pool(arguments.jobs, fork=True) as pool:
        for task, outcome in pool.run(map(files.with_saved, tasks), console.progress):
            assert isinstance(task, Task)
            if isinstance(outcome, Exception):
                assert isinstance(outcome, PuzzleError)
                console.error(outcome)
                continue
            try:
                outcome = outcome._replace(result=files.save(task, outcome))
            except PuzzleError as error:
                console.error(error)
            console.record(outcome.result)
            yield task, outcome


def _claim_tasks(arguments: Namespace, options: Options, console: Console) -> Iterator[Task]:
    """Among several puzzles, a parameter applies to those that have it, and some must."""
    names = sources.expand(arguments.puzzles) or sources.FOUNDING
    read = sources.read_named if arguments.puzzles else sources.read_bundled
    written = params.split(arguments.params)
    unused = set(written) if len(names) > 1 else set()
    for file, name in zip(names, sources.unique_names(names)):
        try:
            if os.path.isdir(file) and file not in sources.bundled():
                raise PuzzleError("this folder holds no puzzle files (*.toml)", Place(file))
            puzzle = read(file)
            unused -= set(puzzle.params)
            own = {k: v for k, v in written.items() if k in puzzle.params or len(names) == 1}
            yield from planning.claim_tasks(puzzle, name, params.grid(puzzle, own), options)
        except PuzzleError as error:
            console.error(error)
    for name in sorted(unused):
        console.error(PuzzleError(f"none of these puzzles has a parameter `{name}`"))


def _verdicts(
    arguments: Namespace, options: Options, console: Console
) -> Iterator[tuple[Puzzle, Verdict]]:
    for task, done in _finished(_claim_tasks(arguments, options, console), arguments, console):
        assert isinstance(done.result, Verdict)
        yield task.puzzle, done.result


def _conclude(verdicts: list[Verdict], arguments: Namespace, console: Console) -> None:
    if arguments.json:
        console.json({"claims": [result_json(verdict) for verdict in verdicts]})
        return
    if len({verdict.puzzle for verdict in verdicts}) > 1:
        for verdict in (verdict for verdict in verdicts if not verdict.ok):
            line = f"{verdict.puzzle}, claim {verdict.number}: {wording.headline(verdict)}"
            console.print(wording.printable(line))
    if verdicts:
        console.print(console.terminal.summary(verdicts, len(console.errors)))


def run_prove(arguments: Namespace, console: Console) -> None:
    verdicts: list[Verdict] = []
    for puzzle, verdict in _verdicts(arguments, _options(arguments), console):
        if not arguments.json:
            if not verdicts or _section(verdicts[-1]) != _section(verdict):
                console.print(console.terminal.heading(puzzle.title, *_section(verdict)), "")
            console.print(*console.terminal.verdict(verdict), "")
        verdicts.append(verdict)
    if arguments.junit:
        from verifier.report.junit import junit

        try:
            files.write_whole(Path(arguments.junit), junit(verdicts, console.errors).encode())
        except PuzzleError as error:
            console.error(error)
    _conclude(verdicts, arguments, console)


def _section(result: Result) -> tuple[str, str]:
    return result.puzzle, wording.bindings(result.params)


def run_report(arguments: Namespace, console: Console) -> None:
    from verifier.report.site import pages

    found = list(_verdicts(arguments, replace(_options(arguments), full=True), console))
    written = pages(found) if found else {}
    for name, text in written.items():
        files.write_whole(Path(arguments.out, name), text.encode())
    if written and not arguments.json:
        start = Path(arguments.out, "index.html")
        console.print(wording.printable(f"Wrote {counted(len(written), 'file')}; start at {start}"))
    _conclude([verdict for _, verdict in found], arguments, console)


def _question_tasks(arguments: Namespace, options: Options) -> list[Task]:
    puzzle = sources.read_named(arguments.puzzle)
    grid = params.grid(puzzle, params.split(arguments.params))
    return planning.question_tasks(puzzle, arguments.expression, grid, options)


def run_ask(arguments: Namespace, console: Console) -> None:
    tasks = _question_tasks(arguments, _options(arguments))
    results = (done.result for _, done in _finished(tasks, arguments, console))
    answers = [result for result in results if isinstance(result, Answer)]
    names = list(tasks[0].params)
    if arguments.json:
        console.json({"answers": [result_json(answer) for answer in answers]})
    elif arguments.csv:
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


def run_export(arguments: Namespace, console: Console) -> None:
    options = replace(_options(arguments), export=True, cross_check=False, certificates=None)
    tasks = _question_tasks(arguments, options)
    if options.engine == "search":
        raise PuzzleError("search has no formula to export; use `--engine sat` or `cpsat`")
    written = []
    for task, done in _finished(tasks, arguments, console):
        if done.result.trust is None:
            console.warn(f"UNKNOWN: {wording.why_unknown(done.result)}")
        elif not done.exhibits:
            console.error(
                PuzzleError(f"`{task.goal}` needs no solver, so has no formula to export")
            )
        for number, exhibit in enumerate(done.exhibits, 1):
            stem = files.stem(task) + (f"-{number}" if len(done.exhibits) > 1 else "")
            for ending, text in exhibit.items():
                written.append(str(Path(arguments.out, f"{stem}.{ending}")))
                files.write_whole(Path(written[-1]), text.encode())
    if arguments.json:
        console.json({"files": written})
    elif written:
        console.print(*map(wording.printable, written))


def _rechecks(arguments: Namespace, console: Console) -> Iterator[Recheck]:
    options = Options(time_limit=arguments.time_limit, memory_limit=arguments.memory_limit)
    for name in arguments.certificates:
        inside = [*Path(name).rglob("*.json"), *Path(name).rglob("*.json.gz")]
        if os.path.isdir(name) and not inside:
            console.error(PuzzleError("this folder holds no certificates", Place(name)))
        for path in sorted(map(str, inside)) if os.path.isdir(name) else [name]:
            try:
                yield Recheck(path, files.read_bytes(path, SIZE_LIMIT), options)
            except PuzzleError as error:
                console.error(error)


def run_check(arguments: Namespace, console: Console) -> None:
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
                details = ("  " + wording.printable(line).replace("\n", "\n  ") for line in lines)
                console.print(
                    f"{paint(status.upper(), style)}: {paint(task.name, FAINT)}", *details
                )
    if arguments.json:
        console.json({"certificates": entries})


def _proof_of(result: Result) -> list[str]:
    where = ", ".join(filter(None, _section(result)))
    if isinstance(result, Verdict):
        statement = [f"{wording.headline(result)}: {result.text}", result.that, *result.notes]
    else:
        assert isinstance(result, Answer)
        statement = [f"{result.expression} is {readable(result.value)}"]
    return [*statement, f"[{where}; {wording.basis(result)}]"]


def run_list(arguments: Namespace, console: Console) -> None:
    puzzles = [sources.read_bundled(name) for name in sources.bundled()]
    entries = [
        {"name": p.name, "kind": p.kind, "claims": len(p.claims), "title": p.title} for p in puzzles
    ]
    if arguments.json:
        console.json({"puzzles": entries})
    else:
        console.print(*table(list(entries[0]), [list(map(str, e.values())) for e in entries]))


def run_new(arguments: Namespace, console: Console) -> None:
    console.print(sources.template(arguments.kind).removesuffix("\n"))

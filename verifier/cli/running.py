"""What the commands that solve have in common: from their arguments to finished tasks."""

from __future__ import annotations

from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from verifier import sources
from verifier.bank.selection import Selection
from verifier.cli import params
from verifier.cli.console import Console
from verifier.language.errors import Place, PuzzleError
from verifier.language.puzzle import Puzzle
from verifier.results import Json, Verdict
from verifier.run import confinement, planning, store
from verifier.run.pool import Pool
from verifier.run.tasks import Done, Options, Task

if TYPE_CHECKING:
    from verifier.bank.answers import Bank

_LEAST_READING = 1  # seconds that a file may take to read, however short the time limit is


def options(arguments: Namespace, **chosen: Any) -> Options:
    names = ("engine", "cross_check", "require", "time_limit", "memory_limit", "certificates")
    given = {name: getattr(arguments, name) for name in names} | {"exact_text": arguments.json}
    return Options(**given | chosen)


def read(name: str, options: Options, is_bundled: bool = False) -> Puzzle:
    seconds = max(options.time_limit, _LEAST_READING)
    try:
        with confinement.processor_limit(seconds):
            return sources.read_bundled(name) if is_bundled else sources.read_named(name)
    except confinement.Overdue:
        message = f"this takes over {seconds:g} s to read; split it, or raise --time-limit"
        raise PuzzleError(message, Place(name)) from None


def entry(done: Done) -> Json:
    """The result as JSON. The worker has written it, unless it was stopped first."""
    if done.entry is None:
        from verifier.report.data import result_json

        return result_json(done.result)
    return done.entry | {"certificate": done.result.certificate}


def finished(
    planned: Iterable[Task | PuzzleError], arguments: Namespace, console: Console
) -> Iterator[tuple[Task, Done]]:
    """Run the tasks and save their certificates, reporting errors and carrying on.

    The pool reads ahead. So an error in the plan waits its turn, which is the same for any jobs.
    """
    errors = deque[list[PuzzleError]]([[]])  # those before each task in hand, and after the last

    def tasks() -> Iterator[Task]:
        for item in planned:
            if isinstance(item, PuzzleError):
                errors[-1].append(item)
            else:
                errors.append([])
                yield store.with_saved(item)

    # Sharing out one puzzle's claims may change the evidence, so it is done only on request.
    by_puzzle = not arguments.has_chosen_jobs or arguments.command == "report"
    with Pool(arguments.jobs, fork=True) as pool:
        for task, reply in pool.run(tasks(), console.progress, by_puzzle):
            for earlier in errors.popleft():
                console.error(earlier)
            assert isinstance(task, Task)
            if isinstance(reply, Exception):
                assert isinstance(reply, PuzzleError)
                console.error(reply)
                continue
            try:
                reply = reply._replace(result=store.save(task, reply), certificate=None)
            except PuzzleError as error:
                console.error(error)
            console.record(reply.result)
            yield task, reply
    for last in errors.popleft():
        console.error(last)


def bank(arguments: Namespace) -> Bank | None:
    if arguments.answers is None:
        return None
    from verifier.bank.answers import Bank

    reading = arguments.id_column, arguments.answer_column, arguments.decimal_mark
    return Bank(arguments.answers, *reading, params.split(arguments.params))


def verdicts(
    arguments: Namespace, options: Options, console: Console, bank: Bank | None
) -> Iterator[tuple[Task, Verdict, Json]]:
    """Each verdict, with its entry if `--json` wants one."""
    tasks = _claim_tasks(arguments, options, bank)
    for task, done in finished(tasks, arguments, console):
        assert isinstance(done.result, Verdict)
        yield task, done.result, entry(done) if arguments.json else {}


def _claim_tasks(
    arguments: Namespace, options: Options, bank: Bank | None
) -> Iterator[Task | PuzzleError]:
    """Among several puzzles, a parameter applies to those that have it, and some must."""
    names = sources.expand(arguments.puzzles) or sources.FOUNDING
    written = params.split(arguments.params)
    unused = set(written) if len(names) > 1 else set()
    selection = Selection(arguments.tags, bank)
    for file, name in zip(names, sources.unique_names(names)):
        try:
            puzzle = read(file, options, is_bundled=not arguments.puzzles)
            if not selection.takes(puzzle):
                continue
            unused -= set(puzzle.params)
            own = {k: v for k, v in written.items() if k in puzzle.params or len(names) == 1}
            grid = params.grid(puzzle, own, options)
            tasks = planning.claim_tasks(puzzle, name, grid, options, arguments.claims)
            complaints: list[PuzzleError] = []
            tasks = selection.answered(puzzle, tasks, complaints.append)
            yield from complaints
            yield from tasks
        except PuzzleError as error:
            yield error
    for name in sorted(unused):
        yield PuzzleError(f"none of these puzzles has a parameter `{name}`")
    yield from selection.errors()
    for row in bank.rows_with_no_file if bank and arguments.every_row else ():
        yield PuzzleError(f"no file has the id `{row.id}`", row.place)


def question_tasks(arguments: Namespace, options: Options) -> Iterator[Task]:
    puzzle = read(arguments.puzzle, options)
    grid = params.grid(puzzle, params.split(arguments.params), options)
    return planning.question_tasks(puzzle, arguments.expression, grid, options)

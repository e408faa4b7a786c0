"""The Python API. Import these names from `verifier`."""

from __future__ import annotations

import math
import os
import sys
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from fractions import Fraction
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypedDict, Unpack

from verifier import sources
from verifier.bank.answers import Bank
from verifier.bank.selection import Selection
from verifier.kernel.evidence import Rejected as Rejected
from verifier.language.comments import without_comments
from verifier.language.errors import PuzzleError as PuzzleError
from verifier.language.errors import suggestion
from verifier.language.puzzle import Puzzle as Puzzle
from verifier.language.puzzle import read_puzzle
from verifier.language.values import Move as Move
from verifier.language.values import Value, exact
from verifier.results import Answer as Answer
from verifier.results import Unknown as Unknown
from verifier.results import Verdict as Verdict
from verifier.run import kept, planning, store
from verifier.run.tasks import Job, Options, Recheck, Response, Task, read_size

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Source: TypeAlias = Puzzle | str | os.PathLike[str] | Mapping[str, object]


class Limits(TypedDict, total=False):
    time_limit: float | None  # processor seconds for each claim or value; 60 by default, or None
    memory_limit: int | str | None  # bytes, or a size such as "500M"; "4G" by default
    require: str  # the weakest trust level that will do: "rules", or "compiled" (the default)


class Settings(Limits, total=False):
    engine: str  # "auto" (the default), "sat", "cpsat" or "search"
    cross_check: bool  # every engine that applies must agree
    certificates: str | os.PathLike[str] | None  # a folder to save evidence in, and reuse it from


def load(source: Source) -> Puzzle:
    """Read a puzzle from a path, a bundled name, TOML text of several lines, or a dict."""
    if isinstance(source, Puzzle):
        return source
    if isinstance(source, Mapping):
        return read_puzzle(without_comments(sources.as_toml(source)))
    if isinstance(source, str):
        if "\n" in source:
            return read_puzzle(without_comments(source))
        return sources.read_named(source)
    return sources.read_file(source)


def ask(
    puzzle: Source,
    expression: str,
    params: Mapping[str, Value] | None = None,
    **settings: Unpack[Settings],
) -> Answer:
    """The value of an expression such as "fewest_moves()"."""
    return sweep(puzzle, expression, _single(params), **settings)[0]


def sweep(
    puzzle: Source,
    expression: str,
    params: Mapping[str, Iterable[Value]],
    *,
    executor: Executor | None = None,
    **settings: Unpack[Settings],
) -> list[Answer]:
    """The value of an expression for every combination of the parameters' values."""
    loaded, grid, options = load(puzzle), _grid(params), _options(settings)
    return _results(planning.question_tasks(loaded, expression, grid, options), options, executor)


def prove(
    puzzles: Source | Iterable[Source],
    params: Mapping[str, Value] | None = None,
    *,
    executor: Executor | None = None,
    tags: str | Iterable[str] = (),
    answers: str | os.PathLike[str] | None = None,
    id_column: str | None = None,
    answer_column: str | None = None,
    decimal_mark: str | None = None,
    **settings: Unpack[Settings],
) -> list[Verdict]:
    """The verdict on every claim of a puzzle, of several, or of all those in a folder.

    `tags` selects the puzzles that have any of them. `answers` is a workbook, CSV or JSON, whose
    row with a puzzle's `id` sets that puzzle's parameter `answer`.
    """
    bank = None
    if answers is not None:
        bank = Bank(os.fspath(answers), id_column, answer_column, decimal_mark, params or ())
    elif id_column or answer_column or decimal_mark:
        raise TypeError("the columns and the decimal mark are a sheet's; name one with `answers`")
    loaded = _all_puzzles(puzzles)
    grid, options = _grid(_single(params)), _options(settings)
    selection, plans = Selection([tags] if isinstance(tags, str) else tags, bank), []
    for puzzle, name in zip(loaded, sources.unique_names([puzzle.file for puzzle in loaded])):
        if selection.takes(puzzle):
            tasks = planning.claim_tasks(puzzle, name, grid, options)
            plans.append(selection.answered(puzzle, tasks, _raise))
    for error in selection.errors():
        raise error
    for sentence in selection.unmatched():
        warnings.warn(sentence, stacklevel=2)
    return _results(chain.from_iterable(plans), options, executor)


def _raise(error: PuzzleError) -> None:
    raise error


def _all_puzzles(puzzles: Source | Iterable[Source]) -> list[Puzzle]:
    loaded: list[Puzzle] = []
    for source in (
        [puzzles] if isinstance(puzzles, Puzzle | str | os.PathLike | Mapping) else puzzles
    ):
        is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
        loaded += map(load, sources.expand([str(source)]) if is_folder else [source])
    if not loaded:
        raise PuzzleError("nothing to prove: the list of puzzles is empty")
    return loaded


def check(
    certificate: str | os.PathLike[str], *, against: Source | None = None, **limits: Unpack[Limits]
) -> Verdict | Answer:
    """What a saved certificate proves.

    Raises Rejected if it does not prove what it says, or if its rules are not those of `against`,
    and Unknown if the check meets a limit, or its level is below `require`.
    """
    path, puzzle = os.fspath(certificate), None if against is None else load(against)
    options = _options(limits, Limits)
    with kept.borrowed(options) as pool:
        stored = store.locate(path, options.memory_limit)
        reply = pool.run_one(Recheck(path, stored, options, puzzle))
    if isinstance(reply, Exception):
        raise reply
    if reply.result.trust is None or not isinstance(reply.result, Verdict | Answer):
        raise Unknown(reply.result.reason)
    return reply.result


def _single(params: Mapping[str, Value] | None) -> dict[str, list[Value]]:
    return {name: [value] for name, value in (params or {}).items()}


def _grid(params: Mapping[str, Iterable[Value]]) -> planning.Choices:
    for name, values in params.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"a sweep takes a list of values for `{name}`, such as [{values!r}]")
    too_many = planning.MOST_SETTINGS + 1
    return {k: list(map(_parameter, islice(values, too_many))) for k, values in params.items()}


def _parameter(value: object) -> Value:
    if isinstance(value, int | str | Fraction):
        return exact(value) if isinstance(value, Fraction) else value
    if isinstance(value, list | tuple | range):
        return tuple(map(_parameter, value))
    if hasattr(value, "__index__"):  # such as NumPy's integers
        return value.__index__()
    raise PuzzleError(f"a parameter is an int, a Fraction, a string or a list, not {value!r}")


def _options(settings: Mapping[str, Any], allowed: type = Settings) -> Options:
    if unknown := sorted(set(settings) - set(allowed.__annotations__)):
        remedy = suggestion(unknown[0], allowed.__annotations__)
        remedy = remedy or f"; a puzzle's parameters go in a dict: {{{unknown[0]!r}: ...}}"
        raise TypeError(f"there is no setting `{unknown[0]}`{remedy}")
    given = dict(settings)
    if given.get("certificates") is not None:
        given["certificates"] = os.fspath(given["certificates"])
    if "time_limit" in given:
        given["time_limit"] = _seconds(given["time_limit"])
    if "memory_limit" in given:
        given["memory_limit"] = _bytes(given["memory_limit"])
    return Options(**given)


def _seconds(limit: Any) -> float:
    try:
        return math.inf if limit is None else float(limit)
    except (TypeError, ValueError):
        raise PuzzleError(f"time_limit is a number of seconds or None, not {limit!r}") from None


def _bytes(limit: Any) -> int:
    try:
        if limit is None or limit == math.inf:
            return sys.maxsize
        return read_size(limit) if isinstance(limit, str) else int(limit)
    except (TypeError, ValueError, OverflowError):
        wanted = 'a number of bytes, a size such as "500M", or None'
        raise PuzzleError(f"memory_limit is {wanted}, not {limit!r}") from None


class _Call:
    """Runs an executor's jobs, and stops them once the call is abandoned or interrupted."""

    # An executor's process has only a copy of the call, but gets its own Ctrl-C.
    _interrupted: ClassVar[set[bytes]] = set()

    def __init__(self) -> None:
        self._key, self._is_abandoned = os.urandom(8), False

    def run(self, job: Job) -> Response:
        self._require_wanted()
        try:
            with kept.borrowed(job.options) as pool:
                return next(pool.run([job], self._require_wanted))[1]
        except KeyboardInterrupt:
            self._interrupted.add(self._key)
            raise

    def _require_wanted(self, *_: object) -> None:
        if self._is_abandoned or self._key in self._interrupted or _is_cancelled_by_dask():
            raise Unknown("the call was abandoned")

    def abandon(self) -> None:
        self._is_abandoned = True


def _is_cancelled_by_dask() -> bool:
    """Dask cannot stop a task that has begun, but tells the task's machine that it is unwanted."""
    if (distributed := sys.modules.get("distributed")) is None:
        return False
    try:
        host = distributed.get_worker()
        return bool(host.state.tasks[host.get_current_task()].state == "cancelled")
    except (ValueError, AttributeError, KeyError):  # this thread is running no task of Dask's
        return False


def _results(tasks: Iterable[Task], options: Options, executor: Executor | None) -> list[Any]:
    results = []
    with ExitStack() as cleanup:
        if executor is None:
            replies = cleanup.enter_context(kept.borrowed(options)).run(
                map(store.with_saved, tasks)
            )
        else:
            replies = _submitted(tasks, executor, cleanup)
        for task, reply in replies:
            assert isinstance(task, Task)
            if isinstance(reply, Exception):
                raise reply
            results.append(store.save(task, reply))
    return results


def _submitted(
    tasks: Iterable[Task], executor: Executor, cleanup: ExitStack
) -> Iterator[tuple[Job, Response]]:
    """Files are read and written here, so an executor's machines need no shared disk."""
    call, pending = _Call(), deque[tuple[Task, "Future[Response]"]]()
    # After an error or Ctrl-C, the rest are not wanted.
    cleanup.callback(call.abandon)
    cleanup.callback(lambda: [future.cancel() for _, future in pending])
    for task in tasks:
        pending.append((task, executor.submit(call.run, store.with_saved(task, shared_disk=False))))
    while pending:
        task, future = pending[0]
        yield task, future.result()
        pending.popleft()

"""The Python API. Import these names from `verifier`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from verifier import sources
from verifier.kernel.evidence import Rejected as Rejected
from verifier.language.errors import PuzzleError as PuzzleError
from verifier.language.errors import suggestion
from verifier.language.puzzle import Puzzle as Puzzle
from verifier.language.puzzle import read_puzzle
from verifier.language.values import Move as Move
from verifier.language.values import Value, exact
from verifier.results import Answer as Answer
from verifier.results import Unknown as Unknown
from verifier.results import Verdict as Verdict
from verifier.run import planning, store
from verifier.run.pool import Job, Outcome, Pool
from verifier.run.tasks import Options, Recheck, Task

if TYPE_CHECKING:
    from concurrent.futures import Executor

Source: TypeAlias = Puzzle | str | os.PathLike[str] | Mapping[str, object]


class Limits(TypedDict, total=False):
    time_limit: float  # seconds for each claim or value; 60 by default
    memory_limit: int  # bytes; 4 GiB by default


class Settings(Limits, total=False):
    engine: str  # "auto" (the default), "sat", "cpsat" or "search"
    cross_check: bool  # every engine that applies must agree
    certificates: str | os.PathLike[str] | None  # a folder to save evidence in, and reuse it from


def load(source: Source) -> Puzzle:
    """Read a puzzle from a path, a bundled name, TOML text of several lines, or a dict."""
    if isinstance(source, Puzzle):
        return source
    if isinstance(source, Mapping):
        return read_puzzle(sources.as_toml(source))
    if isinstance(source, str):
        return read_puzzle(source) if "\n" in source else sources.read_named(source)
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
    tasks = planning.question_tasks(load(puzzle), expression, _grid(params), _options(settings))
    return _results(tasks, executor)


def prove(
    puzzles: Source | Iterable[Source],
    params: Mapping[str, Value] | None = None,
    *,
    executor: Executor | None = None,
    **settings: Unpack[Settings],
) -> list[Verdict]:
    """The verdict on every claim of a puzzle, of several, or of all those in a folder."""
    loaded: list[Puzzle] = []
    for source in (
        [puzzles] if isinstance(puzzles, Puzzle | str | os.PathLike | Mapping) else puzzles
    ):
        is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
        loaded += map(load, sources.expand([str(source)]) if is_folder else [source])
    if not loaded:
        raise PuzzleError("nothing to prove: the list of puzzles is empty")
    grid, options = _grid(_single(params)), _options(settings)
    names = sources.unique_names([puzzle.file for puzzle in loaded])
    tasks = [
        t for p, name in zip(loaded, names) for t in planning.claim_tasks(p, name, grid, options)
    ]
    return _results(tasks, executor)


def check(
    certificate: str | os.PathLike[str], *, against: Source | None = None, **limits: Unpack[Limits]
) -> Verdict | Answer:
    """What a saved certificate proves.

    Raises Rejected if it does not prove what it says, or if its rules are not those of `against`,
    and Unknown if the check meets a limit.
    """
    path, puzzle = os.fspath(certificate), None if against is None else load(against)
    options = _options(limits, Limits)
    outcome = _run_alone(Recheck(path, store.read(path), options, puzzle))
    if isinstance(outcome, Exception):
        raise outcome
    if outcome.result.trust is None or not isinstance(outcome.result, Verdict | Answer):
        raise Unknown(outcome.result.reason)
    return outcome.result


def _single(params: Mapping[str, Value] | None) -> dict[str, list[Value]]:
    return {name: [value] for name, value in (params or {}).items()}


def _grid(params: Mapping[str, Iterable[Value]]) -> planning.Grid:
    for name, values in params.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"a sweep takes a list of values for `{name}`, such as [{values!r}]")
    return {name: list(map(_parameter, values)) for name, values in params.items()}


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
    folder = settings.get("certificates")
    return Options(**{**settings, "certificates": folder and os.fspath(folder)})


def _run_alone(task: Job) -> Outcome:
    with Pool() as pool:
        return pool.run_one(task)


def _results(tasks: list[Task], executor: Executor | None) -> list[Any]:
    """Files are read and written here, so an executor's machines need no shared disk."""
    prepared = [store.with_saved(task) for task in tasks]
    with ExitStack() as cleanup:
        if executor is None:
            outcomes = (outcome for _, outcome in cleanup.enter_context(Pool()).run(prepared))
        else:
            futures = [executor.submit(_run_alone, task) for task in prepared]
            for future in futures:
                cleanup.callback(future.cancel)  # after an error, the rest are not wanted
            outcomes = (future.result() for future in futures)
        results = []
        for task, outcome in zip(prepared, outcomes):
            if isinstance(outcome, Exception):
                raise outcome
            results.append(store.save(task, outcome))
        return results

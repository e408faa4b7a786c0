"""A puzzle file as pytest collects it: each claim is a test."""

from __future__ import annotations

import os
import warnings
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from verifier import sources
from verifier.bank.answers import Bank
from verifier.bank.selection import Selection
from verifier.cli.arguments import seconds, size
from verifier.language.errors import PuzzleError
from verifier.report.data import label_fields
from verifier.report.quoting import error_text, for_a_log, one_line, printable
from verifier.report.terminal import Terminal
from verifier.results import Verdict
from verifier.run import planning, store
from verifier.run.pool import Pool
from verifier.run.tasks import Options, Task

_POOL = pytest.StashKey[Pool]()
_FILES = pytest.StashKey[dict[Path, str]]()  # each puzzle's, as the command would be given it
_NAMES = pytest.StashKey[dict[Path, str]]()


class PuzzleWarning(UserWarning):
    """A verdict may be vacuous, or a bank's files and rows do not pair off."""


class BankPlugin:
    """Serves `--verifier-answers` and `--verifier-tag`."""

    NAME = "verifier-bank"

    def __init__(self, config: pytest.Config) -> None:
        names = ("answers", "id_column", "answer_column", "decimal_mark")
        path, *reading = (config.getoption(f"verifier_{name}") for name in names)
        try:
            bank = None if path is None else Bank(path, *reading)
        except PuzzleError as error:
            raise pytest.UsageError(_logged(error)) from None
        self.selection = Selection(config.getoption("verifier_tag"), bank)

    def pytest_collection_modifyitems(self) -> None:
        for error in self.selection.errors():
            raise pytest.UsageError(_logged(error))
        for sentence in self.selection.unmatched():
            _warn(sentence, "--verifier-answers")


class PuzzleFile(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        shown = os.path.relpath(self.path, self.config.rootpath)
        as_typed = os.path.relpath(self.path, self.config.invocation_params.dir)
        self.config.stash.setdefault(_FILES, {})[self.path] = as_typed
        try:
            puzzle = sources.read_file(self.path, shown)
            plugin: BankPlugin | None = self.config.pluginmanager.get_plugin(BankPlugin.NAME)
            selection = plugin.selection if plugin else Selection((), None)
            if not selection.takes(puzzle):
                return
            tasks = planning.claim_tasks(
                puzzle, puzzle.name, {}, _options(self.config), path=str(self.path)
            )
            # A bad cell fails its own tests. An error in collecting would stop all the others.
            tasks = selection.answered(puzzle, tasks, lambda _: None)
        except PuzzleError as error:
            raise self.CollectError(_logged(error)) from None
        except ArgumentTypeError as error:
            raise self.CollectError(printable(str(error))) from None
        listed = list(tasks)
        for task in listed:
            assert isinstance(task.goal, int)
            claim = puzzle.claims[task.goal - 1]
            # pytest would read "::" and "[" in a test's name as its own syntax.
            text = one_line(claim.text).replace("::", ":").replace("[", "(").replace("]", ")")
            which = f"[answer{task.alternative}]" if listed[-1].alternative > 1 else ""
            name = f"claim{task.goal} {text[:100]}{which}"
            yield ClaimItem.from_parent(self, name=name, task=task, line=claim.that.place.line)


class ClaimItem(pytest.Item):
    def __init__(self, *, task: Task, line: int, **node: Any) -> None:
        super().__init__(**node)
        self.task, self.line = task, line
        labels = label_fields(task.result()).items()
        self.user_properties += [(one_line(name), one_line(text)) for name, text in labels]

    def runtest(self) -> None:
        task = store.with_saved(self.task._replace(name=_names(self.config)[self.path]))
        reply = _pool(self.config).run_one(task)
        if isinstance(reply, Exception):
            raise reply
        verdict = store.save(task, reply)
        assert isinstance(verdict, Verdict)
        for warning in verdict.warnings:
            _warn(warning, task.puzzle.file)
        if not verdict.ok:
            where = f"{task.puzzle.file}:{self.line}: {verdict.that}"
            lines = [*Terminal().verdict(verdict), printable(where)]
            pytest.fail(for_a_log("\n".join(lines)), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, PuzzleError):
            return _logged(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[os.PathLike[str], int, str]:
        return self.path, max(self.line - 1, 0), self.name


def _logged(error: PuzzleError) -> str:
    return for_a_log(error_text(error))


def _warn(text: str, source: str) -> None:
    """Our warnings fail nothing, here as in the command. So `-W error` only shows them."""
    warn = partial(warnings.warn_explicit, for_a_log(printable(text)), PuzzleWarning, source, 0)
    try:
        warn()
    except PuzzleWarning:
        with warnings.catch_warnings(action="always"):
            warn()


def _names(config: pytest.Config) -> dict[Path, str]:
    """The names that the command gives these files, so that each finds the other's certificates."""
    if _NAMES not in config.stash:
        files = config.stash[_FILES]
        config.stash[_NAMES] = dict(zip(files, sources.unique_names(list(files.values()))))
    return config.stash[_NAMES]


def _options(config: pytest.Config) -> Options:
    readers: dict[str, Callable[[Any], Any]] = {
        "engine": str,
        "require": str,
        "time_limit": seconds,
        "memory_limit": size,
        "certificates": lambda folder: str(config.invocation_params.dir / folder),
        "cross_check": bool,
    }
    given = {name: config.getoption(f"verifier_{name}") for name in readers}
    chosen: dict[str, Any] = {k: readers[k](value) for k, value in given.items() if value}
    return Options(**chosen)


def _pool(config: pytest.Config) -> Pool:
    """One worker serves the whole session, so that the solvers are loaded once."""
    if _POOL not in config.stash:
        config.stash[_POOL] = Pool()
        config.add_cleanup(config.stash[_POOL].close)
    return config.stash[_POOL]

"""The pytest plugin's hooks. Every pytest run loads this, so it imports next to nothing of
ours until it meets a puzzle."""

from __future__ import annotations

from itertools import takewhile
from pathlib import Path

import pytest

from verifier.recognition import has_a_puzzles_name, is_puzzle, leads_back


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("puzzle-verifier")
    for name, metavar, purpose in (
        ("engine", "NAME", "auto, sat, cpsat or search"),
        ("require", "LEVEL", "the weakest trust level that will do: rules or compiled"),
        ("time-limit", "SECONDS", "for each claim"),
        ("memory-limit", "SIZE", "such as 500M or 4G"),
        ("certificates", "DIR", "save evidence here, and re-check what is already here"),
        ("answers", "FILE", "a workbook, CSV or JSON that sets each file's parameter `answer`"),
        ("id-column", "NAME", "in that sheet; default: id"),
        ("answer-column", "NAME", "in that sheet; default: answer"),
        ("decimal-mark", "MARK", "in that sheet: a point or a comma"),
    ):
        group.addoption(f"--verifier-{name}", metavar=metavar, help=purpose)
    purpose = "every engine that applies must agree"
    group.addoption("--verifier-cross-check", action="store_true", help=purpose)
    purpose = "only the puzzles with this tag; may be repeated"
    group.addoption("--verifier-tag", action="append", default=[], metavar="TAG", help=purpose)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("verifier_answers") is not None or config.getoption("verifier_tag"):
        from verifier.pytest_items import BankPlugin

        config.pluginmanager.register(BankPlugin(config), BankPlugin.NAME)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".toml":
        return None
    if not (parent.session.isinitpath(file_path) or _is_found(file_path, parent.session)):
        return None
    from verifier.pytest_items import PuzzleFile

    return PuzzleFile.from_parent(parent, path=file_path)


def _is_found(path: Path, session: pytest.Session) -> bool:
    """pytest itself goes round a loop of links for as long as the system lets it."""
    searched = takewhile(lambda folder: not session.isinitpath(folder), path.parents)
    try:
        is_ours = has_a_puzzles_name(path.name) and is_puzzle(str(path))
    except OSError:  # as another project's secrets may be
        return False
    return is_ours and not any(leads_back(str(folder)) for folder in searched)

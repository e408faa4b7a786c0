"""The pytest plugin's hooks. Every pytest run loads this, so it imports nothing more of ours
until it meets a puzzle."""

from __future__ import annotations

import re
from pathlib import Path

import pytest

_SIGNS = (
    rb"(?i)\bkind\W{1,12}(strategy|game|counting|process)\b",
    rb"(?m)\[\s*claims?\s*\]|^claims\s*=\s*\[",
    rb"\[\s*state\s*\]",
)
_LOOK = 1_000_000  # bytes; no puzzle is longer


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("puzzle-verifier")
    for name, metavar, purpose in (
        ("engine", "NAME", "auto, sat, cpsat or search"),
        ("require", "LEVEL", "the weakest trust level that will do: rules or compiled"),
        ("time-limit", "SECONDS", "for each claim"),
        ("memory-limit", "SIZE", "such as 500M or 4G"),
        ("certificates", "DIR", "save evidence here, and re-check what is already here"),
        ("answers", "FILE", "a CSV or JSON sheet that sets each file's parameter `answer`"),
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
    # Two signs tell a puzzle, even a broken one, from a project's other TOML files.
    if _signs(file_path) < (1 if parent.session.isinitpath(file_path) else 2):
        return None
    from verifier.pytest_items import PuzzleFile

    return PuzzleFile.from_parent(parent, path=file_path)


def _signs(path: Path) -> int:
    try:
        with path.open("rb") as file:
            data = file.read(_LOOK).replace(b"\0", b"")  # so that UTF-16 matches too
    except OSError:
        return 0
    return sum(bool(re.search(sign, data)) for sign in _SIGNS)

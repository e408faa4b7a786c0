"""Marks the tests in slow.txt. A list serves for the claims of puzzle files too."""

from pathlib import Path

import pytest

LINES = Path(__file__).with_name("slow.txt").read_text(encoding="utf-8").splitlines()
SLOW = tuple(line for line in LINES if line and not line.startswith("#"))


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker("slow")

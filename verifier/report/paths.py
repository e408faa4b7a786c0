"""Paths as we write them into files, which others may read: never an absolute one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable


def way(path: str, folder: str = ".") -> str | None:
    """From the folder to the path, unless that would spell out the root or the home folder."""
    path, folder = os.path.abspath(path), os.path.abspath(folder)
    shared, home = os.path.commonpath([path, folder]), os.path.abspath(os.path.expanduser("~"))
    enters_home = _is_within(path, home) and not _is_within(shared, home)
    if shared != folder and (shared == os.sep or enters_home):
        return None
    return os.path.relpath(path, folder)


def _is_within(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder


def public(typed: str) -> str:
    """An absolute path becomes the way from the current folder or, failing that, its last part."""
    if not os.path.isabs(typed):
        return typed
    return way(typed) or os.path.basename(typed.rstrip(os.sep))


def with_public_paths(message: str, typed: Iterable[str]) -> str:
    """A message of ours, which may name the typed paths, and files in them or beside them."""
    for path in sorted(filter(os.path.isabs, typed), key=len, reverse=True):
        path = path.rstrip(os.sep)
        folder = os.path.dirname(path).rstrip(os.sep)
        if start := (f"{folder}/" if folder else path):
            pattern = rf"(?<![\w.]){re.escape(start)}[^/\s]*"
            message = re.sub(pattern, lambda found: public(found[0]), message)
    return message

"""A worker's tracebacks, which are shown only for a bug report."""

from __future__ import annotations

import os
import sys


def wants_traceback() -> bool:
    return bool(os.environ.get("VERIFIER_TRACEBACK"))


def log_traceback(error: Exception) -> None:
    if wants_traceback():
        sys.excepthook(type(error), error, error.__traceback__)

"""Workers that wait between calls of the API, since starting one takes far longer than most calls.

A kept worker gives what a new one would. It forgets its answers after each call, and serves only
in the surroundings in which it was started.
"""

from __future__ import annotations

import atexit
import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from verifier.run.pool import Pool
from verifier.run.tasks import Options
from verifier.run.tracebacks import wants_traceback

_MOST_IDLE = os.cpu_count() or 1
# A deque's `pop` and `append` need no lock, which a fork or Ctrl-C could leave held.
_idle = deque[tuple[object, Pool]]()


@contextmanager
def borrowed(options: Options) -> Iterator[Pool]:
    """A pool of one worker, which no other thread has meanwhile."""
    surroundings = _surroundings(options)
    try:
        started_in, pool = _idle.pop()
    except IndexError:
        started_in, pool = surroundings, Pool()
    try:
        if started_in != surroundings:
            pool.close()
        yield pool
    finally:
        if len(_idle) < _MOST_IDLE:
            pool.rest()
            _idle.append((surroundings, pool))
        else:
            pool.close()


def _surroundings(options: Options) -> object:
    """The libraries that were loaded under one memory limit would count against a lower one."""
    folder = None
    with suppress(OSError):
        here = os.stat(".")
        folder = here.st_dev, here.st_ino
    return folder, options.memory_limit, list(sys.path), os.environ.get("TMPDIR"), wants_traceback()


@atexit.register
def _close() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop()[1].close()

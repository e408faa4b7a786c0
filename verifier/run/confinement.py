"""Limits that a process sets on itself. The system enforces them, inside a solver too."""

from __future__ import annotations

import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_CODE = 32 * 2**20
_REMINDER = 0.5  # seconds, which is long enough for the work to unwind
_ROOM = 4 * 2**20
_GRACE = 0.01  # seconds
_LONGEST_ALARM = 10**8  # seconds; some systems refuse more
_SLOWEST = 20  # seconds by the clock for each of the processor's, on a machine that is very busy
_LONGEST_STALL = 60  # seconds, as for loading from a slow disk


@contextmanager
def memory_limit(limit: int) -> Iterator[None]:
    """The system counts data alone, so some room is kept for the libraries' code."""
    before = _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    wanted = min(limit - min(_CODE, limit // 4), sys.maxsize if ceiling < 0 else ceiling)
    with suppress(ValueError):  # some systems, such as macOS, refuse any useful limit
        resource.setrlimit(resource.RLIMIT_DATA, (int(wanted), ceiling))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def require_room(for_a_worker: bool = False) -> None:
    """Raises MemoryError if the process is close to its limit. A worker that is forked begins with
    all that its parent holds, and would otherwise be blamed for it."""
    bytes(_ROOM * (4 if for_a_worker else 1))


def by_the_clock(seconds: float) -> float:
    """How long to wait for a process to use this much processor time."""
    return _SLOWEST * seconds + _LONGEST_STALL


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """SIGPROF ends the process when it has used its time, and SIGALRM if it never gets to."""
    signal.setitimer(signal.ITIMER_PROF, min(seconds, _LONGEST_ALARM))
    signal.setitimer(signal.ITIMER_REAL, min(by_the_clock(seconds), _LONGEST_ALARM))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def clock_stopped() -> Iterator[None]:
    left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, left)


class Overdue(BaseException):
    """Not an Exception, which the interrupted code might catch."""


@contextmanager
def processor_limit(seconds: float) -> Iterator[None]:
    """Raises Overdue, in a process that must go on. It stops Python code only, and waits for an
    import to finish, since a library that was half loaded may never load again. It is raised
    again if the work goes on, since a finalizer would swallow it."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        while frame and frame.f_globals.get("__name__") != "importlib._bootstrap":
            frame = frame.f_back
        signal.setitimer(signal.ITIMER_VIRTUAL, _GRACE if frame else _REMINDER)
        if frame is None:
            raise Overdue

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, min(seconds, _LONGEST_ALARM))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)

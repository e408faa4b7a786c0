"""The worker process: reads tasks from one pipe, and writes progress and results to another."""

from __future__ import annotations

import _thread
import gc
import io
import os
import pickle
import resource
import select
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, BinaryIO

from verifier.kernel.evidence import Rejected
from verifier.language.errors import PuzzleError
from verifier.language.puzzle import read_puzzle
from verifier.run.tasks import Done, Recheck, Task

if TYPE_CHECKING:
    from verifier.run.session import Session

HEADER = 8  # bytes that give a message's length
_CODE = 32 * 2**20


def send(pipe: BinaryIO, message: object) -> None:
    data = pickle.dumps(message)
    pipe.write(len(data).to_bytes(HEADER) + data)
    pipe.flush()


def serve(tasks_descriptor: int, results_descriptor: int) -> None:
    _prepare(results_descriptor)
    with open(tasks_descriptor, "rb") as tasks, open(results_descriptor, "wb") as results:

        @cache
        def session() -> Session:
            from verifier.run.session import Session

            return Session(lambda progress: send(results, progress))

        while header := tasks.read(HEADER):
            task = _TaskReader(io.BytesIO(tasks.read(int.from_bytes(header)))).load()
            send(results, _attempt(session, task))


class _TaskReader(pickle.Unpickler):
    """A puzzle travels as its text, which is read once however many claims it has."""

    _read_once = staticmethod(lru_cache(maxsize=1)(read_puzzle))

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._read_once if found is read_puzzle else found


def _attempt(session: Callable[[], Session], task: Task | Recheck) -> Done | Exception:
    try:
        with _memory_limit(task.options.memory_limit):
            if isinstance(task, Task):
                return session().do(task)
            from verifier.run.recheck import recheck

            return recheck(task)
    except (PuzzleError, Rejected) as error:
        return error
    except ModuleNotFoundError as error:
        reason = f"this needs `{error.name}`, which is not installed; try another engine"
        return Done(task.result(reason=reason))
    except Exception as error:
        log_traceback(error)
        if _out_of_memory(error):
            return MemoryError()
        if isinstance(error, OSError):  # such as no room for a solver's proof
            return Done(task.result(reason=str(error)))
        return Done(task.result(reason=f"internal error: {error!r}", fault=True))


@contextmanager
def _memory_limit(limit: int) -> Iterator[None]:
    """The system counts data alone, so some room is kept for the libraries' code."""
    before = _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    wanted = min(limit - min(_CODE, limit // 4), sys.maxsize if ceiling < 0 else ceiling)
    with suppress(ValueError):  # some systems, such as macOS, refuse any useful limit
        resource.setrlimit(resource.RLIMIT_DATA, (int(wanted), ceiling))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _out_of_memory(error: BaseException | None) -> bool:
    """Libraries have their own ways to say it."""
    signs = ("failed to map segment", "cannot map zero-fill", "bad_alloc", "allocate memory")
    return error is not None and (
        isinstance(error, MemoryError)
        or any(sign in str(error) for sign in signs)
        or _out_of_memory(error.__context__)
    )


def wants_traceback() -> bool:
    return bool(os.environ.get("VERIFIER_TRACEBACK"))


def log_traceback(error: Exception) -> None:
    if wants_traceback():
        sys.excepthook(type(error), error, error.__traceback__)


def _prepare(results: int) -> None:
    # Ctrl-C is the parent's to handle. Blocking also disarms the solvers' own handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _thread.stack_size(1 << 18)  # a stack counts against the memory limit
    _thread.start_new_thread(_exit_when_unheard, (results,))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would take memory and do nothing
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.setrecursionlimit(5000)
    # Searches make millions of small objects and few cycles.
    gc.set_threshold(200_000, 20, 100)


def _exit_when_unheard(results: int) -> None:
    """However the parent ends, its end of the pipe closes."""
    closed = select.poll()
    closed.register(results, select.POLLERR)
    closed.poll()
    os._exit(1)

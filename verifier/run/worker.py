"""The worker process: reads tasks from one pipe, and writes progress and results to another."""

from __future__ import annotations

import _thread
import gc
import io
import os
import pickle
import resource
import signal
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from verifier.kernel.evidence import Rejected
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.puzzle import Puzzle, read_puzzle
from verifier.run import confinement
from verifier.run.tasks import Done, Job, ParameterValues, Progress, Recheck, Response, Task
from verifier.run.tracebacks import log_traceback

if TYPE_CHECKING:
    from verifier.run.session import Session

HEADER = 8  # bytes that give a message's length
FORGET = None  # sent in place of a job, when the next will have nothing to do with the last
# How libraries say it, and how Python does when it has no room for a call's frame.
_NO_MEMORY = (
    "failed to map segment",
    "cannot map zero-fill",
    "bad_alloc",
    "allocate memory",
    "returned NULL without setting an exception",
    "error return without exception set",
)


def send(pipe: int, data: bytes) -> None:
    """Unbuffered, so that a fork can have no half of a message to flush."""
    for part in (len(data).to_bytes(HEADER), data):
        rest = memoryview(part)
        while rest:
            rest = rest[os.write(pipe, rest) :]


def serve(tasks_descriptor: int, results: int, lifeline: int, first: Job | None = None) -> None:
    """A forked worker is shown its first job, and need not read that puzzle again."""
    _prepare(lifeline)
    _TaskReader.latest = first.puzzle if isinstance(first, Task | ParameterValues) else None

    def tell(progress: Progress) -> None:
        # The parent may be slow to listen, as when a pager holds up its output.
        with confinement.clock_stopped():
            send(results, pickle.dumps(progress))

    @cache
    def session() -> Session:
        from verifier.run.session import Session

        return Session(tell)

    with open(tasks_descriptor, "rb") as tasks:
        while header := tasks.read(HEADER):
            job = _TaskReader(io.BytesIO(tasks.read(int.from_bytes(header)))).load()
            if job is FORGET:
                session.cache_clear()
                _TaskReader.latest = None
                gc.collect()
                gc.freeze()  # what is left is modules, which need not be walked again
                continue
            with confinement.time_limit(job.options.time_limit):
                reply = _attempt(session, tell, job)
            send(results, reply)
            del job, reply  # they must not count against the next job's memory


class _TaskReader(pickle.Unpickler):
    """A puzzle travels as its text, which is read once however many claims it has."""

    latest: Puzzle | None = None

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._read_once if found is read_puzzle else found

    @classmethod
    def _read_once(cls, text: str, file: str) -> Puzzle:
        if cls.latest is None or (cls.latest.text, cls.latest.file) != (text, file):
            cls.latest = read_puzzle(text, file)
        return cls.latest


def _attempt(session: Callable[[], Session], tell: Callable[[Progress], None], job: Job) -> bytes:
    """The pickled reply, which is made under the limits too."""
    try:
        with confinement.memory_limit(job.options.memory_limit):
            try:
                return pickle.dumps(_written_out(job, _do(session, tell, job)))
            except Exception as error:
                # Code that is refused memory fails in any way at all, so ask whether there is some.
                if not isinstance(error, PuzzleError | Rejected):
                    confinement.require_room()
                raise
    except Exception as error:
        return pickle.dumps(_failure(job, error))


def _do(session: Callable[[], Session], tell: Callable[[Progress], None], job: Job) -> Done:
    if isinstance(job, Task):
        return Done(job.result(reason=job.withheld)) if job.withheld else session().do(job)
    if isinstance(job, Recheck):
        from verifier.run.recheck import recheck

        return recheck(job, tell)
    from verifier.run.parameters import evaluate

    return evaluate(job)


def _written_out(job: Job, done: Done) -> Done:
    if not job.options.exact_text:
        return done
    from verifier.report.data import result_json

    return done._replace(entry=result_json(done.result))


def _failure(job: Job, error: Exception) -> Response:
    if isinstance(error, PuzzleError | Rejected):
        return error
    if isinstance(error, OverLimit):
        return error.as_bad_input()
    if isinstance(error, ModuleNotFoundError):
        reason = f"this needs `{error.name}`, which is not installed; try another engine"
        return Done(job.result(reason=reason))
    log_traceback(error)
    if _out_of_memory(error):
        return MemoryError()
    if isinstance(error, OSError):  # such as no room for a solver's proof
        return Done(job.result(reason=str(error)))
    return Done(job.result(reason=f"internal error: {error!r}", fault=True))


def _out_of_memory(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, MemoryError)
        or any(sign in str(error) for sign in _NO_MEMORY)
        or _out_of_memory(error.__context__)
    )


def _prepare(lifeline: int) -> None:
    # Ctrl-C is the parent's to handle. Blocking also disarms the solvers' own handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for alarm in (signal.SIGPROF, signal.SIGALRM):  # the time limit; the host may have disarmed it
        signal.signal(alarm, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [alarm])
    warnings.simplefilter("ignore")  # under the host's `-W error`, a library's would end a claim
    _thread.stack_size(1 << 18)  # a stack counts against the memory limit
    _thread.start_new_thread(_exit_with_parent, (lifeline,))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would take memory and do nothing
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.setrecursionlimit(5000)
    # Searches make millions of small objects and few cycles.
    gc.set_threshold(200_000, 20, 100)
    gc.freeze()  # a collection would copy every page that is shared with the parent


def _exit_with_parent(lifeline: int) -> None:
    """Nothing is written to this pipe. However the parent ends, its end closes."""
    os.read(lifeline, 1)
    os._exit(1)

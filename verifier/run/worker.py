"""The worker process: reads tasks from one pipe, and writes progress and results to another."""

from __future__ import annotations

import gc
import os
import pickle
import resource
import signal
import sys
from typing import BinaryIO

from verifier.kernel.evidence import Rejected
from verifier.language.errors import PuzzleError
from verifier.run.session import Session
from verifier.run.tasks import Done, Recheck, Task

HEADER = 8  # bytes that give a message's length


def send(pipe: BinaryIO, message: object) -> None:
    data = pickle.dumps(message)
    pipe.write(len(data).to_bytes(HEADER) + data)
    pipe.flush()


def serve(tasks_descriptor: int, results_descriptor: int) -> None:
    _prepare()
    with open(tasks_descriptor, "rb") as tasks, open(results_descriptor, "wb") as results:
        session = Session(lambda progress: send(results, progress))
        previous: Task | None = None
        while header := tasks.read(HEADER):
            task: Task | Recheck = pickle.loads(tasks.read(int.from_bytes(header)))
            if isinstance(task, Task):
                if previous and _source(previous) == _source(task):
                    task = task._replace(puzzle=previous.puzzle)
                previous = task
            send(results, _attempt(session, task))


def _source(task: Task) -> tuple[str, str]:
    return task.puzzle.file, task.puzzle.text


def _attempt(session: Session, task: Task | Recheck) -> Done | Exception:
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    wanted = min(task.options.memory_limit, sys.maxsize if ceiling < 0 else ceiling)
    resource.setrlimit(resource.RLIMIT_DATA, (wanted, ceiling))
    try:
        return session.do(task)
    except (PuzzleError, Rejected) as error:
        return error
    except MemoryError:
        return MemoryError()
    except Exception as error:
        if isinstance(error, ImportError) and not isinstance(error, ModuleNotFoundError):
            return MemoryError()  # what a shared library makes of a failed mapping
        if os.environ.get("VERIFIER_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        missing = isinstance(error, ModuleNotFoundError)
        reason = f"{'cannot load a solver' if missing else 'internal error'}: {error!r}"
        return Done(task.result(reason=reason, fault=not missing))
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (ceiling, ceiling))


def _prepare() -> None:
    # Ctrl-C is the parent's to handle. Blocking also disarms the solvers' own handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    parent = os.getppid()
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(1))
    signal.siginterrupt(signal.SIGALRM, False)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would take memory and do nothing
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.setrecursionlimit(5000)
    # Searches make millions of small objects and few cycles.
    gc.set_threshold(200_000, 20, 100)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))

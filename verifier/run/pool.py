"""Runs tasks in worker processes, so that a limit, a crash or Ctrl-C can stop any solver."""

from __future__ import annotations

import os
import pickle
import select
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby

from verifier.run import worker
from verifier.run.tasks import Done, Job, Progress, Response, Task
from verifier.run.tracebacks import wants_traceback

_TICK = 0.25
_AHEAD = 1000  # replies that may wait behind a slow one
_JOBS_PER_CORE = 4  # more would only spend each other's time


class Pool:
    """Use it in a `with` block. `fork` starts workers faster, but is safe only without threads."""

    def __init__(self, jobs: int = 1, fork: bool = False) -> None:
        jobs = min(jobs, _JOBS_PER_CORE * (os.cpu_count() or 1))
        self._workers = [_Worker(fork and sys.platform == "linux") for _ in range(jobs)]

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for member in self._workers:
            member.stop()

    def run_one(self, task: Job) -> Response:
        return next(self.run([task]))[1]

    def run(
        self,
        tasks: Iterable[Job],
        watch: Callable[[Job, float, Progress], None] = lambda *_: None,
        by_puzzle: bool = False,
    ) -> Iterator[tuple[Job, Response]]:
        """Each task with its reply, in order. `watch` hears how the oldest one is going.

        Evidence may depend on what its worker did before. With `by_puzzle`, one worker takes all
        the tasks of a puzzle, so that the evidence is the same for any number of jobs.
        """
        batches = _batches(tasks, by_puzzle)
        queues = {member: deque[tuple[int, Job]]() for member in self._workers}
        busy: dict[_Worker, tuple[int, Job]] = {}
        finished: dict[int, tuple[Job, Response]] = {}
        due = 0
        while True:
            for member, queue in queues.items():
                if member not in busy:
                    if not queue and len(finished) < _AHEAD:
                        queue.extend(next(batches, ()))
                    if queue:
                        busy[member] = _, task = queue.popleft()
                        member.begin(task)
            if due in finished:
                yield finished.pop(due)
                due += 1
                continue
            if not busy:
                return
            readable = select.poll()
            for member in busy:
                readable.register(member.results, select.POLLIN)
            ready = dict(readable.poll(1000 * _TICK))
            for member, (number, task) in list(busy.items()):
                reply = member.receive(task) if member.results in ready else None
                if reply is None:
                    if number == due:
                        watch(task, time.monotonic() - member.began, member.progress)
                elif isinstance(task, Task) and task.saved is not None and _is_unknown(reply):
                    # What was saved may be junk that took all the time or memory.
                    queues[member].appendleft((number, task._replace(saved=None)))
                    del busy[member]
                else:
                    finished[number] = task, reply
                    del busy[member]


def _is_unknown(reply: Response) -> bool:
    return isinstance(reply, Done) and reply.result.trust is None


def _batches(tasks: Iterable[Job], by_puzzle: bool) -> Iterator[Iterable[tuple[int, Job]]]:
    if by_puzzle:
        return (batch for _, batch in groupby(enumerate(tasks), lambda entry: entry[1].name))
    return ([entry] for entry in enumerate(tasks))


class _Worker:
    def __init__(self, fork: bool) -> None:
        self._fork = fork
        self._pid = 0
        self.results, self.began = -1, 0.0
        self.progress = Progress()
        self._owes_reply = False

    def _start(self, first: Job) -> None:
        tasks_in, tasks_out = os.pipe()
        self.results, results_out = os.pipe()
        self._tasks, self._received = open(tasks_out, "wb"), bytearray()  # noqa: SIM115
        ends = tasks_in, results_out
        self._pid = _forked(*ends, self.results, first) if self._fork else _spawned(*ends)
        os.close(tasks_in)
        os.close(results_out)

    def stop(self) -> int:
        """Returns the wait status."""
        if not self._pid:
            return 0
        pid, self._pid = self._pid, 0
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        with suppress(BrokenPipeError):
            self._tasks.close()
        os.close(self.results)
        try:
            return os.waitpid(pid, 0)[1]
        except ChildProcessError:  # the host program ignores SIGCHLD, or reaps children itself
            return 0

    def begin(self, task: Job) -> None:
        if self._owes_reply:  # to a run that was abandoned; it must not pass for this task's
            self.stop()
        if not self._pid:
            self._start(task)
        self.began, self.progress, self._owes_reply = time.monotonic(), Progress(), True
        with suppress(BrokenPipeError):  # `receive` will find that it has died
            worker.send(self._tasks, pickle.dumps(task))

    def receive(self, task: Job) -> Response | None:
        """Take in what the worker has sent, and return its reply once that is complete."""
        options = task.options
        megabytes = f"the memory limit of {options.memory_limit / 2**20:,.0f} MB"
        data = os.read(self.results, 1 << 20)
        if not data:
            status = os.waitstatus_to_exitcode(self.stop())
            is_late = time.monotonic() - self.began >= options.time_limit
            if is_late and status in (-signal.SIGALRM, 0):  # 0, where the status was lost
                return self._unknown(
                    task, f"the time limit of {options.time_limit:g} s was reached"
                )
            how = f"signal {-status}" if status < 0 else f"status {status}"
            return self._unknown(task, f"the solver died ({how}), perhaps at {megabytes}")
        self._received += data
        for message in self._messages():
            if isinstance(message, MemoryError):
                return self._unknown(task, f"{megabytes} was reached")
            if not isinstance(message, Progress):
                self._owes_reply = False
                return message
            self.progress = message
        return None

    def _messages(self) -> Iterator[Progress | Response]:
        while len(self._received) >= worker.HEADER:
            end = worker.HEADER + int.from_bytes(self._received[: worker.HEADER])
            if len(self._received) < end:
                return
            with memoryview(self._received) as received:
                message = pickle.loads(received[worker.HEADER : end])
            del self._received[:end]
            yield message

    def _unknown(self, task: Job, reason: str) -> Done:
        self.stop()
        question, bounds, advice = self.progress
        reason = f"{question}: {reason}" if question else reason
        return Done(task.result(reason=reason, bounds=bounds, notes=advice))


def _forked(tasks: int, results: int, parents_end: int, first: Job) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            _silence()
            os.close(parents_end)  # or the worker would not notice the parent's death
            worker.serve(tasks, results, first)
        finally:
            os._exit(0)
    return pid


def _silence() -> None:
    """A solver's own chatter, or its last words, must not mix with the results."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in _quiet_descriptors():
        os.dup2(null, descriptor)


def _quiet_descriptors() -> tuple[int, ...]:
    return (0, 1) if wants_traceback() else (0, 1, 2)


def _spawned(tasks: int, results: int) -> int:
    first = max(tasks, results) + 1
    actions: list[tuple[object, ...]] = [
        (os.POSIX_SPAWN_DUP2, tasks, first),
        (os.POSIX_SPAWN_DUP2, results, first + 1),
    ]
    actions += [(os.POSIX_SPAWN_OPEN, d, os.devnull, os.O_RDWR, 0) for d in _quiet_descriptors()]
    # The worker finds the package where this process did, and never in the current folder.
    home = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
    path = [*filter(os.path.isabs, sys.path), home]
    program = f"import sys; sys.path[:] = {path!a}; from {worker.__name__} import serve"
    command = [sys.executable, "-c", f"{program}; serve({first}, {first + 1})"]
    return os.posix_spawn(sys.executable, command, os.environ, file_actions=actions)

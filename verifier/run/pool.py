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
from typing import ClassVar

from verifier.run import confinement, worker
from verifier.run.tasks import Done, Job, Progress, Response, Task
from verifier.run.tracebacks import wants_traceback

_TICK = 0.25
_HEAD_START = 0.5  # seconds that one worker has alone; a short run would not repay starting more
_AHEAD = 32 * 2**20  # bytes of replies that may wait behind a slow one
_LEAST_REPLY = 2**13  # bytes that one takes in memory
_JOBS_PER_CORE = 4  # more would only spend each other's time
_Ends = tuple[int, int, int]  # a worker's own ends of its pipes: tasks, results and lifeline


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

    def rest(self) -> None:
        """Ends any work in hand. Idle workers stay, but forget all that they have worked out."""
        for member in self._workers:
            member.rest()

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
        the tasks of a puzzle at one setting, so that the evidence is the same for any jobs.
        """
        batches = _batches(tasks, by_puzzle)
        queues = {member: deque[tuple[int, Job]]() for member in self._workers}
        busy: dict[_Worker, tuple[int, Job]] = {}
        finished: dict[int, tuple[Job, Response, int]] = {}
        due, held, began = 0, 0, time.monotonic()
        while True:
            is_long = time.monotonic() - began >= _HEAD_START
            for member in self._workers if is_long else self._workers[:1]:
                queue = queues[member]
                if member not in busy:
                    if not queue and held < _AHEAD:
                        queue.extend(next(batches, ()))
                    if queue and (held < _AHEAD or queue[0][0] == due):
                        busy[member] = _, task = queue.popleft()
                        member.begin(task)
            if due in finished:
                task, response, size = finished.pop(due)
                yield task, response
                due, held = due + 1, held - size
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
                    size = max(member.latest_size, _LEAST_REPLY)
                    finished[number], held = (task, reply, size), held + size
                    del busy[member]


def _is_unknown(reply: Response) -> bool:
    return isinstance(reply, Done) and reply.result.trust is None


def _batches(tasks: Iterable[Job], by_puzzle: bool) -> Iterator[Iterable[tuple[int, Job]]]:
    if by_puzzle:
        return (batch for _, batch in groupby(enumerate(tasks), lambda entry: _subject(entry[1])))
    return ([entry] for entry in enumerate(tasks))


def _subject(task: Job) -> object:
    return (task.name, task.params) if isinstance(task, Task) else task.name


class _Worker:
    _running: ClassVar[set[_Worker]] = set()

    def __init__(self, fork: bool) -> None:
        self._fork = fork
        self._pid = 0
        self.results, self.began, self.latest_size = -1, 0.0, 0
        self.progress = Progress()
        self._owes_reply = False

    def _start(self, first: Job) -> None:
        confinement.require_room(for_a_worker=True)
        tasks, self._tasks = os.pipe()
        self.results, results = os.pipe()
        lifeline, self._lifeline = os.pipe()
        self._received, ends = bytearray(), (tasks, results, lifeline)
        self._running.add(self)
        try:
            self._pid = _forked(ends, first) if self._fork else _spawned(ends)
        except OSError:
            self._let_go()
            raise
        finally:
            for end in ends:
                os.close(end)

    def _let_go(self) -> None:
        self._running.discard(self)
        self._pid, self._owes_reply = 0, False
        for end in (self._tasks, self.results, self._lifeline):
            os.close(end)

    @classmethod
    def disown_all(cls) -> None:
        """After a fork, the child must neither talk to the workers nor keep them alive."""
        for member in list(cls._running):
            member._let_go()

    def stop(self) -> int:
        """Returns the wait status."""
        if not (pid := self._pid):
            return 0
        try:
            ended, status = os.waitpid(pid, os.WNOHANG)
            if not ended:  # or the number may by now be another process's
                os.kill(pid, signal.SIGKILL)
                _, status = os.waitpid(pid, 0)
        except (ChildProcessError, ProcessLookupError):  # the host program reaps children itself
            status = 0
        finally:
            self._let_go()
        return status

    def rest(self) -> None:
        if self._owes_reply:
            self.stop()
        elif self._pid:
            self._send(worker.FORGET)

    def begin(self, task: Job) -> None:
        # A reply that is owed to an abandoned run must not pass for this task's.
        if self._owes_reply or (self._pid and self._has_died_idle()):
            self.stop()
        if not self._pid:
            self._start(task)
        self.began, self.progress, self._owes_reply = time.monotonic(), Progress(), True
        self._send(task)

    def _has_died_idle(self) -> bool:
        closed = select.poll()
        closed.register(self.results, select.POLLIN)
        return bool(closed.poll(0))

    def _send(self, message: Job | None) -> None:
        with suppress(BrokenPipeError):  # `receive` will find that it has died
            worker.send(self._tasks, pickle.dumps(message))

    def receive(self, task: Job) -> Response | None:
        """Take in what the worker has sent, and return its reply once that is complete."""
        options = task.options
        megabytes = f"the memory limit of {options.memory_limit / 2**20:,.0f} MB"
        data = os.read(self.results, 1 << 20)
        if not data:
            status = os.waitstatus_to_exitcode(self.stop())
            limit = f"the time limit of {options.time_limit:g} s"
            is_late = time.monotonic() - self.began >= options.time_limit
            if status == -signal.SIGPROF or (is_late and status == 0):  # 0, where it was lost
                return self._unknown(task, f"{limit} was reached")
            if is_late and status == -signal.SIGALRM:
                waited = f"{confinement.by_the_clock(options.time_limit):g} s by the clock"
                return self._unknown(
                    task, f"the machine is too busy: {waited} fell short of {limit}"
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
            self.latest_size = end
            yield message

    def _unknown(self, task: Job, reason: str) -> Done:
        self.stop()
        question, bounds, advice = self.progress
        reason = f"{question}: {reason}" if question else reason
        return Done(task.result(reason=reason, bounds=bounds, notes=advice))


os.register_at_fork(after_in_child=_Worker.disown_all)


def _forked(ends: _Ends, first: Job) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            _silence()
            worker.serve(*ends, first)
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


def _spawned(ends: _Ends) -> int:
    copies = tuple(range(max(ends) + 1, max(ends) + 1 + len(ends)))
    actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_DUP2, *pair) for pair in zip(ends, copies)]
    actions += [(os.POSIX_SPAWN_OPEN, d, os.devnull, os.O_RDWR, 0) for d in _quiet_descriptors()]
    # The worker finds the package where this process did, and never in the current folder.
    home = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
    path = [*filter(os.path.isabs, sys.path), home]
    program = f"import sys; sys.path[:] = {path!a}; from {worker.__name__} import serve"
    command = [sys.executable, "-c", f"{program}; serve{copies}"]
    return os.posix_spawn(sys.executable, command, os.environ, file_actions=actions)

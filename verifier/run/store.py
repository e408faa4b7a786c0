"""The folder of certificates. Only the calling process writes to it, never a worker."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace

from verifier.language.errors import PuzzleError
from verifier.report.naming import stem
from verifier.results import Result
from verifier.run import files, outputs
from verifier.run.tasks import Done, Stored, Task

SUFFIXES = (".json", ".json.gz")
_COPIES = 8  # of its bytes, that sending and reading a certificate may make


def locate(path: str, memory_limit: int) -> Stored:
    """A file is left for the worker to read, under its limits. A pipe must be read here."""
    if os.path.isfile(path) and os.path.isfile(real := os.path.realpath(path)):
        return real if path.startswith(("/dev/", "/proc/")) else path
    return _read(path, memory_limit // _COPIES)


def contents(stored: Stored) -> bytes:
    return _read(stored) if isinstance(stored, str) else stored


def _read(path: str, *limits: int) -> bytes:
    from verifier.kernel.formats.envelope import SIZE_LIMIT  # most runs keep no certificate

    return files.read_bytes(path, min([SIZE_LIMIT, *limits]))


def with_saved(task: Task, shared_disk: bool = True) -> Task:
    """The task, with the certificate that an earlier run left for it, or for its namesake."""
    if task.options.certificates is None or task.options.cross_check:
        return task
    with suppress(PuzzleError):  # what cannot be read is solved again
        usual = _stem(task)
        stems = outputs.stem_apart(usual, task.origin), usual
        paths = (base + ending for base in stems for ending in SUFFIXES)
        for path in filter(os.path.isfile, paths):
            most = task.options.memory_limit // _COPIES
            return task._replace(saved=os.path.abspath(path) if shared_disk else _read(path, most))
    return task


def save(task: Task, done: Done) -> Result:
    """Write the certificate, if there is one, and say in the result where it is."""
    if done.certificate is None:
        return done.result
    with outputs.alone_in(task.options.certificates or ""):
        path, stale = (_own_stem(task) + ending for ending in SUFFIXES)
        if not done.certificate.startswith(b"{"):
            path, stale = stale, path
        has_stale = os.path.isfile(stale) and outputs.may_replace(stale, outputs.CERTIFICATE)
        if not files.holds(path, done.certificate):
            outputs.require_replaceable(path, outputs.CERTIFICATE)
            files.write_whole(path, done.certificate, predecessor=stale if has_stale else "")
        if has_stale:
            files.remove(stale)
    return replace(done.result, certificate=path)


def _stem(task: Task) -> str:
    return os.path.join(
        task.options.certificates or "", stem(task.name, task.naming_params, task.goal)
    )


def _own_stem(task: Task) -> str:
    """Junk under the usual name is left alone, and must not fail the run."""
    return outputs.stem_for(_stem(task), SUFFIXES, task.origin, outputs.CERTIFICATE)

"""The folder of certificates. Only the calling process touches it, never a worker."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace

from verifier.language.errors import PuzzleError
from verifier.report.naming import stem
from verifier.results import Result
from verifier.run import files
from verifier.run.tasks import Done, Task

ENDINGS = (".json", ".json.gz")


def read(path: str) -> bytes:
    from verifier.kernel.certificate import SIZE_LIMIT  # most runs keep no certificate

    return files.read_bytes(path, SIZE_LIMIT)


def with_saved(task: Task) -> Task:
    """The task, with the certificate that an earlier run left for it."""
    for path in _paths(task):
        with suppress(PuzzleError):  # what cannot be read is solved again
            return task._replace(saved=read(path))
    return task


def save(task: Task, done: Done) -> Result:
    """Write the certificate, if there is one, and say in the result where it is."""
    if done.certificate is None:
        return done.result
    path, stale = _paths(task)
    if not done.certificate.startswith(b"{"):
        path, stale = stale, path
    if done.certificate != task.saved or not os.path.exists(path):
        files.write_whole(path, done.certificate)
        files.remove(stale)
    return replace(done.result, certificate=path)


def _paths(task: Task) -> list[str]:
    if (folder := task.options.certificates) is None:
        return []
    base = os.path.join(folder, stem(task.name, task.params, task.goal))
    return [base + ending for ending in ENDINGS]

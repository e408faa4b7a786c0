"""Writing files whole or not at all, and naming certificates."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from verifier.kernel.certificate import SIZE_LIMIT
from verifier.language.errors import Place, PuzzleError
from verifier.language.values import show
from verifier.results import Result
from verifier.run.tasks import Done, Task

_ENDINGS = (".json", ".json.gz")


def file_error(path: str | Path, action: str, error: OSError) -> PuzzleError:
    return PuzzleError(f"cannot {action} this: {error.strerror or error}", Place(str(path)))


def read_bytes(path: str | Path, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise PuzzleError(f"this file may hold at most {limit:,} bytes", Place(str(path)))
            return b"".join(_chunks(file.fileno(), limit + 1))
    except OSError as error:
        raise file_error(path, "read", error) from None


def _chunks(descriptor: int, limit: int) -> Iterator[bytes]:
    while limit > 0 and (chunk := os.read(descriptor, min(limit, 1 << 20))):
        limit -= len(chunk)
        yield chunk


def write_whole(path: Path, data: bytes) -> None:
    """Whatever happens, the path holds either what it held before or all of the data."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(data)
            return
        path = path.resolve()
        partial = path.with_name(f".{os.getpid()}-{id(data)}.partial")
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise file_error(path, "write", error) from None


def slug(text: str, longest: int = 60) -> str:
    """A file name for any text. A checksum keeps apart texts that would otherwise share one."""
    plain = re.sub(r"[^\w=.-]+", "-", text).strip("-.")
    if plain == text and len(plain.encode()) <= longest:
        return plain
    checksum = zlib.crc32(text.encode(errors="replace"))
    return f"{plain.encode()[:longest].decode(errors='ignore')}-{checksum:08x}".lstrip("-")


def stem(task: Task) -> str:
    """The name of a task's files, less the ending."""
    params = "-".join(f"{name}={show(value)}" for name, value in sorted(task.params.items()))
    return "-".join(slug(part) for part in (task.name, params, str(task.goal)) if part)


def with_saved(task: Task) -> Task:
    """The task, with the certificate that an earlier run left for it."""
    if task.options.certificates is None:
        return task
    paths = [Path(task.options.certificates, stem(task) + ending) for ending in _ENDINGS]
    found = next((path for path in paths if os.path.isfile(path)), None)
    return task._replace(saved=read_bytes(found, SIZE_LIMIT)) if found else task


def save(task: Task, done: Done) -> Result:
    """Write the certificate, if there is one, and say in the result where it is."""
    if done.certificate is None or task.options.certificates is None:
        return done.result
    path, stale = (Path(task.options.certificates, stem(task) + ending) for ending in _ENDINGS)
    if not done.certificate.startswith(b"{"):
        path, stale = stale, path
    if done.certificate != task.saved:
        write_whole(path, done.certificate)
        stale.unlink(missing_ok=True)
    return replace(done.result, certificate=str(path))

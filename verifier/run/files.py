"""Writing files whole or not at all, and naming certificates."""

from __future__ import annotations

import os
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from verifier.kernel.certificate import SIZE_LIMIT
from verifier.language.errors import Place, PuzzleError
from verifier.language.values import Value, show
from verifier.results import Result
from verifier.run.tasks import Done, Task

ENDINGS = (".json", ".json.gz")


def file_error(path: str | Path, action: str, error: OSError) -> PuzzleError:
    return PuzzleError(f"cannot {action} this: {error.strerror or error}", Place(str(path)))


def read_bytes(path: str | Path, limit: int) -> bytes:
    try:
        size = os.stat(path).st_size  # a pipe or a device has none
    except OSError as error:
        raise file_error(path, "read", error) from None
    if size > limit or len(data := read_start(path, limit + 1)) > limit:
        raise PuzzleError(f"this file may hold at most {limit:,} bytes", Place(str(path)))
    return data


def read_start(path: str | Path, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return b"".join(_chunks(file.fileno(), size))
    except OSError as error:
        raise file_error(path, "read", error) from None


def _chunks(descriptor: int, limit: int) -> Iterator[bytes]:
    """One read would set aside room for the whole limit."""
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
    letters = re.UNICODE if sys.getfilesystemencoding() == "utf-8" else re.ASCII
    plain = re.sub(r"[^\w=.-]+", "-", text, flags=letters).strip("-.")
    if plain == text and len(plain.encode()) <= longest:
        return plain
    checksum = zlib.crc32(text.encode(errors="surrogatepass"))
    return f"{plain.encode()[:longest].decode(errors='ignore')}-{checksum:08x}".lstrip("-")


def stem(name: str, params: Mapping[str, Value], goal: int | str = "") -> str:
    """The name, less the ending, of the files about a puzzle or one of its claims."""
    setting = "-".join(f"{key}={show(value)}" for key, value in sorted(params.items()))
    return "-".join(slug(part) for part in (name, setting, str(goal)) if part)


def _certificate_paths(task: Task) -> list[Path]:
    folder, base = task.options.certificates, stem(task.name, task.params, task.goal)
    return [] if folder is None else [Path(folder, base + ending) for ending in ENDINGS]


def with_saved(task: Task) -> Task:
    """The task, with the certificate that an earlier run left for it."""
    for path in _certificate_paths(task):
        with suppress(PuzzleError):  # what cannot be read is solved again
            return task._replace(saved=read_bytes(path, SIZE_LIMIT))
    return task


def save(task: Task, done: Done) -> Result:
    """Write the certificate, if there is one, and say in the result where it is."""
    if done.certificate is None:
        return done.result
    path, stale = _certificate_paths(task)
    if not done.certificate.startswith(b"{"):
        path, stale = stale, path
    if done.certificate != task.saved or not path.exists():
        write_whole(path, done.certificate)
        stale.unlink(missing_ok=True)
    return replace(done.result, certificate=str(path))

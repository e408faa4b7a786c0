"""Reading files up to a limit, and writing them whole or not at all."""

from __future__ import annotations

import os
import re
import stat
from contextlib import suppress

from verifier.language.errors import Place, PuzzleError

_CHUNK = 1 << 20  # one read would set aside room for the whole limit


def file_error(path: str, action: str, error: OSError) -> PuzzleError:
    return PuzzleError(f"cannot {action} this: {error.strerror or error}", Place(path))


def read_bytes(path: str, limit: int) -> bytes:
    # A pipe or a device has no size, so it must be read to be measured.
    too_long = os.path.isfile(path) and os.path.getsize(path) > limit
    if too_long or len(data := read_start(path, limit + 1)) > limit:
        raise PuzzleError(f"this file may hold at most {limit:,} bytes", Place(path))
    return data


def read_start(path: str, size: int) -> bytes:
    chunks = []
    try:
        with open(path, "rb") as file:
            while size > 0 and (chunk := file.read(min(size, _CHUNK))):
                size -= len(chunk)
                chunks.append(chunk)
    except OSError as error:
        raise file_error(path, "read", error) from None
    return b"".join(chunks)


def holds(path: str, data: bytes) -> bool:
    is_as_long = os.path.isfile(path) and os.path.getsize(path) == len(data)
    return is_as_long and read_start(path, len(data)) == data


def write_whole(path: str, data: bytes, predecessor: str = "") -> None:
    """Whatever happens, a file holds either what it held before or all of the data. It keeps its
    mode and owners. A new one takes those of the `predecessor`, if there is such a file."""
    try:
        if is_replaced(path):
            _replace(os.path.realpath(path), data, predecessor)
        else:
            descriptor = _descriptor(path)
            _write(path if descriptor is None else os.dup(descriptor), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error(path, "write", error) from None


def is_replaced(path: str) -> bool:
    """A pipe, a device or a stream that we were given is written to instead."""
    return not os.path.exists(path) or (os.path.isfile(path) and _descriptor(path) is None)


def _descriptor(path: str) -> int | None:
    """The stream that the path names, as /dev/stdout does even when that leads to a file."""
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", os.path.abspath(path)):
        return int(numbered[1])
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _replace(path: str, data: bytes, predecessor: str) -> None:
    folder = os.path.dirname(path)
    partial = os.path.join(folder, f".{os.getpid()}-{id(data)}.partial")
    os.makedirs(folder, exist_ok=True)
    try:
        _write(_created(partial, like=path if os.path.exists(path) else predecessor), data)
        os.replace(partial, path)
    finally:
        remove(partial)


def _created(path: str, like: str) -> int:
    """A descriptor. The file is never open to more people than the other one is."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    if not os.path.exists(like):
        return os.open(path, flags, 0o666)
    old, descriptor = os.stat(like), os.open(path, flags, 0o600)
    for owners in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):  # only some users may give a file away
            os.fchown(descriptor, *owners)
    with suppress(OSError):  # and some disks have no modes
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
    return descriptor


def _write(path: str | int, data: bytes) -> None:
    with open(path, "wb") as file:
        file.write(data)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)

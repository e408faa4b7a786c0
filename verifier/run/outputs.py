"""What our files look like, so that one replaces only its own sort, about the same puzzle."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from verifier.language.errors import Place, PuzzleError
from verifier.run import files

_HEAD = 16_384  # bytes
_ORIGIN = rb'(?m)^(?:"origin": "|<!-- origin |[c#] origin )([0-9a-f]{16})\b'


class OutputSort(NamedTuple):
    noun: str
    sign: bytes  # a pattern that the start of such a file matches


CERTIFICATE = OutputSort("a certificate", rb'(?s)\s*\{.*"format":\s*"puzzle-verifier certificate"')
REPORT = OutputSort(
    "one of our reports", rb"(<!doctype html>\s*)?<!-- Written by `verifier report`"
)
JUNIT = OutputSort("JUnit XML", rb"\s*(<\?xml[^>]*>\s*)?<testsuites?\b")


def head(path: str) -> bytes:
    """The start of a file, unpacked. A file that is not there, a pipe or a device has none."""
    if not (os.path.isfile(path) and files.is_replaced(path)):
        return b""
    start = files.read_start(path, _HEAD)
    with suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(start, _HEAD) or start
    return start


def may_replace(path: str, sort: OutputSort) -> bool:
    return _is_of(sort, head(path))


def is_a(sort: OutputSort, path: str) -> bool:
    return bool(re.match(sort.sign, head(path)))


def _is_of(sort: OutputSort, start: bytes) -> bool:
    return not start or bool(re.match(sort.sign, start))


def refusal(path: str, noun: str) -> PuzzleError:
    message = f"this is not {noun}, so it stays; move it, or write somewhere else"
    return PuzzleError(message, Place(path))


def require_replaceable(path: str, sort: OutputSort) -> None:
    if not may_replace(path, sort):
        raise refusal(path, sort.noun)


def write(path: str, data: bytes, sort: OutputSort) -> None:
    require_replaceable(path, sort)
    files.write_whole(path, data)


def is_about_another(start: bytes, origin: str) -> bool:
    """Whether the head of a file records some other puzzle as its origin."""
    recorded = re.search(_ORIGIN, start)
    return recorded is not None and recorded[1].decode() != origin


def stem_apart(stem: str, origin: str) -> str:
    return f"{stem}-{origin[:8]}"


def stem_for(stem: str, endings: Sequence[str], origin: str, sort: OutputSort | None = None) -> str:
    """The usual path, less its ending, unless another puzzle of that name has taken it. Given a
    `sort`, a file of any other sort has taken it too."""
    own = stem_apart(stem, origin)
    is_kept = any(os.path.exists(own + ending) for ending in endings)
    heads = [head(stem + ending) for ending in endings]
    is_taken = any(is_about_another(start, origin) for start in heads)
    is_junk = sort and not all(_is_of(sort, start) for start in heads)
    return own if is_kept or is_taken or is_junk else stem


@contextmanager
def alone_in(folder: str) -> Iterator[None]:
    """Keeps other runs from choosing a name here, or rewriting the index, at the same time."""
    import fcntl

    try:
        os.makedirs(folder or ".", exist_ok=True)
        descriptor = os.open(folder or ".", os.O_RDONLY)
    except OSError as error:
        raise files.file_error(folder, "write", error) from None
    try:
        with suppress(OSError):  # a network's folders may have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)

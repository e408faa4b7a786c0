"""What saved evidence saves, on a folder of a hundred small puzzles."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from statistics import median

from benchmarks import measure
from benchmarks.growth import folder_of_small_puzzles

HEADERS = ["Run", "Seconds", "Saving"]
_ROUNDS = 5


def rows() -> Iterator[list[object]]:
    with folder_of_small_puzzles(100) as folder:
        rounds = [_round(folder) for _ in range(_ROUNDS)]
    first, again, check = map(median, zip(*rounds))
    yield ["`prove --certificates`, with none saved", first, ""]
    for run, seconds in (("The same again", again), ("`check`", check)):
        yield [run, seconds, f"{1 - seconds / first:.0%}"]


def _round(folder: str) -> list[float]:
    with tempfile.TemporaryDirectory() as proofs:
        prove = [measure.VERIFIER, "prove", folder, "--certificates", proofs]
        commands = prove, prove, [measure.VERIFIER, "check", proofs]
        return [measure.once(command).seconds for command in commands]

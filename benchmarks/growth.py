"""How time and memory grow when the job grows tenfold."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import Run

HEADERS = ["Family", "Sizes", "Small s", "Large s", "Times", "Small MB", "Large MB", "Times"]
_CARDS = "ask red-and-black round(expected_gain(),6) -p reds={0} -p blacks={0}"
FAMILIES = [
    ("Strategy: a knight on an n by n board", "prove puzzles/knight.toml -p n={0}", 100, 316),
    ("Game: a king on an n by n board", "prove puzzles/king.toml -p n={0}", 100, 316),
    ("Counting: the total of n dice", "prove puzzles/dice.toml -p n={0}", 100, 1000),
    ("Process: n red and n black cards", _CARDS, 100, 316),
]


def rows() -> Iterator[list[object]]:
    for family, command, *sizes in FAMILIES:
        yield _row(family, sizes, [_settled(*command.format(n).split()) for n in sizes])
    yield _row("A folder of n files, of all kinds", [100, 1000], [_folder(100), _folder(1000)])


def _settled(*arguments: str) -> Run:
    run = measure.verifier(*arguments)
    results = run.json.get("claims") or run.json["answers"]
    if not all(r["trust"] and r.get("verdict") == r.get("expected") for r in results):
        raise SystemExit(f"{arguments} did not come out as expected")
    return run


def _folder(count: int) -> Run:
    with folder_of_small_puzzles(count) as folder:
        return _settled("prove", folder)


@contextmanager
def folder_of_small_puzzles(count: int) -> Iterator[str]:
    """The four starting files, in turn."""
    templates = sorted(measure.HERE.parent.glob("verifier/templates/*.toml"))
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            text = templates[number % len(templates)].read_text(encoding="utf-8")
            Path(folder, f"{number}.toml").write_text(f"# {number}\n{text}", encoding="utf-8")
        yield folder


def _row(family: str, sizes: list[int], runs: list[Run]) -> list[object]:
    small, large = runs
    return [
        family,
        " and ".join(f"{size:,}" for size in sizes),
        *(small.seconds, large.seconds, f"{large.seconds / small.seconds:.1f}"),
        *(round(small.megabytes), round(large.megabytes)),
        f"{large.megabytes / small.megabytes:.1f}",
    ]

"""`auto` beside the best single engine, on the puzzles that take it over a second."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import measure

HEADERS = ["Puzzle", "`auto` s", "Best single engine", "Its s", "Within twice, or a second"]
_ENGINES = ("sat", "cpsat", "search")
_FOLDERS = (measure.HERE.parent / "encodings", measure.HERE / "classics")


def rows() -> Iterator[list[object]]:
    for path in (path for folder in _FOLDERS for path in sorted(folder.glob("*.toml"))):
        command = [measure.VERIFIER, "prove", str(path), "--jobs", "1", "--json"]
        if (ours := measure.once(command).seconds) <= 1:
            continue
        finished = []
        for engine in _ENGINES:  # one that takes longer than `auto` is of no interest
            run = measure.once([*command, "--engine", engine, "--time-limit", str(ours)])
            if all(claim["verdict"] == claim["expected"] for claim in run.json["claims"]):
                finished.append((run.seconds, engine))
        seconds, best = min(finished, default=(ours, "none settles it sooner"))
        yield [
            path.stem,
            ours,
            best,
            seconds,
            "yes" if ours <= max(2 * seconds, seconds + 1) else "no",
        ]

"""From one million states to ten million: the whole process, check included."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import measure

HEADERS = ["Family", "n", "States", "Seconds", "MB", "µs a state", "Bytes a state"]
_CARDS = "ask red-and-black round(expected_gain(),4) -p reds={0} -p blacks={0}"
FAMILIES = [
    ("Strategy: a knight on an n by n board", "prove puzzles/knight.toml -p n={0}", [1000, 3162]),
    ("Strategy: Hanoi, n discs", "prove puzzles/hanoi-four-pegs.toml -p discs={0}", [10, 11, 12]),
    ("Process: n red and n black cards", _CARDS, [706, 2235]),
    ("Strategy: a counter to n", "prove puzzles/counter.toml -p n={0}", [300_000, 3_000_000]),
]


def rows() -> Iterator[list[object]]:
    for family, command, sizes in FAMILIES:
        for n in sizes:
            run = measure.verifier(*command.format(n).split())
            (result,) = run.json.get("claims") or run.json["answers"]
            if not result["trust"] or result.get("verdict") != result.get("expected"):
                raise SystemExit(f"{family} did not come out as expected at {n}")
            states = result["questions"][0]["model"]["states"]
            each = run.seconds * 1e6 / states, round(run.megabytes * 2**20 / states)
            yield [family, f"{n:,}", f"{states:,}", run.seconds, round(run.megabytes), *each]

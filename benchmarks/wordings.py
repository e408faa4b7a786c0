"""Games and arrangements in two wordings each, beside a plain script that gives no proof."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from benchmarks import measure

PEER_LIMIT = 60
HEADERS = ["Puzzle", "Peer's s", "Wordings", "Our s", "Ratios"]
# The files of a puzzle begin with its name, and so do its peer's arguments.
PEERS = {
    "games_plain": ["clobber 4 5", "col 5 5", "cops 9", "snort 5 5", "sim 6", "pawns 6 5"],
    "arrangements_plain": [
        "costas 10", "magic 4", "ring 18", "latin 5", "graceful 12", "progressions 15",
    ],
}  # fmt: skip


def rows() -> Iterator[list[object]]:
    for script, puzzles in PEERS.items():
        for puzzle in puzzles:
            name, *_ = arguments = puzzle.split()
            theirs = measure.median([sys.executable, f"peers/{script}.py", *arguments], PEER_LIMIT)
            paths = sorted((measure.HERE / "reworded").glob(f"{name}-*.toml"))
            ours = [measure.verifier("prove", str(path)) for path in paths]
            for path, run in zip(paths, ours):
                _require_agreement(path.name, run, theirs)
            over = "> " * (theirs.output is None)
            yield [
                puzzle,
                f"{over}{theirs.seconds:.2f}",
                ", ".join(path.stem.removeprefix(f"{name}-") for path in paths),
                ", ".join(f"{run.seconds:.2f}" for run in ours),
                ", ".join(f"{over}{theirs.seconds / run.seconds:.1f}" for run in ours),
            ]


def _require_agreement(name: str, ours: measure.Run, theirs: measure.Run) -> None:
    (claim,) = ours.json["claims"]
    if claim["verdict"] != "proved":
        raise SystemExit(f"{name}: its claim is {claim['verdict']}")
    if theirs.output is not None and not claim["that"].endswith(f"== {theirs.output.strip()}"):
        raise SystemExit(f"{name}: we prove {claim['that']}, but the peer prints {theirs.output!r}")

"""Strategy puzzles against plain scripts. The engines were built without the last six."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import race
from benchmarks.race import HEADERS as HEADERS
from benchmarks.race import Race

_FEWEST, _SOLVABLE = "'fewest_moves()'", "'solvable()'"
_FILES = [
    ("group-testing", _FEWEST, "questions groups 15"),
    ("rabbit", _FEWEST, "rabbit 5 5 3"),
    ("mastermind-4x6", _FEWEST, "questions mastermind 4 6"),
    ("odd-coin-13", _FEWEST, "questions odd 13"),
    ("lights-out-strategy", _FEWEST, "lights_out"),
    ("doors", _SOLVABLE, "doors 9"),
    ("two-light-coins", _FEWEST, "asking coins 11"),
    ("bulls-and-cows", _FEWEST, "asking bulls 9"),
    ("one-lie", _FEWEST, "asking lie 15"),
    ("mole-on-a-torus", _FEWEST, "hunting mole 3 6 6"),
    ("pits", _SOLVABLE, "exploring pits 11"),
    ("six-glasses", "'least_cost()'", "spinning glasses 6 4"),
    ("seven-stones", _FEWEST, "asking stones 7"),
    ("spring-scale", _FEWEST, "asking scale 8"),
    ("hot-and-cold", _FEWEST, "asking hot 130"),
    ("sonar", _FEWEST, "hunting sonar 6 4"),
    ("hidden-keys", _SOLVABLE, "exploring keys 7"),
    ("dials", _FEWEST, "spinning dials 4 4"),
]
RACES = [
    Race(f"`{name}`", f"strategies/{name}.toml {question}", peer, r"\w+")
    for name, question, peer in _FILES
]


def rows() -> Iterator[list[object]]:
    return race.rows(RACES)

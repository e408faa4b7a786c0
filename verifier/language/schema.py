"""The keys and the questions of each kind of puzzle."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    rules: tuple[str, ...]
    move_keys: tuple[str, ...]
    # Each question's parameters in order. A trailing "?" marks one that may be left out.
    questions: dict[str, tuple[str, ...]]


KINDS = {
    "strategy": Kind(
        rules=("given", "see", "stop", "goal", "know", "fail", "adaptive"),
        move_keys=("pick", "when", "adversary", "provided", "next", "observe", "cost"),
        questions={
            "solvable": ("within?",),
            "fewest_moves": (),
            "least_cost": (),
            "best_first_moves": (),
            "works": ("plan",),
            "shortest_plans": (),
            "finish_chances": ("plan",),
        },
    ),
    "game": Kind(
        rules=("given", "win", "lose", "draw", "stuck"),
        move_keys=("pick", "when", "next", "gain"),
        questions={
            "winner": ("after?",),
            "wins": ("p", "within?", "after?"),
            "game_length": ("after?",),
            "winning_moves": ("after?",),
            "nimber": ("after?",),
            "margin": ("after?",),
        },
    ),
    "counting": Kind(
        rules=("given",),
        move_keys=(),
        questions={
            "P": ("event", "given?"),
            "E": ("value", "given?"),
            "count": ("event?", "given?"),
            "possible": ("event?", "given?"),
            "minimum": ("value", "given?"),
            "maximum": ("value", "given?"),
            "distribution": ("value", "given?"),
        },
    ),
    "process": Kind(
        rules=("given", "stop"),
        move_keys=("pick", "when", "random", "weight", "next", "cost", "gain"),
        questions={
            "P": ("event", "given?"),
            "expected_cost": ("given?",),
            "expected_gain": (),
        },
    ),
}

# These arguments of a question are not worked out where it is asked, but on each state.
OVER_THE_STATE = ("event", "value", "given")
CONDITIONS = (
    "given",
    "stop",
    "goal",
    "fail",
    "adaptive",
    "win",
    "lose",
    "draw",
    "when",
    "provided",
)
STUCK = ("loses", "wins", "draws")

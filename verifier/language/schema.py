"""The keys and the questions of each kind of puzzle."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    rules: tuple[str, ...]
    move_keys: tuple[str, ...]
    # Each question's parameters in order. A trailing "?" marks one that may be left out.
    questions: dict[str, tuple[str, ...]]


_ABOUT_STATES = {"always": ("condition", "following?"), "reachable": ("condition?", "following?")}
_ABOUT_PLAY = _ABOUT_STATES | {"valid": ("argument",)}
_ABOUT_THE_END = ("value", "given?", "following?")

KINDS = {
    "strategy": Kind(
        rules=("given", "see", "stop", "goal", "know", "fail", "adaptive"),
        move_keys=("pick", "when", "adversary", "provided", "next", "observe", "cost"),
        questions={
            "solvable": ("within?", "following?"),
            "fewest_moves": ("following?",),
            "least_cost": ("following?",),
            "best_first_moves": (),
            "works": ("plan",),
            "shortest_plans": (),
            "finish_chances": ("plan",),
            **_ABOUT_PLAY,
        },
    ),
    "game": Kind(
        rules=("given", "win", "lose", "draw", "stuck", "see"),
        move_keys=("pick", "when", "random", "weight", "next", "gain", "again"),
        questions={
            "winner": ("after?", "following?"),
            "wins": ("p", "within?", "after?", "following?"),
            "game_length": ("after?", "following?"),
            "winning_moves": ("after?",),
            "nimber": ("after?",),
            "margin": ("after?", "following?"),
            "win_chance": ("p", "after?", "following?"),
            "works": ("strategy",),
            **_ABOUT_PLAY,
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
        rules=("given", "stop", "see"),
        move_keys=("pick", "when", "random", "weight", "next", "observe", "cost", "gain"),
        questions={
            "P": ("event", "given?", "following?"),
            "expected_cost": ("given?", "following?"),
            "expected_gain": ("following?",),
            "E": _ABOUT_THE_END,
            "Var": _ABOUT_THE_END,
            "distribution": _ABOUT_THE_END,
            "cost_variance": ("given?", "following?"),
            **_ABOUT_PLAY,
        },
    ),
}

# These arguments of a question are not worked out where it is asked, but on each state.
OVER_THE_STATE = ("event", "value", "given", "condition")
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
    "again",
)
STUCK = ("loses", "wins", "draws")

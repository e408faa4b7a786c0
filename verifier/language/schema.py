"""The questions of each kind of puzzle."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    # Each question's parameters in order. A trailing "?" marks one that may be left out.
    questions: dict[str, tuple[str, ...]]


_ABOUT_STATES = {"always": ("condition", "following?"), "reachable": ("condition?", "following?")}
_ABOUT_PLAY = _ABOUT_STATES | {"valid": ("argument",)}
_ABOUT_THE_END = ("value", "given?", "following?")

KINDS = {
    "strategy": Kind(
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
        questions={
            "P": ("event", "given?"),
            "E": ("value", "given?"),
            "Var": ("value", "given?"),
            "count": ("event?", "given?"),
            "possible": ("event?", "given?"),
            "minimum": ("value", "given?"),
            "maximum": ("value", "given?"),
            "distribution": ("value", "given?"),
        },
    ),
    "process": Kind(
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

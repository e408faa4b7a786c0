"""The kinds of puzzle, and the questions that each can be asked."""

from __future__ import annotations

_ABOUT_STATES = {"always": ("condition", "following?"), "reachable": ("condition?", "following?")}
_ABOUT_PLAY = _ABOUT_STATES | {"valid": ("argument",)}
_ABOUT_THE_END = ("value", "given?", "following?")

# Each question's parameters in order. A trailing "?" marks one that may be left out.
SIGNATURES: dict[str, dict[str, tuple[str, ...]]] = {
    "strategy": {
        "solvable": ("within?", "following?"),
        "fewest_moves": ("following?",),
        "least_cost": ("following?",),
        "best_first_moves": (),
        "works": ("plan",),
        "shortest_plans": (),
        "finish_chances": ("plan",),
        **_ABOUT_PLAY,
    },
    "game": {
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
    "counting": {
        "P": ("event", "given?"),
        "E": ("value", "given?"),
        "Var": ("value", "given?"),
        "count": ("event?", "given?"),
        "possible": ("event?", "given?"),
        "minimum": ("value", "given?"),
        "maximum": ("value", "given?"),
        "distribution": ("value", "given?"),
    },
    "process": {
        "P": ("event", "given?", "following?"),
        "expected_cost": ("given?", "following?"),
        "expected_gain": ("following?",),
        "E": _ABOUT_THE_END,
        "Var": _ABOUT_THE_END,
        "distribution": _ABOUT_THE_END,
        "cost_variance": ("given?", "following?"),
        **_ABOUT_PLAY,
    },
}
KINDS = tuple(SIGNATURES)

# These arguments of a question are not worked out where it is asked, but on each state.
OVER_THE_STATE = ("event", "value", "given", "condition")

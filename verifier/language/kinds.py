"""The kinds of puzzle, and the table of the questions that each can be asked.

Other modules ask a question for its traits. So a new one about play needs only a row here, and its
meaning in `model/answers.py`.
"""

from __future__ import annotations

from enum import Flag, auto
from typing import NamedTuple


class Trait(Flag):
    OWN_ENGINES = auto()  # its kind has engines and checkers that were made for it
    GRAPHS = auto()  # `model/answers.py` gives it by the values of graphs of play,
    PACKED = auto()  # which packed states can hold
    TAKES_MIXES = auto()  # a rule that it follows may choose at random
    TAKES_FORFEITS = auto()  # a rule that names an illegal move loses, and is not in error
    NO_CHANCE = auto()  # it has no answer in a game with chance or hidden state
    WHO_WINS = auto()
    COSTS = auto()
    THE_END = auto()  # it needs play to end, and to hold no choice
    REACH = auto()  # it is about all the states that play can reach
    ONE_STATE = auto()  # a state can show its answer


class Signature(NamedTuple):
    parameters: tuple[str, ...]  # in order; a trailing "?" marks one that may be left out
    answer: str  # "number", "condition", "moves", "plans", "numbers", "value" or "distribution"
    traits: Trait


_NONE = Trait(0)


def _row(parameters: str, answer: str, traits: Trait = _NONE) -> Signature:
    return Signature(tuple(parameters.split()), answer, traits)


_OWN, _ON_GRAPHS = Trait.OWN_ENGINES, Trait.GRAPHS | Trait.PACKED
_RACE = _OWN | _ON_GRAPHS | Trait.WHO_WINS | Trait.NO_CHANCE
_MEAN = _ON_GRAPHS | Trait.TAKES_MIXES
_ABOUT_ALL_PLAY = {
    "always": _row("condition following?", "condition", Trait.REACH | Trait.PACKED),
    "reachable": _row("condition? following?", "number", Trait.REACH | Trait.PACKED),
    "valid": _row("argument", "condition"),
}

SIGNATURES: dict[str, dict[str, Signature]] = {
    "strategy": {
        "solvable": _row("within? following?", "condition", _OWN | _ON_GRAPHS),
        "fewest_moves": _row("following?", "number", _OWN | _ON_GRAPHS),
        "least_cost": _row("following?", "number", _OWN | _ON_GRAPHS | Trait.COSTS),
        "best_first_moves": _row("", "moves", _OWN),
        "works": _row("plan", "condition", _OWN),
        "shortest_plans": _row("", "plans", _OWN),
        "finish_chances": _row("plan", "numbers", _OWN),
        **_ABOUT_ALL_PLAY,
    },
    "game": {
        "winner": _row("after? following?", "number", _RACE | Trait.TAKES_FORFEITS),
        "wins": _row("p within? after? following?", "condition", _RACE | Trait.TAKES_FORFEITS),
        "game_length": _row("after? following?", "number", _RACE | Trait.TAKES_FORFEITS),
        "winning_moves": _row("after?", "moves", _RACE),
        "nimber": _row("after?", "number", _OWN | Trait.NO_CHANCE),
        "margin": _row("after? following?", "number", _OWN | _MEAN),
        "win_chance": _row(
            "p after? following?", "number", _MEAN | Trait.WHO_WINS | Trait.TAKES_FORFEITS
        ),
        "works": _row("strategy", "condition"),  # which stands for `wins`
        **_ABOUT_ALL_PLAY,
    },
    "counting": {
        "P": _row("event given?", "number", _OWN),
        "E": _row("value given?", "number", _OWN),
        "Var": _row("value given?", "number", _OWN),
        "count": _row("event? given?", "number", _OWN),
        "possible": _row("event? given?", "condition", _OWN | Trait.ONE_STATE),
        "minimum": _row("value given?", "value", _OWN | Trait.ONE_STATE),
        "maximum": _row("value given?", "value", _OWN | Trait.ONE_STATE),
        "distribution": _row("value given?", "distribution", _OWN),
    },
    "process": {
        "P": _row("event given? following?", "number", _MEAN),
        "expected_cost": _row("given? following?", "number", _MEAN | Trait.COSTS),
        "expected_gain": _row("following?", "number", _MEAN),
        "E": _row("value given? following?", "number", _MEAN | Trait.THE_END),
        "Var": _row("value given? following?", "number", _MEAN | Trait.THE_END),
        "distribution": _row("value given? following?", "distribution", _MEAN | Trait.THE_END),
        "cost_variance": _row(
            "given? following?",
            "number",
            Trait.GRAPHS | Trait.TAKES_MIXES | Trait.THE_END | Trait.COSTS,
        ),
        **_ABOUT_ALL_PLAY,
    },
}
KINDS = tuple(SIGNATURES)

# These arguments of a question are not worked out where it is asked, but on each state.
OVER_THE_STATE = ("event", "value", "given", "condition")

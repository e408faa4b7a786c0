"""Every key that a puzzle file may have. The reader and `verifier schema` both go by this table."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from verifier.language.kinds import KINDS


class Sort(Enum):
    TEXT = auto()
    LABEL = auto()  # text, or a whole number that stands for its digits
    KEYWORD = auto()  # one of `options`, in any case
    PLAYER = auto()  # 1 or 2
    VALUE = auto()  # a number, a boolean, a string or a list of them
    EXPRESSION = auto()  # text to be worked out, or a bare value
    CONDITION = auto()  # an expression that is read as true or false
    TABLE = auto()  # with the `keys` that are listed
    NAMED = auto()  # a table of the author's own names, `each` of one sort
    LIST = auto()  # of items, `each` of one sort
    FREE = auto()  # a table of any TOML


class Key(NamedTuple):
    sort: Sort
    about: str
    kinds: tuple[str, ...] = KINDS  # the kinds of puzzle that take it
    needed: tuple[str, ...] = ()  # those that cannot do without it
    options: Mapping[str, tuple[str, ...]] = {}  # of a keyword, by kind; the first is the default
    keys: Mapping[str, Key] = {}
    each: Key | None = None

    @property
    def all_options(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for words in self.options.values() for word in words))

    def keys_for(self, kind: str) -> list[str]:
        return [name for name, key in self.keys.items() if kind in key.kinds]


_STRATEGY, _GAME, _PROCESS = ("strategy",), ("game",), ("process",)
_PLAYED = _STRATEGY + _GAME + _PROCESS


def _named(
    sort: Sort, about: str, kinds: tuple[str, ...] = KINDS, needed: tuple[str, ...] = ()
) -> Key:
    return Key(Sort.NAMED, about, kinds, needed, each=Key(sort, about))


def _tables(
    about: str,
    keys: Mapping[str, Key],
    needed: tuple[str, ...] = (),
    kinds: tuple[str, ...] = _PLAYED,
) -> Key:
    return Key(Sort.NAMED, about, kinds, needed, each=Key(Sort.TABLE, about, keys=keys))


_RULES = {
    "given": Key(Sort.CONDITION, "A condition that narrows the starts."),
    "see": Key(
        Sort.EXPRESSION, "What a player is shown, at the start and after every move.", _PLAYED
    ),
    "stop": Key(
        Sort.CONDITION, "Play ends the moment this holds, at the start too.", _STRATEGY + _PROCESS
    ),
    "goal": Key(
        Sort.CONDITION,
        "The player may end play when this holds in every state still possible.",
        _STRATEGY,
    ),
    "know": Key(
        Sort.EXPRESSION,
        "The player may end play when this has one value over the states still possible.",
        _STRATEGY,
    ),
    "fail": Key(Sort.CONDITION, "Must never hold, at the start either.", _STRATEGY),
    "adaptive": Key(Sort.CONDITION, "If false, the moves are fixed beforehand.", _STRATEGY),
    "win": Key(Sort.CONDITION, "The player who just moved wins if this holds.", _GAME),
    "lose": Key(Sort.CONDITION, "The player who just moved loses if this holds.", _GAME),
    "draw": Key(Sort.CONDITION, "The game is drawn if this holds after a move.", _GAME),
    "stuck": Key(
        Sort.KEYWORD,
        "What becomes of a player with no legal move.",
        _GAME + _PROCESS,
        options={"game": ("loses", "wins", "draws"), "process": ("ends", "fails")},
    ),
}
_MOVE = {
    "pick": _named(Sort.EXPRESSION, "A domain that the player chooses from."),
    "when": Key(Sort.CONDITION, "The move is legal only where this holds."),
    "adversary": _named(Sort.EXPRESSION, "A domain that the adversary chooses from.", _STRATEGY),
    "provided": Key(Sort.CONDITION, "A condition that limits the adversary's choices.", _STRATEGY),
    "random": _named(Sort.EXPRESSION, "A domain that chance draws from.", _GAME + _PROCESS),
    "given": Key(
        Sort.CONDITION,
        "A condition on the whole draw, which is made again until it holds.",
        _GAME + _PROCESS,
    ),
    "weight": Key(
        Sort.EXPRESSION, "Multiplies the chance of the whole draw; 1 by default.", _GAME + _PROCESS
    ),
    "next": _named(Sort.EXPRESSION, "A state variable's new value, worked out from the old state."),
    "observe": Key(Sort.EXPRESSION, "What the player learns from the move.", _STRATEGY + _PROCESS),
    "cost": Key(
        Sort.EXPRESSION, "What the move costs: zero or more, 1 by default.", _STRATEGY + _PROCESS
    ),
    "gain": Key(Sort.EXPRESSION, "Points for the mover; 0 by default.", _GAME + _PROCESS),
    "again": Key(Sort.CONDITION, "If this holds, the mover moves again.", _GAME),
}
_RULE_OF_PLAY = {
    "player": Key(Sort.PLAYER, "Whose strategy this is: 1 or 2.", _GAME, needed=_GAME),
    "play": Key(
        Sort.EXPRESSION, "A move, a set of moves, or weighted({move: weight}).", needed=KINDS
    ),
}
_ARGUMENT = {
    "invariant": Key(Sort.CONDITION, "Holds at every start, and is kept by every move."),
    "decreasing": Key(Sort.EXPRESSION, "A whole number, zero or more, that every move lowers."),
    "following": Key(Sort.TEXT, "The name of the strategy that the argument is about.", _PLAYED),
    "answers": Key(
        Sort.EXPRESSION,
        "The question, or the call of a recursive definition, that `value` answers.",
        needed=("counting",),
    ),
    "value": Key(Sort.EXPRESSION, "The answer from each state.", needed=("counting",)),
    "best": Key(Sort.EXPRESSION, "A hint: a move, or a list of moves to try.", _PLAYED),
    "budget": Key(Sort.EXPRESSION, "In place of `decreasing`, for a walk with no bound.", _PROCESS),
}
_CLAIM = {
    "that": Key(Sort.CONDITION, "The claim, which may ask questions of the puzzle.", needed=KINDS),
    "text": Key(Sort.TEXT, "The claim in words."),
    "expect": Key(
        Sort.KEYWORD,
        "The verdict that is expected.",
        options=dict.fromkeys(KINDS, ("proved", "refuted")),
    ),
    "for": _named(Sort.EXPRESSION, "A parameter's values, for each of which the claim must hold."),
}
FILE = Key(
    Sort.TABLE,
    "A puzzle's rules, and the claims made about it.",
    keys={
        "kind": Key(
            Sort.KEYWORD, "The kind of puzzle.", needed=KINDS, options=dict.fromkeys(KINDS, KINDS)
        ),
        "title": Key(Sort.TEXT, "The puzzle's name in reports."),
        "statement": Key(Sort.TEXT, "The puzzle in words."),
        "source": Key(Sort.TEXT, "Where the puzzle comes from."),
        "id": Key(Sort.LABEL, "The puzzle's id in a bank, which finds its row in `--answers`."),
        "tags": Key(
            Sort.LIST, "Labels by which `--tag` selects files.", each=Key(Sort.TEXT, "A tag.")
        ),
        "picture": Key(Sort.EXPRESSION, "Rows of cells that draw a state. It changes no verdict."),
        "meta": Key(Sort.FREE, "Notes of your own, in any TOML. They change no verdict."),
        "params": _named(Sort.VALUE, "A named value, which `-p` and a claim's `for` can change."),
        "define": _named(Sort.EXPRESSION, "A named expression. A `lambda` makes a function."),
        "state": _named(Sort.EXPRESSION, "A state variable's domain.", needed=_PLAYED),
        "start": _named(Sort.EXPRESSION, "A variable's starting value; without one, any value."),
        "rules": Key(Sort.TABLE, "How play starts and ends, and what is seen.", keys=_RULES),
        "moves": _tables("A move: its choices, when it is legal and what it does.", _MOVE, _PLAYED),
        "strategies": _tables("A way to play, for `following=` and `works`.", _RULE_OF_PLAY),
        "arguments": _tables(
            "Reasoning by an invariant or a formula, which `valid` checks.", _ARGUMENT, kinds=KINDS
        ),
        "claims": Key(
            Sort.LIST,
            "What is to be proved or refuted. Start each with [[claims]].",
            each=Key(Sort.TABLE, "A claim.", keys=_CLAIM),
        ),
    },
)


def key_at(path: tuple[str | int, ...]) -> Key:
    """The entry for a place in a file, such as ("moves", "roll", "cost")."""
    key = FILE
    for step in path:
        key = key.each or key.keys[str(step)]
    return key

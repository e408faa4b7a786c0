"""What every checker shares: its result, its refusal, and how values are written in evidence.

Evidence is plain JSON from a source that is never trusted. A checker reads each number through
`integer` or `index`. Evidence of the wrong shape may raise any look-up error: `judge` rejects it.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar

from verifier.kernel.proofs import COMPILED as COMPILED
from verifier.kernel.proofs import RULES as RULES
from verifier.language.instance import Instance, State
from verifier.language.values import INF, Move, Number, Table, Value, exact, items, kind
from verifier.language.values import Between as Between

Evidence: TypeAlias = Any
T = TypeVar("T")


class Rejected(Exception):
    """The evidence does not show what it should."""


class Finding(NamedTuple):
    """A question's answer, or a Between for it, and what was trusted in checking it."""

    value: Value
    trust: str
    recomputed: bool = False  # by the compiled code that found it


def between(low: Number, high: Number) -> Value:
    """The number itself, once its bounds meet."""
    require(low <= high, "the bounds contradict each other")
    return low if low == high else Between(low, high)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


def integer(data: Evidence) -> int:
    require(type(data) is int, "expected an integer")
    return int(data)


def index(data: Evidence, length: int) -> int:
    if type(data) is not int or not 0 <= data < length:
        raise Rejected("an index is out of range")
    return data


def pick(options: Sequence[T], data: Evidence) -> T:
    return options[index(data, len(options))]


def write_value(value: Value) -> Evidence:
    match kind(value):
        case "list":
            return [write_value(item) for item in items(value)]
        case "set":
            return {"set": write_value(items(value))}
        case "table":
            return {"table": [write_value((key, value[key])) for key in items(value)]}
        case "move":
            return {"move": [value.name, *write_value(value.picks)]}
        case "number" if isinstance(value, float):
            return {"inf": 1 if value > 0 else -1}
        case "number" if value.denominator > 1 or abs(value) >= 2**53:
            # Hexadecimal, since JSON readers round long numbers and Python refuses them.
            return {"ratio": [f"{value.numerator:x}", f"{value.denominator:x}"]}
    return value


def read_value(data: Evidence) -> Value:
    match data:
        case int() | str():
            return data
        case list():
            return tuple(map(read_value, data))
        case {"set": list(members)}:
            return frozenset(map(read_value, members))
        case {"ratio": [str(numerator), str(denominator)]}:
            return exact(Fraction(int(numerator, 16), int(denominator, 16)))
        case {"inf": 1 | -1 as sign}:
            return INF * sign
        case {"table": list(pairs)}:
            return Table(map(read_value, pairs))
        case {"move": [str(name), *picks]}:
            return Move(name, read_value(picks))
    raise Rejected("expected a value")


def read_number(data: Evidence) -> Number:
    number: Number = read_value(data)
    require(kind(number) == "number", "expected a number")
    return number


def read_state(instance: Instance, data: Evidence) -> State:
    state = tuple(map(read_value, data))
    inside = (value in domain for value, domain in zip(state, instance.domains, strict=True))
    require(all(inside), "a state lies outside its domains")
    return state


def read_move(instance: Instance, data: Evidence) -> Move:
    """A move of the right name and arity; whether it is legal is for the checker to ask."""
    move: Move = read_value(data)
    require(len(move.picks) == len(instance.puzzle.moves[move.name].picks), "this is not a move")
    return move

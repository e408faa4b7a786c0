"""How a value of the language is written in JSON, in every version."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from verifier.kernel.evidence import Rejected, require
from verifier.language.values import INF, Move, Number, Table, Value, exact, items, kind


def write_value(value: Value) -> Any:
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


def read_value(data: Any) -> Value:
    # These three are most of a large table, and `match` takes several times as long over them.
    if isinstance(data, (int, str)):
        return data
    if isinstance(data, list):
        return tuple(map(read_value, data))
    if isinstance(data, dict) and (ratio := data.get("ratio")) and ratio[1] == "1":
        return int(ratio[0], 16)
    match data:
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


def read_number(data: Any) -> Number:
    number: Number = read_value(data)
    require(kind(number) == "number", "expected a number")
    return number

"""What residuals come to in one state, worked out in the plainest way."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

from verifier.compile.counting.residuals import Residual
from verifier.kernel.evidence import require
from verifier.language.values import Value


def residual_values(parts: Iterable[Residual], held: Mapping[int, int]) -> dict[Residual, Value]:
    """`parts` has arguments first, and `held` has the number of the item in each variable."""
    found: dict[Residual, Value] = {}
    for part in parts:
        value = found[part] = _value(part, [found[argument] for argument in part.args], held)
        if part.whole:  # every simplification rests on these bounds
            inside = isinstance(value, int) and part.low <= value <= part.high
            require(inside, "a compiled number lies outside its bounds")
    return found


def _value(part: Residual, arguments: Sequence[Value], held: Mapping[int, int]) -> Value:
    match part.op:
        case "const":
            return part.data
        case "leaf":
            variable, profile = part.data
            return profile.values[held[variable]]
        case "shift":
            return part.data + arguments[0]
        case "sum":
            return sum(weight * value for weight, value in zip(part.data, arguments))
        case "step":
            breaks, values = part.data
            return values[bisect_right(breaks, arguments[0])]
        case "min":
            return min(arguments)
        case "max":
            return max(arguments)
        case "ite":
            return arguments[1] if arguments[0] else arguments[2]
    function, _ = part.data
    return function(*arguments)

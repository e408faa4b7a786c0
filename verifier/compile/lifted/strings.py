"""The string that `str` makes of a number, kept as its characters."""

from __future__ import annotations

import string
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from verifier.compile.lifted.digits import digits
from verifier.compile.lifted.total import Rule, are_integers
from verifier.compile.symbolic import (
    Algebra,
    Assembled,
    Entry,
    Symbolic,
    is_plain,
    kind_of,
    make_list,
)
from verifier.compile.terms import Condition, Scalar, integer_bounds, values_of
from verifier.language.values import INF, Value

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted


class SymbolicString(Assembled):
    """Each entry is one character."""

    kind = "string"

    def __init__(self, characters: Symbolic) -> None:
        self.characters = characters

    def packed(self, on: Algebra) -> Scalar:
        return on.graph.apply(_joined, [on.pack(self.characters)])

    def entries(self, on: Algebra) -> Sequence[Entry]:
        return on.entries(self.characters)

    def equals(self, on: Algebra, other: Symbolic) -> Condition | None:
        if kind_of(other) != "string":
            return None
        return on.equal(_codes(on, self), _codes(on, other))

    def merged(self, on: Algebra, condition: Condition, other: Symbolic) -> Symbolic:
        if kind_of(other) != "string":
            return NotImplemented
        return _string(on.merge(condition, self.characters, on.listed(other)))


def _codes(on: Algebra, text: Symbolic) -> Symbolic:
    """Integers are quicker to compare than characters, for a solver and for a scan."""
    return make_list((guard, on.graph.apply(ord, [x])) for guard, x in on.entries(text))


def _joined(characters: Value) -> str:
    return "".join(characters)


def _string(characters: Symbolic) -> Symbolic:
    return _joined(characters) if is_plain(characters) else SymbolicString(characters)


def _str(on: Lifted, x: Symbolic) -> Symbolic:
    if kind_of(x) == "string":
        return x
    if not are_integers(x):
        return NotImplemented
    size = x if integer_bounds(x)[0] >= 0 else on.apply("abs", x)
    spelt = [(guard, on.opaque("str", [digit])) for guard, digit in on.entries(digits(on, size))]
    return _string(make_list([(on.graph.between(x, -INF, -1), "-"), *spelt]))


def _int(on: Lifted, text: Symbolic, *more: Symbolic, base: Symbolic = None) -> Symbolic:
    if more or base is not None:
        return NotImplemented
    entries = on.entries(text)
    if not all(set(values_of(character) or "?") <= set(string.digits) for _, character in entries):
        return NotImplemented
    on.require(on.graph.any(guard for guard, _ in entries))
    number: Symbolic = 0
    for guard, character in entries:
        longer = on.apply("+", on.apply("*", number, 10), on.apply("int", character))
        number = on.merge(guard, longer, number)
    return number


def _plus(on: Lifted, a: Symbolic, b: Symbolic) -> Symbolic:
    if not kind_of(a) == kind_of(b) == "string":
        return NotImplemented
    return _string(make_list([*on.entries(a), *on.entries(b)]))


def _within(on: Lifted, part: Symbolic, whole: Symbolic) -> Symbolic:
    if kind_of(whole) != "string":
        return NotImplemented
    if kind_of(part) != "string":
        return on.opaque("in", [part, whole])
    graph, sought = on.graph, on.aligned(on.listed(part))
    if len(sought) == 1 and sought[0][0] is True:
        return on.holds("in", sought[0][1], on.listed(whole))
    held = on.aligned(on.listed(whole))

    def matches(place: int, character: Symbolic) -> Condition:
        return place < len(held) and graph.all(
            [held[place][0], on.equal(held[place][1], character)]
        )

    return graph.any(
        graph.all(
            graph.any([graph.negate(guard), matches(place, character)])
            for place, (guard, character) in enumerate(sought, start)
        )
        for start in range(len(held) + 1)
    )


def _on_characters(name: str) -> Callable[..., Symbolic]:
    def rule(on: Lifted, text: Symbolic, *more: Symbolic, **named: Symbolic) -> Symbolic:
        if not isinstance(text, SymbolicString):
            return NotImplemented
        result = on.apply(name, text.characters, *more, **named)
        return _string(on.listed(result)) if name == "[:]" else result

    return rule


RULES: dict[str, Rule] = {"str": _str}
SymbolicString.rules = {
    "+": _plus,
    "in": _within,
    "int": _int,
    **{name: _on_characters(name) for name in ("[i]", "[-i]", "[:]")},
}

"""Integers in binary. A word is its literals in two's complement, the lowest first.

The last literal is the sign, which is plainly false for a number that is never negative.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from verifier.bits import members
from verifier.compile.cnf import FALSE, TRUE
from verifier.compile.columns import Bounds
from verifier.compile.constraints.gates import Gates

Word = Sequence[int]
Addend = tuple[int, int]  # a number, and the literal under which it counts


def width_of(bounds: Bounds) -> int:
    """How many digits a word within these bounds has, its sign apart."""
    return max((end if end >= 0 else ~end).bit_length() for end in bounds)


def constant(number: int) -> Word:
    return [TRUE if number >> i & 1 else FALSE for i in range(width_of((number, number)) + 1)]


def fitted(word: Word, bounds: Bounds) -> Word:
    """The same number in the fewest digits, given that it lies within the bounds."""
    *digits, sign = _extended(word, width_of(bounds) + 1)
    return [*digits, sign if bounds[0] < 0 else FALSE]


def _extended(word: Word, length: int) -> Word:
    return [*word[:length], *[word[-1]] * (length - len(word))]


def _paired(a: Word, b: Word) -> list[tuple[int, int]]:
    length = max(len(a), len(b))
    return list(zip(_extended(a, length), _extended(b, length)))


def addends(word: Word, factor: int = 1) -> Iterator[Addend]:
    """Parts that add up to the word times the factor."""
    for place, literal in enumerate(word):
        if literal != FALSE:
            yield (factor if place < len(word) - 1 else -factor) << place, literal


def total(gates: Gates, parts: Iterable[Addend], bounds: Bounds) -> Word:
    """Column addition, modulo a power of two that the bounds cannot reach."""
    length = width_of(bounds) + (bounds[0] < 0)
    columns: list[deque[int]] = [deque() for _ in range(length + 1)]
    offset = 0
    for weight, literal in parts:
        if weight < 0 or literal == TRUE:  # w * x is w - w * (not x)
            offset, weight, literal = offset + weight, -weight, -literal
        for place in members(weight % (1 << length)) if literal != FALSE else ():
            columns[place].append(literal)
    for place in members(offset % (1 << length)):
        columns[place].append(TRUE)
    digits = []
    for place, column in enumerate(columns[:length]):
        while len(column) > 1:
            a, b, c = column.popleft(), column.popleft(), column.popleft() if column else FALSE
            column.append(gates.xor(gates.xor(a, b), c))
            if place + 1 < length:
                columns[place + 1].append(gates.majority(a, b, c))
        digits.append(column[0] if column else FALSE)
    return digits if bounds[0] < 0 else [*digits, FALSE]


def product(gates: Gates, a: Word, b: Word, bounds: Bounds) -> Word:
    parts = [(v * w, gates.all([x, y])) for v, x in addends(a) for w, y in addends(b)]
    return total(gates, parts, bounds)


def division(gates: Gates, a: Word, b: Word, largest: int) -> tuple[Word, Word]:
    """The quotient and the remainder by long division, for a >= 0 and 0 < b <= largest."""
    quotient: list[int] = [FALSE]
    remainder: Word = [FALSE]
    for digit in reversed(a[:-1]):
        remainder = [digit, *remainder]
        fits = at_least(gates, remainder, b)
        quotient.insert(0, fits)
        if fits != FALSE:
            # Where it does not fit, the difference is wrong but unused.
            less = total(gates, [*addends(remainder), *addends(b, -1)], (0, largest - 1))
            remainder = fitted(choose(gates, fits, less, remainder), (0, largest - 1))
    return quotient, remainder


def bitwise(gates: Gates, op: str, a: Word, b: Word) -> Word:
    if op == "xor":
        return [gates.xor(x, y) for x, y in _paired(a, b)]
    return list(map(gates.all if op == "&" else gates.any, _paired(a, b)))


def choose(gates: Gates, test: int, a: Word, b: Word) -> Word:
    return [gates.choose(test, x, y) for x, y in _paired(a, b)]


def equal(gates: Gates, a: Word, b: Word) -> int:
    return gates.all([-gates.xor(x, y) for x, y in _paired(a, b)])


def at_least(gates: Gates, a: Word, b: Word) -> int:
    """The highest place in which they differ decides; for the signs, the other way round."""
    *digits, signs = _paired(a, b)
    enough = TRUE
    for x, y in (*digits, signs[::-1]):
        enough = gates.majority(x, -y, enough)
    return enough

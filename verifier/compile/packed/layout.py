"""A state and a turn as one integer, its *key*.

Each variable slot of the state is a digit, the first being the lowest, and the turn is the highest.
Evidence lists nodes in the order of their keys, so this order is part of the certificate format.

The key of a *chance node* has one more digit, which is the number of its move plus one. Its other
digits are those of a state that leads to it, with 0 for each slot that the move does not read.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import mul

import numpy as np

from verifier.compile.arrays.coding import is_span, is_word, reader_of
from verifier.compile.arrays.program import Worked
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import Scalar, Term, bounds_of, integer_bounds
from verifier.compile.vectors import Array, holding
from verifier.language.errors import Unsupported
from verifier.language.values import Value
from verifier.model.dynamics import SOLO, WON_BY, Situation, Turn
from verifier.model.frozen import Frozen

_KEY_LIMIT = 2**61


@dataclass(frozen=True, eq=False)
class _Digit:
    """The place of a value among a variable's. A stray value, which is never used, gets 0."""

    places: dict[Value, int] | range

    def __call__(self, value: Value) -> int:
        if isinstance(self.places, dict):
            return self.places.get(value, 0)
        inside = isinstance(value, int) and value in self.places
        return value - self.places.start if inside else 0


class Layout(Frozen):
    def __init__(self, rules: CompiledRules) -> None:
        self._rules = rules
        self.variables = tuple(slot for slot in rules.slots if isinstance(slot, Term))
        self.values = tuple(map(_values_of, self.variables))
        self._digits = [
            _Digit(values if isinstance(values, range) else {x: i for i, x in enumerate(values)})
            for values in self.values
        ]
        self._of_digits = list(map(reader_of, self.variables))
        is_game = rules.instance.puzzle.kind == "game"
        self.turns: tuple[Turn, ...] = (1, 2, *WON_BY.values()) if is_game else (SOLO,)
        *strides, self.state_count = accumulate(map(len, self.values), mul, initial=1)
        self._strides, self.key_count = tuple(strides), self.state_count * len(self.turns)
        self.radices = (*map(len, self.values), len(self.turns))
        if self.key_count > _KEY_LIMIT:
            raise Unsupported("a state does not fit in a machine word")

    def key(self, situation: Situation) -> int:
        state, turn = situation
        slots = zip(self._rules.slots, self._rules.encode(state))
        held = [value for slot, value in slots if isinstance(slot, Term)]
        digits = (digit(value) for digit, value in zip(self._digits, held))
        return self.offset(turn) + sum(map(mul, self._strides, digits))

    def offset(self, turn: Turn) -> int:
        return self.turns.index(turn) * self.state_count

    def situation(self, key: int) -> Situation:
        held = {}
        for variable, values in zip(self.variables, self.values):
            key, digit = divmod(key, len(values))
            held[variable] = values[digit]
        row = [held[slot] if isinstance(slot, Term) else slot for slot in self._rules.slots]
        return self._rules.decode(row), self.turns[key]

    def has_room_for(self, move_count: int) -> bool:
        """Whether so many moves can have chance nodes."""
        return self.key_count * (1 + move_count) <= _KEY_LIMIT

    def chance_keys(self, keys: Array, moves: Array, unread: Container[Term]) -> Array:
        found = keys + (moves.astype(np.int64) + 1) * self.key_count
        for variable, stride, radix in zip(self.variables, self._strides, self.radices):
            if variable in unread:
                found -= keys // stride % radix * stride
        return found

    def is_state(self, keys: Array) -> Array:
        return keys < self.key_count

    def unpacked(self, keys: Array) -> Worked:
        """What each variable holds, in each of these keys."""
        rest, held = keys.astype(holding(self.key_count), copy=False), {}
        for variable, values, of_digits in zip(self.variables, self.values, self._of_digits):
            higher = rest // len(values)
            held[variable], rest = of_digits(rest - higher * len(values)), higher
        return held

    def shift(self, after: Sequence[Scalar]) -> Scalar:
        """The term for what a key gains, when the state's slots get these new contents."""
        changes = [new for slot, new in zip(self._rules.slots, after) if isinstance(slot, Term)]
        parts = []
        for place, (old, new) in enumerate(zip(self.variables, changes)):
            if new is not old:
                stride = self._strides[place]
                parts += [(stride, self._digit(place, new)), (-stride, self._digit(place, old))]
        shift = self._rules.graph.sum(parts)
        if not is_word(shift):
            raise Unsupported("a state does not fit in a machine word")
        return shift

    def _digit(self, place: int, x: Scalar) -> Scalar:
        graph, values = self._rules.graph, self.values[place]
        if not (isinstance(values, range) and bounds_of(x)):
            return graph.apply(self._digits[place], [x], (0, len(values) - 1))
        digit = graph.sum([(1, x), (-1, values.start)])
        if max(map(abs, integer_bounds(digit))) <= 2 * len(values):
            return digit
        return graph.extreme("min", [graph.extreme("max", [digit, 0]), len(values) - 1])


def _values_of(variable: Term) -> Sequence[Value]:
    if not is_span(variable):
        return variable.values or ()
    low, high = integer_bounds(variable)
    if high - low >= _KEY_LIMIT:
        raise Unsupported("a state does not fit in a machine word")
    return range(low, high + 1)

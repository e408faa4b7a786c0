"""A state of a strategy puzzle as one integer, its *key*.

What no move changes, such as a secret or a hidden map, is the state's *world*. The worlds that play
can start in are numbered, and that number is the key's lowest digit. So a large map with few
layouts takes few bits. Each other variable of the compiled rules is a digit of its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate
from operator import mul

import numpy as np

from verifier.compile.arrays.coding import is_span, reader_of
from verifier.compile.arrays.program import Program, Worked, holds
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.strategy.choices import Axis, Choices, place_among, places_of
from verifier.compile.symbolic import never
from verifier.compile.terms import Scalar, Term, integer_bounds, variables_of
from verifier.compile.vectors import Array, Vector, coded, holding, weighted_sum
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.model.frozen import Frozen

NO_KEY = -1  # of a state whose world is no start's


class Keys(Frozen):
    def __init__(self, rules: CompiledRules) -> None:
        self._rules, self._reader, self._places = rules, cache(reader_of), cache(places_of)
        moves = rules.instance.puzzle.moves.values()
        changing = [s for s in rules.shapes if any(s.name in rule.updates for rule in moves)]
        starts = _starts(rules, changing)
        digits = [variable for shape in changing for variable in shape.variables]
        fixed = {x: column for x, column in starts.columns.items() if x not in digits}
        is_new_world = np.zeros(starts.count, bool)
        is_new_world[0] = True
        for column in fixed.values():
            is_new_world[1:] |= column[1:] != column[:-1]
        self._worlds = {x: column[is_new_world] for x, column in fixed.items()}
        self.world_count = int(is_new_world.sum())
        sizes = [len(variable.values or ()) for variable in digits]
        *strides, self.count = accumulate(sizes, mul, initial=self.world_count)
        if self.count >= 2**62:
            raise Unsupported("a state does not fit in 62 bits")
        self._strides, self._kind = dict(zip(digits, strides)), holding(self.count)
        parts = [(stride, starts.columns[x]) for x, stride in self._strides.items()]
        self._starts = weighted_sum(0, [(1, is_new_world.cumsum() - 1), *parts], self.count)

    def starts(self) -> Array:
        """Each once, ascending."""
        return np.sort(self._starts)

    def of(self, states: Iterable[State]) -> Array:
        return np.fromiter(map(self._key, states), self._kind)

    def _key(self, state: State) -> int:
        key, world = 0, list[int]()
        for shape, strides, value in zip(self._rules.shapes, self._strides_by_shape, state):
            if strides:
                key += sum(map(mul, strides, self._places(shape, value)))
            else:
                world += self._places(shape, value)
        number = self._world_numbers.get(tuple(world))
        return NO_KEY if number is None else key + number

    @cached_property
    def _strides_by_shape(self) -> list[list[int]]:
        strides = self._strides
        return [[strides[x] for x in s.variables if x in strides] for s in self._rules.shapes]

    @cached_property
    def _world_numbers(self) -> dict[tuple[int, ...], int]:
        rows = zip(*(column.tolist() for column in self._worlds.values()))
        return {row: number for number, row in enumerate(rows)} or {(): 0}

    def reads_the_world(self, x: Scalar) -> bool:
        return any(variable in self._worlds for variable in variables_of([x]))

    def places(self, keys: Array, variables: Iterable[Term]) -> dict[Term, Array]:
        """Of each variable's value among its values."""
        keys = keys.astype(self._kind, copy=False)
        world = cache(lambda: (keys % self.world_count).astype(np.intp))
        return {
            x: self._worlds[x].take(world())
            if x in self._worlds
            else keys // self._strides[x] % len(x.values or ())
            for x in variables
        }

    def inputs(self, keys: Array, program: Program, axis: Axis = (-1,)) -> Worked:
        """Those of the program's that are the state's."""
        read = (x for x in program.inputs if x in self._worlds or x in self._strides)
        return {x: self._reader(x)(c.reshape(axis)) for x, c in self.places(keys, read).items()}

    def states(self, keys: Array) -> list[State]:
        slots = self._rules.slots
        places = self.places(keys, (slot for slot in slots if isinstance(slot, Term)))
        columns = [
            map((slot.values or ()).__getitem__, places[slot].tolist())
            if isinstance(slot, Term)
            else [slot] * len(keys)
            for slot in slots
        ]
        return [self._rules.decode(row[1:]) for row in zip(keys.tolist(), *columns)]

    def without(self, keys: Array, variables: Iterable[Term]) -> Array:
        """With these digits at 0."""
        parts = [(-self._strides[x], place) for x, place in self.places(keys, variables).items()]
        return weighted_sum(0, [(1, keys), *parts], self.count)

    def filled(self, keys: Array, values: Mapping[Term, Vector]) -> Array:
        """The inverse of `without`. The arrays broadcast."""
        parts = [(self._strides[x], _place(x, held)) for x, held in values.items()]
        return weighted_sum(0, [(1, keys), *parts], self.count)


def _starts(rules: CompiledRules, changing: Sequence[Shape]) -> Choices:
    """Those of one world come together."""
    instance, given = rules.instance, rules.condition("given", default=True)
    pairs = sorted(zip(rules.shapes, instance.start_domains), key=lambda x: x[0] in changing)
    shapes, domains = zip(*pairs)
    choose = partial(Choices, shapes, domains=domains)
    if not never(given.fails):
        every = choose(True)
        if holds(Program([given.fails]).run(every.inputs((-1,))), given.fails).any():
            list(instance.starts())
            raise Unsupported("the compiled `given` fails, where the evaluator does not")
    starts = choose(given.value)
    if never(given.value) or not starts.count:
        next(instance.starts())
        raise Unsupported("the compiled `given` leaves no start, where the evaluator has one")
    return starts


def _place(variable: Term, held: Vector) -> Array:
    """Any will do for a value that is not the variable's, which only an illegal move gives."""
    if held.values is None and variable.boolean:
        return held.array & 1
    if held.values is None and is_span(variable) and integer_bounds(variable)[0] == 0:
        highest = min(integer_bounds(variable)[1], np.iinfo(held.array.dtype).max)
        return np.asarray(held.array.clip(0, highest))
    places = place_among(variable)
    values, codes = coded(held)
    return np.array([places.get(value, 0) for value in values], holding(len(places))).take(codes)

"""Gates that are given by the cases in which they are on and off."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Sequence

from verifier.compile.cnf import FALSE, TRUE, Cnf

Cube = Sequence[int]  # literals that all hold
_CERTAIN = frozenset([TRUE])


class Gates(Cnf):
    """A gate's clauses begin with its own literal, and come after those of its inputs."""

    def __init__(self) -> None:
        super().__init__()
        self._shared: dict[Hashable, int] = {}

    def define(self, on: Iterable[Cube], off: Iterable[Cube]) -> int:
        """True where a cube of `on` holds, and false where one of `off` does. In every model of the
        earlier definitions, exactly one of the two must apply."""
        sides = [[cube for cube in side if FALSE not in cube] for side in (on, off)]
        for sign, cubes in zip((1, -1), sides):
            if any(map(_CERTAIN.issuperset, cubes)):
                return sign * TRUE
        for sign, cubes in zip((1, -1), sides):
            if len(cubes) < 2:
                return sign * (self.all(cubes[0]) if cubes else FALSE)
        gate = self.fresh()
        for head, cubes in zip((gate, -gate), sides):
            for cube in cubes:
                self.add(head, *map(operator.neg, cube))
        return gate

    def _once(self, key: Hashable, on: Iterable[Cube], off: Iterable[Cube]) -> int:
        if key not in self._shared:
            self._shared[key] = self.define(on, off)
        return self._shared[key]

    def xor(self, a: int, b: int) -> int:
        sign = 1 if (a > 0) == (b > 0) else -1
        a, b = sorted((abs(a), abs(b)))
        if a == b:
            return sign * FALSE
        return sign * self._once(("xor", a, b), [(a, -b), (-a, b)], [(a, b), (-a, -b)])

    def majority(self, *three: int) -> int:
        a, b, c = sorted(three)
        on, off = [(a, b), (a, c), (b, c)], [(-a, -b), (-a, -c), (-b, -c)]
        return self._once(("majority", a, b, c), on, off)

    def choose(self, test: int, a: int, b: int) -> int:
        if a == b or abs(test) == TRUE:
            return b if test == FALSE else a
        if FALSE in (a, b):
            return self.any([self.all([test, a]), self.all([-test, b])])
        if TRUE in (a, b):
            return -self.choose(test, -a, -b)
        on, off = [(test, a), (-test, b), (a, b)], [(test, -a), (-test, -b), (-a, -b)]
        return self._once(("choose", test, a, b), on, off)

"""A variable as literals, in one of three encodings that its number of values decides."""

from __future__ import annotations

import itertools
from collections.abc import Container

from verifier.compile import thresholds
from verifier.compile.cnf import FALSE, TRUE
from verifier.compile.constraints import words
from verifier.compile.constraints.gates import Gates
from verifier.compile.terms import Term, integer_bounds
from verifier.language.values import Value, order, show


class Variable:
    """`literals` are its own. Their models are just the `spelling` of each value."""

    literals: list[int]

    def spelling(self, value: Value) -> list[int]:
        """Each of `literals` or its negation, whichever holds."""
        raise NotImplementedError

    def value(self, model: Container[int]) -> Value:
        raise NotImplementedError


class Direct(Variable):
    """A literal for each value: the variable has that value."""

    def __init__(self, gates: Gates, term: Term) -> None:
        values = term.values or ()
        names = [f"{term.data} = {show(value)}" for value in values]
        if len(values) == 2:
            self.literals = [gates.fresh(names[1])]
            self.cases = dict(zip(values, (-self.literals[0], self.literals[0])))
            return
        self.literals = list(map(gates.fresh, names))
        self.cases = dict(zip(values, self.literals))
        gates.add(*self.literals)
        for a, b in itertools.combinations(self.literals, 2):
            gates.add(-a, -b)

    def spelling(self, value: Value) -> list[int]:
        return [x if x == self.cases[value] else -x for x in self.literals]

    def value(self, model: Container[int]) -> Value:
        return next(value for value, literal in self.cases.items() if literal in model)


class Ordered(Variable):
    """A literal for each value but the least: the variable is at least that."""

    def __init__(self, gates: Gates, term: Term) -> None:
        self._values = sorted(term.values or (), key=None if term.bounds else order)
        self._places = {value: place for place, value in enumerate(self._values)}
        self.literals = [gates.fresh(f"{term.data} >= {show(v)}") for v in self._values[1:]]
        self._rungs = [TRUE, *self.literals, FALSE]
        for lower, higher in itertools.pairwise(self.literals):
            gates.add(lower, -higher)

    def rungs(self, value: Value) -> list[int]:
        """Whether it is at least this value, and whether it is more."""
        return self._rungs[self._places[value] : self._places[value] + 2]

    def spelling(self, value: Value) -> list[int]:
        return [x if i < self._places[value] else -x for i, x in enumerate(self.literals)]

    def value(self, model: Container[int]) -> Value:
        return self._values[sum(literal in model for literal in self.literals)]


class Binary(Variable):
    """A literal for each binary digit."""

    def __init__(self, gates: Gates, term: Term) -> None:
        low, high = bounds = integer_bounds(term)
        places = range(words.width_of(bounds) + (low < 0))
        self.literals = [gates.fresh(f"{term.data}, bit {place}") for place in places]
        self.word = self.literals if low < 0 else [*self.literals, FALSE]
        gates.add(words.at_least(gates, self.word, words.constant(low)))
        gates.add(words.at_least(gates, words.constant(high), self.word))

    def spelling(self, value: Value) -> list[int]:
        return [x if value >> place & 1 else -x for place, x in enumerate(self.literals)]

    def value(self, model: Container[int]) -> Value:
        return sum(weight for weight, literal in words.addends(self.word) if literal in model)


def encoded(gates: Gates, term: Term) -> Variable:
    if term.values is None:
        return Binary(gates, term)
    return (Direct if len(term.values) <= thresholds.DIRECT_LIMIT else Ordered)(gates, term)

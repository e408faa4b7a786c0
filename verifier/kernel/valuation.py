"""What terms and symbolic values come to in one state, worked out in the plainest way."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from verifier.compile.lifted.tables import SymbolicTable
from verifier.compile.lifted.total import Fails, TotalOperation
from verifier.compile.lifted.unlisted import UnlistedSet
from verifier.compile.symbolic import Compound, Symbolic, SymbolicList, SymbolicSet
from verifier.compile.terms import Term, cone, integer_bounds
from verifier.language.values import Table, Value

_LARGEST_ARGUMENT = 10_000


class NotComparable(Exception):
    """Such as a function, or a list that was never opened up. What is made of it is compared."""


def any_value_of_term(variable: Term, random: Random) -> Value:
    if variable.values:
        return random.choice(variable.values)
    return random.randint(*integer_bounds(variable))


def _may_be_dear(term: Term, arguments: list[Value]) -> bool:
    """A sample holds states that play never reaches, and `factorial` of a wide number can take
    minutes there. Such a term is the evaluator's own code, so little is lost."""
    operation = term.data.attempt if isinstance(term.data, Fails) else term.data
    if not isinstance(operation, TotalOperation) or operation.name == "/":
        return False
    return any(isinstance(x, int) and abs(x) > _LARGEST_ARGUMENT for x in arguments)


class Valuation:
    """Symbolic values in one state. Any other variable, such as a pick's, gets a random value.
    One that `is_wary` declines what `_may_be_dear`."""

    def __init__(
        self, assignment: Mapping[Term, Value], random: Random, is_wary: bool = True
    ) -> None:
        self._known: dict[Term, Value] = dict(assignment)
        self._compounds: dict[Compound, Value] = {}
        self._random, self._is_wary = random, is_wary
        self.work = 0

    def of(self, x: Symbolic) -> Value:
        if isinstance(x, Term):
            if x not in self._known:
                self._work_out(x)
            return self._known[x]
        if isinstance(x, Compound):
            if x not in self._compounds:
                self._compounds[x] = self._compound(x)
            return self._compounds[x]
        return x

    def _work_out(self, root: Term) -> None:
        known = self._known
        for term in cone([root], known):
            self.work += 1
            if term.op == "var":
                known[term] = any_value_of_term(term, self._random)
                continue
            arguments = [known[argument] for argument in term.args]
            if self._is_wary and _may_be_dear(term, arguments):
                raise NotComparable
            known[term] = term.once(arguments)

    def _compound(self, x: Compound) -> Value:
        if isinstance(x, SymbolicTable):
            return Table({key: self.of(part) for key, part in x.parts.items()})
        if isinstance(x, UnlistedSet):
            return frozenset(self._compound(SymbolicList(x.source)))
        if type(x) is SymbolicSet:
            self.work += len(x.members) // 4
            return frozenset(member for member, guard in x.members.items() if self.of(guard))
        if type(x) is SymbolicList:
            self.work += len(x.entries) // 4
            return tuple(self.of(item) for guard, item in x.entries if self.of(guard))
        raise NotComparable

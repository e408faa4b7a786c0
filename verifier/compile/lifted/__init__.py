"""The operations of the language, lifted to symbolic values.

Every operation can be lifted by `opaque`, which calls the evaluator's own code and is therefore
right by construction. The rules in the other modules only expose structure that solvers
can use. Each applies where the kinds of its arguments are known, or else returns NotImplemented.

    total                              the evaluator's operations, as functions that never fail
    operators, comparisons             arithmetic, sets, indexing and `==`
    functions, walks                   the functions of lists and sets
    digits, strings                    digits, primes and rounding, and `str` of a number
    wide_integers, integer_functions   integers with too many values for a table
    ratios, quotients, roots           fractions and square roots likewise
    tables, unlisted                   tables in parts, and ranges and sets that are not listed
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from verifier.compile.graph import TermGraph
from verifier.compile.lifted import (
    comparisons,
    digits,
    functions,
    integer_functions,
    operators,
    quotients,
    ratios,
    roots,
    strings,
    tables,
    unlisted,
    walks,
    wide_integers,
)
from verifier.compile.lifted.ratios import Ratio
from verifier.compile.lifted.total import (
    FAILED,
    Fails,
    Rule,
    TotalOperation,
    Undefined,
)
from verifier.compile.symbolic import Algebra, Assembled, Entry, Symbolic, is_plain, is_walked
from verifier.compile.terms import Condition, Scalar, Term
from verifier.language.operations import OPERATIONS
from verifier.language.values import Value

_MOST_PARTICULAR_FIRST = (
    unlisted, quotients, ratios, integer_functions, wide_integers, comparisons,
    operators, functions, digits, roots, strings, tables, walks,
)  # fmt: skip
_RULES: dict[str, list[Rule]] = {
    name: [module.RULES[name] for module in _MOST_PARTICULAR_FIRST if name in module.RULES]
    for name in OPERATIONS
}
# These take a string as the list of its characters, and a table as the list of its keys.
_WALKING_EACH = ("[*]", "product", "zip")
_WALKING_ONE = ("max", "min")
_WALKING_THE_FIRST = (
    "all", "any", "combinations", "enumerate", "index", "len", "list", "mean", "next", "pairwise",
    "prod", "reversed", "set", "sorted", "sum", "tally", "tuple",
)  # fmt: skip


def _walks(name: str, place: int, count: int) -> bool:
    if name in _WALKING_ONE:
        return count == 1
    return name in _WALKING_EACH or (place == 0 and name in _WALKING_THE_FIRST)


class Lifted(Algebra):
    """`fail` is told the condition under which each operation has no value."""

    def __init__(self, graph: TermGraph, fail: Callable[[Condition], None]) -> None:
        super().__init__(graph)
        self.fail = fail
        self.sums: dict[Term, Ratio] = {}  # what each tabulated sum of fractions equals
        self.distinct: dict[Term, Sequence[Entry]] = {}  # the xs of each term `len(set(xs))`

    def apply(self, name: str, *arguments: Symbolic, **named: Symbolic) -> Symbolic:
        for place, x in enumerate(arguments):
            if is_walked(x) and _walks(name, place, len(arguments)):
                listed = (*arguments[:place], self.listed(x), *arguments[place + 1 :])
                return self.apply(name, *listed, **named)
            if isinstance(x, Assembled) and name in x.rules:
                result = x.rules[name](self, *arguments, **named)
                if result is not NotImplemented:
                    return result
        every = [*arguments, *named.values()]
        if not all(map(is_plain, every)):
            for rule in _RULES[name]:
                result = rule(self, *arguments, **named)
                if result is not NotImplemented:
                    return result
        return self.opaque(name, every, tuple(named))

    def holds(self, symbol: str, a: Symbolic, b: Symbolic) -> Condition:
        """`apply`, for a comparison or `in`."""
        return self.graph.truth(self.apply(symbol, a, b))

    def opaque(
        self, name: str, arguments: Sequence[Symbolic], keywords: tuple[str, ...] = ()
    ) -> Symbolic:
        graph, attempt = self.graph, TotalOperation(name, keywords, FAILED)
        if all(map(is_plain, arguments)):
            if (result := attempt(*arguments)) is FAILED:
                raise self.undefined()
            return result
        packed = [self.pack(argument) for argument in arguments]
        found = graph.columns(packed)
        cases = zip(*found[1]) if found else graph.cases(packed)
        if cases is None:
            self.fail(graph.apply(Fails(attempt), packed, (0, 1)))
            return graph.apply(TotalOperation(name, keywords, 0), packed)
        results = list(itertools.starmap(attempt, cases))
        fallback = next((result for result in results if result is not FAILED), FAILED)
        if fallback is FAILED:
            raise self.undefined()
        if any(result is FAILED for result in results):
            self.fail(graph.apply(Fails(attempt), packed))
        if found:
            return graph.lookup(found[0], (fallback if r is FAILED else r for r in results))
        return graph.apply(TotalOperation(name, keywords, fallback), packed)

    def entries(self, x: Symbolic) -> Sequence[Entry]:
        return x.source if isinstance(x, unlisted.AscendingSet) else super().entries(x)

    def candidates(self, collection: Symbolic) -> Value:
        hull = unlisted.hull_of(self, collection)
        return super().candidates(collection) if hull is None else hull

    def merge(self, condition: Condition, a: Symbolic, b: Symbolic) -> Symbolic:
        if isinstance(condition, Term):
            merged = quotients.merged(self, condition, a, b)
            if merged is not NotImplemented:
                return merged
        return super().merge(condition, a, b)

    def equal(self, a: Symbolic, b: Symbolic) -> Condition:
        same = quotients.equal(self, a, b)
        return super().equal(a, b) if same is NotImplemented else self.graph.truth(same)

    def truth(self, x: Symbolic) -> Condition:
        return self.graph.negate(self.equal(x, 0)) if quotients.is_quotient(x) else super().truth(x)

    def undefined(self) -> Undefined:
        self.fail(True)
        return Undefined()

    def require(self, condition: Condition) -> None:
        if not isinstance(condition, Term) and not condition:
            raise self.undefined()
        self.fail(self.graph.negate(condition))

    def require_index(self, index: Scalar, entries: Sequence[Entry]) -> None:
        inside = self.holds("<", index, self.count(entries))
        self.require(self.graph.all([self.graph.between(index, 0, len(entries) - 1), inside]))

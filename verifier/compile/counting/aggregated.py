"""The tally of a question that reads its arrays only through `aggregates`.

The items of the arrays are independent. So the ways to reach each total are the coefficients of a
product of powers, and several totals are one, written in mixed radix. The ways in which a best is
at most b are found by leaving out the values above b, and differences of those give the ways in
which it is b. Variables that are not arrays are gone through, one case at a time.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verifier.compile.counting.aggregates import Aggregate, Draws, Reader
from verifier.compile.counting.inlining import Inliner, constant
from verifier.compile.counting.powers import (
    Series,
    by_distinct_values,
    by_ranked_total,
    product_of_powers,
)
from verifier.language.domains import Arrays, weighed_rows
from verifier.language.errors import Failure, OverLimit, PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.setting import Scope
from verifier.language.tree import STATE, Node
from verifier.language.values import Value
from verifier.model.tallies import Tally, Valueless, tally_of

_MOST_VALUES = 20_000  # of one item
_MOST_CASES = 2_000
Readings = dict[str, int]  # each aggregate's value, by the name of its stand-in


class Rewriting(NamedTuple):
    """A part of the question, with its local names, and the same in terms of the stand-ins."""

    written: Node
    bound: Mapping[str, Value]
    rewritten: Node


class AggregatedQuestion:
    def __init__(self, question: Question) -> None:
        self.question, instance = question, question.instance
        domains = dict(zip(instance.variables, instance.start_domains))
        arrays = {name: d for name, d in domains.items() if isinstance(d, Arrays) and d.length}
        self._others = {name: d for name, d in domains.items() if name not in arrays}
        self.case_count = math.prod(domain.unweighted_size for domain in self._others.values())
        values = (array.element.unweighted_size for array in arrays.values())
        if not arrays or self.case_count > _MOST_CASES or max(values) > _MOST_VALUES:
            raise Unsupported("this is not about arrays of items with few values")
        self.arrays = {}
        for name, array in arrays.items():
            ways = tally_of(array.element.weighed())
            self.arrays[name] = Draws(array.length, tuple(ways), tuple(ways.values()))

    def cases(self) -> Iterator[tuple[Case, int]]:
        """One for each way to choose the other variables, with its weight."""
        for row, weight in weighed_rows(list(self._others.values())):
            yield Case(self, dict(zip(self._others, row))), weight

    def case_of(self, state: State) -> Case:
        named = dict(zip(self.question.instance.variables, state))
        return Case(self, {name: named[name] for name in self._others})

    def tally(self) -> Tally:
        parts = ((case.tally(), weight) for case, weight in self.cases())
        return tally_of((value, n * weight) for part, weight in parts for value, n in part.items())


class Case:
    """The question, where the variables that are not arrays have these values."""

    def __init__(self, whole: AggregatedQuestion, known: Mapping[str, Value]) -> None:
        self.known, self.arrays, self._instance = known, whole.arrays, whole.question.instance
        lengths = {name: array.length for name, array in self.arrays.items()}
        inliner = Inliner(self._instance, known, lengths)
        reader = Reader(self._instance, self.arrays)
        self.parts: list[Rewriting] = []  # for the guard

        def read(node: Node, bound: Mapping[str, Value]) -> Node:
            # A claim's comparisons are searched for numerals, which only the evaluator can do.
            if node.asks or self._instance.may_spell_numbers:
                raise Unsupported("it holds a question, or strings that look like numbers")
            names = {name: constant(value, node) for name, value in bound.items()}
            try:
                whole = reader.rewritten(inliner.inlined(node, names))
                for part in _parts_reading_the_state(node):
                    if new := reader.rewritings.get(inliner.inlined(part, names)):
                        self.parts.append(Rewriting(part, bound, new))
            except (PuzzleError, Failure, OverLimit):
                raise Unsupported("an expression may fail") from None
            return whole

        rule = self._instance.puzzle.rules.get("given")
        self._conditions = [read(rule, {})] if rule else []
        self._roles = {role: read(x.node, x.bound) for role, x in whole.question.arguments.items()}
        self._conditions += [self._roles["given"]] if "given" in self._roles else []
        self.aggregates, self.written = reader.found, list(reader.written)
        self.totals, self.bests, self.distincts, self.rankeds = (
            [x for x in self.aggregates if x.op == op]
            for op in ("total", "best", "distinct", "ranked")
        )
        uses = Counter(array for x in self.aggregates for array, _ in x.scores)
        self._apart = {array for x in (*self.distincts, *self.rankeds) for array, _ in x.scores}
        if any(uses[array] > 1 for array in self._apart):
            raise Unsupported("an array's values are ranked or told apart, and more is asked of it")

    def readings_in(self, state: State) -> Readings:
        named, readings = dict(zip(self._instance.variables, state)), {}
        for aggregate, name in self.aggregates.items():
            scores: list[int] = []
            for array, row in aggregate.scores:
                scores += map(dict(zip(self.arrays[array].values, row)).__getitem__, named[array])
            every = {"total": sum(scores), "best": max(scores), "distinct": len(set(scores) - {0})}
            every["ranked"] = sum(map(sorted(scores, reverse=True).__getitem__, aggregate.ranks))
            readings[name] = every[aggregate.op]
        return readings

    def scope(self, readings: Readings) -> Scope:
        return self._instance.scope() | {STATE + name: x for name, x in readings.items()}

    def value(self, readings: Readings) -> Value:
        """As `tallies.value_at` has it, in every state with these readings."""
        scope = self.scope(readings)
        try:
            if not all(self._instance.datum(condition, scope) for condition in self._conditions):
                return Valueless.EXCLUDED
            if "value" in self._roles:
                return self._instance.datum(self._roles["value"], scope)
            event = self._roles.get("event")
            return not event or bool(self._instance.datum(event, scope))
        except (PuzzleError, OverLimit):
            return Valueless.FAILS

    def tally(self) -> Tally:
        apart = [list(self._distinct_counts(aggregate)) for aggregate in self.distincts]
        apart += [list(self._ranked_counts(aggregate)) for aggregate in self.rankeds]
        tally: Tally = {}
        for readings, ways in self._totals_and_bests():
            for counts in itertools.product(*apart):
                value = self.value(readings | dict(reading for reading, _ in counts))
                tally[value] = tally.get(value, 0) + math.prod((n for _, n in counts), start=ways)
        return {value: n for value, n in tally.items() if n}

    def _distinct_counts(self, aggregate: Aggregate) -> Iterator[tuple[tuple[str, int], int]]:
        ((name, scores),) = aggregate.scores
        ways = tally_of(zip(scores, self.arrays[name].ways))
        idle = ways.pop(0, 0)
        for count, n in by_distinct_values(ways.values(), idle, self.arrays[name].length).items():
            yield (self.aggregates[aggregate], count), n

    def _ranked_counts(self, aggregate: Aggregate) -> Iterator[tuple[tuple[str, int], int]]:
        ((name, scores),) = aggregate.scores
        ways = sorted(tally_of(zip(scores, self.arrays[name].ways)).items(), reverse=True)
        for total, n in by_ranked_total(tuple(ways), self.arrays[name].length, aggregate.ranks):
            yield (self.aggregates[aggregate], total), n

    def _totals_and_bests(self) -> Iterator[tuple[Readings, int]]:
        """Some ways are negative. Those of readings that no state has add up to nothing."""
        spans = [self.span(total) for total in self.totals]
        for bests in itertools.product(*map(self.span, self.bests)):
            for lowered in itertools.product((0, 1), repeat=len(bests)):
                ceilings = [best - by for best, by in zip(bests, lowered)]
                for exponent, ways in product_of_powers(self.factors(ceilings)):
                    readings = dict(zip(map(self.aggregates.__getitem__, self.bests), bests))
                    for total, span in zip(self.totals, spans):
                        exponent, digit = divmod(exponent, len(span))
                        readings[self.aggregates[total]] = span[digit]
                    yield readings, -ways if sum(lowered) % 2 else ways

    def span(self, aggregate: Aggregate) -> range:
        """All that a total or a best can be."""
        rows = [(self.arrays[array].length, row) for array, row in aggregate.scores]
        if aggregate.op == "best":
            return range(max(min(row) for _, row in rows), max(max(row) for _, row in rows) + 1)
        return range(sum(n * min(row) for n, row in rows), sum(n * max(row) for n, row in rows) + 1)

    def factors(self, ceilings: Sequence[int]) -> list[tuple[Series, int]]:
        """For each array, the ways for one item to add to the totals, and how many items do so."""
        found: list[tuple[Series, int]] = []
        for name in sorted(self.arrays.keys() - self._apart):
            array = self.arrays[name]
            exponents, radix = [0] * len(array.values), 1
            for total in self.totals:
                if row := dict(total.scores).get(name):
                    least = min(row)
                    exponents = [e + radix * (x - least) for e, x in zip(exponents, row)]
                radix *= len(self.span(total))
            ways = list(array.ways)
            for best, ceiling in zip(self.bests, ceilings):
                if row := dict(best.scores).get(name):
                    ways = [n if x <= ceiling else 0 for n, x in zip(ways, row)]
            found.append((tally_of((e, n) for e, n in zip(exponents, ways) if n), array.length))
        return found


def _parts_reading_the_state(root: Node) -> list[Node]:
    """Those that lie outside every loop and function, and so have one value in a state."""
    parts, seen = [], set()
    pending = [root]
    while pending:
        node = pending.pop()
        if node.reads and node.op not in ("for", "lambda") and node not in seen:
            seen.add(node)
            parts.append(node)
            pending += node.parts
    return parts

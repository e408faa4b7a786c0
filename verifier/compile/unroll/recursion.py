"""What makes the unrolling of a recursive function end.

A call is tabulated if the evaluator can try all its arguments. Otherwise its body is unrolled, and
that stops where plain values or bounds decide, or where `Descent` shows that it may.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from verifier.compile.graph import TermGraph
from verifier.compile.lifted import Lifted
from verifier.compile.lifted.total import FAILED
from verifier.compile.symbolic import Symbolic, SymbolicList, SymbolicSet, is_plain, never
from verifier.compile.terms import Condition, Term, base_of, conjuncts
from verifier.language.closures import Recursive
from verifier.language.errors import Failure, OverLimit, PuzzleError
from verifier.language.remembering import exactly
from verifier.language.values import Value, require_data

CallRow = tuple[Value, ...]


def likeness(x: Symbolic) -> Hashable:
    """Equal only for symbolic values that are the same in every state."""
    if type(x) is SymbolicList:
        return "list", tuple((exactly(guard), likeness(item)) for guard, item in x.entries)
    if type(x) is SymbolicSet:
        return "set", tuple(
            (exactly(member), exactly(guard)) for member, guard in x.members.items()
        )
    return "value", exactly(x)


class Descent(NamedTuple):
    """The recursive calls that are under way, and what must hold for all of them to be."""

    depth: int
    reached: Condition
    # Calls that differ only in terms: how many there are, and all that each of those terms can be.
    alike: dict[Hashable, tuple[int, list[frozenset[Value]]]]

    def into(
        self,
        graph: TermGraph,
        path: Sequence[Condition],
        function: object,
        arguments: list[Symbolic],
    ) -> Descent | None:
        """One call deeper, or None if the call may be taken to fail. Either no state comes this
        way, or there are more calls than different arguments: one waits for itself, for ever."""
        reached = graph.all([self.reached, *path])
        if never(reached):
            return None
        terms, alike = [x for x in arguments if isinstance(x, Term)], self.alike
        if all(term.values for term in terms):
            form = id(function), *(None if isinstance(x, Term) else likeness(x) for x in arguments)
            calls, earlier = alike.get(form, (0, [frozenset()] * len(terms)))
            held = [values.union(term.values or ()) for values, term in zip(earlier, terms)]
            if calls >= math.prod(map(len, held)):
                return None
            alike = alike | {form: (calls + 1, held)}
        return Descent(self.depth + 1, reached, alike)


NO_CALLS = Descent(0, True, {})


def cases_to_try(
    graph: TermGraph, path: Sequence[Condition], arguments: list[Symbolic]
) -> list[CallRow] | None:
    """What the terms among the arguments can be on this path, if that is few enough to list."""
    terms = [x for x in arguments if not is_plain(x)]
    if not all(isinstance(x, Term) for x in terms):
        return None
    if not terms:
        return [()]
    if not (found := graph.columns(terms)):
        cases = graph.cases(terms)
        return None if cases is None else list(cases)
    # Off the path the call may well never end, which is slow to find out.
    tests = [
        c for c in conjuncts(graph.all(path)) if isinstance(c, Term) and base_of(c) is found[0]
    ]
    _, columns = graph.columns([*terms, *tests]) or found
    rows = (row[: len(terms)] for row in zip(*columns) if all(row[len(terms) :]))
    return list(dict.fromkeys(rows))


def tabulated(
    on: Lifted, function: Recursive, arguments: list[Symbolic], cases: list[CallRow]
) -> Symbolic:
    results = {case: _result(on.graph, function, arguments, case) for case in cases}
    good = {case: result for case, result in results.items() if result is not FAILED}
    if not good:
        raise on.undefined()
    terms = [x for x in arguments if isinstance(x, Term)]
    if not terms:
        return good[()]
    if len(good) < len(results):
        on.fail(on.graph.apply(_look_up(dict.fromkeys(good, False), True), terms))
    return on.graph.apply(_look_up(good, require_data(tuple(good.values()))[0]), terms)


def _result(
    graph: TermGraph, function: Recursive, arguments: list[Symbolic], case: CallRow
) -> Value:
    held = iter(case)
    try:
        return function(*(next(held) if isinstance(x, Term) else x for x in arguments))
    except (Failure, PuzzleError):
        return FAILED
    except OverLimit as limit:
        graph.meet_limit(limit)
        return FAILED


def _look_up(results: dict[CallRow, Value], otherwise: Value) -> Callable[..., Value]:
    return lambda *case: results.get(case, otherwise)

"""Reasoning about conditions, enough to see the shape of a game however it is worded."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from operator import ge, le, not_
from typing import NamedTuple

from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import confined, substituted
from verifier.compile.terms import Condition, Scalar, Term, base_of, cone, variables_of
from verifier.language.values import Value


class Atom(NamedTuple):
    """The variable has one of these values."""

    variable: Term
    allowed: frozenset[Value]


def open_conjuncts(condition: Condition) -> tuple[Term, ...]:
    """The condition must not be plainly false."""
    if not isinstance(condition, Term):
        return ()
    return condition.args if condition.op == "and" else (condition,)


def atoms_of(condition: Term) -> list[Atom] | None:
    """Atoms whose conjunction is the condition, if it is seen to be one."""
    atoms = []
    pending = [Atom(condition, frozenset([True]))]
    while pending:
        term, allowed = pending.pop()
        if term.op == "var":
            atoms.append(Atom(term, allowed))
        elif term.op in ("map", "not"):
            (base,) = term.args
            result = term.table.__getitem__ if term.op == "map" else not_
            passing = [x for x in base.values or () if result(x) in allowed]
            pending.append(Atom(base, frozenset(passing)))
        elif term.op == "and" and allowed == {True}:
            pending += [Atom(part, allowed) for part in term.args]
        elif term.op in ("min", "max") and (limit := _limit(term, allowed)):
            pending += [
                Atom(part, frozenset(filter(limit, part.values or ())))
                for part in term.args
                if part.op != "const"
            ]
        elif term.op == "sum" and term.bounds and any(allowed == {x} for x in term.bounds):
            # A sum is at an extreme exactly when each summand is, as in `len(overlap) == 0`.
            greatest = allowed == {term.bounds[1]}
            for weight, part in zip(term.data[1], term.args):
                low, high = part.bounds or (0, 0)
                pending.append(Atom(part, frozenset([high if (weight > 0) == greatest else low])))
        else:
            return None
    return atoms


def _limit(term: Term, allowed: frozenset[Value]) -> Callable[[Value], bool] | None:
    """The test that each argument must pass, if `allowed` is a floor on a minimum or a ceiling on
    a maximum. A constant argument passes it, since no value of the term lies beyond that."""
    if not (allowed and term.values):
        return None
    passes = partial(le, min(allowed)) if term.op == "min" else partial(ge, max(allowed))
    listed = all(part.values for part in term.args)
    return passes if listed and allowed == set(filter(passes, term.values)) else None


def narrowed(atoms: Iterable[Atom]) -> dict[Term, frozenset[Value]]:
    """What the atoms leave to each of their variables."""
    left: dict[Term, frozenset[Value]] = {}
    for variable, allowed in atoms:
        left[variable] = left.get(variable, allowed) & allowed
    return left


def simplified(graph: TermGraph, guard: Condition) -> Condition:
    """An equal condition, in which what the simple tests say is used in the other conjuncts. So
    `a == b == 0` becomes two simple tests, and `0 < a and 0 < max(a, b)` one."""
    used: Condition = True
    while mixed := [part for part in open_conjuncts(guard) if base_of(part).op != "var"]:
        simple = graph.all(part for part in open_conjuncts(guard) if base_of(part).op == "var")
        if simple is used:
            break
        fixed = {x: min(left) for x, left in _given(simple).items() if len(left) == 1}
        rest = (with_changes(graph, part, fixed) for part in mixed)
        needed = (part for part in rest if not excludes(simple, graph.negate(part)))
        used, guard = simple, graph.all([simple, *needed])
    return guard


def _given(guard: Condition) -> dict[Term, frozenset[Value]]:
    return narrowed(atom for part in open_conjuncts(guard) for atom in atoms_of(part) or ())


def excludes(guard: Condition, condition: Condition) -> bool:
    """Whether the two are seen never to hold together, by narrowing what each term can be."""
    if not isinstance(condition, Term):
        return not condition
    given = _given(guard)
    possible: dict[Term, Collection[Value] | None] = {}
    for term in cone([condition]):
        inputs = [values for part in term.args if (values := possible[part])]
        if term.op == "var" or len(inputs) < len(term.args):
            possible[term] = given.get(term, term.values)
        else:
            possible[term] = _image(term, inputs)
    return not any(possible[condition] or [True])


def _image(term: Term, inputs: list[Collection[Value]]) -> Collection[Value] | None:
    if term.op in ("map", "not"):
        return {term.on([x]) for x in inputs[0]}
    if term.op == "and":
        return {all(map(all, inputs)), all(map(any, inputs))}
    if term.op in ("sum", "min", "max") and term.values and term.bounds:
        rising = [w > 0 for w in term.data[1]] if term.op == "sum" else [True] * len(inputs)
        low = term.on([min(xs) if up else max(xs) for xs, up in zip(inputs, rising)])
        high = term.on([max(xs) if up else min(xs) for xs, up in zip(inputs, rising)])
        return [x for x in term.values if low <= x <= high]
    return term.values


def with_changes(graph: TermGraph, root: Term, changes: Mapping[Term, Scalar]) -> Scalar:
    """The term with new terms for some of its variables, wherever those lie in their domains."""
    read = {x: confined(graph, x, changes[x]) for x in variables_of([root]) if x in changes}
    return substituted(graph, [root], read)[0]

"""Terms with some of their parts replaced."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence

from verifier.compile.graph import TermGraph
from verifier.compile.partial import Partial
from verifier.compile.terms import (
    ARITHMETIC,
    Scalar,
    Term,
    bounds_of,
    cone,
    integer_bounds,
    unwrapped,
    values_of,
)
from verifier.language.values import Value


def substituted(
    graph: TermGraph,
    roots: Sequence[Scalar],
    changes: Mapping[Term, Scalar],
    simplify: Callable[[Term], Scalar] = lambda term: term,
) -> list[Scalar]:
    """The roots, with new terms for some below them. The two are equal wherever each new term
    equals the one that it replaces. `simplify` may give an equal term for each that is met."""
    new: dict[Term, Scalar] = dict(changes)
    for term in cone([root for root in roots if root not in changes], known=changes):
        parts = [new[argument] for argument in term.args]
        if all(part is old or old.op == "const" for part, old in zip(parts, term.args)):
            result = unwrapped(term)
        else:
            result = _rebuilt(graph, term, parts)
        new[term] = simplify(result) if isinstance(result, Term) else result
    return [new[root] if isinstance(root, Term) else root for root in roots]


def confined(graph: TermGraph, variable: Term, new: Scalar) -> Scalar:
    """A term that may stand for the variable, and equals `new` wherever that is a value of it.

    All that rests on a variable was built for its values alone. A `next` value may have others,
    behind a false guard, and there one of the variable's own stands in.
    """
    if not variable.values:
        low, high = integer_bounds(variable)
        if not (bounds := bounds_of(new)):
            return graph.apply(Partial(_or_else, (range(low, high + 1), low)), [new], (low, high))
        new = new if bounds[0] >= low else graph.extreme("max", [new, low])
        return new if bounds[1] <= high else graph.extreme("min", [new, high])
    allowed, values = frozenset(variable.values), values_of(new)
    if values is not None and allowed.issuperset(values):
        return new
    return graph.apply(Partial(_or_else, (allowed, variable.values[0])), [new], variable.bounds)


def _or_else(values: tuple[Container[Value], Value], value: Value) -> Value:
    allowed, otherwise = values
    if isinstance(allowed, range) and not isinstance(value, int):  # which `in` would walk
        return otherwise
    return value if value in allowed else otherwise


def _rebuilt(graph: TermGraph, term: Term, parts: list[Scalar]) -> Scalar:
    """No range is carried over: the builders work each out afresh."""
    match term.op:
        case "not":
            return graph.negate(parts[0])
        case "and":
            return graph.all(parts)
        case "sum":
            return graph.sum([(1, term.data[0]), *zip(term.data[1], parts)])
        case "min" | "max":
            return graph.extreme(term.op, parts)
        case "ite":
            return graph.choose(*parts)
        case "between":
            return graph.between(parts[0], *term.data)
        case "eq":
            return graph.equal(*parts)
        case "map":
            return graph.apply(Partial(_looked_up, term), parts, term.bounds)
    for op, function in ARITHMETIC.items():
        if term.data is function:  # as a circuit or as a table; a new divisor may be 0
            return graph.arithmetic(op, *parts)
    return graph.apply(term.data, parts, (0, 1) if term.boolean else None)


def _looked_up(term: Term, value: Value) -> Value:
    """A map as a total function, which never gives a result that the map lacks."""
    return term.table.get(value, term.data[0])

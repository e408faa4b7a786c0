"""Cancels what a move leaves unchanged.

A solver cannot see that two long sums, or parities, differ in only a few of their parts. So one
that nearly repeats a *base* is written as that base and the difference. Nothing is lost: the new
conditions have the same solutions.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import TypeAlias

from verifier.compile import thresholds
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import substituted
from verifier.compile.terms import Condition, Scalar, Term, cone, integer_bounds

Coefficients: TypeAlias = Mapping[Term, int]  # each with its coefficient


def cancelled(
    graph: TermGraph, known: Sequence[Condition], conditions: Sequence[Condition]
) -> tuple[list[Condition], dict[Term, Term]]:
    """The conditions, with the bases taken from what is known. Also the new variables, each with
    the sum that it must equal: a sum inside a sum would be multiplied out again."""
    conditions = substituted(graph, conditions, _parities(graph, known, conditions))
    names: dict[Term, Term] = {}
    changes: dict[Term, Scalar] = {}
    bases, sums = ([x for x in cone(roots) if x.op == "sum"] for roots in (known, conditions))
    for term, base, difference in _near(bases, sums, _summands, lambda c: c):
        if base not in names:
            name = f"sum {len(names) + 1}"
            names[base] = changes[base] = graph.integer(name, *integer_bounds(base))
        rest = [(c, part) for part, c in difference.items()]
        changes[term] = graph.sum([(1, names[base]), (1, term.data[0] - base.data[0]), *rest])
    return substituted(graph, conditions, changes), {x: base for base, x in names.items()}


def may_cancel(term: Term) -> bool:
    return term.op == "xor" or (term.op == "sum" and len(term.args) >= thresholds.LONG_CANCELLATION)


def _summands(total: Term) -> Coefficients:
    return dict(zip(total.args, total.data[1]))


def _near(
    bases: Sequence[Term],
    terms: Sequence[Term],
    parts_of: Callable[[Term], Coefficients],
    reduced: Callable[[int], int],
) -> Iterator[tuple[Term, Term, Coefficients]]:
    """Each term that is no base but is shorter as a difference, with its base and that."""
    parts = {
        base: found
        for base in bases
        if len(found := parts_of(base)) >= thresholds.LONG_CANCELLATION
    }
    holders = defaultdict(list)
    for base, found in parts.items():
        for part in found.items():
            holders[part].append(base)
    for term in terms:
        own = {} if term in parts else parts_of(term)
        shared = Counter(base for part in own.items() for base in holders[part])
        if shared:
            base = min(shared, key=lambda base: len(parts[base]) - 2 * shared[base])
            difference = Counter(own)
            difference.subtract(parts[base])
            left = {part: reduced(c) for part, c in difference.items() if reduced(c)}
            if len(left) + 1 < len(own):
                yield term, base, left


def _parities(
    graph: TermGraph, known: Sequence[Condition], conditions: Sequence[Condition]
) -> dict[Term, Scalar]:
    changes = {}
    chains = _chains(known), _chains(conditions)
    for term, base, difference in _near(*chains, lambda x: _operands(x)[0], lambda c: c % 2):
        constant = _operands(term)[1] ^ _operands(base)[1]
        ordered = sorted(difference, key=lambda part: part.index)
        changes[term] = reduce(partial(graph.arithmetic, "xor"), [constant, *ordered, base])
    return changes


def _is_link(term: Term) -> bool:
    return term.op == "xor" or (term.op == "not" and term.args[0].op == "xor")


def _chains(roots: Sequence[Condition]) -> list[Term]:
    """The ends of the chains of `xor`."""
    terms = cone(roots)
    used = {x for x in roots if isinstance(x, Term)}
    used.update(x for term in terms if not _is_link(term) for x in term.args)
    return [term for term in terms if _is_link(term) and term in used]


def _operands(chain: Term) -> tuple[Coefficients, int]:
    """Those that come an odd number of times, and the `xor` of the constants."""
    odd: dict[Term, int] = {}
    constant, pending = 0, [chain]
    while pending:
        term = pending.pop()
        if term.op in ("xor", "not"):
            constant ^= term.op == "not"
            pending += term.args
        elif term.op == "const":
            constant ^= term.data
        elif not odd.pop(term, 0):
            odd[term] = 1
    return odd, constant

"""Terms that differ in pairs: "all different", however it was worded."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from verifier.compile import thresholds
from verifier.compile.constraints.local import is_inequation
from verifier.compile.graph import TermGraph
from verifier.compile.terms import Condition, Term, base_of, conjuncts
from verifier.language.values import Value


def cliques(constraints: Sequence[Condition]) -> Iterator[list[Term]]:
    """Groups in which each two terms must differ, found greedily. Each such pair is in one."""
    pairs = [x.args[0].args for x in constraints if isinstance(x, Term) and is_inequation(x)]
    apart: dict[Term, set[Term]] = defaultdict(set)
    for a, b in pairs:
        apart[a].add(b)
        apart[b].add(a)
    covered: set[tuple[Term, ...]] = set()
    for a, b in pairs:
        if (a, b) not in covered:
            group = [a, b]
            for other in sorted(apart[a] & apart[b], key=lambda term: term.index):
                if apart[other].issuperset(group):
                    group.append(other)
            covered.update(itertools.permutations(group, 2))
            yield group


def with_counts(graph: TermGraph, constraints: Sequence[Condition]) -> list[Condition]:
    """The same constraints, with counts in place of each clique's pairs: no value is taken twice,
    and if there is none to spare, each is taken once."""
    tests = {base_of(x): x for x in constraints if isinstance(x, Term) and x.op == "map"}
    counts: list[Condition] = []
    replaced: set[tuple[Term, ...]] = set()
    for group in cliques(constraints):
        if len(group) < 3 or not all(term.values for term in group):
            continue
        holders: dict[Value, list[Term]] = defaultdict(list)
        for term in group:
            for value in term.values or ():
                if term not in tests or tests[term].table[value]:
                    holders[value].append(term)
        if len(holders) < len(group):
            return [False]
        tight = len(holders) == len(group)
        if tight or len(group) >= thresholds.LEAST_CLIQUE:
            replaced.update(itertools.permutations(group, 2))
            for value, terms in holders.items():
                count = graph.sum((1, graph.equal(term, value)) for term in terms)
                counts += conjuncts(graph.between(count, tight, 1))
    kept = (
        x
        for x in constraints
        if not (isinstance(x, Term) and is_inequation(x) and x.args[0].args in replaced)
    )
    return [*kept, *counts]

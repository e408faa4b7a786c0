"""Orders in which to backtrack through the variables. Any order gives the same solutions."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from verifier.bits import members
from verifier.compile.backtracking.early import Depths
from verifier.compile.backtracking.search import Backtracking
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Scalar, Term, base_of, by_base, count_of
from verifier.engines import tuning


def orders(problem: Problem, objective: Scalar) -> Iterator[Sequence[Term]]:
    """The file's order is often a natural one. An objective that is a short variable goes first,
    so that each of its values bounds the others, as the length of a ruler does its marks."""
    written = problem.variables
    first = written
    if isinstance(objective, Term) and (x := base_of(objective)) in written and x.values:
        first = [x, *(other for other in written if other is not x)]
    yield first
    if (tight := _tightest_first(problem)) != first:
        yield tight


def _tightest_first(problem: Problem) -> list[Term]:
    """Next comes the variable that brings the strictest constraints nearest to their tests."""
    variables = problem.variables
    depths, strictness = Depths(problem.graph, variables), Counter[int]()
    for constraint in problem.constraints:
        if isinstance(constraint, Term):
            strictness[depths.reads(constraint)] += _bits_of(constraint)
    order, left = [], (1 << len(variables)) - 1
    while left:
        scores = dict.fromkeys(members(left), 0.0)
        for reads, bits in strictness.items():
            for place in members(reads & left):
                scores[place] += bits / (reads & left).bit_count() ** 2
        best = max(scores, key=lambda i: round(scores[i] / math.log2(count_of(variables[i])), 6))
        order.append(variables[best])
        left -= 1 << best
    return order


def _bits_of(constraint: Term) -> int:
    """Roughly how many times it halves the assignments."""
    if constraint.op == "map":
        return (len(truths := by_base(constraint)) // truths.count(True)).bit_length()
    if constraint.op in ("eq", "between"):
        passing = 1 if constraint.op == "eq" else constraint.data[1] - constraint.data[0] + 1
        return int(min(count_of(constraint.args[0]), 2**62) // passing).bit_length()
    return 1


def for_the_check(search: Backtracking) -> list[Term]:
    """Another order, so that the kernel's count is no mere repeat: neighbours change places.

    Below such a pair the same assignments are met as before. So the first pair always changes,
    and a later one does if all that its new first variable can add is little beside the whole.
    """
    order, passed = list(search.variables), search.passed
    for depth in range(0, len(order) - 1, 2):
        added = passed[depth - 1] * count_of(order[depth + 1]) if depth else 0
        if added * tuning.REORDERING_PART <= sum(passed):
            order[depth], order[depth + 1] = order[depth + 1], order[depth]
    return order

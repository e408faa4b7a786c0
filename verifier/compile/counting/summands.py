"""An expectation as a sum of products of smaller ones, by linearity and independence.

The value is multiplied out, so a variance becomes a sum over pairs. The slots of a deal are
exchangeable, so each factor is moved to the first slots of its deals, where summands that differ
only in place become one.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple, TypeAlias

from verifier.bits import bit_set, members
from verifier.compile import thresholds
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.substitution import renaming
from verifier.compile.lifted.total import operation_of
from verifier.compile.terms import Scalar, Term, is_product
from verifier.language.errors import Unsupported
from verifier.language.values import Rational, exact

Polynomial: TypeAlias = dict[tuple[Term, ...], Rational]  # from factors to their coefficient


class Expansion(NamedTuple):
    """The answer is the sum of weight * product of the means of the numbered parts.

    Each part is a root of its own, under the question's conditions. The first, which is 1,
    is the only one that can fail.
    """

    parts: list[Residual]
    summands: dict[tuple[int, ...], Rational]


def expanded(dealt: DealtQuestion, polynomial: Polynomial) -> Expansion:
    build = dealt.residuals
    parts = {dealt.guarded(build.const(1), dealt.fails): 0}

    @cache
    def number(factors: tuple[Residual, ...]) -> int:
        part = dealt.guarded(reduce(build.times, factors), build.const(0))
        return parts.setdefault(_moved_to_the_front(dealt, part), len(parts))

    def mean(of: Polynomial) -> dict[tuple[int, ...], Rational]:
        summands: dict[tuple[int, ...], Rational] = {}
        for terms, weight in of.items():
            groups = _independent(dealt, [dealt.translation.of(term) for term in terms])
            key = tuple(sorted(map(number, groups)))
            summands[key] = summands.get(key, 0) + weight
        return summands

    summands = mean(polynomial)
    if dealt.compiled.question.name == "Var":  # the mean of the square, less the mean's square
        if (square := _product(polynomial, polynomial)) is None:
            raise Unsupported("the square of the value has too many summands")
        pairs, summands = itertools.product(summands.items(), repeat=2), mean(square)
        for (first, p), (second, q) in pairs:
            key = tuple(sorted(first + second))
            summands[key] = summands.get(key, 0) - p * q
    return Expansion(list(parts), summands)


def _moved_to_the_front(dealt: DealtQuestion, x: Residual) -> Residual:
    free = [iter(deal.slots) for deal in dealt.deals]
    names = {slot: next(free[dealt.deal_of[slot]]) for slot in members(x.variables)}
    return renaming(dealt.residuals, names)[x]


def _independent(
    dealt: DealtQuestion, factors: Sequence[Residual]
) -> Iterable[tuple[Residual, ...]]:
    """Groups that share no slot, and no deal without replacement. A condition ties them all."""
    if len(factors) < 2 or dealt.given.variables:
        return [tuple(factors)] if factors else []
    shuffled = [bit_set(deal.slots) for deal in dealt.deals if not deal.replace]
    groups: dict[int, tuple[Residual, ...]] = {}
    for factor in factors:
        reach = factor.variables  # the slots that it is not independent of
        for slots in shuffled:
            if slots & factor.variables:
                reach |= slots
        group: tuple[Residual, ...] = (factor,)
        for other in [other for other in groups if other & reach or other == reach]:
            reach, group = reach | other, groups.pop(other) + group
        groups[reach] = group
    return groups.values()


def multiplied_out(x: Scalar) -> Polynomial | None:
    """A polynomial in integer terms that always equals x, if there is one."""

    @cache
    def expand(term: Term, depth: int) -> Polynomial | None:
        whole: Polynomial | None = {(term,): 1} if term.bounds else None
        if term.op == "const":
            return {(): term.data} if isinstance(term.data, Rational) else None
        if depth == thresholds.EXPANSION_DEPTH:
            return whole
        if term.op == "sum":
            sides = [integer(argument, depth) for argument in term.args]
            return _combined([(term.data[0], {(): 1}), *zip(term.data[1], sides)])
        if (
            term.op == "map"
            and term.args[0].op in ("sum", "*", "apply")
            and (fit := _parabola(term))
        ):
            base = integer(term.args[0], depth)
            square = _product(base, base) if fit[2] else {}
            return whole if square is None else _combined(zip(fit, [{(): 1}, base, square]))
        if _is_over_a_constant(term):
            return _combined([(Fraction(1, term.args[1].data), integer(term.args[0], depth))])
        if is_product(term) and term.bounds:
            left, right = (integer(argument, depth) for argument in term.args)
            return _product(left, right) or whole
        return whole

    def integer(argument: Term, depth: int) -> Polynomial:
        polynomial = expand(argument, depth + 1)
        if polynomial is None:
            raise Unsupported("a summand is not known to be an integer")
        return polynomial

    return expand(x, 0) if isinstance(x, Term) else None


def _is_over_a_constant(term: Term) -> bool:
    if operation_of(term) != "/" or not all(x.bounds for x in term.args):
        return False
    return term.args[1].op == "const" and bool(term.args[1].data)


def _combined(parts: Iterable[tuple[Rational, Polynomial]]) -> Polynomial:
    total: Polynomial = {}
    for times, polynomial in parts:
        for factors, weight in polynomial.items():
            total[factors] = total.get(factors, 0) + times * weight
    return {factors: weight for factors, weight in total.items() if weight}


def _product(left: Polynomial, right: Polynomial) -> Polynomial | None:
    if len(left) * len(right) > thresholds.SUMMAND_PAIRS:
        return None
    return _combined(
        (p, {tuple(sorted(a + b, key=lambda term: term.index)): q})
        for a, p in left.items()
        for b, q in right.items()
    )


def _parabola(lookup: Term) -> list[Rational] | None:
    """c such that the look-up of each x gives c[0] + c[1] x + c[2] x², if there is such a c."""
    points = list(lookup.table.items())
    if not lookup.args[0].bounds or len(points) < 4:
        return None
    if not all(isinstance(y, Rational) for _, y in points):
        return None
    (x0, y0), (x1, y1), (x2, y2) = points[:3]
    slope = Fraction(y1 - y0, x1 - x0)
    bend = (Fraction(y2 - y1, x2 - x1) - slope) / (x2 - x0)
    c = [y0 - (slope - bend * x1) * x0, slope - bend * (x0 + x1), bend]
    c = list(map(exact, c))
    return c if all(y == c[0] + (c[1] + c[2] * x) * x for x, y in points) else None

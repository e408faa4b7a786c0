"""Polynomials with exact coefficients, and facts about their signs.

A monomial is a sorted tuple of atoms' numbers, so with x as 0 and y as 1, x²y is (0, 0, 1).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from verifier.language.values import Rational, show

Monomial: TypeAlias = tuple[int, ...]
Polynomial: TypeAlias = dict[Monomial, Rational]  # no coefficient is 0
Terms: TypeAlias = tuple[tuple[Monomial, Rational], ...]  # a polynomial's items, sorted


def collected(terms: Iterable[tuple[Monomial, Rational]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in terms:
        total[monomial] = total.get(monomial, 0) + coefficient
    return {m: c.numerator if c.denominator == 1 else c for m, c in total.items() if c}


def plus(a: Polynomial, b: Polynomial) -> Polynomial:
    return collected([*a.items(), *b.items()])


def scaled(a: Polynomial, factor: Rational) -> Polynomial:
    return collected((monomial, c * factor) for monomial, c in a.items())


def product(factors: Iterable[Polynomial]) -> Polynomial:
    total, *others = [*factors] or [{(): 1}]
    for factor in others:
        pairs = ((m + n, c * d) for m, c in total.items() for n, d in factor.items())
        total = collected((tuple(sorted(monomial)), c) for monomial, c in pairs)
    return total


def quotient(a: Polynomial, b: Polynomial) -> Polynomial | None:
    """By long division, if that leaves nothing over."""
    found: Polynomial = {}
    lead = max(b, key=_graded)
    while a:
        rest = list(highest := max(a, key=_graded))
        for atom in lead:
            if atom not in rest:
                return None
            rest.remove(atom)
        term: Polynomial = {tuple(rest): Fraction(a[highest], b[lead])}
        found, a = plus(found, term), plus(a, scaled(product([term, b]), -1))
    return found


def _graded(monomial: Monomial) -> tuple[int, Monomial]:
    return len(monomial), monomial


def atoms_of(a: Iterable[Monomial]) -> set[int]:
    return {atom for monomial in a for atom in monomial}


def degree(a: Iterable[Monomial]) -> int:
    return max(map(len, a), default=0)


def substituted(a: Polynomial, values: Mapping[int, Polynomial]) -> Polynomial:
    if atoms_of(a).isdisjoint(values):
        return a
    products = (product([{(): c}, *(values.get(x, {(x,): 1}) for x in m)]) for m, c in a.items())
    return collected(term for each in products for term in each.items())


def by_powers(a: Polynomial, atom: int) -> list[Polynomial]:
    """The coefficient of each power of the atom, from the 0th to the highest."""
    powers: list[Polynomial] = [{} for _ in range(1 + max((m.count(atom) for m in a), default=0))]
    for monomial, coefficient in a.items():
        powers[monomial.count(atom)][tuple(x for x in monomial if x != atom)] = coefficient
    return powers


def content(coefficients: Iterable[Rational]) -> Fraction:
    """The greatest fraction of which each is a whole multiple."""
    numerators, denominators = zip(*((c.numerator, c.denominator) for c in coefficients))
    return Fraction(math.gcd(*numerators), math.lcm(*denominators))


def written(a: Polynomial, name: Callable[[int], str]) -> str:
    """In the file's own syntax."""
    text = ""
    for monomial, c in sorted(a.items(), key=lambda term: (term[1] < 0, -len(term[0]), term[0])):
        powers = {name(atom): monomial.count(atom) for atom in monomial}
        factors = [x if times == 1 else f"{x}**{times}" for x, times in powers.items()]
        text += " - " if c < 0 else " + "
        text += " * ".join(factors if abs(c) == 1 and factors else [show(abs(c)), *factors])
    return "-" + text[3:] if text.startswith(" - ") else text[3:] or "0"


class Fact(NamedTuple):
    """`body + constant` is above zero if `strict`, and otherwise zero or more. The body has coprime
    whole coefficients, so facts that bound the same quantity have the same one."""

    body: Terms
    constant: Rational
    strict: bool

    @property
    def polynomial(self) -> Polynomial:
        return dict(self.body) | ({(): self.constant} if self.constant else {})

    @property
    def is_false(self) -> bool:
        """Whatever the atoms are."""
        return not self.body and (self.constant <= 0 if self.strict else self.constant < 0)

    def implies(self, other: Fact) -> bool:
        """Of a fact with the same body."""
        return (self.constant, not self.strict) <= (other.constant, not other.strict)


def fact(a: Polynomial, strict: bool, is_whole: Callable[[int], bool]) -> Fact:
    """That `a > 0`, or that `a >= 0`. Where the body is whole, the constant is rounded."""
    body, constant = {m: c for m, c in a.items() if m}, a.get((), 0)
    if body and (unit := content(body.values())) != 1:
        body, constant = scaled(body, 1 / unit), constant / unit
    if all(map(is_whole, atoms_of(body))):
        constant, strict = math.ceil(constant) - 1 if strict else math.floor(constant), False
    return Fact(tuple(sorted(body.items())), constant, strict)


def sides(a: Polynomial, strict: bool, is_whole: Callable[[int], bool]) -> tuple[Fact, Fact]:
    """The fact and its opposite. Each point meets just one of them."""
    return fact(a, strict, is_whole), fact(scaled(a, -1), not strict, is_whole)

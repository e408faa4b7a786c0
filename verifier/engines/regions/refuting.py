"""Finds why a region is empty, or else a point in it."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice
from typing import TypeAlias

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.regions.simplex import Solution, farkas
from verifier.kernel.proofs.regions import Carries, Contradiction, Cut, Refutation
from verifier.kernel.regions.polynomials import (
    Fact,
    Polynomial,
    atoms_of,
    by_powers,
    collected,
    degree,
    product,
    sides,
)
from verifier.kernel.regions.refutations import no_digits_fit
from verifier.kernel.regions.region import Region
from verifier.language.integers import divisors
from verifier.language.values import Rational

Values: TypeAlias = dict[int, Rational]  # of atoms; one that is left out is 0
_RECALLED = 8  # solutions, one of which mostly shows that the next region is not empty either
_FACTORABLE = 10**12


def value_at(polynomial: Polynomial, values: Values) -> Rational:
    return sum(math.prod((values.get(x, 0) for x in m), start=c) for m, c in polynomial.items())


def _is_met(fact: Fact, body: Rational) -> bool:
    return body + fact.constant > 0 if fact.strict else body + fact.constant >= 0


class Refuter:
    """The prover that the kernel's own code asks. Its replies are the evidence."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.replies: list[Refutation | None] = []
        self.suspect: Values = {}  # in or near the last region that could not be refuted
        self._recent: deque[Solution] = deque(maxlen=_RECALLED)

    def __call__(self, region: Region, facts: Sequence[Fact], is_last: bool) -> Refutation | None:
        self.effort.spend(tuning.REGION_DOUBT)
        if is_last:
            search = _Search(region, self.effort)
            reply, self.suspect = search.refutation(list(facts)), search.suspect
        else:
            reply = self._by_linear_algebra(facts)
        self.replies.append(reply)
        return reply

    def _by_linear_algebra(self, facts: Sequence[Fact]) -> Refutation | None:
        """To miss a refutation here costs only a run in an empty region."""
        for known in self._recent:
            bodies = (sum(c * known.get(m, 0) for m, c in fact.body) for fact in reversed(facts))
            if all(map(_is_met, reversed(facts), bodies)):
                return None
        found = _combined(facts, [(i,) for i in range(len(facts))], self.effort)
        if isinstance(found, Contradiction):
            return found
        self._recent.appendleft(found)
        return None


def _combined(
    facts: Sequence[Fact], products: Sequence[tuple[int, ...]], effort: Effort
) -> Contradiction | Solution:
    polynomials = [fact.polynomial for fact in facts]
    inequalities = [
        (
            product(polynomials[i] for i in chosen) if len(chosen) > 1 else polynomials[chosen[0]],
            all(facts[i].strict for i in chosen),
        )
        for chosen in products
    ]
    found = farkas(inequalities, effort)
    if isinstance(found, dict):
        return found
    return Contradiction(tuple((weight, products[j]) for weight, j in found))


class _Search:
    """Branches and bounds. At each node it tries the facts, and then products of them."""

    def __init__(self, region: Region, effort: Effort) -> None:
        self._region, self._effort = region, effort
        self._limit = effort.spent + tuning.REFUTATION_TRIAL
        self.suspect: Values = {}

    def refutation(self, facts: list[Fact], depth: int = 0) -> Refutation | None:
        singles = [(i,) for i in range(len(facts))]
        if isinstance(found := _combined(facts, singles, self._effort), Contradiction):
            return found
        if not depth and (carries := self._by_digits(facts)):
            return carries
        values = {m[0]: x for m, x in found.items() if len(m) == 1}
        if self._is_a_point(facts, values):
            return None
        for products in _products(facts):
            if isinstance(
                found := _combined(facts, singles + products, self._effort), Contradiction
            ):
                return found
            values = {m[0]: x for m, x in found.items() if len(m) == 1}
        if self._is_a_point(facts, values) or depth == tuning.DEEPEST_CUT:
            return None
        for cut in self._cuts(facts, values, depth) if self._effort.spent < self._limit else ():
            halves = sides(cut, False, self._region.is_whole)
            if any(old.body == new.body and old.implies(new) for old in facts for new in halves):
                continue
            above = self.refutation([*facts, halves[0]], depth + 1)
            below = above and self.refutation([*facts, halves[1]], depth + 1)
            return Cut(tuple(cut.items()), above, below) if above and below else None
        return None

    def _is_a_point(self, facts: list[Fact], values: Values) -> bool:
        is_whole = self._region.is_whole
        self.suspect = {x: round(value) if is_whole(x) else value for x, value in values.items()}
        return all(_is_met(fact, value_at(dict(fact.body), self.suspect)) for fact in facts)

    def _by_digits(self, facts: list[Fact]) -> Carries | None:
        """With the facts about the latest `xor` and those that share its atoms; then with those
        that a copy among them stands for too; and then likewise for the earlier ones."""
        xors, wholes = self._region.xors, [atom.is_whole for atom in self._region.atoms]
        linear = {
            i: atoms_of(f.polynomial) for i, f in enumerate(facts) if degree(f.polynomial) < 2
        }
        groups = []
        for parts in reversed(xors.values()):
            near = set(parts)
            for _ in xors:
                near = near.union(*({x, *others} for x, others in xors.items() if near & {*others}))
            copies = {atom for atom in near if self._region.atoms[atom].function}
            groups += [near, near.union(*(atoms for atoms in linear.values() if atoms & copies))]
        for allowed in dict.fromkeys(map(frozenset, groups)):
            chosen = tuple(i for i, atoms in linear.items() if atoms <= allowed)
            self._effort.spend(tuning.CARRY_WALK)
            if no_digits_fit([facts[i] for i in chosen], wholes, xors):
                return Carries(chosen)
        return None

    def _cuts(self, facts: list[Fact], values: Values, depth: int) -> Iterator[Polynomial]:
        """The likeliest first. The caller passes over any that the facts already decide."""
        region, curved = self._region, [f.polynomial for f in facts if degree(f.polynomial) > 1]
        atoms = sorted(set().union(*(atoms_of(fact.polynomial) for fact in facts)))
        bent = sorted(atoms_of(m for polynomial in curved for m in polynomial if len(m) > 1))
        floors = [x for x in atoms if region.atoms[x].name.startswith("floor(")]
        gaps: list[Polynomial] = [{(x,): 1, (y,): -1} for x, y in combinations(floors, 2)]
        for form in [*gaps, *map(_alone, floors)]:
            yield from (form, form | {(): -1}) if atoms_of(form) & set(bent) else ()
        for polynomial in curved:
            yield from _turning_points(polynomial)
        yield from map(_alone, bent)
        for form in [*gaps, *(_alone(x) for x in reversed(atoms) if region.is_whole(x))]:
            if (value := value_at(form, values)).denominator > 1:
                yield collected([*form.items(), ((), -math.ceil(value))])
        yield from (_alone(x) | {(y,): -1} for x, y in combinations(bent[:3], 2))
        turn = depth % len(bent) if bent else 0
        for x in bent[turn:] + bent[:turn]:
            yield collected([((x,), 1), ((), -_middle(facts, x))])


def _alone(atom: int) -> Polynomial:
    return {(atom,): 1}


def _products(facts: list[Fact]) -> Iterator[list[tuple[int, ...]]]:
    """Of the highest degree that the facts have, and then of one more."""
    degrees = [degree(fact.polynomial) for fact in facts]
    if (highest := max(degrees, default=0)) < 2:
        return
    monomials = {m for fact in facts for m, _ in fact.body}
    bent = atoms_of(m for m in monomials if len(m) > 1)
    strongest = {fact.body: i for i, fact in enumerate(facts)}.values()
    useful = [i for i in strongest if atoms_of(facts[i].polynomial) & bent]
    for most in (highest, highest + 1) if len(bent) < 3 else (highest,):
        factors = [i for i in useful if degrees[i] < most]
        every = (x for n in range(2, most + 1) for x in combinations_with_replacement(factors, n))
        within = (x for x in islice(every, 20_000) if sum(degrees[i] for i in x) <= most)
        yield list(islice(within, tuning.MOST_PRODUCTS))


def _turning_points(polynomial: Polynomial) -> Iterator[Polynomial]:
    """A bound that is tight needs a cut just where it is: at a root, or where a slope is zero."""
    for atom in sorted(atoms := atoms_of(polynomial)):
        powers = by_powers(polynomial, atom)
        slope = collected(
            (tuple(sorted(m + (atom,) * (n - 1))), c * n)
            for n, power in enumerate(powers)
            for m, c in power.items()
        )
        if degree(slope) == 1:
            yield slope
        for each in (slope, polynomial) if len(atoms) == 1 else ():
            yield from (collected([((atom,), 1), ((), -root)]) for root in _roots(each, atom))


def _roots(polynomial: Polynomial, atom: int) -> list[Fraction]:
    """The rational ones other than 0, of a polynomial in one atom with whole coefficients."""
    scale = math.lcm(*(c.denominator for c in polynomial.values()))
    lowest, highest = (abs(int(polynomial[end(polynomial)] * scale)) for end in (min, max))
    if max(lowest, highest) > _FACTORABLE:
        return []
    tried = {
        Fraction(p * sign, q)
        for p in divisors(lowest)
        for q in divisors(highest)
        for sign in (1, -1)
    }
    return [x for x in sorted(tried) if value_at(polynomial, {atom: x}) == 0]


def _middle(facts: list[Fact], atom: int) -> Rational:
    """Of the atom's own bounds. With only one, it is ever further from that."""
    lows = [-fact.constant for fact in facts if fact.body == (((atom,), 1),)]
    highs = [fact.constant for fact in facts if fact.body == (((atom,), -1),)]
    if lows and highs:
        return Fraction(max(lows) + min(highs), 2)
    return (
        4 * abs(Fraction(max(lows))) + 1 if lows else -4 * abs(Fraction(min(highs, default=0))) - 1
    )

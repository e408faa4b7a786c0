"""The three reasons why no point meets some facts."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

from verifier.kernel.evidence import Rejected, index, pick, require
from verifier.kernel.proofs.regions import Carries, Contradiction, Cut, Refutation
from verifier.kernel.regions.polynomials import (
    Fact,
    Polynomial,
    atoms_of,
    collected,
    degree,
    plus,
    product,
    scaled,
    sides,
)
from verifier.language.values import Number, Rational

Xors = Mapping[int, tuple[int, ...]]
_MOST_BITS, _MOST_STEPS = 14, 3_000_000  # of a walk through the carries


def require_empty(
    facts: Sequence[Fact], refutation: Refutation, wholes: Sequence[bool], xors: Xors
) -> None:
    """`wholes` says of each atom whether it is a whole number."""
    match refutation:
        case Contradiction(terms):
            # Each product is zero or more, and above zero if all its factors are. So is the sum.
            total: Polynomial = {}
            strict = False
            for weight, chosen in terms:
                factors = [pick(facts, i) for i in chosen]
                require(weight > 0, "a fact is taken a negative number of times")
                total = plus(total, scaled(product(f.polynomial for f in factors), _exact(weight)))
                strict |= all(factor.strict for factor in factors)
            is_false = Fact((), total.pop((), 0), strict).is_false
            require(is_false and not total, "the facts add up to no contradiction")
        case Cut(terms, above, below):
            polynomial = collected(
                (tuple(sorted(index(atom, len(wholes)) for atom in monomial)), _exact(coefficient))
                for monomial, coefficient in terms
            )
            for side, why in zip(sides(polynomial, False, wholes.__getitem__), (above, below)):
                require_empty([*facts, side], why, wholes, xors)
        case Carries(chosen):
            require(no_digits_fit([pick(facts, i) for i in chosen], wholes, xors), "digits may fit")
        case _:
            raise Rejected("expected a refutation")


def _exact(number: Number) -> Rational:
    if not isinstance(number, int | Fraction):
        raise Rejected("expected a finite number")
    return number


def no_digits_fit(facts: Sequence[Fact], wholes: Sequence[bool], xors: Xors) -> bool:
    """For linear facts about integers, by their digits in two's complement, the lowest first.

    Write each atom as `bit + 2 * rest`. Then `body(atoms) + c >= 0` just if `body(rests) +
    (c + body(bits)) // 2 >= 0`: the same fact with another constant, its carry. Each atom's rest
    comes at last to 0 or -1, which is `-bit`. So a solution is a walk to carries that such a last
    digit meets, and there are only finitely many carries to visit.
    """
    bodies = [dict(each.body) for each in facts]
    atoms = set().union(*map(atoms_of, bodies))
    free = sorted((atoms - xors.keys()).union(*(xors[x] for x in atoms & xors.keys())))
    is_linear = all(degree(body) == 1 for body in bodies) and not any(f.strict for f in facts)
    if not (is_linear and all(wholes[atom] for atom in atoms) and len(free) <= _MOST_BITS):
        return False
    steps = set()
    for digits in itertools.product((0, 1), repeat=len(free)):
        bit = dict(zip(free, digits))
        bit |= {atom: sum(bit[x] for x in xors[atom]) % 2 for atom in atoms & xors.keys()}
        steps.add(tuple(sum(c * bit[x] for (x,), c in body.items()) for body in bodies))
    met = [tuple(each.constant for each in facts)]
    seen = set(met)
    for carries in met:
        if len(met) * len(steps) > _MOST_STEPS:
            return False
        for step in steps:
            if all(carry >= last for carry, last in zip(carries, step)):
                return False
            after = tuple([(carry + digit) // 2 for carry, digit in zip(carries, step)])
            if after not in seen:
                seen.add(after)
                met.append(after)
    return True

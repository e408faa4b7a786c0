"""Unknown numbers: ratios of polynomials in a region's atoms, which compare by cutting it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import NoReturn

from verifier.kernel.regions.polynomials import (
    Polynomial,
    Terms,
    atoms_of,
    collected,
    content,
    plus,
    product,
    quotient,
    scaled,
    substituted,
)
from verifier.kernel.regions.region import Atom, OutOfReach, Region, assume
from verifier.language.errors import Failure
from verifier.language.values import OpenNumber, Value, exact, kind, show

_MOST_REMAINDERS = 128  # that are taken one by one
_FARTHEST = 512  # from zero, of a number whose values are taken one by one
_MOST_TERMS = 5_000


class NeedsRemainders(OutOfReach):
    """The sum at this depth is in reach if it is taken apart by remainders of the divisor."""

    def __init__(self, depth: int, divisor: int) -> None:
        super().__init__("this has too many remainders for a sum over an unknown range")
        self.depth, self.divisor = depth, divisor


class Unknown(OpenNumber):
    """`top` over the product of the factors in `bottom`, each of which is above zero."""

    __slots__ = ("bottom", "region", "top")

    def __init__(self, region: Region, top: Polynomial, bottom: Counter[Terms]) -> None:
        self.region, self.top, self.bottom = region, top, bottom

    @property
    def atoms(self) -> set[int]:
        return atoms_of(self.top).union(*(atoms_of(dict(factor)) for factor in self.bottom))

    def _alike(self, other: Value) -> Unknown:
        if isinstance(other, int | Fraction):
            return Unknown(self.region, {(): +other} if other else {}, Counter())
        if not (isinstance(other, Unknown) and other.region is self.region):
            raise OutOfReach("an unknown number can be combined only with an exact one")
        return other

    def _top_over(self, bottom: Counter[Terms]) -> Polynomial:
        if bottom == self.bottom:
            return self.top
        return product([self.top, *map(dict, (bottom - self.bottom).elements())])

    def __add__(self, other: Value) -> Value:
        other = self._alike(other)
        bottom = self.bottom | other.bottom
        return ratio(self.region, plus(self._top_over(bottom), other._top_over(bottom)), bottom)

    def __mul__(self, other: Value) -> Value:
        other = self._alike(other)
        return ratio(self.region, product([self.top, other.top]), self.bottom + other.bottom)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return Unknown(self.region, scaled(self.top, -1), self.bottom)

    def __pos__(self) -> Value:
        return self

    def __abs__(self) -> Value:
        return self if self >= 0 else -self

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def reciprocal(self) -> Value:
        if self > 0:
            return inverse(self)
        if self < 0:
            return -inverse(-self)
        raise Failure("division by zero")

    def __floor__(self) -> Value:
        return floor(self)

    def __ceil__(self) -> Value:
        return -floor(-self)

    def __ge__(self, other: Value) -> bool:
        return other < 0 if type(other) is float else _is_positive(self - other, strict=False)

    def __gt__(self, other: Value) -> bool:
        return other < 0 if type(other) is float else _is_positive(self - other, strict=True)

    def __le__(self, other: Value) -> bool:
        return not self > other

    def __lt__(self, other: Value) -> bool:
        return not self >= other

    def __eq__(self, other: object) -> bool:
        return self >= other and self <= other if kind(other) == "number" else NotImplemented

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> NoReturn:
        raise OutOfReach("an unknown number cannot be kept in a set, or be a key")

    def __str__(self) -> str:
        parts = [*map(self.region.written, [self.top, *(dict(x) for x in self.bottom.elements())])]
        return " / ".join(f"({part})" for part in parts) if self.bottom else parts[0]


def ratio(region: Region, top: Polynomial, bottom: Counter[Terms] | None = None) -> Value:
    """With common factors cancelled. It is a plain number, if that is what it comes to."""
    if len(top) > _MOST_TERMS:
        raise OutOfReach("this formula is too long")
    left = Counter[Terms]()
    for factor in bottom.elements() if bottom else ():
        if (less := quotient(top, dict(factor))) is None:
            left[factor] += 1
        else:
            top = less
    return Unknown(region, top, left) if left or any(top) else top.get((), 0)


def variable(region: Region, name: str, is_whole: bool) -> Unknown:
    return Unknown(region, {(region.new_atom(Atom(name, is_whole)),): 1}, Counter())


def applied(function: Callable[..., Value], name: str, is_whole: bool, *arguments: Value) -> Value:
    """The atom that stands for `function(*arguments)`. `name` has a `{}` for each argument."""
    region = next(x.region for x in arguments if isinstance(x, Unknown))
    if any(is_summed_over(x) for x in arguments):
        raise OutOfReach("a sum over an unknown range must be of polynomials, piece by piece")
    key = function, *map(_key, arguments)
    if key not in region.applied:
        atom = Atom(name.format(*map(show, arguments)), is_whole, function, arguments)
        region.applied[key] = region.new_atom(atom)
    return ratio(region, {(region.applied[key],): 1})


def _key(x: Value) -> Hashable:
    return (frozenset(x.top.items()), frozenset(x.bottom.items())) if isinstance(x, Unknown) else x


def is_summed_over(x: Value) -> bool:
    return isinstance(x, Unknown) and any(piece.atom in x.atoms for piece in x.region.pieces)


def inverse(x: Value) -> Value:
    """Of a number that is above zero, as its top therefore is."""
    if not isinstance(x, Unknown):
        assume(x > 0)  # or else the region is empty
        return exact(1 / Fraction(x))
    unit = content(x.top.values())
    top = scaled(product(map(dict, x.bottom.elements())), 1 / unit)
    factor = tuple(sorted(scaled(x.top, 1 / unit).items()))
    return ratio(x.region, top, Counter([] if factor == (((), 1),) else [factor]))


def current(x: Value) -> Value:
    """The same number, with each pinned atom read as what it equals, inside other atoms too."""
    if not _is_stale(x):
        return x
    region, remade = x.region, {}
    for number in sorted(x.atoms):
        atom = region.atoms[number]
        if atom.function and any(map(_is_stale, atom.arguments)):
            remade[number] = atom.function(*map(current, atom.arguments))

    def of(terms: Polynomial) -> Value:
        terms = substituted(terms, region.pins)
        if not remade:
            return ratio(region, terms)
        values = {atom: ratio(region, {(atom,): 1}) for atom in atoms_of(terms)} | remade
        return sum(math.prod((values[atom] for atom in m), start=c) for m, c in terms.items())

    return exact(math.prod((inverse(of(dict(f))) for f in x.bottom.elements()), start=of(x.top)))


def _is_stale(x: Value) -> bool:
    if not (isinstance(x, Unknown) and x.region.pins):
        return False
    pins, atoms = x.region.pins, x.region.atoms
    return any(atom in pins or any(map(_is_stale, atoms[atom].arguments)) for atom in x.atoms)


def _is_positive(x: Value, strict: bool) -> bool:
    if not isinstance(x := current(x), Unknown):
        return bool(x > 0 if strict else x >= 0)
    for piece in reversed(x.region.pieces):
        if piece.atom in atoms_of(x.top):
            return bool(piece.holds(x.top, strict))
    return x.region.holds(x.top, strict)


def learn(x: Value, strict: bool = False) -> None:
    """A theorem about some atoms: that this is above zero, or zero or more."""
    if isinstance(x, Unknown) and not is_summed_over(x):
        x.region.learn(x.top, strict)


# Whole numbers


def floor(x: Value) -> Value:
    """A polynomial with whole atoms and coefficients, so that it is plainly whole."""
    if not isinstance(x := current(x), Unknown):
        return math.floor(x)
    region = x.region
    if not x.bottom and all(map(region.is_whole, x.atoms)):
        fractional = collected((monomial, c % 1) for monomial, c in x.top.items() if monomial)
        if not fractional:
            return ratio(region, collected((m, math.floor(c)) for m, c in x.top.items()))
        for depth, piece in enumerate(region.pieces):
            if coefficients := [c for monomial, c in fractional.items() if piece.atom in monomial]:
                raise NeedsRemainders(depth, content(coefficients).denominator)
        if _split_remainders(region, fractional):
            return floor(x)
    elif region.is_measured or is_summed_over(x):
        return _floor_by_cases(x)
    elif x.bottom and -1 <= x < 2:  # as on a ring of n places, whose rules then stay linear
        return -1 if x < 0 else 0 if x < 1 else 1
    below = applied(floor, "floor({})", True, x)
    learn(x - below)
    learn(below + 1 - x, strict=True)
    return below


def _split_remainders(region: Region, fractional: Polynomial) -> bool:
    """Every integer is `divisor * q + r` for just one whole q and one r below the divisor. That
    integer is the whole numerator if an atom can be solved for, and otherwise one of its atoms."""
    divisor, atoms = content(fractional.values()).denominator, sorted(atoms_of(fractional))
    if divisor > _MOST_REMAINDERS or not all(map(region.may_pin, atoms)):
        return False
    numerator, chosen = scaled(fractional, divisor), atoms[0]
    value: Polynomial = {}
    for atom in atoms:
        others = {monomial: c for monomial, c in numerator.items() if monomial != (atom,)}
        if atom not in atoms_of(others) and numerator[atom,] in (1, divisor - 1):
            chosen, value = atom, scaled(others, -1 if numerator[atom,] == 1 else 1)
    q = region.new_atom(Atom(f"q{len(region.atoms)}", True))
    region.pin(chosen, plus(value, {(q,): divisor, (): region.choose(divisor)}))
    return True


def _floor_by_cases(x: Value) -> int:
    low, high = (0, 1) if x >= 0 else (-1, 0)
    while x >= high or x < low:
        if max(high, -low) >= _FARTHEST:
            raise OutOfReach(f"`{x}` has too many values to be taken one by one")
        low, high = (high, 2 * high) if high > 0 else (2 * low, low)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if x >= middle else (low, middle)
    return low


def whole(x: Value) -> Value:
    """The same number, as `floor` gives it."""
    if not isinstance(x, int | Fraction | Unknown) or (below := floor(x)) != x:
        raise Failure("expected an integer")
    return below


def plain(x: Unknown) -> Value:
    """Its value, in a region that is cut until it has only one."""
    if not isinstance(value := current(x), Unknown):
        return value
    if value.region.is_measured or (below := _floor_by_cases(value)) != value:
        raise OutOfReach(f"`{x}` has too many values to be taken one by one")
    return below

"""Domains with unknown ends, members or weights, and the two ways to go through one: `any_of` for
what must hold of each member, and `mean` for what chance makes of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from fractions import Fraction

from verifier.kernel.regions.numbers import NeedsRemainders, Unknown, floor, plain, variable, whole
from verifier.kernel.regions.region import OutOfReach, Point, Region, assume, require_few
from verifier.kernel.regions.sums import Row, added, swept
from verifier.language.arithmetic import divide, finite, multiply
from verifier.language.domains import Listed, Range, Rows, domain_of, span_of
from verifier.language.endless import Integers, Reals
from verifier.language.errors import Failure
from verifier.language.values import INF, Domain, Move, RepeatingTable, Table, Value, show

_FEW = 6  # integers, which are taken one by one
_WORTH_LISTING = 500  # integers, where their sum cannot be had as a formula
_MOST_PARTS = 60  # of a range, when it is summed remainder by remainder
_NO_SIZE = (
    "a parameter may size a range, but not an array, a set or a list;"
    " only `sum`, `len`, `any` and `all` can go through such a range"
)


class Span(Domain):
    """A range: `first + step * i` for each whole i from `low` and below `high`."""

    ingredients, has_repeats = (), False

    def __init__(self, start: Value, stop: Value, step: int = 1) -> None:
        start, stop = start if start == -INF else whole(start), stop if stop == INF else whole(stop)
        self.is_endless, self.step = float in (type(start), type(stop)), step
        if self.is_endless:
            Integers(start if type(start) is float else 0, INF, step)  # which tests the step
        self.first, self.low, self.high = 0, start, stop
        if step != 1:
            self.first, self.low = start, 0
            self.high = stop if self.is_endless else -floor(divide(start - stop, step))

    def member(self, i: Value) -> Value:
        return self.first + self.step * i

    def parts(self, count: int) -> list[Span]:
        """Each has every `count`th member, so between them they have each member once."""
        stop, step = self.member(self.high), self.step * count
        return [Span(self.member(self.low + i), stop, step) for i in range(count)]

    @property
    def length(self) -> Value:
        if self.is_endless:
            raise OutOfReach(f"`{self}` has no end")
        return max(self.high - self.low, 0)

    @property
    def size(self) -> int:
        try:
            return int(plain(length) if isinstance(length := self.length, Unknown) else length)
        except OutOfReach:
            raise OutOfReach(_NO_SIZE) from None

    def __bool__(self) -> bool:
        return bool(self.low < self.high)

    def __iter__(self) -> Iterator[Value]:
        return (self.member(self.low + i) for i in range(self.size))

    def __contains__(self, value: Value) -> bool:
        if not isinstance(value, int | Fraction | Unknown):
            return False
        i = divide(value - self.first, self.step)
        return bool(self.low <= i < self.high and floor(i) == i)

    def __str__(self) -> str:
        return f"a range from {show(self.low if self.step == 1 else self.first)}"


class Options(Listed):
    """A list, perhaps with weights above zero, in which membership is by `==`."""

    def __init__(self, values: tuple[Value, ...], weights: Sequence[Value] | None = None) -> None:
        self.values, self._weights, self.is_weighted = values, weights, weights is not None
        span = span_of(values) if len(values) > _FEW else None
        self.span = Span(span.start, span.stop, span.step) if span else None

    @property
    def size(self) -> int:
        if self.is_weighted:
            raise OutOfReach("unknown weights give a domain no size")
        return len(self.values)

    @property
    def unweighted_size(self) -> int:
        return len(self.values)

    def __bool__(self) -> bool:
        return bool(self.values)

    def __contains__(self, value: Value) -> bool:
        if not (is_open(value) or is_open(self.values)):
            return super().__contains__(value)
        return value in (self.span or self.values)

    def weighed(self) -> Iterator[tuple[Value, Value]]:
        return zip(self.values, self._weights or [1] * len(self.values))


def is_open(value: Value) -> bool:
    """Whether it holds an unknown number. No set or key does, since those cannot be hashed."""
    if isinstance(value, tuple):
        return any(map(is_open, value))
    if isinstance(value, Table):
        return is_open(value.pairs if isinstance(value, RepeatingTable) else tuple(value.values()))
    if isinstance(value, Move):
        return is_open(value.picks)
    if isinstance(value, Rows):
        return is_open(value.element)
    if isinstance(value, Reals):
        return is_open((value.low, value.high))
    if isinstance(value, Listed):
        return isinstance(value, Options) or is_open(value.values)
    return isinstance(value, Unknown | Span)


def opened(value: Value) -> Domain:
    """The same domain, such that it can be asked whether it has an unknown number."""
    match domain := domain_of(value):
        case Options():
            return domain
        case Listed() if domain.is_weighted:
            values, weights = zip(*domain.weighed())
            return Options(values, weights)
        case Listed():
            return Options(domain.values)
        case Range():
            return Span(domain.span.start, domain.span.stop, domain.span.step)
        case Integers():
            return Span(domain.low, domain.high, domain.step)
        case Rows():
            rows = copy(domain)
            rows.element = opened(domain.element)
            return rows
    return domain  # `Reals` compares, and the others hash, which an unknown number refuses


def any_of(region: Region, name: str, domain: Domain) -> Value:
    """A value that stands for each member. What is shown of it, in all runs, holds of them all."""
    if region.pieces:
        raise OutOfReach("an argument cannot be checked inside a sum over an unknown range")
    if isinstance(region, Point):
        assume(region.chosen[name] in domain)
        return domain.own_copy(region.chosen[name])
    domain = domain.span if isinstance(domain, Options) and domain.span else domain
    if isinstance(domain, Rows):
        places = range(domain.length)
        value = domain.member([any_of(region, f"{name}[{i}]", domain.element) for i in places])
    elif isinstance(domain, Span | Reals):
        value = variable(region, name, is_whole=isinstance(domain, Span))
        value = domain.member(value) if isinstance(domain, Span) else value
        assume(value in domain)
    else:
        values = domain.values if isinstance(domain, Listed) else domain.listed
        value = values[region.choose(len(values))]
    region.chosen[name] = value
    return value


def total(region: Region, span: Span, summand: Callable[[Value], Row]) -> Row:
    """Over a range that is not empty."""
    length = span.length
    try:
        return _by_remainders(region, span, summand, _MOST_PARTS)
    except OutOfReach as trouble:
        is_further_out = isinstance(trouble, NeedsRemainders) and trouble.depth < len(region.pieces)
        if is_further_out or length > _WORTH_LISTING:
            raise
    return added([summand(value) for value in span])


def _by_remainders(region: Region, span: Span, summand: Callable[[Value], Row], most: int) -> Row:
    """In one part if that will do. To count the even totals of two dice takes two for each die."""
    try:
        return swept(region, span.low, span.high, True, lambda i: summand(span.member(i)))
    except NeedsRemainders as need:
        if need.depth != len(region.pieces) or need.divisor > most:
            raise
        first, *others = parts = span.parts(need.divisor)
    inhabited = [first, *filter(None, others)]
    return added([_by_remainders(region, x, summand, most // len(parts)) for x in inhabited])


def mean(region: Region, domain: Domain, summand: Callable[[Value], Row]) -> Row:
    if not domain:
        raise Failure("there is nothing to draw from")
    if isinstance(domain, Rows):
        places, member = [domain.element] * domain.length, domain.member
        return mean_of_rows(region, places, lambda row: summand(member(row)))
    if isinstance(domain, Span):
        totals, size = total(region, domain, summand), domain.length
    elif isinstance(domain, Reals):
        size = finite(domain.high) - finite(domain.low)
        totals = swept(region, domain.low, domain.high, False, summand)
    else:
        require_few(domain.unweighted_size)
        weighed = list(domain.weighed())
        totals = added([tuple(multiply(x, w) for x in summand(value)) for value, w in weighed])
        size = sum(weight for _, weight in weighed)
    return tuple(divide(x, size) for x in totals)


def mean_of_rows(region: Region, domains: Sequence[Domain], summand: Callable[[Row], Row]) -> Row:
    """With one value drawn from each domain."""

    def extended(row: Row) -> Row:
        if len(row) == len(domains):
            return summand(row)
        return mean(region, domains[len(row)], lambda value: extended((*row, value)))

    return extended(())


def size_of(domain: Domain) -> Value:
    if isinstance(domain, Rows):
        return math.prod([size_of(domain.element)] * domain.length)
    return domain.length if isinstance(domain, Span) else domain.size

"""The domains that variables range over. An item listed twice counts twice."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from verifier.language import limits, values
from verifier.language.arithmetic import comb, count_argument, factorial, power
from verifier.language.errors import Failure
from verifier.language.values import (
    Domain,
    Frequencies,
    Table,
    Value,
    describe,
    holds_a_table,
    kind,
    require_data,
    require_listable,
)

if TYPE_CHECKING:
    from random import Random

_BLOCK = 100_000  # combinations that are worth listing at once
_SHORT = 1024  # a range of no more items is a plain list


def domain_of(value: Value) -> Domain:
    if isinstance(value, Domain):
        return value
    if kind(value) not in ("list", "set", "string"):
        hint = "; for chances, write `weighted({...})`" if kind(value) == "table" else ""
        raise Failure(
            f"a domain is a list, a set, a range or a string, not {describe(value)}{hint}"
        )
    return Listed(values.items(require_data(value)))


class Listed(Domain):
    def __init__(self, values: tuple[Value, ...]) -> None:
        self.values = values

    @cached_property
    def copies(self) -> Counter[Value]:
        return Counter(self.values)

    @cached_property
    def firsts(self) -> dict[Value, Value]:
        """For each value, the first that equals it."""
        return {value: value for value in self.copies}

    @property
    def size(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)

    def __contains__(self, value: Value) -> bool:
        return value in self.copies

    @property
    def ingredients(self) -> Sequence[Value]:
        return self.values

    @property
    def slot_size(self) -> int:
        return len(self.values)

    def own_copy(self, value: Value) -> Value:
        return self.firsts.get(value, value) if holds_a_table(value) else value

    def sort_key(self, member: Value) -> Value:
        return self.values.index(member)

    @property
    def has_repeats(self) -> bool:
        return len(self.copies) < self.size

    def copies_of(self, member: Value) -> int:
        return self.copies[member]

    def drawn(self, random: Random) -> Value:
        return random.choice(self.values)

    sampled = drawn


class Range(Domain):
    """A `range` that is too long to be worth listing."""

    ingredients, has_repeats = (), False

    def __init__(self, span: range) -> None:
        self.span = span

    @property
    def size(self) -> int:
        return max(0, -((self.span.start - self.span.stop) // self.span.step))

    def __iter__(self) -> Iterator[Value]:
        return iter(self.span)

    def __contains__(self, value: Value) -> bool:
        return isinstance(values.require_exact(value), int) and value in self.span

    def __eq__(self, other: object) -> bool:
        return self.span == other.span if isinstance(other, Range) else super().__eq__(other)

    def __hash__(self) -> int:
        return hash(self.span if self.size > limits.ITEMS else self.listed)

    def sort_key(self, member: Value) -> Value:
        return self.span.index(member)

    def copies_of(self, member: Value) -> int:
        return 1

    def drawn(self, random: Random) -> Value:
        return self.span[random.randrange(self.size)]

    def sampled(self, random: Random) -> Value:
        return self.span[random.randrange(self.size) >> random.randrange(self.size.bit_length())]


def range_of(span: range) -> Value:
    """A Python range as a value of the language."""
    return Range(span) if span[_SHORT:] else tuple(span)


def span_of(value: Value) -> range | None:
    """The Python range with the same items, if this is a list of integers in equal steps."""
    if isinstance(value, Range):
        return value.span
    row = value.values if isinstance(value, Listed) else value
    if type(row) is not tuple or len(row) < 2 or set(map(type, row)) != {int} or row[0] == row[1]:
        return None
    step = row[1] - row[0]
    span = range(row[0], row[0] + step * len(row), step)
    return span if tuple(span) == row else None


class Rows(Domain):
    """Each member is made from a row of so many items, each of which is any `element`."""

    def __init__(self, length: int, element: Value) -> None:
        require_listable(length)
        self.length, self.element = length, domain_of(element)
        self.is_weighted = self.element.is_weighted
        self.is_endless = self.element.is_endless
        self.places = length * self.element.places

    def member(self, row: Iterable[Value]) -> Value:
        raise NotImplementedError

    def row(self, member: Value) -> Sequence[Value]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return int(power(self.element.size, self.length))

    def __bool__(self) -> bool:
        return self.length == 0 or bool(self.element)

    @property
    def ingredients(self) -> Sequence[Value]:
        return (self.element,)

    @property
    def holds_tables(self) -> bool:
        return self.element.holds_tables

    @property
    def slot_size(self) -> int:
        return self.element.slot_size

    def own_copy(self, value: Value) -> Value:
        if not holds_a_table(value):
            return value
        return self.member(map(self.element.own_copy, self.row(value)))

    def sort_key(self, member: Value) -> Value:
        return list(map(self.element.sort_key, self.row(member)))

    @property
    def has_repeats(self) -> bool:
        return self.length > 0 and self.element.has_repeats

    def copies_of(self, member: Value) -> int:
        return math.prod(map(self.element.copies_of, self.row(member)))

    def weighed(self) -> Iterator[tuple[Value, int]]:
        if not self.is_weighted:
            return super().weighed()
        return ((self.member(row), n) for row, n in weighed_rows([self.element] * self.length))

    @property
    def unweighted_size(self) -> int:
        return int(self.element.unweighted_size**self.length) if self.is_weighted else self.size

    def drawn(self, random: Random) -> Value:
        return self.member([self.element.drawn(random) for _ in range(self.length)])

    def sampled(self, random: Random) -> Value:
        return self.member([self.element.sampled(random) for _ in range(self.length)])

    def near(self, member: Value, random: Random) -> Value:
        return self.member(row_near(self.row(member), [self.element] * self.length, random))


class Arrays(Rows):
    def __init__(self, n: Value, domain: Value) -> None:
        super().__init__(count_argument(n, "the length of an array"), domain)

    def member(self, row: Iterable[Value]) -> Value:
        return tuple(row)

    def row(self, member: Value) -> Sequence[Value]:
        return values.items(member)

    def __str__(self) -> str:
        return f"array({self.length}, {values.brief(self.element)})"

    def __iter__(self) -> Iterator[Value]:
        return combined([self.element] * self.length)

    def __contains__(self, value: Value) -> bool:
        return (
            isinstance(value, tuple | Domain)
            and len(values.items(value)) == self.length
            and all(map(self.element.__contains__, value))
        )


class Tables(Rows):
    """As arrays, with keys in place of the positions."""

    holds_tables = True

    def __init__(self, keys: Value, domain: Value) -> None:
        self.keys = values.items(require_data(keys))
        if len(set(self.keys)) < len(self.keys):
            twice = Counter(self.keys).most_common(1)[0][0]
            raise Failure(
                f"the keys of `tables` must be distinct, but {describe(twice)} is repeated"
            )
        super().__init__(len(self.keys), domain)

    def member(self, row: Iterable[Value]) -> Value:
        return Table(zip(self.keys, row))

    def row(self, member: Value) -> Sequence[Value]:
        return tuple(member[key] for key in self.keys)

    def __str__(self) -> str:
        return f"tables({values.brief(self.keys)}, {values.brief(self.element)})"

    def __iter__(self) -> Iterator[Value]:
        return map(self.member, combined([self.element] * self.length))

    def __contains__(self, value: Value) -> bool:
        if isinstance(value, Frequencies):
            fits = value.keys() <= set(self.keys)
        else:
            fits = isinstance(value, Table) and value.keys() == set(self.keys)
        return fits and all(map(self.element.__contains__, self.row(value)))

    @property
    def ingredients(self) -> Sequence[Value]:
        return self.keys, self.element


class Selections(Domain):
    """Each member holds some of the items of a pool."""

    def __init__(self, items: Value) -> None:
        self.pool = values.items(require_data(items))
        self.places = len(self.pool)

    @property
    def ingredients(self) -> Sequence[Value]:
        return self.pool

    def own_copy(self, value: Value) -> Value:
        if not holds_a_table(value):
            return value
        return type(value)(map(Listed(self.pool).own_copy, value))


class Subsets(Selections):
    """Smaller sets first. `length` is None where any size will do."""

    slot_size, has_repeats = 2, False

    def __init__(self, items: Value, size: Value = None) -> None:
        super().__init__(items)
        self.members = frozenset(self.pool)
        self.length = None if size is None else count_argument(size, "size")
        if len(self.members) < len(self.pool):
            twice = Counter(self.pool).most_common(1)[0][0]
            raise Failure(
                f"the items of `subsets` must be distinct, but {describe(twice)} is repeated; "
                "draw `permutations(items, size=k)`, which may repeat them; or number them, as in "
                "`subsets(enumerate(items))`, and read each as `for _, item in ...`"
            )

    @property
    def size(self) -> int:
        n = len(self.pool)
        return int(power(2, n)) if self.length is None else comb(n, self.length)

    def __iter__(self) -> Iterator[Value]:
        for length in range(len(self.pool) + 1):
            if self.length in (None, length):
                yield from map(frozenset, itertools.combinations(self.pool, length))

    def __contains__(self, value: Value) -> bool:
        return (
            type(value) is frozenset and value <= self.members and self.length in (None, len(value))
        )

    def sort_key(self, member: Value) -> Value:
        return len(member), sorted(map(self.pool.index, member))

    def copies_of(self, member: Value) -> int:
        return 1

    def drawn(self, random: Random) -> Value:
        if self.length is None:
            return frozenset(item for item in self.pool if random.getrandbits(1))
        return frozenset(random.sample(self.pool, self.length))

    def sampled(self, random: Random) -> Value:
        length = random.randint(0, len(self.pool)) if self.length is None else self.length
        return frozenset(random.sample(self.pool, length))


class Permutations(Selections):
    def __init__(self, items: Value, size: Value = None) -> None:
        super().__init__(items)
        self.copies = Counter(self.pool)
        self.length = len(self.pool) if size is None else count_argument(size, "size")

    @property
    def size(self) -> int:
        choices = comb(len(self.pool), self.length)
        return choices and choices * factorial(self.length)

    def __iter__(self) -> Iterator[Value]:
        return itertools.permutations(self.pool, min(self.length, len(self.pool) + 1))

    def __contains__(self, value: Value) -> bool:
        return (
            isinstance(value, tuple | Domain)
            and len(values.items(value)) == self.length
            and Counter(value) <= self.copies
        )

    @property
    def slot_size(self) -> int:
        return len(self.pool)

    def sort_key(self, member: Value) -> Value:
        return list(map(self.pool.index, member))

    @property
    def has_repeats(self) -> bool:
        return len(self.copies) < len(self.pool)

    def copies_of(self, member: Value) -> int:
        return math.prod(math.perm(self.copies[x], n) for x, n in Counter[Value](member).items())

    def drawn(self, random: Random) -> Value:
        return tuple(random.sample(self.pool, self.length))

    def near(self, member: Value, random: Random) -> Value:
        if self.length < 2:
            return self.drawn(random)
        order, (i, j) = list(member), random.sample(range(self.length), 2)
        order[i], order[j] = order[j], order[i]
        return tuple(order)


def lies_in(domains: Sequence[Domain], row: Sequence[Value]) -> bool:
    """Whether the row has just one value from each domain, in their order."""
    return len(row) == len(domains) and all(x in domain for x, domain in zip(row, domains))


def row_near(row: Sequence[Value], domains: Sequence[Domain], random: Random) -> tuple[Value, ...]:
    """With one of its items changed a little."""
    changed = list(row)
    if changed:
        place = random.randrange(len(row))
        changed[place] = domains[place].near(row[place], random)
    return tuple(changed)


def weighed_rows(domains: Sequence[Domain]) -> Iterator[tuple[tuple[Value, ...], int]]:
    """Each way to take a value from every domain, with the product of their weights."""
    for row in itertools.product(*(domain.weighed() for domain in domains)):
        yield tuple(value for value, _ in row), math.prod(weight for _, weight in row)


def combined(domains: Sequence[Domain]) -> Iterator[tuple[Value, ...]]:
    """`itertools.product`, without listing any large domain."""
    if not all(domains):
        return iter(())
    split, block = len(domains), 1
    while split and (block := block * domains[split - 1].size) <= _BLOCK:
        split -= 1
    if split == 0:
        return itertools.product(*domains)
    tails = [tuple(domain) for domain in domains[split:]]
    heads = _odometer(domains[:split])
    return itertools.chain.from_iterable(itertools.product(*zip(head), *tails) for head in heads)


def _odometer(domains: Sequence[Domain]) -> Iterator[tuple[Value, ...]]:
    wheels = [iter(domain) for domain in domains]
    reading = [next(wheel) for wheel in wheels]
    while True:
        yield tuple(reading)
        for place in reversed(range(len(wheels))):
            if (turned := next(wheels[place], None)) is not None:
                reading[place] = turned
                break
            wheels[place] = iter(domains[place])
            reading[place] = next(wheels[place])
        else:
            return

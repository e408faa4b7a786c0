"""The domains that variables range over. An item listed twice counts twice."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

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


class Range(Domain):
    """A `range` that is too long to be worth listing."""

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


class Arrays(Domain):
    def __init__(self, n: Value, domain: Value) -> None:
        self.length = count_argument(n, "the length of an array")
        require_listable(self.length)
        self.element = domain_of(domain)
        self.is_weighted = self.element.is_weighted

    @property
    def size(self) -> int:
        return int(power(self.element.size, self.length))

    def __bool__(self) -> bool:
        return self.length == 0 or bool(self.element)

    def __iter__(self) -> Iterator[Value]:
        return combined([self.element] * self.length)

    def __contains__(self, value: Value) -> bool:
        return (
            isinstance(value, tuple | Domain)
            and len(values.items(value)) == self.length
            and all(map(self.element.__contains__, value))
        )


class Tables(Domain):
    """Each is a member of `rows`, with the keys in place of the positions."""

    def __init__(self, keys: Value, domain: Value) -> None:
        self.keys = values.items(require_data(keys))
        if len(set(self.keys)) < len(self.keys):
            twice = Counter(self.keys).most_common(1)[0][0]
            raise Failure(
                f"the keys of `tables` must be distinct, but {describe(twice)} is repeated"
            )
        self.rows = Arrays(len(self.keys), domain)
        self.is_weighted = self.rows.is_weighted

    def table(self, row: Iterable[Value]) -> Table:
        return Table(zip(self.keys, row))

    def row(self, table: Table) -> tuple[Value, ...]:
        return tuple(table[key] for key in self.keys)

    @property
    def size(self) -> int:
        return self.rows.size

    def __bool__(self) -> bool:
        return bool(self.rows)

    def __iter__(self) -> Iterator[Value]:
        return map(self.table, self.rows)

    def __contains__(self, value: Value) -> bool:
        if isinstance(value, Frequencies):
            return value.keys() <= set(self.keys) and self.row(value) in self.rows
        fits = isinstance(value, Table) and value.keys() == set(self.keys)
        return fits and self.row(value) in self.rows


class Subsets(Domain):
    """Smaller sets first. `length` is None where any size will do."""

    def __init__(self, items: Value, size: Value = None) -> None:
        self.pool = values.items(require_data(items))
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


class Permutations(Domain):
    def __init__(self, items: Value, size: Value = None) -> None:
        self.pool = values.items(require_data(items))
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


def lies_in(domains: Sequence[Domain], row: Sequence[Value]) -> bool:
    """Whether the row has just one value from each domain, in their order."""
    return len(row) == len(domains) and all(x in domain for x, domain in zip(row, domains))


def place_in(domain: Domain, value: Value) -> Value:
    """A key that sorts the members of a domain as the domain lists them."""
    if isinstance(domain, Arrays):
        return [place_in(domain.element, item) for item in value]
    if isinstance(domain, Tables):
        return place_in(domain.rows, domain.row(value))
    if isinstance(domain, Subsets):
        return len(value), sorted(map(domain.pool.index, value))
    if isinstance(domain, Permutations):
        return list(map(domain.pool.index, value))
    if isinstance(domain, Range):
        return domain.span.index(value)
    return (domain.values if isinstance(domain, Listed) else domain.listed).index(value)


def has_tables(domain: Domain) -> bool:
    """Whether its members may hold any."""
    if isinstance(domain, Arrays):
        return has_tables(domain.element)
    if isinstance(domain, Subsets | Permutations):
        return holds_a_table(domain.pool)
    return holds_a_table(domain.values) if isinstance(domain, Listed) else type(domain) is Tables


def own_copy(domain: Domain, value: Value) -> Value:
    """The member that equals the value. It is the domain that says which tables are tallies."""
    if not holds_a_table(value):
        return value
    if isinstance(domain, Arrays):
        return tuple(own_copy(domain.element, item) for item in value)
    if isinstance(domain, Tables):
        return domain.table(own_copy(domain.rows, domain.row(value)))
    if isinstance(domain, Subsets | Permutations):
        return type(value)(map(Listed(domain.pool).firsts.__getitem__, value))
    return domain.firsts.get(value, value) if isinstance(domain, Listed) else value


def slot_size(domain: Domain) -> int:
    """How many values each place of one of its members can have, or 2 for the members of sets."""
    while isinstance(domain, Arrays | Tables):
        domain = domain.element if isinstance(domain, Arrays) else domain.rows
    if isinstance(domain, Permutations):
        return len(domain.pool)
    if isinstance(domain, Listed):
        return len(domain.values)
    return 2 if isinstance(domain, Subsets) else domain.size


def combined(domains: Sequence[Domain]) -> Iterator[tuple[Value, ...]]:
    """`itertools.product`, without listing any large domain."""
    if not all(domains):
        return iter(())
    split, block = len(domains), 1
    while split and (block := block * domains[split - 1].size) <= _BLOCK:
        split -= 1
    if split == 0:
        return itertools.product(*domains)
    tails = list(itertools.product(*domains[split:]))
    return (head + tail for head in _odometer(domains[:split]) for tail in tails)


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

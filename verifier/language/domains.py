"""The domains that variables range over. An item listed twice counts twice."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator

from verifier.language.arithmetic import comb, count_argument, factorial, power
from verifier.language.errors import Failure
from verifier.language.values import Domain, Value, describe, items, kind, require_listable


def domain_of(value: Value) -> Domain:
    if isinstance(value, Domain):
        return value
    if kind(value) not in ("list", "set"):
        raise Failure(f"a domain is a list, a set or a range, not {describe(value)}")
    return Listed(items(value))


class Listed(Domain):
    def __init__(self, values: tuple[Value, ...]) -> None:
        self.values = values
        self.copies = Counter(values)

    @property
    def size(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)

    def __contains__(self, value: Value) -> bool:
        return value in self.copies


class Array(Domain):
    def __init__(self, n: Value, domain: Value) -> None:
        self.length = count_argument(n, "the length of an array")
        require_listable(self.length)
        self.element = domain_of(domain)

    @property
    def size(self) -> int:
        return int(power(self.element.size, self.length))

    def __iter__(self) -> Iterator[Value]:
        return itertools.product(self.element.listed, repeat=self.length)

    def __contains__(self, value: Value) -> bool:
        return (
            isinstance(value, tuple | Domain)
            and len(items(value)) == self.length
            and all(map(self.element.__contains__, value))
        )


class Subsets(Domain):
    """Smaller sets first. `length` is None where any size will do."""

    def __init__(self, items: Value, size: Value = None) -> None:
        self.pool = _pool(items)
        self.members = frozenset(self.pool)
        self.length = None if size is None else count_argument(size, "size")
        if len(self.members) < len(self.pool):
            twice = Counter(self.pool).most_common(1)[0][0]
            raise Failure(
                f"the items of `subsets` must be distinct, but {describe(twice)} is repeated; "
                "number them, as in `subsets(enumerate(items))`"
            )

    @property
    def size(self) -> int:
        n = len(self.pool)
        return 1 << n if self.length is None else comb(n, self.length)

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
        self.pool = _pool(items)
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
            and len(items(value)) == self.length
            and not Counter(items(value)) - self.copies
        )


def _pool(collection: Value) -> tuple[Value, ...]:
    return items(collection)


def combined(domains: list[Domain]) -> Iterator[tuple[Value, ...]]:
    """`itertools.product`, without listing any domain first."""
    if not domains:
        yield ()
    elif math.prod(domain.size for domain in domains[1:]) <= 100_000:
        tails = list(itertools.product(*domains[1:])) if all(domains) else []
        yield from ((head, *tail) for head in domains[0] for tail in tails) if tails else ()
    else:
        yield from ((head, *tail) for head in domains[0] for tail in combined(domains[1:]))

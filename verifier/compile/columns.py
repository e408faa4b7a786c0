"""Lists of values, as terms hold them: those that a term can take, and the results of a map."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from verifier.compile import thresholds
from verifier.language.errors import Unsupported
from verifier.language.values import Table, Value

Bounds = tuple[int, int]
_TABLELESS = frozenset([int, bool, str, Fraction, frozenset])


class ValueColumn(tuple[Value, ...]):
    """A long table. The slots of an array share theirs, so it remembers what is asked of it."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    @cached_property
    def distinct(self) -> tuple[Value, ...]:
        return as_column(distinct_values(self))

    @cached_property
    def bounds(self) -> Bounds | None:
        return whole_bounds(self)


def as_column(values: Iterable[Value]) -> tuple[Value, ...]:
    listed = values if isinstance(values, tuple) else tuple(values)
    return (
        ValueColumn(listed)
        if len(listed) > thresholds.LONG_COLUMN and type(listed) is tuple
        else listed
    )


def distinct_values(values: Iterable[Value]) -> tuple[Value, ...]:
    """Equal values count once. A tally can equal a table and yet differ from it at a missing key,
    so one term may not take both."""
    listed = tuple(values)
    sorts = set(_sorts_of_table(listed))
    if Table in sorts and len(sorts) > 1:
        raise Unsupported("a value is a tally in some states and a table in others")
    return tuple(dict.fromkeys(listed))


def _sorts_of_table(value: Value) -> Iterator[type]:
    if isinstance(value, Table):
        yield type(value)
    elif type(value) is tuple and not _TABLELESS.issuperset(map(type, value)):
        for item in value:
            yield from _sorts_of_table(item)


def whole_bounds(values: Sequence[Value]) -> Bounds | None:
    """The least and the greatest, if all are integers."""
    return (+min(values), +max(values)) if {int, bool}.issuperset(map(type, values)) else None


progression = lru_cache(maxsize=256)(as_column)

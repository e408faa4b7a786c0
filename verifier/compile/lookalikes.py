"""Notices a tally and a plain table that are equal.

Terms, sets and caches take one value for any that equals it, but only the tally gives 0 for a
missing key. A mix-up would trade an error for an answer, or in an argument or a symmetry, where a
failure is no error, change the answer. So nothing is compiled in which one could happen.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from verifier.language.domains import Arrays, Listed, Permutations, Subsets, Tables
from verifier.language.errors import Unsupported
from verifier.language.values import Frequencies, Move, Rational, Table, Value

_SHORT = 8  # parts, which are quicker to go through again than to remember
_ATOMS = frozenset([int, bool, str])
_MAKES_TALLIES = {"tally": True, "{:}": False, "tables": False}  # the operations that make tables
_REFUSAL = "a tally and an equal table would be taken for each other"


class Lookalikes:
    """Is shown each plain value that goes into one graph, and refuses the second of such a pair."""

    def __init__(self) -> None:
        self._is_tally: dict[Table, bool] = {}
        self._searched: dict[int, Value] = {}  # by `id`, since a constant comes again and again
        self._unlisted: set[bool] = set()  # whether each table in an unlisted term is a tally

    def meet(self, value: Value) -> None:
        if isinstance(value, int | str) or id(value) in self._searched:
            return
        if _could_be_a_tally(value):
            is_tally = isinstance(value, Frequencies)
            if self._is_tally.setdefault(value, is_tally) != is_tally:
                raise Unsupported(_REFUSAL)
        parts = _parts(value)
        if not _ATOMS.issuperset(map(type, parts)):
            for part in parts:
                self.meet(part)
        if len(parts) > _SHORT:
            self._searched[id(value)] = value

    def meet_unlisted(self, operation: str, operands: Iterable[Value]) -> None:
        """For a term whose values are too many to be met. Its tables are made by its operation or
        come from its operands, and any of them may turn out to equal any other."""
        if operation in _MAKES_TALLIES:
            self._unlisted.add(_MAKES_TALLIES[operation])
        self._unlisted.update(isinstance(table, Frequencies) for table in _tables_in(operands))
        if len(self._unlisted) > 1:
            raise Unsupported(_REFUSAL)


def _could_be_a_tally(value: Value) -> bool:
    return isinstance(value, Table) and all(isinstance(n, Rational) for n in value.values())


def _tables_in(values: Iterable[Value]) -> Iterator[Value]:
    """Those that could equal a tally, at any depth."""
    for value in values:
        if isinstance(value, Tables):
            yield Table()  # stands for its members
        elif _could_be_a_tally(value):
            yield value
        yield from _tables_in(_parts(value))


def _parts(value: Value) -> Collection[Value]:
    match value:
        case tuple() | frozenset():
            return value
        case Table():
            return (*value, *value.values())
        case Move():
            return value.picks
        case Listed():
            return value.values
        case Subsets() | Permutations():
            return value.pool
        case Arrays():
            return (value.element,)
        case Tables():
            return value.keys, value.rows
    return ()

"""Notices a tally and a plain table that are equal.

Terms, sets and caches take one value for any that equals it, but only the tally gives 0 for a
missing key. A mix-up would trade an error for an answer, or in an argument or a symmetry, where a
failure is no error, change the answer. So nothing is compiled in which one could happen.
"""

from __future__ import annotations

from collections.abc import Collection

from verifier.compile import thresholds
from verifier.language.domains import Tables
from verifier.language.errors import Unsupported
from verifier.language.values import (
    Domain,
    Frequencies,
    Move,
    Rational,
    RepeatingTable,
    Table,
    Value,
)

_ATOMS = frozenset([int, bool, str])
_MAKES_TALLIES = {"tally": True, "{:}": False, "tables": False}  # the operations that make tables
_REFUSAL = "a tally and an equal table would be taken for each other"


class Lookalikes:
    """Is shown each plain value that goes into one graph, and refuses the second of such a pair."""

    def __init__(self) -> None:
        self._is_tally: dict[Table, bool] = {}
        self._searched: dict[int, Value] = {}  # by `id`, since a constant comes again and again
        self._sorts: set[bool] = set()  # whether each table is a tally, listed or not
        self._has_unlisted = False

    def meet(self, value: Value) -> None:
        if isinstance(value, int | str) or id(value) in self._searched:
            return
        if isinstance(value, RepeatingTable):
            raise Unsupported("a table of weights has a key twice")
        if isinstance(value, Table) and all(isinstance(n, Rational) for n in value.values()):
            is_tally = isinstance(value, Frequencies)
            if self._is_tally.setdefault(value.without_zeros(), is_tally) != is_tally:
                raise Unsupported(_REFUSAL)
            self._note(is_tally, is_listed=True)
        elif isinstance(value, Tables):
            self._note(False, is_listed=False)
        parts = _parts(value)
        if not _ATOMS.issuperset(map(type, parts)):
            for part in parts:
                self.meet(part)
        if len(parts) > thresholds.FEW_PARTS:
            self._searched[id(value)] = value

    def meet_unlisted(self, operation: str) -> None:
        """For a term whose values are too many to be met."""
        if operation in _MAKES_TALLIES:
            self._note(_MAKES_TALLIES[operation], is_listed=False)

    def _note(self, is_tally: bool, is_listed: bool) -> None:
        """A table that is not listed may turn out to equal any other."""
        self._sorts.add(is_tally)
        self._has_unlisted |= not is_listed
        if self._has_unlisted and len(self._sorts) > 1:
            raise Unsupported(_REFUSAL)


def _parts(value: Value) -> Collection[Value]:
    match value:
        case tuple() | frozenset():
            return value
        case Table():
            return (*value, *value.values())
        case Move():
            return value.picks
        case Domain():
            return value.ingredients
    return ()

"""Notices a tally and a plain table that are equal.

Terms, sets and caches take one value for any that equals it, but only the tally gives 0 for a
missing key. Elsewhere a mix-up trades an error for an answer. In an argument or a symmetry, where a
failure is no error, it could change the answer.
"""

from __future__ import annotations

from collections.abc import Collection

from verifier.language.domains import Arrays, Listed, Permutations, Subsets, Tables
from verifier.language.errors import Unsupported
from verifier.language.values import Frequencies, Move, Rational, Table, Value

_SHORT = 8  # parts, which are quicker to go through again than to remember


class Lookalikes:
    """Is shown each plain value that goes into one graph, and refuses the second of such a pair."""

    def __init__(self) -> None:
        self._is_tally: dict[Table, bool] = {}
        self._searched: dict[int, Value] = {}  # by `id`, since a constant comes again and again

    def meet(self, value: Value) -> None:
        if isinstance(value, int | str) or id(value) in self._searched:
            return
        if isinstance(value, Table) and all(isinstance(n, Rational) for n in value.values()):
            is_tally = isinstance(value, Frequencies)
            if self._is_tally.setdefault(value, is_tally) != is_tally:
                raise Unsupported("a tally and an equal table would be taken for each other")
        parts = _parts(value)
        for part in parts:
            self.meet(part)
        if len(parts) > _SHORT:
            self._searched[id(value)] = value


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

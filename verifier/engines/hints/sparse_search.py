"""Finds the keys of play that is narrow and scattered, one key at a time, in generated Python.

No verdict rests on it. It only says which keys are worth tabulating, and a walk of that table
notices any that is missing.

Three jugs of thousands of litres need it, as in docs/engines/packed.md.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from verifier.compile.packed.effects import Leap
from verifier.compile.packed.layout import Layout
from verifier.compile.source import Source
from verifier.compile.terms import Scalar, Term, cone


class SparseSearch:
    """Goes breadth first from some keys. `keys` are those found so far."""

    def __init__(self, layout: Layout, leaps: Sequence[Leap], starts: Iterable[int]) -> None:
        source = _finding_children(layout, leaps)
        self._children, self.steps = source.returning("found"), len(source.lines)
        self.keys = list(dict.fromkeys(starts))
        self._seen, self._expanded = set(self.keys), 0

    @property
    def waiting(self) -> int:
        return len(self.keys) - self._expanded

    def advance(self, count: int) -> None:
        """Expands so many more keys, if there are."""
        keys, seen, end = self.keys, self._seen, self._expanded + count
        while self._expanded < min(end, len(keys)):
            for child in self._children(keys[self._expanded]):
                if child not in seen:
                    seen.add(child)
                    keys.append(child)
            self._expanded += 1


def _finding_children(layout: Layout, leaps: Sequence[Leap]) -> Source:
    """Code that lists, as `found`, the keys to which the moves lead."""
    source = Source()
    source.lines.append("found, rest = [], key")
    for variable, values in zip(layout.variables, layout.values):
        source.lines.append(f"rest, digit = divmod(rest, {len(values)})")
        source.lines.append(f"{source.of(variable)} = {source.constant(values)}[digit]")
    known = _work_out(source, [leap.legal for leap in leaps], (), "")
    for leap in leaps:
        row = source.of(leap.row) if isinstance(leap.row, Term) else "_"
        source.lines.append(f"if {source.of(leap.legal)}:")
        source.lines.append(f" for {row} in range({leap.rows}):")
        _work_out(source, [leap.possible, leap.shift], known, "  ")
        source.lines.append(f"  if {source.of(leap.possible)}:")
        source.lines.append(f"   found.append(key + {source.of(leap.shift)})")
    return source


def _work_out(
    source: Source, roots: Sequence[Scalar], known: Container[Term], indent: str
) -> set[Term]:
    terms = [term for term in cone(roots, known) if term.args and term not in known]
    for term in terms:
        source.work_out(term, indent)
    return set(terms)

"""Finds the keys of play that is narrow and scattered, one key at a time.

No verdict rests on it. It only says which keys are worth tabulating, and a walk of that table
notices any that is missing.

Three jugs of thousands of litres need it, as in docs/engines/packed.md.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verifier.compile.machine.parts import NONE, Register, routine
from verifier.compile.machine.running import Machine
from verifier.compile.machine.source import Code, Generated, Source
from verifier.compile.machine.table import Holder, Table
from verifier.compile.packed.effects import Leap
from verifier.compile.packed.layout import Layout
from verifier.compile.terms import Term

_LINES_PER_CHILD = 20


class _Finder(Holder, Generated):
    """The table has no fields, so its entries are the keys."""

    expanded: Register = 0

    def __init__(self, layout: Layout, leaps: Sequence[Leap]) -> None:
        super().__init__(1)
        self.found, code = Table(self, 0), Code()
        children = code.function("key", _meeting_children(code, layout, leaps))
        ((self._meet_children,),) = self.adopt(code, [children])

    @routine
    def meet(self, key: int) -> None:
        self.cells[0] = key
        if self.found.find(0) == NONE:
            self.found.add(0)

    @routine
    def advance(self, count: int) -> int:
        end = self.expanded + count
        while self.expanded < min(end, self.found.end):
            self._meet_children(self.found.entries[self.expanded])
            self.expanded += 1
        return 0


class SparseSearch:
    """Goes breadth first from some keys. Expanding one takes about so many `steps` of Python."""

    def __init__(self, layout: Layout, leaps: Sequence[Leap], starts: Iterable[int]) -> None:
        self._finder = finder = _Finder(layout, leaps)
        self._machine = Machine(finder.advance, lines=finder.lines)
        self._lines = finder.lines + _LINES_PER_CHILD * len(leaps)
        for key in starts:
            finder.meet(key)

    @property
    def steps(self) -> int:
        return 1 if self._machine.is_native else self._lines

    @property
    def count(self) -> int:
        return self._finder.found.end

    @property
    def keys(self) -> list[int]:
        return self._finder.found.entries[: self.count].tolist()

    @property
    def waiting(self) -> int:
        return self.count - self._finder.expanded

    def advance(self, count: int) -> None:
        """Expands so many more keys, if there are."""
        self._machine.expect(self._lines * (self._finder.expanded + count))
        self._machine.call(self._finder.advance, count)


def _meeting_children(code: Code, layout: Layout, leaps: Sequence[Leap]) -> list[str]:
    places = {x: f"digit{i}" for i, x in enumerate(layout.variables)}
    places |= {leap.row: "row" for leap in leaps if isinstance(leap.row, Term)}
    source = Source(code, places)
    source.add("rest = key")
    for variable, values in zip(layout.variables, layout.values):
        source.add(f"{places[variable]} = rest % {len(values)}")
        source.add(f"rest //= {len(values)}")
    tests = [source.of(leap.legal) for leap in leaps]
    known = source.known
    for leap, test in zip(leaps, tests):
        source.known, source.indent = known.copy(), "  "
        source.lines += [f"if {test}:", f" for row in range({leap.rows}):"]
        possible, shift = source.of(leap.possible), source.of(leap.shift)
        source.add(f"if {possible}: self.meet(key + {shift})")
    return source.lines

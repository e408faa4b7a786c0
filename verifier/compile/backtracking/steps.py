"""A routine for each depth, which gives its variable a value and says whether the search may go on.

What a later step needs is kept in a cell of its own, so going back has nothing to undo. The first
cells take the `key` of a solution: all that Python needs of it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from verifier.bits import union
from verifier.compile import thresholds
from verifier.compile.backtracking.early import LOWER, UPPER, Depths
from verifier.compile.backtracking.masks import Mask, Masks
from verifier.compile.backtracking.resources import Resources
from verifier.compile.machine.parts import NONE, Routine, split
from verifier.compile.machine.source import Code, Source
from verifier.compile.terms import Scalar, Term, count_of


class Steps:
    """`cells` are as they begin. `choices` has, for each depth, the first of the cells that then
    hold the places left to its variable, or NONE if all are.

    With a `sign`, a step also fails unless the sign times the key can get below `self.to_beat`.
    """

    def __init__(
        self,
        depths: Depths,
        resources: Resources,
        masks: Masks,
        key: Sequence[Scalar],
        sign: int,
    ) -> None:
        self.depths, self._resources, self._masks = depths, resources, masks
        self.bits, self.code = thresholds.WORD_OF_A_SET, Code()
        self.cells = [0] * len(key)
        self._addresses: dict[Hashable, int] = {}
        self.kept: dict[int, dict[Term, None]] = defaultdict(dict)  # by each, for later steps
        self._sources = [_Step(self, depth) for depth in range(max(len(depths.variables), 1))]
        self._add_tests(key[0], sign)
        self._add_resources()
        self.choices = self._add_masks()
        for place, x in enumerate(key):
            self._sources[-1].add(f"cells[{place}] = {self._sources[-1].of(x)}")
        self.routines = [self._finished(source) for source in reversed(self._sources)][::-1]
        self.lengths = [len(source.lines) for source in self._sources]

    def address(self, name: Hashable, initial: Sequence[int] = (0,)) -> int:
        if name not in self._addresses:
            self._addresses[name] = len(self.cells)
            self.cells += initial
        return self._addresses[name]

    def _add_tests(self, value: Scalar, sign: int) -> None:
        for source in self._sources if sign and isinstance(value, Term) else ():
            best = self.depths.end(value, source.depth, LOWER if sign > 0 else UPPER)
            source.add(f"if {sign} * {source.of(best)} >= self.to_beat: return 0")
        for condition in self._masks.rest:
            source = self._sources[self.depths.due(condition)]
            source.add(f"if not {source.of(condition)}: return 0")

    def _add_resources(self) -> None:
        """For each word of resources, a chain of cells has those that are taken so far."""
        full = (1 << self.bits) - 1
        columns: dict[int, dict[int, list[tuple[Term, list[int]]]]] = {}
        for term, sets in self._resources.takes.items():
            for word, part in enumerate(self._words(union(sets))):
                if part:
                    column = [taken >> word * self.bits & full for taken in sets]
                    by_depth = columns.setdefault(word, defaultdict(list))
                    by_depth[self.depths.due(term)].append((term, column))
        for word, by_depth in sorted(columns.items()):
            needed, before = self._resources.needed >> word * self.bits & full, "0"
            to_come = {d: union(union(c) for _, c in takers) for d, takers in by_depth.items()}
            for depth in sorted(by_depth):
                source, taken = self._sources[depth], before
                for term, column in reversed(by_depth[depth]):
                    taken, new = source.named(taken), source.named(source.look_up(term, column))
                    source.add(f"if {taken} & {new}: return 0")
                    taken = f"{taken} | {new}"
                before = f"cells[{self.address((word, depth))}]"
                source.add(f"{before} = {taken}")
                offered = to_come.pop(depth)
                if last_chance := needed & offered & ~union(to_come.values()):
                    source.add(f"if {last_chance} & ~{before}: return 0")

    def _add_masks(self) -> list[int]:
        """For each variable, a chain of cells has the places that are left to it so far."""
        chains: dict[Term, dict[int, list[Mask]]] = defaultdict(lambda: defaultdict(list))
        for mask in self._masks.rows:
            depth = max(map(self.depths.due, mask.inputs), default=NONE)
            chains[mask.variable][depth].append(mask)
        choices = [NONE] * len(self._sources)
        for variable, chain in chains.items():
            size = int(count_of(variable))
            width, left = -(-size // self.bits), (1 << size) - 1
            for mask in chain.pop(NONE, ()):
                left &= self._masks.rows[mask][0]
            at = self.address((variable, NONE), split(left, width, self.bits))
            for depth in sorted(chain):
                to = self.address((variable, depth), [0] * width)
                self._narrow(self._sources[depth], chain[depth], at, range(to, to + width))
                at = to
            choices[self.depths.due(variable)] = at
        return choices

    def _narrow(self, source: Source, masks: Sequence[Mask], at: int, to: range) -> None:
        words = [[f"cells[{at + word}]"] for word in range(len(to))]
        for mask in masks:
            columns = zip(*(split(row, len(to), self.bits) for row in self._masks.rows[mask]))
            for parts, column in zip(words, columns):
                parts.append(source.named(source.look_up_cases(mask.inputs, column)))
        left = [source.named(source.chain("&", parts)) for parts in words]
        source.add(f"if not {source.chain('|', left)}: return 0")
        for cell, word in zip(to, left):
            source.add(f"cells[{cell}] = {word}")

    def _words(self, bits: int) -> list[int]:
        return split(bits, -(-bits.bit_length() // self.bits), self.bits)

    def _finished(self, source: _Step) -> Routine:
        """Only once each later step is, and so has said what it needs."""
        for term in self.kept[source.depth]:
            source.add(f"cells[{self.address(term)}] = {source.of(term)}")
        return self.code.function("place", [*source.lines, "return 1"])


class _Step(Source):
    def __init__(self, steps: Steps, depth: int) -> None:
        variables = steps.depths.variables
        places = {x: f"self.places[{i}]" for i, x in enumerate(variables[:depth])}
        super().__init__(steps.code, places | dict.fromkeys(variables[depth : depth + 1], "place"))
        self._steps, self.depth = steps, depth
        self.add("cells = self.cells")

    def _is_kept(self, term: Term) -> bool:
        return bool(term.args) and self._steps.depths.due(term) < self.depth

    def inputs(self, term: Term) -> Sequence[Term]:
        return () if self._is_kept(term) else term.args

    def worked_out(self, term: Term) -> str:
        if not self._is_kept(term):
            return super().worked_out(term)
        self._steps.kept[self._steps.depths.due(term)][term] = None
        return self.named(f"cells[{self._steps.address(term)}]")

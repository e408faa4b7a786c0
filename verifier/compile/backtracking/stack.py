"""The routine that runs the steps depth first, and tallies the solutions by their keys."""

from __future__ import annotations

from verifier.compile.backtracking.steps import Steps
from verifier.compile.machine.parts import NONE, Register, joined, lowest, routine, words, zeros
from verifier.compile.machine.source import Generated
from verifier.compile.machine.table import Holder, Table
from verifier.compile.terms import (
    count_of,
)

COUNT, EXAMPLE = range(2)  # the fields of a key's entry: the second has a place for each depth
NOTHING_TO_BEAT = 2**63 - 1
_LINES_PER_TRY, _LINES_PER_SOLUTION = 24, 40


class Stack(Holder, Generated):
    """At each depth, `_untried` is a word of the places from `_first` that are still to try."""

    depth: Register = 0
    to_beat: Register = NOTHING_TO_BEAT

    def __init__(self, steps: Steps, width: int, sign: int) -> None:
        super().__init__(width)
        (self._steps,) = self.adopt(steps.code, steps.routines)
        self.cells, self._choices = words(steps.cells), words(steps.choices)
        self.sizes = words([int(count_of(x)) for x in steps.depths.variables] or [1])
        self._prices = words(_LINES_PER_TRY + length // 2 for length in steps.lengths)
        self.depths, self._bits, self._sign = len(self.sizes), steps.bits, sign
        self.places, self._first, self._untried, self.passed = (
            zeros(self.depths) for _ in range(4)
        )
        self.found = Table(self, EXAMPLE + self.depths)
        self._untried[0] = self._places_from(0, 0)

    def standing(self, depth: int) -> tuple[int, int]:
        """How many of the choices at a depth lie before the one in hand, and how many there are."""
        size, first = self.sizes[depth], self._first[depth]
        place = self.places[depth]
        if depth == self.depth:
            place = first + (lowest(rest) if (rest := self._untried[depth]) else self._bits)
        if self._choices[depth] == NONE:
            return min(place, size), size
        left = joined(self.cells, self._choices[depth], -(-size // self._bits), self._bits)
        return (left & (1 << place) - 1).bit_count(), left.bit_count()

    @routine
    def search(self, allowance: int) -> int:
        depth = self.depth
        untried = self._untried[depth]
        while allowance > 0:
            if untried:
                place = self._first[depth] + lowest(untried)
                untried &= untried - 1
                self.places[depth] = place
                allowance -= self._prices[depth]
                if self._steps[depth](place):
                    self.passed[depth] += 1
                    if depth == self.depths - 1:
                        allowance -= _LINES_PER_SOLUTION
                        self._tally()
                    else:
                        self._untried[depth] = untried
                        depth += 1
                        self._first[depth] = 0
                        untried = self._places_from(depth, 0)
            elif self._first[depth] + self._bits < self.sizes[depth]:
                self._first[depth] += self._bits
                untried = self._places_from(depth, self._first[depth])
            elif depth:
                depth -= 1
                untried = self._untried[depth]
            else:
                break
        self.depth = depth
        self._untried[depth] = untried
        return allowance

    @routine
    def _places_from(self, depth: int, first: int) -> int:
        if self._choices[depth] == NONE:
            return (1 << min(self.sizes[depth] - first, self._bits)) - 1
        return self.cells[self._choices[depth] + first // self._bits]

    @routine
    def _tally(self) -> None:
        entry = self.found.find(0)
        if entry == NONE:
            entry = self.found.add(0)
            for depth in range(self.depths):
                self.found.entries[entry + EXAMPLE + depth] = self.places[depth]
        self.found.entries[entry + COUNT] += 1
        if self._sign:
            self.to_beat = self._sign * self.cells[0]

    @routine
    def follow(self) -> int:
        """Whether the search would come to the `places`. If so, the first cells have their key."""
        for depth in range(self.depths):
            bit = self.places[depth] % self._bits
            if not self._places_from(depth, self.places[depth] - bit) >> bit & 1:
                return 0
            if not self._steps[depth](self.places[depth]):
                return 0
        return 1

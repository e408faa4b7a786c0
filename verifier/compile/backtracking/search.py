"""Runs the steps depth first, and tallies the solutions by their keys.

A term that machine code cannot work out, such as a power of a hundred digits, is *late*. Python
works it out afterwards, once for each key, which then has all the other terms that late ones read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from verifier.compile import thresholds
from verifier.compile.backtracking.early import Depths
from verifier.compile.backtracking.masks import Masks
from verifier.compile.backtracking.resources import Resources
from verifier.compile.backtracking.steps import Steps
from verifier.compile.constraints.problem import Problem
from verifier.compile.machine.parts import NONE, Register, joined, lowest, routine, words, zeros
from verifier.compile.machine.running import Machine
from verifier.compile.machine.source import Code, Generated, Source, decoded, is_portable, is_word
from verifier.compile.machine.table import Holder, Table
from verifier.compile.symbolic import never
from verifier.compile.terms import (
    Assignment,
    Condition,
    Scalar,
    Term,
    can_be,
    cone,
    count_of,
    every_value,
)
from verifier.language.errors import Unsupported
from verifier.language.values import Value

_COUNT, _EXAMPLE = range(2)  # the fields of a key's entry: the second has a place for each depth
_NOTHING_TO_BEAT = 2**63 - 1
_LEAST_PROGRESS = 1e-12
_LINES_PER_TRY, _LINES_PER_SOLUTION = 24, 40


class _Stack(Holder, Generated):
    """At each depth, `_untried` is a word of the places from `_first` that are still to try."""

    depth: Register = 0
    to_beat: Register = _NOTHING_TO_BEAT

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
        self.found = Table(self, _EXAMPLE + self.depths)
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
                self.found.entries[entry + _EXAMPLE + depth] = self.places[depth]
        self.found.entries[entry + _COUNT] += 1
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


class Backtracking:
    """Once `run` has ended, `tally` counts the problem's solutions by a term's value, and `example`
    gives one for each value. `variables` are the problem's, in any order.

    If `sign` is 1, only the least value matters, and if -1 the greatest. The tally may then lack
    the others, and its counts mean nothing.
    """

    def __init__(
        self, problem: Problem, variables: Sequence[Term], value: Scalar = True, sign: int = 0
    ) -> None:
        if not all(x.values or is_word(x) for x in variables):
            raise Unsupported("a variable does not fit in a machine word")
        self.variables, graph = variables, problem.graph
        depths, late = Depths(graph, variables), _Late()
        constraints = [x for x in problem.constraints if isinstance(x, Term)]
        resources = Resources(graph, late.portable(constraints))
        value, *staged = depths.staged([value, *resources.rest])
        conditions = [*staged, *late.among(constraints)]
        demands = depths.demands([x for x in staged if isinstance(x, Term)])
        self._is_refuted = problem.is_refuted or any(map(never, [*conditions, *demands]))
        masks = Masks(depths, late.portable([*conditions, *demands]))
        masks.keep_apart(resources.takes)
        self._rest = rest = _Rest(late, late.among(conditions), value)
        self._sign = sign if rest.is_needless and is_word(value) else 0
        steps = Steps(depths, resources, masks, rest.key, self._sign)
        self._stack = stack = _Stack(steps, len(rest.key), self._sign)
        self.machine = Machine(stack.search, stack.follow, stack.found.clear, lines=stack.lines)
        self._is_awaited = sign or not isinstance(value, Term)
        self.tally: dict[Value, int] = {}
        self._examples: dict[Value, list[int]] = {}
        self.lines, self.keys_read = stack.lines, 0
        self.lines_to_come = 0.0  # a guess

    def run(self) -> Iterator[int]:
        """Yields the lines of each lap."""
        done, marks = 0, [(0, 0.0), (0, 0.0)]  # of work and progress, at the last two doublings
        for lines in () if self._is_refuted else self.machine.laps(self._stack.search):
            if self._is_awaited or self._stack.found.size > thresholds.KEYS_AT_ONCE:
                self._collect()
            if (done := done + lines) >= max(2 * marks[1][0], thresholds.LINES_TO_JUDGE):
                marks = [marks[1], (done, self._progress())]
                (began, before), (_, now) = marks
                self.lines_to_come = (1 - now) * (done - began) / max(now - before, _LEAST_PROGRESS)
                self.machine.foresee(self.lines_to_come)
            yield lines
        self._collect()

    def _collect(self) -> None:
        found, depths = self._stack.found, self._stack.depths
        if found.end:
            rows = found.entries[: found.end].tolist()
            for entry in range(0, found.end, found.stride):
                key = entry + _EXAMPLE + depths
                for value in self._rest.values_at(rows[key : entry + found.stride]):
                    if value not in self.tally:
                        self.tally[value], self._examples[value] = 0, rows[entry + _EXAMPLE : key]
                    self.tally[value] += rows[entry + _COUNT]
            self.keys_read += found.size
            self.machine.call(found.clear)

    def example(self, value: Value) -> Assignment:
        return {x: every_value(x)[place] for x, place in zip(self.variables, self._examples[value])}

    def values_at(self, assignment: Mapping[Term, Value]) -> Sequence[Value]:
        """For a guard, once `run` has ended: the value of one assignment, if it is a solution."""
        self._stack.to_beat = _NOTHING_TO_BEAT
        if self._is_refuted or not all(can_be(x, assignment[x]) for x in self.variables):
            return ()
        stack = self._stack
        for depth, x in enumerate(self.variables):
            stack.places[depth] = every_value(x).index(assignment[x])
        if not self.machine.call(stack.follow):
            return ()
        return self._rest.values_at(stack.cells[: stack.width].tolist())

    def beat(self, value: Value) -> None:
        """From now on, only a better value than this matters."""
        if self._sign and is_word(value):
            self._stack.to_beat = min(self._stack.to_beat, self._sign * value)

    @property
    def passed(self) -> list[int]:
        """For each depth, how many assignments have got past it."""
        return self._stack.passed[: len(self.variables)].tolist()

    def _progress(self) -> float:
        """The part of the search that is done, if all branches from a node are alike."""
        stack, behind = self._stack, 0.0
        for depth in reversed(range(stack.depth + 1)):
            tried, choices = stack.standing(depth)
            behind = (tried + behind) / max(choices, 1)
        return behind


class _Late:
    def __init__(self) -> None:
        self._is_late: dict[Term, bool] = {}

    def __contains__(self, x: object) -> bool:
        if not isinstance(x, Term):
            return False
        for term in () if x in self._is_late else cone([x], self._is_late):
            reads_one = any(map(self._is_late.__getitem__, term.args))
            self._is_late[term] = reads_one or not is_portable(term)
        return self._is_late[x]

    def among(self, conditions: Sequence[Condition]) -> list[Term]:
        return [x for x in conditions if isinstance(x, Term) and x in self]

    def portable(self, conditions: Sequence[Condition]) -> list[Term]:
        return [x for x in dict.fromkeys(conditions) if isinstance(x, Term) and x not in self]


class _Rest(Generated):
    """What is left to Python: the late conditions, and the value."""

    def __init__(self, late: _Late, conditions: Sequence[Term], value: Scalar) -> None:
        terms = late.among(cone([*conditions, value]))
        read = (x for x in (value, *(x for term in terms for x in term.args)) if x not in late)
        key = [x for x in dict.fromkeys(read) if isinstance(x, Term) and x.op != "const"]
        self.key: Sequence[Scalar] = key or [0]
        self.is_needless, self._value = not terms, value
        source = Source(code := Code(), {})
        source.known = {x: f"key[{place}]" for place, x in enumerate(key)}
        for condition in conditions:
            source.add(f"if not {source.of(condition)}: return ()")
        source.add(f"return [{source.of(value) if isinstance(value, Term) else 0}]")
        ((generated,),) = self.adopt(code, [code.function("key", source.lines)])
        self._held: Callable[[Sequence[int]], Any] = generated

    def values_at(self, key: Sequence[int]) -> list[Value]:
        """The value, if the conditions hold."""
        x = self._value
        return [decoded(x, held) if isinstance(x, Term) else x for held in self._held(key)]

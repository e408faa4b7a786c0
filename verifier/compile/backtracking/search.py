"""Plans a search, runs it a lap at a time, and reads its tally."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from verifier.compile import thresholds
from verifier.compile.backtracking.early import Depths
from verifier.compile.backtracking.late import Late, Rest
from verifier.compile.backtracking.masks import Masks
from verifier.compile.backtracking.resources import Resources
from verifier.compile.backtracking.stack import COUNT, EXAMPLE, NOTHING_TO_BEAT, Stack
from verifier.compile.backtracking.steps import Steps
from verifier.compile.constraints.problem import Problem
from verifier.compile.machine.running import Machine
from verifier.compile.machine.source import is_word
from verifier.compile.symbolic import never
from verifier.compile.terms import Assignment, Scalar, Term, can_be, every_value
from verifier.language.errors import Unsupported
from verifier.language.values import Value

_LEAST_PROGRESS = 1e-12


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
        depths, late = Depths(graph, variables), Late()
        constraints = [x for x in problem.constraints if isinstance(x, Term)]
        resources = Resources(graph, late.portable(constraints))
        value, *staged = depths.staged([value, *resources.rest])
        conditions = [*staged, *late.among(constraints)]
        demands = depths.demands([x for x in staged if isinstance(x, Term)])
        self._is_refuted = problem.is_refuted or any(map(never, [*conditions, *demands]))
        masks = Masks(depths, late.portable([*conditions, *demands]))
        masks.keep_apart(resources.takes)
        self._rest = rest = Rest(late, late.among(conditions), value)
        self._sign = sign if rest.is_needless and is_word(value) else 0
        steps = Steps(depths, resources, masks, rest.key, self._sign)
        self._stack = stack = Stack(steps, len(rest.key), self._sign)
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
                key = entry + EXAMPLE + depths
                for value in self._rest.values_at(rows[key : entry + found.stride]):
                    if value not in self.tally:
                        self.tally[value], self._examples[value] = 0, rows[entry + EXAMPLE : key]
                    self.tally[value] += rows[entry + COUNT]
            self.keys_read += found.size
            self.machine.call(found.clear)

    def example(self, value: Value) -> Assignment:
        return {x: every_value(x)[place] for x, place in zip(self.variables, self._examples[value])}

    def values_at(self, assignment: Mapping[Term, Value]) -> Sequence[Value]:
        """For a guard, once `run` has ended: the value of one assignment, if it is a solution."""
        self._stack.to_beat = NOTHING_TO_BEAT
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

"""Goes through the solutions of a problem with NumPy, a block of assignments at a time.

Variables are added in turn, and each constraint drops assignments as soon as its own are there.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import decoded, is_word, reader_of
from verifier.compile.arrays.program import Program, holds, vector_of
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Condition, Scalar, Term, count_of, variables_of
from verifier.compile.vectors import WORD_LIMIT, Array, Vector
from verifier.language.errors import Unsupported
from verifier.language.values import Value


class AssignmentColumns:
    """Some assignments, as a column for each variable."""

    def __init__(self, columns: dict[Term, Array], size: int) -> None:
        self.columns, self.size = columns, size

    def rows(self, which: Array) -> AssignmentColumns:
        return AssignmentColumns(
            {x: column[which] for x, column in self.columns.items()}, len(which)
        )

    def assignment(self, row: int) -> dict[Term, Value]:
        return {
            x: decoded(x, column[row : row + 1]).listed()[0] for x, column in self.columns.items()
        }

    def counted(self, root: Scalar, program: Program) -> Iterator[tuple[Value, int, int]]:
        """Each value here of the program's root, how often it comes, and a row that has it."""
        if not isinstance(root, Term):
            return iter([(root, self.size, 0)])
        array, values = vector_of(program.run(self.columns), root)
        found, rows, counts = np.unique(array, return_index=True, return_counts=True)
        return zip(Vector(found, values).listed(), counts.tolist(), rows.tolist())


class Scan:
    """Counts the assignments `tried`, the `evaluations` of terms, the `entries` of arrays, and the
    `calls` of Python for one entry."""

    def __init__(self, problem: Problem, implied: Sequence[Condition] = ()) -> None:
        """`implied` are conditions that follow from the problem's, and drop assignments sooner."""
        self._problem = problem
        self.tried = self.evaluations = self.entries = self.calls = 0
        if not all(x.values or is_word(x) for x in problem.variables):
            raise Unsupported("a variable does not fit in a machine word")
        self._readers = list(map(reader_of, problem.variables))
        place = {x: i for i, x in enumerate(problem.variables)}
        self._due: list[list[tuple[Term, Program]]] = [[] for _ in place]
        for test in (*implied, *problem.constraints):
            if isinstance(test, Term):
                last = max(place[x] for x in variables_of([test]))
                self._due[last].append((test, Program([test])))

    def blocks(self) -> Iterator[AssignmentColumns]:
        """Every solution once. An empty block only shows that work has been done."""
        pending = [] if self._problem.is_refuted else [iter([AssignmentColumns({}, 1)])]
        while pending:
            if (block := next(pending[-1], None)) is None:
                pending.pop()
            elif not block.size or len(block.columns) == len(self._due):
                yield block
            else:
                pending.append(self._extended(block))
                yield AssignmentColumns({}, 0)

    def _extended(self, block: AssignmentColumns) -> Iterator[AssignmentColumns]:
        depth = len(block.columns)
        variable = self._problem.variables[depth]
        count = int(count_of(variable))
        if block.size * count >= WORD_LIMIT:
            raise Unsupported("there are too many assignments to go through")
        for first in range(0, block.size * count, thresholds.SCAN_BLOCK):
            pairs = np.arange(first, min(first + thresholds.SCAN_BLOCK, block.size * count))
            longer = block.rows(pairs // count)
            longer.columns[variable] = self._readers[depth](pairs % count)
            self.tried += longer.size
            self.entries += longer.size * len(longer.columns)
            for test, program in self._due[depth]:
                if longer.size:
                    terms = len(program.inputs) + len(program.terms)
                    self.evaluations += terms
                    self.entries += longer.size * terms
                    self.calls += longer.size * program.slow_steps
                    longer = longer.rows(np.flatnonzero(holds(program.run(longer.columns), test)))
            yield longer

"""Goes through the solutions of a problem with NumPy, a block of assignments at a time.

Variables are added in turn, and each constraint drops assignments as soon as its own are there.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from verifier.compile.constraints.arrays import WORD_LIMIT, Evaluation, array_of, extent
from verifier.compile.constraints.problem import Problem
from verifier.compile.terms import Condition, Term, count_of, integer_bounds, variables_of
from verifier.compile.vectors import Array
from verifier.language.errors import Unsupported
from verifier.language.values import Value

_BLOCK = 1 << 15


class AssignmentColumns:
    """Some assignments, as a column of values for each variable."""

    def __init__(self, columns: dict[Term, Array], size: int) -> None:
        self.columns, self.size = columns, size

    def rows(self, which: Array) -> AssignmentColumns:
        return AssignmentColumns(
            {x: column[which] for x, column in self.columns.items()}, len(which)
        )

    def of(self, term: Evaluation) -> Array:
        return term.on(self.columns, self.size)

    def assignment(self, row: int) -> dict[Term, Value]:
        return {x: column.item(row) for x, column in self.columns.items()}

    def counted(self, term: Evaluation) -> Iterator[tuple[Value, int, int]]:
        """Each value of the term here, how often it comes, and a row that has it."""
        array = self.of(term)
        if array.dtype != object:
            values, rows, counts = np.unique(array, return_index=True, return_counts=True)
            return zip(values.tolist(), counts.tolist(), rows.tolist())
        places = dict(zip(array.tolist(), itertools.count()))
        return ((value, count, places[value]) for value, count in Counter(array.tolist()).items())


class Scan:
    """Counts the assignments `tried`, the `evaluations` of terms, the `entries` of arrays, and the
    `calls` of Python for one entry."""

    def __init__(self, problem: Problem, implied: Sequence[Condition] = ()) -> None:
        """`implied` are conditions that follow from the problem's, and drop assignments sooner."""
        self._problem = problem
        self.tried = self.evaluations = self.entries = self.calls = 0
        if any(not x.values and extent(x) >= WORD_LIMIT for x in problem.variables):
            raise Unsupported("a variable does not fit in 60 bits")
        place = {x: i for i, x in enumerate(problem.variables)}
        self._due: list[list[Evaluation]] = [[] for _ in place]
        for test in (*implied, *problem.constraints):
            if isinstance(test, Term):
                last = max(place[x] for x in variables_of([test]))
                self._due[last].append(Evaluation(test))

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
        for first in range(0, block.size * count, _BLOCK):
            pairs = np.arange(first, min(first + _BLOCK, block.size * count))
            longer = block.rows(pairs // count)
            if variable.values:
                longer.columns[variable] = array_of(variable, variable.values)[pairs % count]
            else:
                longer.columns[variable] = integer_bounds(variable)[0] + pairs % count
            self.tried += longer.size
            self.entries += longer.size * len(longer.columns)
            for test in self._due[depth]:
                if longer.size:
                    self.evaluations += test.terms
                    self.entries += longer.size * test.terms
                    self.calls += longer.size * test.python_terms
                    longer = longer.rows(np.flatnonzero(longer.of(test)))
            yield longer

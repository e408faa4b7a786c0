"""From puzzles and parameters to tasks."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence

from verifier.language.errors import Place, PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import Puzzle
from verifier.language.resolver import require_param
from verifier.language.values import Value
from verifier.run.tasks import Options, Task

Grid = Mapping[str, Sequence[Value]]  # the values to try for each parameter
MOST_SETTINGS = 100_000


def settings(puzzle: Puzzle, grid: Grid) -> list[dict[str, Value]]:
    """Every combination of the grid's values, each checked against the puzzle's parameters."""
    place = Place(puzzle.file)
    for name, values in grid.items():
        require_param(name, puzzle.params, place)
        if not values:
            raise PuzzleError(f"there are no values to try for `{name}`", place)
        for value in {type(value): value for value in values}.values():
            Instance(puzzle).at({name: value}, place)
    if math.prod(map(len, grid.values())) > MOST_SETTINGS:
        raise PuzzleError(
            f"one run tries at most {MOST_SETTINGS:,} settings of the parameters", place
        )
    return [dict(zip(grid, values)) for values in itertools.product(*grid.values())]


def claim_tasks(
    puzzle: Puzzle, name: str, grid: Grid, options: Options, only: Sequence[int] = ()
) -> list[Task]:
    if not puzzle.claims:
        raise PuzzleError(
            'nothing to prove: add `[[claims]]` with `that = "..."`, or use `verifier ask`',
            Place(puzzle.file),
        )
    numbers = sorted(set(only)) or range(1, len(puzzle.claims) + 1)
    if numbers[-1] > len(puzzle.claims):
        message = f"there is no claim {numbers[-1]}; the last is {len(puzzle.claims)}"
        raise PuzzleError(message, Place(puzzle.file))
    return [
        Task(puzzle, name, params, n, options) for params in settings(puzzle, grid) for n in numbers
    ]


def question_tasks(puzzle: Puzzle, expression: str, grid: Grid, options: Options) -> list[Task]:
    puzzle.expression(expression)  # so that a mistake is reported once, not for each setting
    return [
        Task(puzzle, puzzle.name, params, expression, options) for params in settings(puzzle, grid)
    ]

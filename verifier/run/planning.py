"""From puzzles and parameters to tasks."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from verifier import sources
from verifier.language.errors import Place, PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import Puzzle
from verifier.language.resolver import require_param
from verifier.language.values import Value
from verifier.run.tasks import Options, Task

Choices = Mapping[str, Sequence[Value]]  # the values to try for each parameter
MOST_SETTINGS = 100_000
_MOST_TASKS = 1_000_000


def settings(puzzle: Puzzle, grid: Choices, claims: int = 1) -> Iterator[dict[str, Value]]:
    """Every combination of the grid's values, each checked against the puzzle's parameters."""
    place = Place(puzzle.file)
    for name, values in grid.items():
        require_param(name, puzzle.params, place)
        if not values:
            raise PuzzleError(f"there are no values to try for `{name}`", place)
        for value in {type(value): value for value in values}.values():
            Instance(puzzle).at({name: value}, place)
    count = math.prod(map(len, grid.values()))
    if count > MOST_SETTINGS:
        raise PuzzleError(
            f"one run tries at most {MOST_SETTINGS:,} settings of the parameters", place
        )
    if count * claims > _MOST_TASKS:
        asked = f"{claims:,} claims at {count:,} settings"
        message = f"{asked} are over the limit of {_MOST_TASKS:,} verdicts; try fewer at once"
        raise PuzzleError(message, place)
    return (dict(zip(grid, values)) for values in itertools.product(*grid.values()))


def claim_tasks(
    puzzle: Puzzle,
    name: str,
    grid: Choices,
    options: Options,
    only: Sequence[int] = (),
    path: str | None = None,
) -> Iterator[Task]:
    """Mistakes are raised at once, and the tasks are made as they are wanted."""
    if not puzzle.claims:
        raise PuzzleError(
            'nothing to prove: add `[[claims]]` with `that = "..."`, or use `verifier ask`',
            Place(puzzle.file),
        )
    numbers = sorted(set(only)) or range(1, len(puzzle.claims) + 1)
    if numbers[-1] > len(puzzle.claims):
        message = f"there is no claim {numbers[-1]}; the last is {len(puzzle.claims)}"
        raise PuzzleError(message, Place(puzzle.file))
    every, origin = settings(puzzle, grid, len(numbers)), _origin(puzzle, options, path)
    return (Task(puzzle, name, params, n, options, origin) for params in every for n in numbers)


def question_tasks(
    puzzle: Puzzle, expression: str, grid: Choices, options: Options
) -> Iterator[Task]:
    puzzle.expression(expression)  # so that a mistake is reported once, not for each setting
    every, origin = settings(puzzle, grid), _origin(puzzle, options)
    return (Task(puzzle, puzzle.name, params, expression, options, origin) for params in every)


def _origin(puzzle: Puzzle, options: Options, path: str | None = None) -> str:
    folder = options.certificates
    return "" if folder is None else sources.origin(puzzle, folder, path)

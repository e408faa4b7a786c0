"""A bank's published answers, each given to the file that has its id.

A file's own value of `answer` is a placeholder. Where the sheet gives nothing in its place, the
claims that rest on it are withheld, so that a missing answer is never taken for a right one.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count, tee
from typing import Any

from verifier.bank.cells import MARKS, Marks, alternatives, read_cell, shown_mark
from verifier.bank.rows import Columns, Row, composed
from verifier.bank.sheet import read_sheet
from verifier.language.errors import Failure, Place, PuzzleError
from verifier.language.puzzle import Claim, Puzzle
from verifier.language.tree import Node
from verifier.language.values import Value, show
from verifier.report.numbers import counted
from verifier.report.quoting import named
from verifier.results import ANSWER
from verifier.run.tasks import Task

_QUOTED = 60  # characters of a cell that a message shows
_NAMED = 5  # of the files with no row, and of the rows with no file


class Bank:
    def __init__(
        self,
        path: str,
        id_column: str | None = None,
        answer_column: str | None = None,
        decimal_mark: str | None = None,
        params: Collection[str] = (),
    ) -> None:
        """`params` are those that the caller sets by other means."""
        if ANSWER in params:
            raise PuzzleError(f"the sheet sets the parameter `{ANSWER}`, so do not set it as well")
        if decimal_mark not in (None, *MARKS):
            raise PuzzleError(f"the decimal mark is `.` or `,`, not `{decimal_mark}`")
        self.path = path
        self._rows, separator = read_sheet(
            path, Columns(id_column or "id", answer_column or ANSWER)
        )
        self._marks = Marks(decimal_mark, shown_mark((r.answer for r in self._rows), separator))
        self._alike: dict[str, list[Row]] = defaultdict(list)
        for row in self._rows:
            self._alike[_worn(row.id)].append(row)
        self._takers: dict[Place, set[str]] = defaultdict(set)  # the ids that each row has served
        self.files_with_no_row: list[str] = []

    @property
    def rows_with_no_file(self) -> list[Row]:
        return [row for row in self._rows if row.place not in self._takers]

    def unmatched(self) -> list[str]:
        """Sentences that name a few files with no row, and a few rows with no file."""
        files = list(map(named, self.files_with_no_row))
        rows = [f"{named(r.id) or 'no id'} ({r.place.key})" for r in self.rows_with_no_file]
        return [
            f"{counted(len(names), noun)} with no {lacking}: {_a_few(names)}"
            for names, noun, lacking in ((files, "file", "row"), (rows, "row", "file"))
            if names
        ]

    def meet(self, puzzle: Puzzle) -> list[Row]:
        """The puzzle's rows, which now have a file, whether or not it is to be proved."""
        alike = self._alike.get(_worn(puzzle.id), []) if puzzle.id else []
        rows = [row for row in alike if row.id == composed(puzzle.id)]
        if not rows and _worn(puzzle.id).isdecimal():  # a spreadsheet makes 7 or 7.0 of 007
            rows = alike
        for row in rows:
            self._takers[row.place].add(puzzle.id)
        return rows

    def answered(
        self, puzzle: Puzzle, tasks: Iterable[Task], complain: Callable[[PuzzleError], None]
    ) -> Iterator[Task]:
        """The puzzle's tasks with each of its published answers, or withheld for want of one."""
        rows = self.meet(puzzle)
        resting = {n for n, claim in enumerate(puzzle.claims, 1) if rests_on_answer(puzzle, claim)}
        if not rows:
            self.files_with_no_row.append(puzzle.file)
            return _withheld(tasks, resting, self._why_no_row(puzzle))
        if all(_is_empty(puzzle, row) for row in rows):
            return _withheld(tasks, resting, f"{rows[0].place.heading()}: the answer is empty")
        try:
            if not resting:
                raise _unused(puzzle, rows[0])
            published = self._published(puzzle, rows)
        except PuzzleError as error:
            complain(error)
            return _withheld(tasks, resting or range(1, len(puzzle.claims) + 1), str(error))
        return (
            task._replace(params=task.params | {ANSWER: value}, published=text, alternative=number)
            for number, (value, text), copy in zip(count(1), published, tee(tasks, len(published)))
            for task in copy
        )

    def _published(self, puzzle: Puzzle, rows: list[Row]) -> list[tuple[Value, str]]:
        """Each different answer, and how to write it so that its maintainer knows it."""
        published: dict[Value, str] = {}
        for row in rows:
            self._require_one_taker(row)
            if row.flaw:
                raise PuzzleError(row.flaw, row.place)
            if _is_empty(puzzle, row):
                continue
            for cell in alternatives(row.answer, puzzle.params[ANSWER]):
                value = self._read(puzzle, cell, row.place)
                is_as_typed = isinstance(cell, str) and not isinstance(value, str | tuple)
                published.setdefault(value, " ".join(cell.split()) if is_as_typed else show(value))
        return [(_as_the_file_spells(value, puzzle), text) for value, text in published.items()]

    def _require_one_taker(self, row: Row) -> None:
        if len(takers := self._takers[row.place]) > 1:
            ids = " or ".join(f"`{taker}`" for taker in sorted(takers))
            message = f"the id `{row.id}` may be {ids}; format the column as text, and mend it"
            raise PuzzleError(message, row.place)

    def _read(self, puzzle: Puzzle, cell: Any, place: Place) -> Value:
        quoted = f", `{cell[:_QUOTED]}`," if isinstance(cell, str) else ""
        try:
            return read_cell(cell, puzzle.params[ANSWER], self._marks)
        except (Failure, RecursionError) as failure:
            problem = failure if isinstance(failure, Failure) else "nests too deeply"
            raise PuzzleError(f"the answer to `{puzzle.id}`{quoted} {problem}", place) from None

    def _why_no_row(self, puzzle: Puzzle) -> str:
        if not puzzle.id:
            return f'this file has no `id = "..."` by which to find its answer in {self.path}'
        near = self._alike.get(_worn(puzzle.id), [])[:1]
        hint = "".join(f"; {row.place.key} has `{row.id}`" for row in near)
        return f"{self.path} has no row with the id `{puzzle.id}`{hint}"


def _a_few(names: list[str]) -> str:
    rest = f", and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + rest


def _is_empty(puzzle: Puzzle, row: Row) -> bool:
    return not row.flaw and alternatives(row.answer, puzzle.params.get(ANSWER, 0)) in ([], [""])


def _as_the_file_spells(value: Value, puzzle: Puzzle) -> Value:
    """The language compares texts character by character, so their accents must be alike."""
    if isinstance(value, tuple):
        return tuple(_as_the_file_spells(item, puzzle) for item in value)
    if not isinstance(value, str) or value.isascii():
        return value
    tables = (node for table in puzzle.rule_tables() for node in table.values())
    claims = (node for claim in puzzle.claims for node in (claim.that, *claim.sweep.values()))
    constants = (node.data for node in _below(puzzle, [*tables, *claims]) if node.op == "const")
    params = (given for name, given in puzzle.params.items() if name != ANSWER)
    texts = sorted(text for text in _texts([*constants, *params]) if not text.isascii())
    if same := [text for text in texts if composed(text) == value]:
        return same[-1]
    is_decomposed = any(composed(text) != text for text in texts)
    return unicodedata.normalize("NFD", value) if is_decomposed else value


def _texts(values: Iterable[Value]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            yield from _texts(value)


def _worn(id_: str) -> str:
    """What is left of an id after a careless hand or a spreadsheet: no case, and no idle zeros."""
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", id_):
        return id_.replace(",", "")
    if number := re.fullmatch(r"(\d+)(?:[.,](\d\d?))?", id_):
        return f"{number[1].lstrip('0') or 0}.{(number[2] or '').rstrip('0')}".rstrip(".")
    return composed(id_).casefold()


def _withheld(tasks: Iterable[Task], claims: Iterable[int], reason: str) -> Iterator[Task]:
    numbers = set(claims)
    return (task._replace(withheld=reason) if task.goal in numbers else task for task in tasks)


def _unused(puzzle: Puzzle, row: Row) -> PuzzleError:
    remedy = "" if ANSWER in puzzle.params else f"put `{ANSWER} = 0` under [params], and "
    return PuzzleError(
        f"no claim checks the answer in {row.place.key} of {row.place.file}; "
        f'{remedy}claim it: `that = "... == {ANSWER}"`',
        Place(puzzle.file),
    )


def rests_on_answer(puzzle: Puzzle, claim: Claim) -> bool:
    """Whether the claim reads the parameter, or asks about rules that do."""
    nodes = [*claim.sweep.values()]
    if ANSWER not in claim.sweep:
        nodes.append(claim.that)
    if any(node.asks for node in nodes):
        nodes += (node for table in puzzle.rule_tables() for node in table.values())
    return any((node.op, node.data) == ("param", ANSWER) for node in _below(puzzle, nodes))


def _below(puzzle: Puzzle, nodes: list[Node]) -> Iterator[Node]:
    """These nodes, and all that they are made of or call."""
    seen: set[Node] = set()
    while nodes:
        if (node := nodes.pop()) not in seen:
            yield node
            seen.add(node)
            nodes += [puzzle.definitions[node.data]] if node.op == "recursive" else node.parts

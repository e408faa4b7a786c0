"""Draws the boards of an explanation. A picture may fail or never finish, and costs no verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from verifier.language.errors import PlacedError
from verifier.report.blocks import Block, Boards
from verifier.run.confinement import Overdue, processor_limit, time_limit

_SECONDS = 2  # for one strip of boards, apart from the claim's own time limit


def drawn(blocks: Iterable[Block], warn: Callable[[str], None]) -> Iterator[Block]:
    for block in blocks:
        if not isinstance(block, Boards):
            yield block
            continue
        try:
            with time_limit(0), processor_limit(_SECONDS):
                boards = tuple(block.boards)
        except PlacedError as error:
            warn(undrawn(error))
        except (Overdue, MemoryError):
            warn(f"the picture is left out: it takes over {_SECONDS} s, or too much memory")
        else:
            yield from [block._replace(boards=boards)] if boards else []


def undrawn(error: PlacedError) -> str:
    where = f"line {error.place.line}, `{error.place.key}`: " if error.place else ""
    return f"the picture is left out: {where}{error.message}" + (
        f" ({error.context})" if error.context else ""
    )

"""Work that is given up if it takes too long."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from verifier.language.errors import PlacedError, Unsupported
from verifier.language.instance import Instance
from verifier.run.confinement import Overdue, processor_limit
from verifier.solving import Unsettled

T = TypeVar("T")
BRIEF = 0.3  # seconds
_HINT_FACTOR = 4  # times as long is spent on a hint, which the author has chosen to wait for
TOO_LARGE = "this is too large to solve quickly"


def in_time(seconds: float, work: Callable[[], T]) -> T | None:
    with suppress(Overdue, MemoryError), processor_limit(seconds):
        return work()
    return None


def gathered(items: Iterable[T], most: int) -> tuple[list[T], bool]:
    """Those that come in a brief time, and whether they are all."""
    found: list[T] = []

    def gather() -> bool:
        for item in items:
            if len(found) == most:
                return False
            found.append(item)
        return True

    return found, bool(in_time(BRIEF, gather))


class Thinker:
    """Once it has run out of time it gives each position only a brief try, until play has become
    small enough for that to do. `obstacle` says why its last attempt gave nothing."""

    def __init__(self, instance: Instance, seconds: float) -> None:
        self._instance = Instance(instance.puzzle, instance.params)
        self.seconds, self.obstacle = seconds, ""

    def attempt(self, work: Callable[[Instance], T], insist: bool = False) -> T | None:
        seconds = self.seconds
        if insist:
            seconds *= _HINT_FACTOR
        elif self.obstacle:
            seconds = min(BRIEF, seconds)
        try:
            with processor_limit(seconds):
                found = work(self._instance)
        except (Overdue, MemoryError, RecursionError):
            self.obstacle = TOO_LARGE
        except (Unsettled, Unsupported) as why:
            self.obstacle = f"this cannot be solved ({why})"
        except PlacedError as error:
            self.obstacle = f"this cannot be solved ({error.message})"
        else:
            self.obstacle = ""
            return found
        # What was stopped may have left a table half made.
        self._instance = Instance(self._instance.puzzle, self._instance.params)
        return None

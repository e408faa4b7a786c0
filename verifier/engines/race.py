"""The one scheduler: runners take turns, and the one that has the best claim goes next.

A *runner* is an iterator that does a little work each time it is advanced, and then reports a
*lap*. It wins by returning a result. It drops out by returning None, or by raising Unsupported.
A race is itself a runner, so races nest. Work is counted and never timed, so the same runner wins
every time.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from verifier.engines import tuning
from verifier.language.errors import Unsupported

T = TypeVar("T")


class Lap(NamedTuple):
    """The work that a runner has just done, and its guess at the work to come, if it has one."""

    work: int
    to_come: int = 0


Runner: TypeAlias = Generator[Lap, None, T | None]


@dataclass(eq=False)
class Entrant(Generic[T]):
    """A runner, and its terms. A search that yields plain work enters as `map(Lap, search)`."""

    runner: Runner[T] | Iterator[Lap]
    handicap: int = 0  # work that it is deemed to have done already
    share: float = 1  # of the work, beside the others'; with 0 it has one lap and is then a reserve
    to_come: int = 0  # a guess at all its work, until it reports one itself
    spent: int = field(default=0, init=False)

    def place(self) -> float:
        """Whichever entrant has the least runs next."""
        if not self.spent:
            return self.handicap + self.to_come
        if not self.share:
            return math.inf
        # Early guesses are wild, so even a gloomy one leaves a runner a small part of the turns.
        believed = min(self.to_come, math.isqrt(tuning.GUESS_CREDIT * self.spent * self.to_come))
        return self.handicap + (self.spent + believed) / self.share


def race(entrants: Iterable[Entrant[T]], latecomers: Iterable[Entrant[T]] = ()) -> Runner[T]:
    """The result of the first runner to win, or None if all drop out. Ties go in order of entry.

    Reserves run once all others have dropped out: one at a time, and the latest first.
    Latecomers are entrants that are dear to make. One more is called for each time that the best
    place has about doubled, and whenever nobody else is left.
    """
    tickets, waiting = itertools.count(), iter(latecomers)
    queue: list[tuple[float, int, Entrant[T] | None]] = []  # None is the call for a latecomer

    def enter(place: float, entrant: Entrant[T] | None) -> None:
        ticket = next(tickets)
        heapq.heappush(queue, (place, -ticket if place == math.inf else ticket, entrant))

    for starter in entrants:
        enter(starter.place(), starter)
    enter(0, None)
    while queue:
        place, _, entrant = heapq.heappop(queue)
        if entrant is None:
            if latecomer := next(waiting, None):
                enter(latecomer.place(), latecomer)
                enter(2 * place + tuning.HEAD_START, None)
            continue
        try:
            lap = next(entrant.runner)
        except StopIteration as end:
            result: T | None = end.value
            if result is not None:
                return result
            yield Lap(0)  # it may have left something that the caller is waiting for
        except Unsupported:
            yield Lap(0)
        else:
            entrant.spent += lap.work
            entrant.to_come = lap.to_come
            enter(entrant.place(), entrant)
            place, _, leader = queue[0]
            ahead = place - (leader.spent if leader else 0)
            yield Lap(lap.work, max(int(ahead), 0) if lap.to_come and ahead < math.inf else 0)
    return None

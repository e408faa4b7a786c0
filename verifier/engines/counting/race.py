"""Runs several methods by turns, always advancing the one that looks cheapest to finish."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Generator, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

from verifier.compile.counting.residuals import Residuals
from verifier.compile.terms import Unsupported

T = TypeVar("T")
Runner: TypeAlias = Generator[int, None, T]  # yields a guess at the effort still to come
Entrants: TypeAlias = Iterator[tuple[int, Runner[T]]]  # each with a first guess at its effort
_HEAD_START = 30_000  # effort before a further entrant is worth making
_TRUST = 4  # a guess is taken at its word up to this many times the effort behind it


class _Entry(NamedTuple):
    expected: int  # effort in all
    ticket: int
    spent: int = 0
    runner: int | None = None  # without one, the entry calls for a further entrant


def race(build: Residuals, entrants: Entrants[T]) -> Runner[T]:
    """The result of the first runner to finish. One that raises Unsupported drops out."""
    runners: list[Runner[T]] = []
    tickets, entries = itertools.count(1), [_Entry(0, 0)]
    while entries:
        expected, _, spent, number = heapq.heappop(entries)
        if number is None:
            if entrant := next(entrants, None):
                heapq.heappush(entries, _Entry(entrant[0], next(tickets), 0, len(runners)))
                heapq.heappush(entries, _Entry(2 * expected + _HEAD_START, next(tickets)))
                runners.append(entrant[1])
            continue
        before = build.work
        try:
            to_come = next(runners[number])
        except StopIteration as end:
            result: T = end.value
            return result
        except Unsupported:
            continue
        spent += build.work - before
        # Early guesses are wild, so even a gloomy one leaves a runner a small share of the turns.
        expected = spent + min(to_come, math.isqrt(_TRUST * spent * to_come))
        heapq.heappush(entries, _Entry(expected, next(tickets), spent, number))
        yield entries[0].expected - entries[0].spent
    raise Unsupported("no sweep applies")

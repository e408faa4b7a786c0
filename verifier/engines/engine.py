"""What an engine is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from verifier.kernel.proofs import COMPILED, RULES, Proof
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF, Between, Value

SECOND = 1_000_000  # units of effort; a unit is roughly a microsecond of work
Description = dict[str, int | str]  # of the problem solved: {"solver": ..., "clauses": 84, ...}


class OutOfEffort(Exception):
    """The engine has used up its budget. It may be run again, with a larger one."""


class Unchecked(Exception):
    """A solver has an answer, but there is no evidence for it that the kernel could check."""

    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value


class Effort:
    """Work is counted, not timed, so that the same input always gives the same evidence.

    `progress` takes evidence that settles only bounds, which are shown if time runs out. Where
    `exhibits` is a list, the solver adapters add each problem's files to it, by their endings.
    Where `require` is "rules", only evidence at that level is of use, however dear its check.
    An engine may say in `reached` how far it has got, for a reader who is told "unknown".
    Given bounds `to_beat`, it may answer with any narrower ones where the exact value is dear.
    """

    def __init__(
        self,
        budget: float = INF,
        progress: Callable[[Proof], None] = lambda evidence: None,
        exhibits: list[dict[str, str]] | None = None,
        require: str = COMPILED,
        to_beat: Between | None = None,
    ) -> None:
        self.budget, self.spent = budget, 0
        self.progress, self.exhibits, self.require = progress, exhibits, require
        self.reached, self.to_beat = "", to_beat
        self.solving = ""  # like `reached`, but from a solver's adapter
        self._reported = SECOND // 4

    def spend(self, units: int) -> None:
        """In a race, this is where the engine waits while others have their turns."""
        self.spent += units
        if self.spent > self.budget:
            raise OutOfEffort

    def is_content_with(self, bounds: Between) -> bool:
        """Whether these may end the work, in place of the exact value."""
        return bounds.narrows(self.to_beat)

    def allowances(self) -> Iterator[float]:
        """For a solver that cannot be paused: what it may use on each fresh attempt.

        To ask for another is to say that the last was used up, and pays for it.
        """
        yield self.budget - self.spent
        if self.budget < INF:
            self.spend(int(self.budget - self.spent) + 1)

    @contextmanager
    def unexhibited(self) -> Iterator[None]:
        """For the solver calls that no part of the evidence will rest on."""
        exhibits, self.exhibits = self.exhibits, None
        try:
            yield
        finally:
            self.exhibits = exhibits

    def progress_is_due(self) -> bool:
        """True each time the work has grown fourfold, so that checking bounds costs little."""
        due = self.spent >= 4 * self._reported
        self._reported = self.spent if due else self._reported
        return due


def require_level(level: str, required: str) -> None:
    if level not in (RULES, required):
        raise Unsupported(f'it has evidence only at the level "{level}", not "{required}"')


class Solution(NamedTuple):
    evidence: Proof
    model: Description


class Engine(NamedTuple):
    """`solve` raises Unsupported, with the reason, where the engine does not apply.

    `auto` gives each engine in turn its `trial` of effort, and then divides further effort by
    their `share`s. One with no share is a reserve: it starts again if all the others decline.
    Several engines may have one name; `method` then tells a reader which is meant.
    """

    name: str  # "sat", "cpsat" or "search"
    solve: Callable[[Question, Effort], Solution]
    trial: float = 2 * SECOND
    share: float = 1
    method: str = ""
    goes_first: bool = False  # ahead of earlier families too, since it is quick to decline

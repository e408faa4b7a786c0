"""The work that is sent to a worker, and what comes back."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from verifier.language.errors import PuzzleError
from verifier.language.puzzle import Puzzle
from verifier.language.values import Value
from verifier.results import ANSWER, Answer, Json, Result, Verdict, labels

ENGINES = ("auto", "sat", "cpsat", "search")
LEVELS = ("rules", "compiled")
Stored: TypeAlias = str | bytes  # a certificate: its path or, for want of one, its contents


def read_size(text: str) -> int:
    """The bytes in "500M" or "4G". A bare number is in MB."""
    match = re.fullmatch(r"([\d.]+)\s*(?:([KMGT])(?:I?B)?)?", text.strip().upper())
    if not match:
        raise ValueError(text)
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or "M"))


@dataclass(frozen=True)
class Options:
    engine: str = "auto"
    cross_check: bool = False
    require: str = "compiled"  # the weakest trust level that will do
    time_limit: float = 60  # seconds of processor time for each task
    memory_limit: int = 4 * 2**30  # bytes for each worker
    certificates: str | None = None  # a folder
    full: bool = False  # explain as for a report
    export: bool = False  # keep the files that the solvers were given
    exact_text: bool = False  # write the result out too, which for long values is real work

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise PuzzleError(f"the engines are {', '.join(ENGINES)}, not {self.engine!r}")
        if self.require not in LEVELS:
            raise PuzzleError(f"the levels are {' and '.join(LEVELS)}, not {self.require!r}")
        if not (self.time_limit > 0 and self.memory_limit > 0):
            raise PuzzleError("the time limit and the memory limit must be above zero")


class Task(NamedTuple):
    """Prove the claim with this number, or evaluate this expression."""

    puzzle: Puzzle
    name: str  # the puzzle's name, made unique within the run
    params: dict[str, Value]
    goal: int | str
    options: Options
    origin: str = ""  # tells its certificate from those of other puzzles with this name
    saved: Stored | None = None  # an earlier certificate
    published: str = ""  # the parameter `answer` as a bank's sheet has it, if one set it
    withheld: str = ""  # why the task is to be left unknown, untried
    alternative: int = 1  # which of the sheet's accepted answers it has

    @property
    def naming_params(self) -> dict[str, Value]:
        """Those in the names of its files. A corrected answer must replace the wrong one's."""
        params = {k: v for k, v in self.params.items() if not (self.published and k == ANSWER)}
        # No parameter can have this name.
        return params | {f"{ANSWER}.no": self.alternative} if self.alternative > 1 else params

    def result(self, **fields: Any) -> Result:
        """An unknown result, unless the fields say otherwise."""
        fields |= {"puzzle": self.name, "params": self.params, "published": self.published}
        fields |= labels(self.puzzle)
        if isinstance(self.goal, str):
            return Answer(expression=self.goal, **fields)
        claim = self.puzzle.claims[self.goal - 1]
        that = claim.that.place.source.strip()
        return Verdict(
            number=self.goal, text=claim.text, that=that, expected=claim.expect, **fields
        )


class Recheck(NamedTuple):
    """Check a certificate and, if a puzzle is given, that it is about that puzzle's rules."""

    name: str
    stored: Stored
    options: Options
    against: Puzzle | None = None
    update: bool = False  # if it must be proved again, send back a certificate to replace it

    def result(self, **fields: Any) -> Result:
        return Answer(puzzle=self.name, params={}, expression="", **fields)


class ParameterValues(NamedTuple):
    """Work out the expressions that were given for a parameter."""

    name: str
    puzzle: Puzzle
    texts: list[str]
    options: Options

    def result(self, **fields: Any) -> Result:
        return Answer(puzzle=self.name, params={}, expression="", **fields)


Job: TypeAlias = Task | Recheck | ParameterValues


class Done(NamedTuple):
    result: Result
    certificate: bytes | None = None
    exhibits: tuple[dict[str, str], ...] = ()
    entry: Json | None = None  # the result as JSON, under `exact_text`


Response: TypeAlias = Done | Exception  # a PuzzleError, or a Rejected certificate


class Progress(NamedTuple):
    """The question in hand, the bounds proved for it so far, and what to say if it ends here."""

    question: str = ""
    bounds: tuple[Value, Value] | None = None
    advice: tuple[str, ...] = ()

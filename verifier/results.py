"""What comes of proving a claim or asking a question."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

from verifier.language.puzzle import Puzzle
from verifier.language.values import Number, Value, kind
from verifier.report.blocks import Block

PROVED, REFUTED, UNKNOWN = "proved", "refuted", "unknown"
ANSWER = "answer"  # the parameter that a bank's sheet sets
Json: TypeAlias = dict[str, Any]


def listed(value: Value) -> Value:
    """The value with every domain written out as a tuple, as callers of the API expect it."""
    return tuple(map(listed, value)) if kind(value) == "list" else value


def labels(puzzle: Puzzle) -> dict[str, Any]:
    """The fields of a result that come from its puzzle's own labels."""
    return {"id": puzzle.id, "tags": puzzle.tags, "source": puzzle.source, "meta": puzzle.meta}


class Unknown(Exception):
    """The value of an answer was read, but none was found."""


@dataclass(frozen=True)
class Fact:
    """One question that was asked on the way, with the answer that the kernel accepted."""

    question: str
    params: dict[str, Value]  # those that the claim varies, by `for` or `at`
    value: Value
    trust: str
    engines: tuple[str, ...] = ()
    model: dict[str, int | str] = field(default_factory=dict)
    explanation: tuple[Block, ...] = field(default=(), repr=False)
    written: str = ""  # for a question about a list of moves, the file's own words for it
    reused: bool = field(default=False, compare=False)  # saved evidence was checked again
    solve_seconds: float = field(default=0.0, compare=False)
    check_seconds: float = field(default=0.0, compare=False)


@dataclass(frozen=True, kw_only=True)
class Result:
    """`trust` is "rules" or "compiled"; it is None if there is no answer, and `reason` says why."""

    puzzle: str
    params: dict[str, Value]  # those that the caller set
    published: str = ""  # the parameter `answer` as a bank's sheet has it, if one set it
    id: str = ""
    tags: tuple[str, ...] = ()
    source: str = field(default="", repr=False)
    meta: dict[str, Any] = field(default_factory=dict, repr=False)
    trust: str | None = None
    recomputed: bool = False  # some answer was checked only by working it out again
    proved_again: bool = False  # by `check`, since its evidence is from an earlier release
    facts: tuple[Fact, ...] = ()
    reason: str = ""
    bounds: tuple[Number, Number] | None = None  # proved for the question that was left open
    fault: bool = False  # engines disagreed, or the kernel rejected an engine's evidence
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    certificate: str | None = None  # the path of the saved evidence

    def __bool__(self) -> NoReturn:
        raise TypeError("a result may be unknown, so is neither true nor false; read its fields")

    def _repr_html_(self) -> str:
        from verifier.report.notebook import shown

        return shown(self)

    @property
    def engines(self) -> list[str]:
        return list(dict.fromkeys(name for fact in self.facts for name in fact.engines))


@dataclass(frozen=True, kw_only=True)
class Answer(Result):
    """The value of an expression."""

    expression: str
    found: Value = None

    @property
    def known(self) -> bool:
        return self.trust is not None

    @property
    def value(self) -> Value:
        """Raises Unknown, so that a missing answer is never mistaken for a false one."""
        if not self.known:
            raise Unknown(self.reason)
        return self.found


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    """The verdict on a claim: "proved", "refuted" or "unknown"."""

    number: int  # the claim's place in its file, from 1
    text: str
    that: str
    expected: str
    verdict: str = UNKNOWN
    counterexample: dict[str, Value] = field(default_factory=dict)  # the failing `for` values
    cases: tuple[dict[str, Value], ...] = ()  # from `check`: the `for` values that were checked
    comparison: tuple[Value, str, Value] | None = None  # both sides, if the claim compares two

    @property
    def ok(self) -> bool:
        """Whether the claim came out as the file expects."""
        return self.verdict == self.expected

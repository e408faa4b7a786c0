"""The evaluator's own operations as total functions, which is what a term must apply."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verifier.compile import thresholds
from verifier.compile.symbolic import Algebra, Symbolic
from verifier.compile.terms import Scalar, Term, bounds_of
from verifier.language.errors import Failure, OverLimit, PuzzleError, Unsupported
from verifier.language.operations import OPERATIONS
from verifier.language.values import Move, Value

FAILED = object()

# Given the algebra and an operation's arguments, a rule gives its value, or NotImplemented.
Rule = Callable[..., Symbolic]


class Undefined(Exception):
    """The expression fails whenever it is reached."""


@dataclass(frozen=True)
class TotalOperation:
    """An operation of the language, made total: where it would fail, it gives `fallback`."""

    name: str
    keywords: tuple[str, ...]
    fallback: Value

    def __call__(self, *values: Value) -> Value:
        operation = OPERATIONS[self.name]
        try:
            if not self.keywords:
                return operation(*values)
            split = len(values) - len(self.keywords)
            return operation(*values[:split], **dict(zip(self.keywords, values[split:])))
        except (Failure, PuzzleError):  # the second comes from a `key`
            return self.fallback
        except OverLimit as limit:
            raise Unsupported(f"`{self.name}` cannot be compiled: {limit.message}") from None


@dataclass(frozen=True)
class Fails:
    attempt: TotalOperation

    def __call__(self, *values: Value) -> bool:
        return self.attempt(*values) is FAILED


@dataclass(frozen=True)
class MoveOf:
    """The move of this name, as a function of its picks."""

    name: str

    def __call__(self, *picks: Value) -> Move:
        return Move(self.name, picks)


def operation_of(term: Term) -> str:
    """The name of the operation of the language that a term applies, if it applies one."""
    return term.data.name if isinstance(term.data, TotalOperation) else ""


def are_integers(*values: Symbolic) -> bool:
    """Integers small enough that no arithmetic on them can meet the language's limit."""
    ranges = map(bounds_of, values)
    return all(
        ends and max(-ends[0], ends[1]).bit_length() < thresholds.INTEGER_BITS for ends in ranges
    )


def has_a_table(on: Algebra, arguments: Sequence[Scalar]) -> bool:
    """Whether an operation on them can be worked out for every case."""
    return bool(on.graph.columns(arguments)) or on.graph.cases(arguments) is not None


def positional(rule: Rule, *counts: int) -> Rule:
    """For calls that name no argument. `counts`, if given, say how many they may have."""

    def lifted(on: Algebra, *arguments: Symbolic, **named: Symbolic) -> Symbolic:
        if named or (counts and len(arguments) not in counts):
            return NotImplemented
        return rule(on, *arguments)

    return lifted

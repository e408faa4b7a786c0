"""The answers that a claim rests on, in a few lines however many they are."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby

from verifier.language.values import Value, brief
from verifier.report.numbers import readable
from verifier.report.wording import where
from verifier.results import Fact

_LINES = 8
_LONG = 60  # characters of a question
_SORTS = 3  # a sweep with no more values than this is told value by value
_RUNS = 24  # of a parameter's values, on one line


def name(fact: Fact) -> str:
    """A long question goes by the file's own words for it: `works(published)`."""
    is_long = len(fact.question) > max(_LONG, len(fact.written))
    return fact.written if fact.written and is_long else fact.question


def lines(facts: Sequence[Fact], in_full: bool) -> list[str]:
    named: Callable[[Fact], str] = (lambda fact: fact.question) if in_full else name
    told = [line for alike in _grouped(facts, named) for line in _told(named(alike[0]), alike)]
    if len(told) <= _LINES:
        return told
    return [told[0], f"... {len(told) - 2:,} more ...", told[-1]]


def _told(asked: str, facts: list[Fact]) -> list[str]:
    first, by_value = facts[0], _grouped(facts, lambda fact: fact.value)
    if len(facts) > 1 and all(fact.params == first.params for fact in facts):
        if len(by_value) == 1:
            return [f"{asked}{where(first)} is {readable(first.value)} in {len(facts):,} cases"]
    elif len(facts) > _SORTS >= len(by_value) and len(first.params) == 1:
        (param,) = first.params
        if len({fact.params[param] for fact in facts}) == len(facts):
            return [
                f"{asked} is {readable(alike[0].value)} at {param} = "
                + _some_runs([fact.params[param] for fact in alike])
                for alike in by_value
            ]
    return [
        f"{asked if len(facts) == 1 else fact.question}{where(fact)} is {readable(fact.value)}"
        for fact in facts
    ]


def _grouped(facts: Iterable[Fact], key: Callable[[Fact], Hashable]) -> list[list[Fact]]:
    groups: dict[Hashable, list[Fact]] = {}
    for fact in facts:
        groups.setdefault(key(fact), []).append(fact)
    return list(groups.values())


def runs(values: Sequence[Value], write: Callable[[Value], str]) -> list[str]:
    """Such as "3", "4" and "23..28", as `-p` reads them."""
    parts: list[str] = []
    for _, entries in groupby(enumerate(values), _offset):
        run = [value for _, value in entries]
        parts += map(write, run) if len(run) < 3 else [f"{write(run[0])}..{write(run[-1])}"]
    return parts


def _some_runs(values: Sequence[Value]) -> str:
    parts = runs(values, brief)
    return ", ".join(parts if len(parts) <= _RUNS else [*parts[:_RUNS], "..."])


def _offset(entry: tuple[int, Value]) -> Hashable:
    """Equal along a run of consecutive integers, and nowhere else."""
    place, value = entry
    return value - place if type(value) is int else (place,)

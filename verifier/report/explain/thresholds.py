"""A way to play, as a small table of thresholds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from verifier.language.instance import State
from verifier.language.values import Move, Value, brief, kind, order
from verifier.report.blocks import Block, Text
from verifier.report.explain.abridging import cut

_PER_CELL = 10  # what a cell counts for in the length of a table, beside its characters
# A move, or a variable's values in runs, each with what is played there.
PolicyTree: TypeAlias = Move | tuple[tuple[str, "PolicyTree"], ...]
# What the value of a state is called, by the question.
WORTH = {
    "P": "Chance",
    "win_chance": "Chance",
    "expected_cost": "Expected cost",
    "expected_gain": "Expected gain",
    "least_cost": "Cost to come",
    "margin": "Margin",
}


def thresholds(
    names: Sequence[str], choices: dict[State, Move], title: str, limit: int
) -> list[Block]:
    """Each variable is tried as the one with the thresholds, and the shortest table is kept."""
    varying = [i for i in range(len(names)) if len({state[i] for state in choices}) > 1]
    if len(set(choices.values())) == 1:
        return [Text(f"{title}: wherever there is a choice, {next(iter(choices.values()))}.")]
    tables = []
    for last in varying:
        axes = [*(i for i in varying if i != last), last]
        rows = list(_rows(_cases(list(choices.items()), axes), [names[i] for i in axes]))
        tables.append(rows)
    rows = min(tables, key=lambda rows: sum(len(cell) + _PER_CELL for row in rows for cell in row))
    caption = f"{title}, in the states that it reaches"
    return cut(caption, ["When", "Play"], rows[:limit], len(rows))


def _cases(choices: list[tuple[State, Move]], axes: list[int]) -> PolicyTree:
    if len({move for _, move in choices}) == 1:
        return choices[0][1]
    groups: dict[Value, list[tuple[State, Move]]] = {}
    for choice in choices:
        groups.setdefault(choice[0][axes[0]], []).append(choice)
    values = sorted(groups, key=order)
    rules = {value: _cases(groups[value], axes[1:]) for value in values}
    runs = [(list(run), rule) for rule, run in groupby(values, key=rules.__getitem__)]
    return tuple((_span(run, values), rule) for run, rule in runs)


def _span(run: list[Value], values: list[Value]) -> str:
    """A run of a variable's values. An end of the scale is left open, so that like rules merge."""
    if len(run) == len(values):
        return ""
    if any(kind(value) != "number" or isinstance(value, bool) for value in values):
        return f"= {brief(run[0])}" if len(run) == 1 else f"in {brief(frozenset(run))}"
    if run[-1] == values[-1]:
        return f"≥ {brief(run[0])}"
    if len(run) == 1:
        return f"= {brief(run[0])}"
    return f"≤ {brief(run[-1])}" if run[0] == values[0] else f"from {run[0]} to {run[-1]}"


def _rows(rule: PolicyTree, names: list[str], outer: tuple[str, ...] = ()) -> Iterator[list[str]]:
    if isinstance(rule, Move):
        yield [", ".join(outer), str(rule)]
    elif outer and len(rule) == 2 and all(isinstance(inner, Move) for _, inner in rule):
        (_, below), (span, above) = rule
        yield [", ".join(outer), f"{above} if {names[0]} {span}, else {below}"]
    else:
        for span, inner in rule:
            yield from _rows(inner, names[1:], (*outer, f"{names[0]} {span}") if span else outer)

"""The best way to play a process, as a line of play or a small table of thresholds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, islice
from typing import TypeAlias

from verifier.kernel.proofs.bounds import Promise, Valuations
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value, brief, kind, order
from verifier.model.world import Option, Stage, World
from verifier.model.worlds import world_of_choice
from verifier.report.blocks import Block, Rows, Steps, Text
from verifier.report.numbers import counted, decimal

# A move, or a variable's values in runs, each with the rule that applies there.
Rule: TypeAlias = Move | tuple[tuple[str, "Rule"], ...]
_BRIEF_ROWS, _FULL_ROWS = 15, 60
_HEADINGS = {"P": "Chance", "expected_cost": "Expected cost", "expected_gain": "Expected gain"}


def explain(question: Question, evidence: Valuations, value: Value, full: bool) -> list[Block]:
    if value == INF:
        return [Text("However it is played, there is a chance that play never ends.")]
    if question.name == "P" and value == 0:
        return [Text("However it is played, it never ends in this event.")]
    instance, limit = question.instance, _FULL_ROWS if full else _BRIEF_ROWS
    world = world_of_choice(question)
    table = {promise.node: promise for promise in evidence.graphs[-1].lower}
    played = dict(_played(world, table, question.name))
    choices: dict[State, Value] = {
        s[0]: option.label for s, option in played.items() if len(world.options(s)) > 1
    }
    blocks: list[Block] = []
    draws = [world.start, *(option.chance for option in played.values())]
    if choices and all(len(set(chance.children)) == 1 for chance in draws):
        line = [str(option.label) for option in played.values()]
        if len(line) > _FULL_ROWS:
            line[_FULL_ROWS:] = [f"... and {counted(len(line) - _FULL_ROWS, 'more move')}"]
        blocks.append(Steps("A best line of play", line))
    elif choices:
        blocks += _policy(instance.variables, choices, limit)
    if full and played:
        sign = -1 if question.name == "expected_cost" else 1
        rows = [[*map(brief, s[0]), _short(sign * table[s].bound)] for s in islice(played, limit)]
        caption = "From each state on" + ", under the condition" * ("given" in question.arguments)
        blocks += _cut(caption, [*instance.variables, _HEADINGS[question.name]], rows, len(played))
    return blocks


def _played(world: World, table: dict[Stage, Promise], name: str) -> Iterator[tuple[Stage, Option]]:
    """The stages that best play reaches while it still matters, each with its move."""
    reached = list(world.start.children)
    seen = set(reached)
    for stage in reached:
        if stage not in table or (name == "P" and table[stage].bound == 0):
            continue
        for option in world.options(stage):
            if option.label == table[stage].choice:
                yield stage, option
                reached += [s for s in dict.fromkeys(option.chance.children) if s not in seen]
                seen.update(option.chance.children)


def _policy(names: Sequence[str], choices: dict[State, Move], limit: int) -> list[Block]:
    """Each variable is tried as the one with the thresholds, and the shortest table is kept."""
    varying = [i for i in range(len(names)) if len({state[i] for state in choices}) > 1]
    if len(set(choices.values())) == 1:
        return [Text(f"Best play: wherever there is a choice, {next(iter(choices.values()))}.")]
    tables = []
    for last in varying:
        axes = [*(i for i in varying if i != last), last]
        rows = list(_rows(_rule(list(choices.items()), axes), [names[i] for i in axes]))
        tables.append(rows)
    rows = min(tables, key=lambda rows: sum(len(cell) + 10 for row in rows for cell in row))
    caption = "A best way to play, in the states that it reaches"
    return _cut(caption, ["When", "Play"], rows[:limit], len(rows))


def _rule(choices: list[tuple[State, Move]], axes: list[int]) -> Rule:
    if len({move for _, move in choices}) == 1:
        return choices[0][1]
    groups: dict[Value, list[tuple[State, Move]]] = {}
    for choice in choices:
        groups.setdefault(choice[0][axes[0]], []).append(choice)
    values = sorted(groups, key=order)
    rules = {value: _rule(groups[value], axes[1:]) for value in values}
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


def _rows(rule: Rule, names: list[str], outer: tuple[str, ...] = ()) -> Iterator[list[str]]:
    if isinstance(rule, Move):
        yield [", ".join(outer), str(rule)]
    elif outer and len(rule) == 2 and all(isinstance(inner, Move) for _, inner in rule):
        (_, below), (span, above) = rule
        yield [", ".join(outer), f"{above} if {names[0]} {span}, else {below}"]
    else:
        for span, inner in rule:
            yield from _rows(inner, names[1:], (*outer, f"{names[0]} {span}") if span else outer)


def _cut(caption: str, headers: list[str], rows: list[list[str]], total: int) -> list[Block]:
    rest = f"... and {counted(total - len(rows), 'more row')}; the certificate has every state."
    return [Rows(caption, headers, rows), *([Text(rest)] if total > len(rows) else [])]


def _short(value: Value) -> str:
    long = type(value) is Fraction and max(abs(value.numerator), value.denominator) >= 10**6
    return f"≈ {decimal(value, 7)}" if long else brief(value)

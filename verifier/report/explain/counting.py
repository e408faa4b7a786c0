"""A count as a textbook gives it: the cases, the ways for each, their sum and the fraction."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

from verifier.compile.counting.deals import Deal, multinomial
from verifier.compile.counting.outcome import Outcome, Valueless, outcome_of
from verifier.compile.counting.sweep import Tally
from verifier.compile.shapes import Shape
from verifier.kernel import counting
from verifier.kernel.evidence import Evidence, read_state, read_value
from verifier.language.domains import Array, Permutations, Subsets
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, brief, items, show
from verifier.report.blocks import Block, Chart, Rows, Text
from verifier.report.numbers import counted, decimal, readable

_FEW, _MANY = 6, 60  # rows in a terminal, and in a report
_RECOUNT = 10_000  # states that it is cheap to list again
_BARS = 200


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    room = _MANY if full else _FEW
    method = evidence["method"]
    if method == "witness":
        blocks = _witness(question, evidence, value)
    elif method == "list":
        blocks = _list(question, evidence, room)
    elif method == "cells":
        blocks = _cells(question, evidence, value, room)
    elif method == "linearity":
        blocks = _linearity(question, evidence, value, room)
    elif method == "sweep":
        tally = dict(read_value(evidence["tally"]))
        blocks = [Text(f"{_sweep(question, evidence)} {_conclusion(question, tally, value)}")]
    else:
        size = counting.space(question)
        text = f"Went through {'all ' * (size > 1)}{counted(size, 'state')}."
        if size <= _RECOUNT:
            text += " " + _conclusion(question, counting.enumerated(question), value)
        blocks = [Text(text)]
    if "example" in evidence:
        state = _state(question, read_state(question.instance, evidence["example"]))
        blocks.append(Text(f"It is reached at {state}."))
    if full and question.name == "distribution" and len(value) <= _BARS:
        name = question.arguments["value"].node.place.text
        bars = [(brief(key, 24), value[key]) for key in items(value)]
        blocks.append(Chart(f"The distribution of {name}", name, "probability", bars))
    return blocks


def _number(n: int) -> str:
    return f"{n:,}" if abs(n) < 10**18 else f"about {decimal(n, 6)}"


def _state(question: Question, state: State) -> str:
    names = question.instance.variables
    return ", ".join(f"{name} = {brief(value, 800)}" for name, value in zip(names, state))


def _conditional(question: Question) -> bool:
    return "given" in question.arguments or "given" in question.instance.puzzle.rules


def _conclusion(question: Question, tally: Tally, value: Value, unit: str = "state") -> str:
    tally = {v: n for v, n in tally.items() if v is not Valueless.EXCLUDED}
    total = sum(tally.values())
    among = f"{_number(total)} {unit}{'s' * (total != 1)}"
    among += " that meet the conditions" * _conditional(question)
    match question.name:
        case "P":
            share = _number(tally.get(True, 0))
            return f"The event holds in {share} of {among}: {readable(value)}."
        case "count" | "possible" if "event" in question.arguments:
            return (
                f"The event holds in {_number(tally.get(True, 0)) if value else 'none'} of {among}."
            )
        case "count" | "possible":
            return f"There are {among}."
        case "E" if isinstance(value, int | Fraction):
            added = value * total
            written = _number(int(added)) if added.denominator == 1 else readable(added)
            return f"Over {among}, the values add up to {written}: a mean of {readable(value)}."
    return (
        f"Over {among}, there {'is' if len(tally) == 1 else 'are'} {counted(len(tally), 'value')}."
    )


def _witness(question: Question, evidence: Evidence, value: Value) -> list[Block]:
    state = _state(question, read_state(question.instance, evidence["state"]))
    if question.name == "possible":
        return [Text(f"For example, {state}.")]
    better = "less" if question.name == "minimum" else "more"
    return [
        Text(f"{show(value)} is reached at {state}."),
        Text(f"A refutation shows that no state gives {better}."),
    ]


def _list(question: Question, evidence: Evidence, room: int) -> list[Block]:
    states = [read_state(question.instance, data) for data in evidence["states"]]
    if question.name in ("count", "possible", "P"):
        states = [state for state in states if counting.value_at(question, state)]
    if not states:
        return [Text("A refutation shows that the event holds in no state.")]
    if len(states) == 1:
        only = _state(question, states[0])
        return [Text(f"The only solution is {only}; a refutation shows that there is no other.")]
    caption = f"{counted(len(states), 'solution')}; a refutation shows that there is no other"
    rows = [[brief(value, 120) for value in state] for state in states[:room]]
    return [_cut(caption, list(question.instance.variables), rows, len(states))]


def _cut(caption: str, headers: list[str], rows: list[list[str]], total: int) -> Rows:
    if total > len(rows):
        rows = [*rows, [f"and {total - len(rows):,} more", *[""] * (len(headers) - 1)]]
    return Rows(caption, headers, rows)


def _sweep(question: Question, evidence: Evidence) -> str:
    outcome = outcome_of(question)
    steps = []
    if rows := evidence["rows"]:
        names = _Names(outcome)
        first = [names.zone(row) for row in rows[:3]]
        steps.append("; ".join(first) + f"; and so on, in {len(rows):,} steps" * (len(rows) > 3))
    if columns := evidence["columns"]:
        steps.append(f"how many places hold each of {counted(len(columns), 'kind')} of item")
    if not steps:
        return "The answer is the same in every state."
    how = " by inclusion and exclusion" * evidence["sieve"]
    plan = "; then ".join(steps)
    return f"Counted{how} a step at a time ({plan}), merging cases with the same future."


def _linearity(question: Question, evidence: Evidence, value: Value, room: int) -> list[Block]:
    times: dict[tuple[Value, ...], Value] = {}
    for weight, *means in counting.expectations(question, evidence):
        times[tuple(means)] = times.get(tuple(means), 0) + weight
    parts = [" × ".join(brief(x, 30) for x in (n, *means)) for means, n in times.items()]
    written = " + ".join(parts[:room] + ["..."] * (len(parts) > room)).replace("+ -", "- ")
    return [Text(f"By linearity, summand by summand: {written} = {readable(value)}.")]


def _cells(question: Question, evidence: Evidence, value: Value, room: int) -> list[Block]:
    outcome, zones = outcome_of(question), evidence["zones"]
    names = _Names(outcome)
    classes = [[c for d, c in evidence["classes"] if d == outcome.deal_of[z[0]]] for z in zones]
    weighed = zip(evidence["tables"], counting.weighed_tables(question, evidence))
    cases = [(table, v, n) for table, (v, n) in weighed if v is not Valueless.EXCLUDED]
    # What the table leaves out, the order within zones, is the same factor for every table.
    orders = cases[0][2] // _ways(outcome, zones, classes, cases[0][0])[1]
    tally = counting.tally_of((v, n // orders) for _, v, n in cases)
    is_event = "value" not in question.arguments
    if is_event and (question.name != "P" or len(cases) > room):
        cases = [case for case in cases if case[1]]
    shown = [z for z, zone in enumerate(zones) if outcome.root.variables >> zone[0] & 1]
    rows = []
    for table, held, _ in cases[:room]:
        formula, ways = _ways(outcome, zones, classes, table)
        cells = [names.holding(zones[z], classes[z], table[z]) for z in shown]
        last = ("yes" if held else "no") if is_event else brief(held, 30)
        rows.append([*cells, f"{formula} = {_number(ways)}" if formula else "1", last])
    headers = [*(names.zone(zones[z]) for z in shown), "ways", "event" if is_event else "value"]
    conclusion = _conclusion(question, tally, value, "way")
    if question.name == "count" and orders > 1:
        conclusion += f" Each can be put in {_number(orders)} orders."
    table_of_cases = _cut("The cases, by what each part holds", headers, rows, len(cases))
    return [*([table_of_cases] if rows and shown else []), Text(conclusion)]


def _ways(
    outcome: Outcome, zones: Sequence[Sequence[int]], classes: Evidence, table: Evidence
) -> tuple[str, int]:
    """A table's weight as a product of binomials and powers, and its value."""
    factors: list[tuple[str, int]] = []
    taken: dict[tuple[int, int], int] = {}
    for zone, own, row in zip(zones, classes, table):
        d = outcome.deal_of[zone[0]]
        deal = outcome.deals[d]
        if deal.replace or deal.repeats > 1:
            shares = [n for n in row if n]
            lower = ", ".join(map(str, shares[1:] if len(shares) == 2 else shares))
            factors.append(
                (f"C({len(zone)}{', ' if len(shares) == 2 else '; '}{lower})", multinomial(row))
            )
        for c, (members, n) in enumerate(zip(own, row)):
            left = deal.stock(members) - taken.get((d, c), 0)
            if deal.replace:
                factors.append((f"{left}^{n}" if n > 1 else str(left), left**n))
            elif deal.repeats == 1:
                factors.append((f"C({left}, {n})" if n > 1 else str(left), math.comb(left, n)))
                taken[d, c] = taken.get((d, c), 0) + n
    return " × ".join(text for text, n in factors if n > 1), math.prod(n for _, n in factors)


class _Names:
    """Zones and classes in the file's own words."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.slots = [slot for shape in outcome.rules.shapes for slot in _slots(shape)]

    def zone(self, slots: Sequence[int]) -> str:
        pieces = []
        for (name, role), group in itertools.groupby(slots, lambda slot: self.slots[slot][:2]):
            keys = [self.slots[slot][2] for slot in group]
            if role == "member":
                pieces.append(f"{name} & {_set(keys)}")
            elif (
                role == "position" and len(keys) > 1 and keys == list(range(keys[0], keys[-1] + 1))
            ):
                pieces.append(f"{name}[{keys[0]}:{keys[-1] + 1}]")
            else:
                pieces += [f"{name}[{key}]" if role else name for key in keys]
        return ", ".join(pieces if len(pieces) <= 4 else [*pieces[:2], "...", pieces[-1]])

    def holding(self, zone: Sequence[int], classes: Evidence, row: Sequence[int]) -> str:
        deal = self.outcome.deals[self.outcome.deal_of[zone[0]]]
        if self.slots[zone[0]][1] == "member":
            return str(row[1]) if len(row) == 2 else "any"
        return ", ".join(
            (f"{n} × " if len(zone) > 1 else "") + _class(deal, members, classes)
            for members, n in zip(classes, row)
            if n
        )


def _slots(shape: Shape) -> list[tuple[str, str, Value]]:
    """For each slot: the name of what holds it, its role there, and its position or member."""
    if isinstance(shape.domain, Subsets):
        return [(shape.name, "member", member) for member in shape.domain.pool]
    if not isinstance(shape.domain, Array | Permutations):
        return [(shape.name, "", None)]
    inner = ((i, slot) for i, part in enumerate(shape.parts) for slot in _slots(part))
    return [slot if slot[1] else (shape.name, "position", i) for i, slot in inner]


def _set(values: Sequence[Value]) -> str:
    shown = [brief(value, 20) for value in values[:2]]
    return "{" + ", ".join(shown + [f"+{len(values) - 2} more"] * (len(values) > 2)) + "}"


def _class(deal: Deal, members: Sequence[int], classes: Evidence) -> str:
    if len(members) == 1:
        return brief(deal.items[members[0]], 20)
    if len(members) > 3 and 2 * len(members) > len(deal.items) and len(classes) > 1:
        return "other"
    return _set([deal.items[member] for member in members])

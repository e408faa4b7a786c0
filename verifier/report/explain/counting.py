"""A count as a textbook gives it: the cases, the ways for each, their sum and the fraction."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verifier.compile.counting.deals import multinomial
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.shared import dealt_of
from verifier.kernel.counting.sweeps import expectations
from verifier.kernel.counting.tables import weighed_states
from verifier.kernel.proofs.counting import (
    Aggregation,
    AllSolutions,
    BestState,
    CountTable,
    CountTables,
    Enumeration,
    Evidence,
    Linearity,
    ProposedPlan,
    ScannedTally,
    SweptTally,
    Witness,
    Zones,
)
from verifier.language.domains import combined
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, brief, items, order, show
from verifier.model import tallies
from verifier.model.tallies import Tally, Valueless
from verifier.report.blocks import Block, Chart, Steps, Text
from verifier.report.explain.abridging import cut
from verifier.report.explain.counting_names import CellNames
from verifier.report.explain.counting_patterns import Factors, kinds_of, patterns
from verifier.report.numbers import counted, decimal, readable, short
from verifier.report.pictures import Frame, strip
from verifier.report.wording import state_in_words

_FEW, _MANY = 6, 60  # rows in a terminal, and in a report
_RECOUNT = 10_000  # states that it is cheap to list again
_BARS = 200
_WIDTH = 98  # of a table in a terminal, which is indented


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    room = _MANY if full else _FEW
    match evidence:
        case Enumeration():
            blocks = _enumeration(question, value)
        case Witness() | BestState():
            blocks = _witness(question, evidence.state, value)
        case AllSolutions():
            blocks = _list(question, evidence.states, room)
        case Aggregation():
            blocks = _aggregation(question, value)
        case CountTables():
            blocks = _cells(question, evidence, value, room)
        case SweptTally():
            blocks = _sweep(question, evidence, value, room)
        case ScannedTally():
            blocks = [Text("Went through every state that the conditions leave possible.")]
            if question.name in ("minimum", "maximum") or (question.name == "count" and value):
                blocks += _example(question, evidence.example, value)
        case Linearity():
            blocks = _linearity(question, evidence, value, room)
    if isinstance(evidence, Enumeration | SweptTally) and evidence.example is not None:
        blocks += _example(question, evidence.example, value)
    if question.name == "distribution":
        blocks += _likeliest(value, room)
    if full and question.name == "distribution" and len(value) <= _BARS:
        name = question.arguments["value"].node.place.text
        bars = [(brief(key, 24), value[key]) for key in items(value)]
        blocks.append(Chart(f"The distribution of {name}", name, "probability", bars))
    return blocks


def _enumeration(question: Question, value: Value) -> list[Block]:
    size = tallies.space(question)
    if size > _RECOUNT:
        return [Text(f"Went through all {counted(size, 'state')}.")]
    conclusion = _conclusion(question, tallies.enumerated(question), value)
    blocks: list[Block] = [Text(f"Went through every state. {conclusion}")]
    if question.name == "count" and value:
        states = combined(question.instance.start_domains)
        found = next(state for state in states if tallies.value_at(question, state) is True)
        blocks += _example(question, found, value)
    return blocks


def _aggregation(question: Question, value: Value) -> list[Block]:
    from verifier.compile.counting.aggregated import AggregatedQuestion

    aggregated = AggregatedQuestion(question)
    case, _ = next(aggregated.cases())
    arrays = " and ".join(
        f"{counted(x.length, 'item')} of {name}" for name, x in case.arrays.items()
    )
    asked = "; ".join(case.written) or "their number"
    text = f"The {arrays} are drawn independently, and all that matters about them is {asked}."
    text += " The ways to reach each value of that were counted by generating functions"
    text += f", for each choice of {' and '.join(case.known)}." if case.known else "."
    size = tallies.space(question)
    if question.name in ("P", "count") and not _conditional(question):
        holding = int(value * size if question.name == "P" else value)
        return [
            Text(text),
            Text(_conclusion(question, {True: holding, False: size - holding}, value)),
        ]
    return [Text(text)]


def _example(question: Question, state: State, value: Value) -> list[Block]:
    opening = "It is reached at"
    if question.name == "count":
        opening = "The only solution is" if value == 1 else "For example,"
    return [Text(f"{opening} {_state(question, state)}."), *_drawn(question, [state])]


def _drawn(question: Question, states: Sequence[State]) -> list[Block]:
    several = len(states) > 1
    frames = [Frame(str(number) * several, state) for number, state in enumerate(states, 1)]
    return strip(question.instance, "As pictures" if several else "As a picture", frames, full=True)


def _likeliest(distribution: Value, room: int) -> list[Block]:
    keys = sorted(items(distribution), key=lambda key: -distribution[key])
    whole = len(keys) <= room
    shown = items(distribution) if whole else keys[:room]
    rows = [[brief(key, 36), readable(distribution[key])] for key in shown]
    caption = "The values" if whole else "The likeliest values"
    return cut(caption, ["value", "probability"], rows, len(keys))


def _number(n: int) -> str:
    return f"{n:,}" if abs(n) < 10**18 else f"about {decimal(n, 6)}"


def _state(question: Question, state: State) -> str:
    return state_in_words(question.instance, state, 800)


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


def _witness(question: Question, witness: State, value: Value) -> list[Block]:
    state = _state(question, witness)
    if question.name == "possible":
        return [Text(f"For example, {state}."), *_drawn(question, [witness])]
    better = "less" if question.name == "minimum" else "more"
    return [
        Text(f"{show(value)} is reached at {state}."),
        *_drawn(question, [witness]),
        Text(f"A refutation shows that no state gives {better}."),
    ]


def _list(question: Question, states: Sequence[State], room: int) -> list[Block]:
    if question.name in ("count", "possible", "P"):
        states = [state for state in states if tallies.value_at(question, state)]
    if not states:
        return [Text("A refutation shows that the event holds in no state.")]
    if len(states) == 1:
        only = _state(question, states[0])
        text = f"The only solution is {only}; a refutation shows that there is no other."
        return [Text(text), *_drawn(question, states)]
    caption = f"{counted(len(states), 'solution')}; a refutation shows that there is no other"
    rows = [[brief(value, 120) for value in state] for state in states[:room]]
    listed = cut(caption, list(question.instance.variables), rows, len(states))
    return [*listed, *_drawn(question, states[:room])]


def _sweep(question: Question, evidence: SweptTally, value: Value, room: int) -> list[Block]:
    dealt = dealt_of(question)
    if kinds := kinds_of(dealt, evidence.plan):
        cases = [_Case([name], ways, v) for name, ways, v in patterns(dealt, kinds)]
        return _by_cases(question, [f"pattern, over {kinds.number} kinds"], cases, value, room)
    conclusion = _conclusion(question, dict(evidence.tally), value)
    return [Text(_steps(CellNames(dealt), evidence.plan)), Text(conclusion)]


def _steps(names: CellNames, plan: ProposedPlan) -> str:
    rows, columns = plan.rows, plan.columns
    stages = [names.zone(row) for row in rows[: 3 if len(rows) == 3 else 2]]
    if len(rows) > 3:
        stages[-1] += ", and so on"
    if columns:
        stages.append(f"how often each of {counted(len(columns), 'kind')} of item comes")
    if not stages:
        return "The answer is the same in every state."
    how = " by inclusion and exclusion" * plan.sieve
    steps, route = counted(len(rows) + len(columns), "step"), ", then ".join(stages)
    alike = "the same future" + ", up to renaming" * plan.relabel
    return f"Counted{how} in {steps}: {route}. Cases with {alike} were merged."


def _linearity(question: Question, evidence: Linearity, value: Value, room: int) -> list[Block]:
    times: dict[tuple[Value, ...], Value] = {}
    for weight, *means in expectations(dealt_of(question), evidence):
        times[tuple(means)] = times.get(tuple(means), 0) + weight
    parts = [_summand(weight, means) for means, weight in times.items() if weight and all(means)]
    written = " + ".join(parts[:room] + ["..."] * (len(parts) > room)).replace("+ -", "- ")
    laws = "linearity" + " and independence" * any(len(means) > 1 for means in times)
    return [Text(f"By {laws}, adding the means of the parts: {written or 0} = {readable(value)}.")]


def _summand(weight: Value, means: Sequence[Value]) -> str:
    factors = [short(weight)] * (weight != 1 or not means)
    for mean, power in Counter(means).items():
        factors.append(f"({short(mean)})^{power}" if power > 1 else short(mean))
    return " × ".join(factors)


class _Case(NamedTuple):
    cells: list[str]
    factors: Factors
    value: Value

    @property
    def ways(self) -> int:
        return math.prod(n for _, n in self.factors)

    @property
    def formula(self) -> str:
        return " × ".join(text for text, n in self.factors if n > 1) or "1"


def _cells(question: Question, evidence: CountTables, value: Value, room: int) -> list[Block]:
    dealt, zones = dealt_of(question), evidence.zones
    names = CellNames(dealt)
    classes = [[c for d, c in evidence.classes if d == dealt.deal_of[z[0]]] for z in zones]
    shown = [z for z, zone in enumerate(zones) if dealt.root.variables >> zone[0] & 1]
    holding = cache(lambda z, row: names.holding(zones[z], classes[z], row))
    cases = []
    for table, (state, _) in zip(evidence.tables, weighed_states(dealt, evidence)):
        cells, ways = [holding(z, table[z]) for z in shown], _ways(dealt, zones, classes, table)
        cases.append(_Case(cells, ways, tallies.value_at(question, state)))
    return _by_cases(question, [names.zone(zones[z]) for z in shown], cases, value, room)


def _by_cases(
    question: Question, headers: list[str], cases: list[_Case], value: Value, room: int
) -> list[Block]:
    """The cases cover the space, but for one factor: the orders that none of them tells apart."""
    orders = tallies.space(question) // sum(case.ways for case in cases)
    cases = [case for case in cases if case.value is not Valueless.EXCLUDED]
    tally = tallies.tally_of((case.value, case.ways) for case in cases)
    conclusion = _conclusion(question, tally, value, "way")
    if question.name == "count" and orders > 1:
        conclusion += f" Each can be put in {_number(orders)} orders, which makes {_number(value)}."
    is_event = "value" not in question.arguments
    cases.sort(key=lambda case: not case.value if is_event else order(case.value))
    caption = "The cases"
    if is_event and (question.name != "P" or len(cases) > room):
        cases, caption = [case for case in cases if case.value], "The cases where the event holds"
    if not (cases and headers):
        return [Text(conclusion)]
    first, last = cases[:room], "event" if is_event else "value"
    results = [("yes" if c.value else "no") if is_event else brief(c.value, 30) for c in first]
    formulas = [case.formula for case in first]
    worked = [f if f.isdigit() else f"{f} = {_number(c.ways)}" for f, c in zip(formulas, first)]
    for ways in (worked, formulas):  # the fuller, if it fits
        rows = [[*case.cells, *ends] for case, *ends in zip(first, ways, results)]
        if room == _MANY or _width([*headers, "ways", last], rows) <= _WIDTH:
            return [*cut(caption, [*headers, "ways", last], rows, len(cases)), Text(conclusion)]
    lines = [
        "; ".join([*map("{}: {}".format, headers, case.cells), f"{ways} ways", f"{last}: {result}"])
        for case, ways, result in zip(first, formulas, results)
    ]
    caption += f" (the first {room} of {len(cases):,})" * (len(cases) > room)
    return [Steps(caption, lines), Text(conclusion)]


def _width(headers: list[str], rows: list[list[str]]) -> int:
    columns = zip([header + "  " for header in headers], *rows)
    return sum(max(map(len, column)) + 2 for column in columns)


def _ways(
    dealt: DealtQuestion,
    zones: Zones,
    classes: Sequence[Sequence[Sequence[int]]],
    table: CountTable,
) -> Factors:
    """A table's weight as binomials and powers, leaving out the order within each zone."""
    factors: Factors = []
    taken: dict[tuple[int, int], int] = {}
    for zone, own, row in zip(zones, classes, table):
        d = dealt.deal_of[zone[0]]
        deal = dealt.deals[d]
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
    return factors

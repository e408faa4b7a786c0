"""How a count, a chance or an extreme was found, by each sort of evidence."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from verifier.engines.counting.shared import dealt_of
from verifier.kernel.counting.sweeps import expectations
from verifier.kernel.proofs.counting import (
    Aggregation,
    AllSolutions,
    BestState,
    CountTables,
    Enumeration,
    Evidence,
    Linearity,
    MergedScan,
    ProposedPlan,
    ScannedTally,
    SweptTally,
    Witness,
)
from verifier.language.domains import combined
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, brief, items, show
from verifier.model import tallies
from verifier.report.blocks import Block, Chart, Text
from verifier.report.explain.abridging import cut
from verifier.report.explain.counting.cases import FEW, MANY, CaseRow, by_cases, by_cells
from verifier.report.explain.counting.names import CellNames
from verifier.report.explain.counting.patterns import kinds_of, patterns
from verifier.report.explain.counting.totals import conclusion, is_conditional
from verifier.report.numbers import counted, readable, short
from verifier.report.pictures import Frame, strip
from verifier.report.wording import state_in_words

_RECOUNT = 10_000  # states that it is cheap to list again
_BARS = 200


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    room = MANY if full else FEW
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
            blocks = by_cells(question, evidence, value, room)
        case SweptTally():
            blocks = _sweep(question, evidence, value, room)
        case ScannedTally() | MergedScan():
            text = "Went through every state that the conditions leave possible."
            if isinstance(evidence, MergedScan):
                text += " Cases with the same future were merged."
            elif len(evidence.order) > 1:
                text += " The check did so in another order."
            blocks = [Text(text)]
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
    size = math.prod(domain.unweighted_size for domain in question.instance.start_domains)
    if size > _RECOUNT:
        return [Text(f"Went through all {counted(size, 'state')}.")]
    total = conclusion(question, tallies.enumerated(question), value)
    blocks: list[Block] = [Text(f"Went through every state. {total}")]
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
    if question.name in ("P", "count") and not is_conditional(question):
        holding = int(value * size if question.name == "P" else value)
        return [
            Text(text),
            Text(conclusion(question, {True: holding, False: size - holding}, value)),
        ]
    return [Text(text)]


def _example(question: Question, state: State, value: Value) -> list[Block]:
    opening = "It is reached at"
    if question.name == "count":
        opening = "The only solution is" if value == 1 else "For example,"
    return [Text(f"{opening} {_state(question, state)}."), *_drawn(question, [state])]


def _drawn(question: Question, states: Sequence[State]) -> list[Block]:
    if len(states) == 1:
        return strip(question.instance, "As a picture", [Frame("", states[0])], full=True)
    frames = [Frame(str(number), state) for number, state in enumerate(states, 1)]
    return strip(question.instance, "As pictures", frames, full=True)


def _likeliest(distribution: Value, room: int) -> list[Block]:
    keys = sorted(items(distribution), key=lambda key: -distribution[key])
    whole = len(keys) <= room
    shown = items(distribution) if whole else keys[:room]
    rows = [[brief(key, 36), readable(distribution[key])] for key in shown]
    caption = "The values" if whole else "The likeliest values"
    return cut(caption, ["value", "probability"], rows, len(keys))


def _state(question: Question, state: State) -> str:
    return state_in_words(question.instance, state, 800)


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
        cases = [CaseRow([name], ways, v) for name, ways, v in patterns(dealt, kinds)]
        return by_cases(question, [f"pattern, over {kinds.number} kinds"], cases, value, room)
    total = conclusion(question, dict(evidence.tally), value)
    return [Text(_steps(CellNames(dealt), evidence.plan)), Text(total)]


def _steps(names: CellNames, plan: ProposedPlan) -> str:
    rows, columns = plan.rows, plan.columns
    stages = [names.zone(row) for row in rows[: 3 if len(rows) == 3 else 2]]
    if len(rows) > 3:
        stages[-1] += ", and so on"
    if columns:
        stages.append(f"how often each of {counted(len(columns), 'kind')} of item comes")
    if not stages:
        return "The answer is the same in every state."
    how = " by inclusion and exclusion" if plan.sieve else ""
    steps, route = counted(len(rows) + len(columns), "step"), ", then ".join(stages)
    alike = "the same future, up to renaming" if plan.relabel else "the same future"
    return f"Counted{how} in {steps}: {route}. Cases with {alike} were merged."


def _linearity(question: Question, evidence: Linearity, value: Value, room: int) -> list[Block]:
    times: dict[tuple[Value, ...], Value] = {}
    for weight, *means in expectations(dealt_of(question), evidence):
        times[tuple(means)] = times.get(tuple(means), 0) + weight
    parts = [_summand(weight, means) for means, weight in times.items() if weight and all(means)]
    if len(parts) > room:
        parts[room:] = ["..."]
    written = " + ".join(parts).replace("+ -", "- ")
    has_products = any(len(means) > 1 for means in times)
    laws = "linearity and independence" if has_products else "linearity"
    return [Text(f"By {laws}, adding the means of the parts: {written or 0} = {readable(value)}.")]


def _summand(weight: Value, means: Sequence[Value]) -> str:
    factors = [] if weight == 1 and means else [short(weight)]
    for mean, power in Counter(means).items():
        factors.append(f"({short(mean)})^{power}" if power > 1 else short(mean))
    return " × ".join(factors)

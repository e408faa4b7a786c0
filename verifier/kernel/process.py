"""Checks the value of a process. Evidence gives each unfinished state a value, a move and a rank.

No way of playing does better. No move beats the values, so in any play the total so far plus the
value can only worsen on average. That bounds the plays that end; one that does not is worth 0 for
`P` (and no value is below 0), is not allowed for a cost, and has no chance for a gain, where
every move may lower the rank.

The given moves do as well. Each attains its state's value and may lower the rank, so with chance 1
they reach the end or a hopeless state: one valued 0 for `P`, which is all that is claimed of it.
A state of infinite cost is hopeless too. Each of its moves may fall to a lower such state or must
stay at its own rank, so by induction on the rank every way of playing may go on for ever.

`given` is Bayes' rule: weigh each draw by the checked chance that the condition follows it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from verifier.kernel.evidence import RULES, Finding, integer, read_number, read_value, require
from verifier.language.instance import Instance, State
from verifier.language.questions import Formula, Question
from verifier.language.values import INF, Move, Value, exact

Column = Sequence[Value]
CHANCE, COST, GAIN = "P", "expected_cost", "expected_gain"


class Option(NamedTuple):
    """A legal move, with an entry in each column for each draw."""

    move: Move
    weights: Column
    afters: Column
    costs: Column
    gains: Column


class Process(NamedTuple):
    """All that play can reach, the starts first. It is immutable, so engines may share it."""

    states: tuple[State, ...]
    start_weights: Column
    options: tuple[tuple[Option, ...], ...]  # none where play has ended


def unfold(instance: Instance, bias: Callable[[State], Value] = lambda state: 1) -> Process:
    starts = {s: n * bias(s) for s, n in Counter(instance.starts()).items() if bias(s)}
    states, numbers, options = list(starts), {s: i for i, s in enumerate(starts)}, []

    def option(state: State, move: Move) -> Option:
        draws = []
        for outcome in instance.outcomes(state, move):
            if weight := outcome.weight * bias(outcome.state):
                if (after := numbers.setdefault(outcome.state, len(states))) == len(states):
                    states.append(outcome.state)
                draws.append((weight, after, outcome.cost, outcome.gain))
        return Option(move, *zip(*draws))

    for state in states:
        moves = [] if instance.holds("stop", state) else instance.moves(state)
        options.append(tuple(option(state, move) for move in moves))
    return Process(tuple(states), tuple(starts.values()), tuple(options))


def conditioned(question: Question, process: Process, chances: Column) -> Process:
    for state, options in zip(process.states, process.options):
        if len(options) > 1:
            message = "`given=` needs a process without choices, but here the player has one"
            raise question.error(message, question.instance.situation(state))
    if not any(chances[: len(process.start_weights)]):
        raise question.error("the condition has probability zero")
    return unfold(question.instance, dict(zip(process.states, chances)).__getitem__)


def mean(weights: Column, values: Column) -> Value:
    if float in map(type, values):
        return INF
    scale = lcm(*[value.denominator for value in values])
    total = sum([w * v.numerator * (scale // v.denominator) for w, v in zip(weights, values)])
    return exact(Fraction(total, scale * sum(weights)))


def worth(aim: str, option: Option, values: Column) -> Value:
    later = mean(option.weights, [values[after] for after in option.afters])
    now = () if aim == CHANCE or later == INF else option.costs if aim == COST else option.gains
    return later + mean(option.weights, now) if any(now) else later


def check(question: Question, evidence: Any) -> Finding:
    process, asked = question.instance.derived(unfold), question.arguments
    if "given" in asked:
        chances = _values(process, CHANCE, asked["given"], evidence["given"])
        process = conditioned(question, process, chances)
    values = _values(process, question.name, asked.get("event"), evidence["values"])
    return Finding(mean(process.start_weights, values[: len(process.start_weights)]), RULES)


def _values(process: Process, aim: str, event: Formula | None, rows: Any) -> Column:
    table = {read_value(s): (read_number(v), move, integer(rank)) for s, v, move, rank in rows}
    values, moves, ranks = zip(*(
        table[state] if options else (int(bool(event and event.holds(state))), None, -INF)
        for state, options in zip(process.states, process.options)
    ))  # fmt: skip
    require(aim == GAIN or min(values) >= 0, "a value is below zero")
    require(aim == COST or float not in map(type, values), "a value is infinite")
    for options, value, move, rank in zip(process.options, values, moves, ranks):
        attained = not options or value == INF or (aim == CHANCE and value == 0)
        for option in options:
            if value == INF:
                trap = [ranks[after] if values[after] == INF else INF for after in option.afters]
                require(min(trap) < rank or max(trap) == rank, "a move may escape an endless play")
                continue
            result, falls = worth(aim, option, values), min(ranks[a] for a in option.afters) < rank
            require(result >= value if aim == COST else result <= value, "a move beats the values")
            require(falls or aim != GAIN, "some way of playing may never end")
            attained = attained or (result == value and falls and option.move == read_value(move))
        require(attained, "a given move misses its value, or may never end")
    return list(values)

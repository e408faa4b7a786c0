"""Checks answers about arrangements and their chances.

Every answer follows from a *tally*: how many states have each value, among those that meet
`rules.given` and `given=`. Each method of evidence yields that tally, or as much of it as the
question needs, and shows that no expression fails in any state.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce

from verifier.compile.counting.cells import Column
from verifier.compile.counting.deals import multinomial, multiplicity
from verifier.compile.counting.dealt import DealtQuestion, Valueless
from verifier.compile.counting.question import lists_events, none_better, none_unlisted
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.shared import dealt_of
from verifier.compile.counting.summands import expanded, multiplied_out
from verifier.compile.counting.sweep import Sweep, SweepPlan, Tally
from verifier.kernel.evidence import (
    COMPILED,
    RULES,
    Between,
    Evidence,
    Finding,
    index,
    integer,
    read_state,
    read_value,
    require,
)
from verifier.kernel.lrat import check_refutation
from verifier.language.arithmetic import add, divide, multiply
from verifier.language.domains import combined
from verifier.language.errors import Failure, PuzzleError
from verifier.language.instance import State
from verifier.language.operations import FUNCTIONS
from verifier.language.questions import Question
from verifier.language.values import Distribution, Value, exact, kind


def check(question: Question, evidence: Evidence) -> Finding:
    finding = _METHODS[evidence["method"]](question, evidence)
    if "example" in evidence:  # only for explanations, but they too should be true
        value = value_at(question, _start(question, evidence["example"]))
        require(value == (question.name == "count" or finding.value), "the example is not one")
    return finding


def value_at(question: Question, state: State) -> Value:
    """By the reference evaluator, which raises PuzzleError where an expression fails."""
    arguments = question.arguments
    if not question.instance.holds("given", state, default=True):
        return Valueless.EXCLUDED
    if "given" in arguments and not arguments["given"].holds(state):
        return Valueless.EXCLUDED
    if "value" in arguments:
        return arguments["value"].value(state)
    return "event" not in arguments or arguments["event"].holds(state)


def answer(question: Question, tally: Tally) -> Value:
    require(Valueless.FAILS not in tally, "an expression fails, but no such state is given")
    tally = {value: n for value, n in tally.items() if value is not Valueless.EXCLUDED}
    total = sum(tally.values())
    if not total and "given" in question.arguments:
        message = "no state meets this condition: it has probability zero"
        raise PuzzleError(message, question.arguments["given"].node.place)
    if not total:
        raise question.instance.no_start()
    try:
        match question.name:
            case "count":
                return tally.get(True, 0)
            case "possible":
                return True in tally
            case "P":
                return divide(tally.get(True, 0), total)
            case "E":
                return divide(reduce(add, itertools.starmap(multiply, tally.items())), total)
            case "distribution":
                return Distribution({v: exact(Fraction(n, total)) for v, n in tally.items()})
        return FUNCTIONS["min" if question.name == "minimum" else "max"](tuple(tally))
    except Failure as failure:
        raise question.error(str(failure)) from None


def tally_of(weighted: Iterable[tuple[Value, int]]) -> Tally:
    tally: Tally = {}
    for value, weight in weighted:
        tally[value] = tally.get(value, 0) + weight
    return tally


def space(question: Question) -> int:
    return math.prod(domain.size for domain in question.instance.start_domains)


def _start(question: Question, data: Evidence) -> State:
    state, domains = read_state(question.instance, data), question.instance.start_domains
    require(all(value in domain for value, domain in zip(state, domains)), "this is not a start")
    return state


def enumerated(question: Question) -> Tally:
    """The definition itself."""
    return Counter(value_at(question, state) for state in combined(question.instance.start_domains))


def _enumeration(question: Question, evidence: Evidence) -> Finding:
    return Finding(answer(question, enumerated(question)), RULES)


def _witness(question: Question, evidence: Evidence) -> Finding:
    """One state shows that an event is possible, or bounds an extreme. It is the extreme if the
    clauses that ask for a better or a failing state have no model."""
    value = value_at(question, _start(question, evidence["state"]))
    require(value is not Valueless.EXCLUDED, "the state does not meet the conditions")
    if question.name == "possible":
        require(value, "the event does not hold in the state")
        return Finding(True, RULES)
    extreme = question.name in ("minimum", "maximum")
    require(extreme and kind(value) == "number", "one state cannot answer this")
    if "lrat" not in evidence:
        return Finding(Between(high=value) if question.name == "minimum" else Between(value), RULES)
    check_refutation(none_better(question, value).cnf.clauses, evidence["lrat"])
    return Finding(value, COMPILED)


def _list(question: Question, evidence: Evidence) -> Finding:
    """The clauses that ask for one more state that counts, or for a failing one, have no model.
    So the tally of the list is whole; or, if it lists only where the event holds, whole there."""
    states = [_start(question, data) for data in evidence["states"]]
    require(len(set(states)) == len(states), "a state is listed twice")
    domains = question.instance.start_domains
    tally = tally_of(
        (value_at(question, s), math.prod(map(multiplicity, domains, s))) for s in states
    )
    require(Valueless.EXCLUDED not in tally, "a state does not meet the conditions")
    check_refutation(none_unlisted(question, states).cnf.clauses, evidence["lrat"])
    if states and question.name == "P" and lists_events(question):
        tally[False] = space(question) - tally.get(True, 0)
    return Finding(answer(question, tally), COMPILED)


def _zones(dealt: DealtQuestion, root: Residual, data: Evidence) -> list[list[int]]:
    zones = [[index(slot, len(dealt.deal_of)) for slot in zone] for zone in data]
    require(sum(map(len, zones)) == len(set().union(*zones)), "a slot is named twice")
    require(all(dealt.is_zone(z, root) for z in zones), "the slots of a zone differ")
    return zones


def _columns(dealt: DealtQuestion, root: Residual, data: Evidence) -> list[Column]:
    columns = [Column(index(d, len(dealt.deals)), tuple(map(integer, c))) for d, c in data]
    for d in {column.deal for column in columns}:
        classes = [column.items for column in columns if column.deal == d]
        require(dealt.are_classes(d, classes, root), "the items of a class differ")
    return columns


def weighed_tables(question: Question, evidence: Evidence) -> Iterator[tuple[Value, int]]:
    """The value and the number of the states that have each table of counts.

    Two states with one table differ by reordering within zones and exchanging items within
    classes, and neither changes the outcome. So any one of them gives the value of them all.
    """
    dealt = dealt_of(question)
    zones = _zones(dealt, dealt.root, evidence["zones"])
    columns = _columns(dealt, dealt.root, evidence["classes"])
    require(sum(map(len, zones)) == len(dealt.deal_of), "a slot is in no zone")
    deals = dealt.deals
    stocks = [
        [item for item in items for _ in range(deals[d].copies[item])] for d, items in columns
    ]
    for table in evidence["tables"]:
        held: dict[int, int] = {}
        used, weight = [0] * len(columns), 1
        for zone, row in zip(zones, table, strict=True):
            own = [c for c, column in enumerate(columns) if column.deal == dealt.deal_of[zone[0]]]
            require(sum(index(n, len(zone) + 1) for n in row) == len(zone), "a zone is not filled")
            weight *= multinomial(row)
            replace, slots = deals[dealt.deal_of[zone[0]]].replace, iter(zone)
            for c, count in zip(own, row, strict=True):
                for _ in range(count):
                    held[next(slots)] = stocks[c][0 if replace else used[c]]
                    used[c] += 1
        for column, stock, count in zip(columns, stocks, used):
            weight *= deals[column.deal].ways(len(stock), count)
        yield value_at(question, dealt.state(held)), weight // dealt.repeats


def _cells(question: Question, evidence: Evidence) -> Finding:
    """Different tables share no state, so if their weights add up to the space, they cover it."""
    tally = tally_of(weighed_tables(question, evidence))
    tables = {tuple(map(tuple, table)) for table in evidence["tables"]}
    require(len(tables) == len(evidence["tables"]), "a table is listed twice")
    require(sum(tally.values()) == space(question), "the tables do not cover every state")
    return Finding(answer(question, tally), COMPILED)


def _swept(question: Question, root: Residual, plan: Evidence) -> Tally:
    """Any well-formed plan counts correctly, as `Sweep` argues; it decides only the cost."""
    dealt, sieve, relabel = dealt_of(question), plan["sieve"] is True, plan["relabel"] is True
    every = _zones(dealt, root, [*plan["rows"], *plan["zones"]])
    rows, zones = every[: len(plan["rows"])], every[len(plan["rows"]) :]
    columns = _columns(dealt, root, plan["columns"])
    with_zones = {dealt.deal_of[zone[0]] for zone in zones}
    require(with_zones == {column.deal for column in columns}, "zones and columns do not match")
    require(not (zones and (sieve or relabel)), "this plan can have only rows")
    require(not sieve or all(len(row) == 1 for row in rows), "a sieve goes slot by slot")
    tally = Sweep(dealt, root, SweepPlan(rows, zones, columns, sieve, relabel)).count()
    require(sum(tally.values()) == space(question), "the sweep does not cover every state")
    return tally


def _sweep(question: Question, evidence: Evidence) -> Finding:
    tally = _swept(question, dealt_of(question).root, evidence)
    value = answer(question, tally)
    tally.pop(Valueless.EXCLUDED, None)
    require(tally == dict(read_value(evidence["tally"])), "the sweep has another tally")
    return Finding(value, COMPILED)


def expectations(question: Question, evidence: Evidence) -> list[list[Value]]:
    """For each summand of the value: its weight, and the mean of each independent factor."""
    dealt = dealt_of(question)
    polynomial = multiplied_out(dealt.compiled.value) or {}
    require(question.name == "E" and polynomial, "this is not the expectation of a sum")
    parts, summands = expanded(dealt, polynomial)
    plans = zip(parts, evidence["plans"], strict=True)
    means = [answer(question, _swept(question, part, plan)) for part, plan in plans]
    return [[weight, *(means[i] for i in factors)] for factors, weight in summands.items()]


def _linearity(question: Question, evidence: Evidence) -> Finding:
    """Under one condition, the expectation of a sum is the sum of the expectations."""
    return Finding(exact(sum(map(math.prod, expectations(question, evidence)))), COMPILED)


_METHODS = {
    "enumeration": _enumeration,
    "witness": _witness,
    "list": _list,
    "cells": _cells,
    "sweep": _sweep,
    "linearity": _linearity,
}

"""A count as a textbook gives it: the cases, the ways for each, and their sum."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from verifier.compile.counting.deals import multinomial
from verifier.compile.counting.dealt import DealtQuestion
from verifier.engines.counting.shared import dealt_of
from verifier.kernel.counting.tables import weighed_states
from verifier.kernel.proofs.counting import (
    CountTable,
    CountTables,
    Zones,
)
from verifier.language.questions import Question
from verifier.language.values import Value, brief, order
from verifier.model import tallies
from verifier.model.tallies import Valueless
from verifier.report.blocks import Block, Steps, Text
from verifier.report.explain.abridging import cut
from verifier.report.explain.counting.names import CellNames
from verifier.report.explain.counting.patterns import Factors
from verifier.report.explain.counting.totals import amount, conclusion

FEW, MANY = 6, 60  # rows in a terminal, and in a report
_WIDTH = 98  # of a table in a terminal, which is indented


class CaseRow(NamedTuple):
    cells: list[str]
    factors: Factors
    value: Value

    @property
    def ways(self) -> int:
        return math.prod(n for _, n in self.factors)

    @property
    def formula(self) -> str:
        return " × ".join(text for text, n in self.factors if n > 1) or "1"


def by_cells(question: Question, evidence: CountTables, value: Value, room: int) -> list[Block]:
    dealt, zones = dealt_of(question), evidence.zones
    names = CellNames(dealt)
    classes = [[c for d, c in evidence.classes if d == dealt.deal_of[z[0]]] for z in zones]
    shown = [z for z, zone in enumerate(zones) if dealt.root.variables >> zone[0] & 1]
    holding = cache(lambda z, row: names.holding(zones[z], classes[z], row))
    cases = []
    for table, (state, _) in zip(evidence.tables, weighed_states(dealt, evidence)):
        cells, ways = [holding(z, table[z]) for z in shown], _ways(dealt, zones, classes, table)
        cases.append(CaseRow(cells, ways, tallies.value_at(question, state)))
    return by_cases(question, [names.zone(zones[z]) for z in shown], cases, value, room)


def by_cases(
    question: Question, headers: list[str], cases: list[CaseRow], value: Value, room: int
) -> list[Block]:
    """The cases cover the space, but for one factor: the orders that none of them tells apart."""
    orders = tallies.space(question) // sum(case.ways for case in cases)
    cases = [case for case in cases if case.value is not Valueless.EXCLUDED]
    tally = tallies.tally_of((case.value, case.ways) for case in cases)
    total = conclusion(question, tally, value, "way")
    if question.name == "count" and orders > 1:
        total += f" Each can be put in {amount(orders)} orders, which makes {amount(value)}."
    is_event = "value" not in question.arguments
    cases.sort(key=lambda case: not case.value if is_event else order(case.value))
    caption = "The cases"
    if is_event and (question.name != "P" or len(cases) > room):
        cases, caption = [case for case in cases if case.value], "The cases where the event holds"
    if not (cases and headers):
        return [Text(total)]
    first, last = cases[:room], "event" if is_event else "value"
    results = [("yes" if c.value else "no") if is_event else brief(c.value, 30) for c in first]
    formulas = [case.formula for case in first]
    worked = [f if f.isdigit() else f"{f} = {amount(c.ways)}" for f, c in zip(formulas, first)]
    for ways in (worked, formulas):  # the fuller, if it fits
        rows = [[*case.cells, *ends] for case, *ends in zip(first, ways, results)]
        if room == MANY or _width([*headers, "ways", last], rows) <= _WIDTH:
            return [*cut(caption, [*headers, "ways", last], rows, len(cases)), Text(total)]
    lines = [
        "; ".join([*map("{}: {}".format, headers, case.cells), f"{ways} ways", f"{last}: {result}"])
        for case, ways, result in zip(first, formulas, results)
    ]
    if len(cases) > room:
        caption += f" (the first {room} of {len(cases):,})"
    return [Steps(caption, lines), Text(total)]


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

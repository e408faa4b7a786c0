"""Counts by tables: how many slots of each zone hold items of each class.

Two states with one table differ by reordering within zones and exchanging items within classes,
and neither changes the value. So any one of them gives the value of them all. Different tables
share no state, so if their weights add up to the space, they cover it.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from verifier.compile.counting.cells import ItemClass
from verifier.compile.counting.deals import multinomial
from verifier.compile.counting.dealt import DealtQuestion
from verifier.kernel.counting.guard import CountingGuard
from verifier.kernel.counting.symmetries import checked_columns, require_zones
from verifier.kernel.evidence import require
from verifier.kernel.proofs.counting import CountTable, CountTables, Zones
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import answer, space, tally_of, value_at


def check(question: Question, proof: CountTables) -> Value:
    dealt = DealtQuestion(question)
    require(dealt.space == space(question), "some tables would hold what is no state")
    require(len(set(proof.tables)) == len(proof.tables), "a table is listed twice")
    cases = weighed_states(dealt, proof)
    tally = tally_of((value_at(question, state), weight) for state, weight in cases)
    require(sum(tally.values()) == space(question), "the tables do not cover every state")
    guard = CountingGuard(dealt.compiled, [state for state, _ in cases])
    guard.hold_residual(dealt)
    guard.hold_tally(tally)
    return answer(question, tally)


def weighed_states(dealt: DealtQuestion, proof: CountTables) -> list[tuple[State, int]]:
    """For each table: one state that has it, and the number of those that do."""
    require_zones(dealt, dealt.root, proof.zones)
    require(sum(map(len, proof.zones)) == len(dealt.deal_of), "a slot is in no zone")
    dealer = _Dealer(dealt, proof.zones, checked_columns(dealt, dealt.root, proof.classes))
    return [dealer.deal(table) for table in proof.tables]


class _Dealer:
    def __init__(self, dealt: DealtQuestion, zones: Zones, columns: Sequence[ItemClass]) -> None:
        self._dealt, self._zones = dealt, zones
        self._deals = [dealt.deals[column.deal] for column in columns]
        # For each column, its items; for each zone, the columns of its deal.
        self._stocks = [column.items for column in columns]
        self._columns_of = [
            [c for c, column in enumerate(columns) if column.deal == dealt.deal_of[zone[0]]]
            for zone in zones
        ]

    def deal(self, table: CountTable) -> tuple[State, int]:
        """Choose which slots of each zone take each class, and then which copies they take."""
        takers: list[list[int]] = [[] for _ in self._stocks]  # the slots that take each class
        ways = 1
        for zone, columns, row in zip(self._zones, self._columns_of, table, strict=True):
            require(all(count >= 0 for count in row), "a count is negative")
            require(sum(row) == len(zone), "a zone is not filled")
            ways *= multinomial(row)
            first = 0
            for column, count in zip(columns, row, strict=True):
                takers[column] += zone[first : first + count]
                first += count
        held: dict[int, int] = {}
        for deal, stock, slots in zip(self._deals, self._stocks, takers):
            copies = deal.stock(stock)
            fits = deal.capacity(copies, len(slots)) == len(slots)
            require(fits, "a table takes more of a class than there is")
            every_copy = (item for item in stock for _ in range(deal.copies[item]))
            held.update(zip(slots, cycle(every_copy) if deal.replace else every_copy))
            ways *= deal.ways(copies, len(slots))
        return self._dealt.state(held), self._dealt.states_among(ways)
